#!/bin/bash
# Other people's traces, from the folder CTFP_TEST_DATA, through every form that convert writes.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
data=${CTFP_TEST_DATA:-}
[[ -d $data ]] || skip "CTFP_TEST_DATA names no folder"
need babeltrace2

# Events and losses, without the places in files where those lie.
listing() {
    exits 0 ctfprobe decode -f jsonl "$1"
    sed -E '/^\{"loss"/s/"(file|offset)": ("[^"]*"|[0-9]+)//g' out
}

count=0
while read -r trace; do
    rm -rf one two trace.json
    listing "$trace" >wanted
    babeltrace2 --clock-cycles "$trace" >theirs 2>/dev/null

    exits 0 ctfprobe convert -f json -o trace.json "$trace"
    listing trace.json >got
    same got wanted "$trace, in JSON"
    exits 0 ctfprobe convert -f ctf -o one trace.json
    exits 0 ctfprobe convert -f json -o - one
    same out trace.json "$trace, back from JSON"
    babeltrace2 --clock-cycles one >got 2>err || fail "babeltrace2 refuses $trace: $(cat err)"
    same got theirs "$trace, to babeltrace2"

    exits 0 ctfprobe convert -f ctf2 -o two "$trace"
    listing two >got
    same got wanted "$trace, in CTF 2"
    count=$((count + 1))
done < <(find "$data/corpus/traces" -name metadata -printf '%h\n')

# CTF 2 goes through JSON as it is, and babeltrace2 reads it once it is CTF 1.8.
while read -r trace; do
    rm -rf one trace.json
    listing "$trace" >wanted
    exits 0 ctfprobe convert -f json -o trace.json "$trace"
    listing trace.json >got
    same got wanted "$trace, in JSON"
    exits 0 ctfprobe convert -f ctf -o one "$trace"
    grep -q 'without its labels' err && trace=one
    babeltrace2 --clock-cycles one >theirs 2>err || fail "babeltrace2 refuses $trace: $(cat err)"
    exits 0 ctfprobe decode --clock-cycles "$trace"
    same out theirs "$trace, to babeltrace2"
    count=$((count + 1))
done < <(find "$data/corpus/ctf2" -name metadata -printf '%h\n')
((count > 0)) || fail "there are no traces"
echo "$count of $count are right"
