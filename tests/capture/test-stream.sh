#!/bin/bash
# What is made of a probe that only transmits: joining, damage, loss, resets and limits.
# shellcheck source=tests/capture/common.sh
. "$(dirname "$0")/common.sh"

piped 0 5
holds t 0-49
same t/stream_0 sent
same t/metadata ticks
has err 't: 50 events, 700 B in .*nothing was lost'
[[ $(ls -A t) == $'.capture\nmetadata\nstream_0' ]] || fail "there are other files: $(ls -A t)"

# To join in the middle is no loss, whatever went before.
piped 0 'skip=40 drop=1000 noise=77 3 drop=5 1'
holds t '1400-1429 dropped:5 1435-1444'
has err 'lost in the probe: 5 events dropped'
has err 'lost on the link: nothing'
piped 1 '1 drop=5 1' --strict

piped 0 '2 skip=3 1'
holds t '0-19 missing:3 50-59'
has err 'lost on the link: 3 packets missing'

# Damage is kept aside, where only --salvage finds it.
piped 3 '2 flip 1 noise=9 1'
holds t '0-19 missing:1 30-49'
has err 'lost on the link: 1 packet missing, 149 bytes damaged'
has_size t/.rejected 149 || fail "the dot-file is not the 149 bad bytes"
exits 3 ctfprobe decode --salvage -f jsonl t
[[ $(grep -c '"salvaged"' out) == 10 ]] || fail "--salvage does not give the damaged packet"
has out '"n": 28\b'
has err 'rejected, bytes 0-148.*CRC'
has err ': 1 packet lost'
piped 3 '2 cut=70 2 cut=99'
holds t '0-19 missing:1 30-49 missing:1'
piped 3 'skip=5 1 again 1'
holds t 50-69
piped 3 '3 again 1'
holds t 0-39
exits 0 ctfprobe decode --salvage -f jsonl t
[[ $(grep -vc '"salvaged"' out) == 40 ]] || fail "a repeated packet passes for a good one"

# So is damage at either end, where no good packet shows the gap.
piped 3 'skip=9 drop=4 noise=20 flip flip flip 2'
holds t 'missing:3 124-143'
piped 3 'flip drop=4 2 flip flip'
holds t 'missing:1 dropped:4 14-33 missing:2'
piped 3 'noise=5000 2'
piped 3 '2 noise=9'
piped 3 '2 flip reset 1'
has err '140 bytes damaged'
exits 3 ctfprobe check t/stream_0

# A reset cuts a packet short, which is no damage. Each run counts from its own start.
piped 0 'skip=7 2 cut=70 reset 2 reset skip=1 drop=4 1' -f jsonl
holds t 70-89
holds t/run-2 0-19
holds t/run-3 'missing:1 dropped:4 14-23'
has err 'run 2 begins, in t/run-2'
has err 'lost in the probe: 2 resets, 4 events dropped'
has out '"run": 3.*"n": 23\b'
[[ $(story_of_jsonl <out) == '70-89 reset 0-19 reset missing:1 dropped:4 14-23' ]] ||
    fail "live output has $(story_of_jsonl <out)"
has out '"loss": "packets_missing".*"file": "t"'
without_places() {
    sed -E 's/"file": "[^"]*"//'
}
same <(without_places <out) <(ctfprobe decode -f jsonl t 2>/dev/null | without_places)
piped 3 '1 noise=5000 reset 1'
piped 0 '1 reset 1' -f csv
[[ $(grep -c '^cycles' out) == 1 && $(grep -c tick out) == 20 ]] || fail "csv: $(cat out)"
piped 3 '1 flip 1 reset 1' -f vcd
same out <(ctfprobe decode -f vcd t 2>/dev/null)

piped 0 'instance=0 1 instance=3 1 instance=0 1'
[[ -s t/stream_0 && -s t/stream_0_3 ]] || fail "each probe needs a file: $(ls t)"

# One probe's reset costs another nothing, and hides nothing that it loses.
piped 0 'skip=5 drop=7 1 instance=1 2 reset 1 instance=0 1 instance=2 skip=9 1'
has err 'lost in the probe: 1 reset$'
has err 'lost on the link: nothing'
piped 0 'skip=5 drop=7 1 instance=1 2 reset 1 instance=0 skip=2 drop=3 1'
has err 'lost in the probe: 1 reset, 3 events dropped'
has err 'lost on the link: 2 packets missing'
piped 0 '3 instance=1 2 reset 1 instance=0 reset skip=1 1'
has err 'lost in the probe: 1 reset$'
has err 'lost on the link: 1 packet missing'

piped 0 100 --limit 25
holds t 0-29
piped 0 100 --max-size 1K
holds t 0-79

piped 1 'uuid=9 3'
has err "another design: the probe's UUID is 09010203-.* metadata's is 00010203-"
[[ ! -e t ]] || fail "a refused capture left a folder"
piped 1 '2 uuid=9 reset 3'
holds t 0-19
piped 1 noise=5000
has err 'only noise: 5000 bytes'
piped 1 0
has err 'only silence'
piped 1 1 --event tick
has err 'cannot be told which events'
exits 1 ctfprobe capture -d - -o t <sent
has err 'name the design.s metadata with -m'

# Any other producer of CTF.
make-trace other crc 1 200
{ head -c 11 /dev/zero && cat other/stream; } >sent
exits 0 ctfprobe capture -d sent -m other/metadata -o o
has err '200 events'
same o/stream_* other/stream
same <(babeltrace2 o) <(babeltrace2 other)
{ cat other/stream && head -c 11 /dev/zero && cat other/stream && head -c 99 other/stream; } >sent
exits 3 ctfprobe capture -d sent -m other/metadata -o o --force
same o/stream_* other/stream
same o/run-2/stream_* other/stream
{ head -c 70 other/stream && cat other/stream; } >sent
exits 3 ctfprobe capture -d sent -m other/metadata -o o --force
has err '70 bytes damaged'
make-trace plain usual 2 200
{ cat plain/stream && echo 'login: on the same line'; } >sent
exits 3 ctfprobe capture -d sent -m plain/metadata -o o --force
same o/stream_* plain/stream
sed -E 's/uuid = ".{8}/uuid = "ffffffff/' plain/metadata >stale
exits 1 ctfprobe capture -d sent -m stale -o o --force
has err 'no packet fits the metadata: .*UUID'

# Events that overrun their packet, by this metadata, are noticed as they are counted.
sed 's/size = 32; align = 1; } n/size = 56; align = 1; } n/' "$root/tests/capture/ticks.tsdl" |
    cat "$root/metadata/probe.tsdl" - >wider
fake-probe events=10 2 >sent
ctfprobe capture -d sent -m wider -o misfit 2>err
has err 'intact packets whose events do not fit'
