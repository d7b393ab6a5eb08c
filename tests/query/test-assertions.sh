#!/bin/bash
# check --never, --expect and --max-latency: what is a pass, and what is not.
# shellcheck disable=SC2016 source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need python3 jq
for flaw in clean hang drops gaps damage reset; do
    python3 -B "$root/tests/query/bus_trace.py" $flaw 1 2000 $flaw
done
pair='--pair=request,response,id & 0xff,port'

exits 0 ctfprobe check --never 'port > 2' --expect '$name == "fsm"' "$pair" --max-latency 59c clean
[[ $(grep -c '^passed: ' out) == 3 ]] || fail "not three passes: $(cat out)"

# What was seen stands in spite of a loss. What was not seen is undecided.
for flaw in drops gaps damage reset; do
    exits 1 ctfprobe check --never 'port > 2' --expect 'port > 2' "$pair" --max-latency 1s $flaw
    [[ $(grep -c '^UNDECIDED: .*, but .*loss.* may hide' out) == 3 ]] || fail "$flaw: $(cat out)"
    exits 1 ctfprobe check --never 'port == 2' "$pair" --max-latency 40c $flaw
    [[ $(grep -c '^FAILED: ' out) == 2 ]] || fail "$flaw: $(cat out)"
done
exits 0 ctfprobe check --expect 'port == 2' drops
exits 3 ctfprobe check --expect 'port == 2' damage
exits 0 ctfprobe check --never 'port > 2' --end 1000c drops
exits 0 ctfprobe check --never 'port > 2' --run 2 reset

# A cut, or noise where a last packet may have been, is a loss too. A packet that comes twice is not.
cp -r clean cut
truncate -s -20 cut/stream0
exits 1 ctfprobe check --never 'port > 2' cut
has out '^UNDECIDED'
cp -r clean noisy
head -c 900 clean/stream0 | tail -c 800 >>noisy/stream0
exits 1 ctfprobe check --never 'port > 2' noisy
has out '^UNDECIDED'
cp -r clean twice
first=$(($(od -An -tu4 -j21 -N4 clean/stream0) / 8))
{ head -c $first clean/stream0 && cat clean/stream0; } >twice/stream0
exits 3 ctfprobe check --never 'port > 2' twice
has out '^passed'

# The last request has waited 500 cycles when the trace ends.
start=$(ctfprobe decode -f jsonl -e request --last 1 hang | jq .cycles)
exits 1 ctfprobe check "$pair" --max-latency 499c hang
has out "^FAILED: .*the first, at cycle $start, still has no end after 500 cycles"
has out "^  > \[0*$start\] request: \{ id = 9,"
[[ $(wc -l <out) == 12 ]] || fail "not ten events before it: $(cat out)"
exits 1 ctfprobe check "$pair" --max-latency 500c hang
has out "^UNDECIDED: .*no end for 1 start, the first at cycle $start, which it follows for only 500 cycles"
exits 0 ctfprobe check "$pair" --max-latency 500c --end $((start - 1))c hang

# An event that is paired with itself must come that often, and its last has no end.
gap=$(ctfprobe decode -f jsonl -e fsm clean | jq -s '[.[].cycles] | [.[1:], .[:-1]] | transpose | map(.[0] - .[1]) | max')
exits 0 ctfprobe check --pair fsm,fsm --max-latency "${gap}c" clean
exits 1 ctfprobe check --pair fsm,fsm --max-latency $((gap - 1))c clean

# With no key, a pipeline whose trace begins in mid-flight proves nothing.
cp -r clean late
tail -c +$((first + 1)) clean/stream0 >late/stream0
exits 1 ctfprobe check --pair request,response --max-latency 1s late
has out '^UNDECIDED: .*may answer a start that the trace lacks'

# What led up to it may lie in many jobs.
exits 1 ctfprobe check --never '$cycles > 5800' --before 1500 clean
ctfprobe decode --clock-cycles --no-delta --where '$cycles > 5800' --limit 1 --before 1500 clean >wanted
same <(tail -n +2 out | cut -c 5-) wanted

# A pipe gives the same, but for the events of a late pair.
exits 1 ctfprobe check --never 'state == DONE && $cycles > 5000' clean
mv out whole
exits 1 ctfprobe check --never 'state == DONE && $cycles > 5000' -m clean/metadata - < <(cat clean/stream0)
same out whole
exits 1 ctfprobe check "$pair" --max-latency 50c clean
head -n 1 out >whole
exits 1 ctfprobe check "$pair" --max-latency 50c -m clean/metadata - < <(cat clean/stream0)
same out whole

exits 1 ctfprobe check "$pair" --max-latency 1c clean
has out '^FAILED: at most 1 cycle from'

exits 1 ctfprobe check --never fsm clean
has err "write '.name == \"fsm\"'"
exits 1 ctfprobe check --never '$name == "fsm"' -e request clean
has err '^--never:1:7: error: no chosen event could ever match'
exits 1 ctfprobe check --never '$name == "re*"' clean
has err 'no wildcards, but --event does'
exits 1 ctfprobe check "$pair" --max-latency 1s --where 'op == READ' clean
has err 'hint: .*--where hides one that lacks its fields'
exits 2 ctfprobe check --max-latency 1s clean
exits 2 ctfprobe check "$pair" clean
exits 2 ctfprobe check --never 'port > 2' clean/metadata
exits 2 ctfprobe check --never 'port > 2' -A 1 clean

# A drop matters only to its own stream, but a loss that convert could only list may be of any.
mkdir two
cat >two/metadata <<'END'
/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u8 stream_id; }; };
clock { name = clk; freq = 1000; };
typealias integer { size = 8; map = clock.clk.value; } := time;
struct context { time timestamp_begin; time timestamp_end; u8 packet_size; u8 events_discarded; };
stream { id = 0; packet.context := struct context; event.header := struct { time timestamp; }; };
stream { id = 1; packet.context := struct context; event.header := struct { time timestamp; }; };
event { name = a; stream_id = 0; fields := struct { u8 x; }; };
event { name = b; stream_id = 1; fields := struct { u8 y; }; };
END
bytes 00 01 02 38 00 01 00 00 05 06 38 03 05 00 >two/first
bytes 01 01 09 48 00 01 00 08 00 >two/second
exits 1 ctfprobe check --never 'x == 1' --never 'y == 1' two
has out '^UNDECIDED: never x'
has out '^passed: never y'
exits 0 ctfprobe stats --by y --weight time two
has out '^ +7 +100.0% +0 +2  0$'
echo 'a file with no good packet' >two/.losses
exits 1 ctfprobe check --never 'y == 1' two
has out '^UNDECIDED'
exits 0 ctfprobe stats --by y --weight time two
has out '^ +0 +- +7 +2  0$'
