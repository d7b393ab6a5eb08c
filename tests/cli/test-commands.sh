#!/bin/bash
# Options, messages and exit codes, as a user meets them.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

make-trace trace crc 1 2000
ctfprobe decode trace >events

# Usage.
exits 0 ctfprobe --version
has out '^ctfprobe [0-9]+\.[0-9]+\.[0-9]+$'
for command in '' decode stats check; do
    exits 0 ctfprobe $command --help
    has out '^  ctfprobe '
done
for words in '' nonsense decode check 'decode --nonsense trace' 'decode -f xml trace' \
    'decode trace -m' 'decode -j 0 trace' 'decode --run x trace' 'check --saved-as zip trace' \
    'decode --begin 5 trace' 'decode --begin 2s --end 1s trace' 'decode -n -1 trace' \
    'decode --pair e0,e1 trace' 'stats -f csv trace' 'decode -f stats trace'; do
    # shellcheck disable=SC2086 # several words
    exits 2 ctfprobe $words
    [[ -s err && ! -s out ]] || fail "'$words' should complain on standard error"
done

# A slip is named, and is never taken for something else.
while IFS='|' read -r words said; do
    eval "exits 2 ctfprobe $words"
    has err "^ctfprobe: error: $said$"
done <<'SLIPS'
decdoe trace|'decdoe' is not a command; did you mean decode\?
help stat|'stat' is not a command; did you mean stats\?
trace|'trace' is not a command
-m metadata decode|a command must come before '-m'
decode trace --evnt e1|'--evnt' is not an option of decode; did you mean --event\?
decode trace --lim=1|'--lim=1' is not an option of decode; did you mean --limit\?
decode --sa trace|'--sa' is not an option of decode; did you mean --saved-as or --salvage\?
decode trace -output x|'-output' is not an option of decode; did you mean --output\?
decode -z trace|'-z' is not an option of decode
decode --strict=1 trace|'--strict' takes no value
decode -o --no-delta trace|'-o' needs a value
decode -m '' trace|'-m' needs a value
decode ''|the name of an input is empty
check --explain --run 2 trace|filters apply only when the events of a trace are counted
check -e e1 trace/metadata|filters apply only when the events of a trace are counted
stats trace --pair|'--pair' needs a value
capture --packets 4 -o x|'--packets' is not an option of capture; did you mean --packets-after\?
gen --clockhz 1M|'--clockhz' is not an option of gen; did you mean --clock-hz\?
SLIPS
same <(ctfprobe help stats) <(ctfprobe stats --help)
same <(ctfprobe decode -n2 trace --format=text -- trace) <(head -n 2 events)

# Inputs.
mkdir empty
exits 1 ctfprobe decode missing
has err 'missing: No such file'
exits 1 ctfprobe decode empty
has err "no file named 'metadata'"
exits 1 ctfprobe decode - <trace/stream
has err '-m FILE; .* DIR/metadata$'
exits 1 ctfprobe decode trace/metadata
has err 'this is metadata'
exits 1 ctfprobe decode -m trace trace/stream
has err 'trace: this is a folder'
head -n 9 trace/metadata >first.tsdl
tail -n +10 trace/metadata >second.tsdl
ln -s .. trace/loop
for words in 'trace/stream' 'trace trace/' '-j 1 --strict .' '-m first.tsdl -m second.tsdl trace/stream'; do
    # shellcheck disable=SC2086 # several words
    exits 0 ctfprobe decode $words
    same out events "$words"
done
rm trace/loop

# A mistake is shown in the file that has it, with a caret under it.
printf 'trace { byte_order = le; };\n\tenv { \xc3\xa9 };' >wrong
exits 1 ctfprobe check -m wrong
printf '%s\n' $'wrong:2:8: error: \'\xc3\xa9\' has no meaning here' $'     2 |  env { \xc3\xa9 };' \
    '       |        ^' '  hint: names are of ASCII letters, digits and underscores' >expected
same err expected

# Output never replaces an input, and a mistake leaves it as it was.
cp trace/stream stream.copy
ln trace/stream link
exits 1 ctfprobe decode -o link trace
exits 1 ctfprobe decode -o trace/metadata trace
same trace/stream stream.copy
exits 0 ctfprobe decode -o saved trace
exits 1 ctfprobe decode -o saved missing
same saved events
make-trace other crc 2 20
for words in 'decode --run 2 trace' 'decode -f html --run 2 trace' 'stats --run 2 trace' \
    'decode -f csv -m trace/metadata -'; do
    # shellcheck disable=SC2086 # several words
    exits 1 ctfprobe $words -o saved < <(head -c 5000 /dev/zero | tr '\0' '\252')
    same saved events "$words"
done
exits 1 ctfprobe stats --run 2 trace
[[ ! -s out ]] || fail "stats sums up a trace that it could not read: $(<out)"
for file in other/*; do
    exits 1 ctfprobe decode -o "$file" trace
    has err 'part of a trace, so it is not overwritten'
done
exits 0 ctfprobe check --strict other
# With no magic number or signature, only its place shows that a file is part of a trace.
mkdir bare
echo 'trace { byte_order = le; };' >bare/metadata
bytes 01 02 03 >bare/stream
for file in bare/*; do
    exits 1 ctfprobe stats -o "$file" trace
    has err 'part of a trace, so it is not overwritten'
done
exits 0 ctfprobe decode -n 1 -o saved trace
same saved <(head -n 1 events)
make-trace long crc 1 40000
exits 0 ctfprobe decode -o saved long
same saved <(ctfprobe decode long)
rm -r other long
exits 0 ctfprobe decode -o page.html trace
has err 'page.html gets plain text'
exits 1 ctfprobe decode -o /dev/full trace
has err 'No space left'

# check.
exits 0 ctfprobe check trace
has out "^ +$(grep -c ' e3: ' events)  e3$"
has out "^2000 events in 100 packets of 1 stream, $(wc -c <trace/stream) bytes; 100 verified by CRC$"
for words in '-m trace/metadata' trace/metadata; do
    # shellcheck disable=SC2086 # several words
    exits 0 ctfprobe check $words
    has out 'valid, with 6 event classes'
done

# Damage.
{ head -c 1000 trace/stream && tail -c +1004 trace/stream; } >dump
exits 3 ctfprobe decode -m trace/metadata dump
has err '^ctfprobe: warning: dump, bytes [0-9]+-[0-9]+, 0\.[0-9]{9} s to 0\.[0-9]{9} s: skipped .* 1 packet'
[[ $(wc -l <err) == 1 && $(wc -l <out) == 1980 ]] || fail "one loss should cost one line and one packet"
offset=$(sed 's/.*bytes \([0-9]*\)-.*/\1/' err)
exits 1 ctfprobe decode --strict -m trace/metadata dump
exits 3 ctfprobe decode -f jsonl -m trace/metadata dump
has out "^\{\"loss\": \"bytes_skipped\", .*\"packets\": 1, .*\"offset\": $offset, "
exits 3 ctfprobe decode --salvage -m trace/metadata dump
has out '^\(salvaged\) \['

exits 0 ctfprobe check --explain 1 trace
has out '^ +0 +0\.0 +32  11000001_11111100_00011111_11000001  magic = 0xC1FC1FC1$'
has out 'packet_seq_num = 1$'
has out "^event 0: $(sed -n '21s/.*) \(e[0-9]\):.*/\1/p' events), at cycle"
has out 'CRC-32: right'
exits 3 ctfprobe check -m trace/metadata --explain=@$((offset + 5)) dump
has out "at byte $offset$"
has out 'CRC-32: wrong'
exits 1 ctfprobe check --explain=100 trace
has err 'it has 100'

# Ten thousand faults end in a summary.
make-trace small crc 1 99980
cat small/stream small/stream | sed 's/\xc1\x1f\xfc\xc1/noise&/g' >dump
exits 3 ctfprobe check -m small/metadata dump
[[ $(wc -l <err) == 22 ]] || fail "there should be 20 losses, a note and a summary"
has err '9999 losses in all: 9998 damaged places, 49990 bytes skipped, 1 reset'
exits 3 ctfprobe check --all-losses -m small/metadata dump
[[ $(wc -l <err) == 10000 ]] || fail "--all-losses should show each"

# Text from a trace stays text.
mkdir hostile
printf '%s\n' 'trace { byte_order = le; }; env { hostname = "\033]0;x\a"; };' \
    'event { name = "a\033[2J\n"; fields := struct { string s; }; };' >hostile/metadata
printf '\033[31m\0' >hostile/stream
for words in decode 'decode -f jsonl' check 'check --explain'; do
    # shellcheck disable=SC2086 # several words
    exits 0 ctfprobe $words hostile
    ! grep -q $'\033' out err || fail "'$words' lets an escape through"
done

# The same filters serve every command.
count=$(grep -c ' e[12]: ' events)
exits 0 ctfprobe check -e 'e[12]' trace
has out "^$count events"
exits 0 ctfprobe stats -e 'e[12]' trace
has out "^$count events in "
exits 1 ctfprobe decode -e e9 trace
has err "no event is named 'e9'"
exits 1 ctfprobe decode -e e1,e2 trace
has err 'give the option once for each'
exits 1 ctfprobe decode -w 'f0 == 1 && f00 > 2' trace
has err '^--where:1:12: error: '
exits 1 ctfprobe decode --begin 1s hostile
has err 'no times'
sed 's/^clock {/& absolute = true; offset_s = 1700000000;/' trace/metadata >dated.tsdl
for words in 'begin 1s' 'end 1s'; do
    # shellcheck disable=SC2086 # several words
    exits 0 ctfprobe check -m dated.tsdl --$words trace/stream
    has err "from 1970, and the range ${words% *}s before"
done
exits 0 ctfprobe decode -m dated.tsdl --begin 1700000000s --end 5c trace/stream
[[ ! -s err ]] || fail "a good range gets a warning: $(<err)"
: >nothing
exits 0 ctfprobe decode -m trace/metadata nothing
has err 'empty'
