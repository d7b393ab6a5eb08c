#!/bin/bash
# Usage: test-axis.sh WIDTH
# A generated probe with --link axis, behind a transport that holds it to the stream's rules.
# shellcheck source=tests/capture/common.sh
. "$(dirname "$0")/../capture/common.sh"
need verilator iverilog
width=$1

echo 'event { name = tick; fields := struct { uint24_t n; }; };' >events.tsdl
for control in --no-control ''; do
    exits 0 ctfprobe gen --name tracer --clock-hz 200k --link axis --width "$width" $control \
        -o probe events.tsdl
    for sink in '' -DCTFP_SINK '-DCTFP_SINK -DCTFP_SINK_PACED'; do
        # shellcheck disable=SC2086 # a word each
        exits 0 verilator --lint-only -Wall --top-module tracer $sink -F probe/tracer.f
    done
done
exits 0 verilator --cc --exe --build --assert -DCTFP_ASSERTIONS --top-module tracer -F probe/tracer.f \
    -o ../transport -MAKEFLAGS 'OPT_FAST=-O1 OPT_GLOBAL=-O0' "$root/tests/link/axis_transport.cpp"

# capture_from 'SPACING READY_PERCENT' OPTION...
capture_from() {
    rm -rf t err
    ctfprobe capture --link axis -d tcp:0 --timeout 60s -o t "${@:2}" 2>err &
    local capture=$!
    await grep -q 'listening on' err
    # shellcheck disable=SC2086
    ./transport $1 <>"/dev/tcp/127.0.0.1/$(sed -n 's/.*listening on .* port //p' err)" >&0 2>breach ||
        [[ ! -s breach ]] || fail "$(<breach)"
    ends 0 $capture
}

# tally SPACING INPUT...: fails on a wrong tick, or on one that is missing with no word of it. Sets
# $events, $losses and the $first and $last cycle.
tally() {
    ctfprobe decode -f jsonl "${@:2}" >decoded 2>warnings || (($? == 3)) || fail "$(<warnings)"
    awk -v spacing="$1" -F '[:,}] *' '
        /^\{"loss"/ { losses++; known = 0; next }
        { cycles = $4; events++ }
        $(NF - 2) != 7 * cycles % 2 ^ 24 || cycles % spacing { print "wrong:", $0; exit 1 }
        known && cycles != last + spacing { print "missing before:", $0; exit 1 }
        { if (events == 1) first = cycles; last = cycles; known = 1 }
        END { print events + 0, losses + 0, first + 0, last + 0 }' decoded >figures || fail "$(<figures)"
    read -r events losses first last <figures
}

# As fast as the width allows, which at 64 bits is an event a clock, while the host polls.
spacing=$((64 / width))
capture_from "$spacing 100" -n 200000
tally $spacing t
((events >= 200000 && losses == 0)) || fail "$events events and $losses losses at full speed"

# A slow transport loses events, and each gap is marked.
capture_from '1 30' -n 50000
tally 1 t
((losses > 0)) || fail "a slow transport lost nothing"

# A flight recorder, and its trigger
capture_from "$((2 * spacing)) 80" --stop-on 'tick#5000' --flight-recorder
tally $((2 * spacing)) t
((events > 100 && events < 5000 && losses <= 1)) || fail "$events events from $first to $last"
has t/metadata "trigger_cycle = \"$last\";"

# Resets at any moment
./transport $((2 * spacing)) 80 300000 3000 >dump
tally $((2 * spacing)) -m probe/metadata dump
((events > 50000 / spacing && losses > 50)) || fail "$events events and $losses losses"

# With the sink in the link's place, the file has the real probe's packets and what it still held.
exits 0 iverilog -DCTFP_SINK -DCTFP_SINK_PACED -y probe -o bench "$root/tests/link/axis_sink_bench.v"
exits 0 vvp -n bench "+spacing=$spacing"
tally $spacing -m probe/metadata tracer.ctf
((events == 1000 && losses == 0)) || fail "the sink has $events events and $losses losses"
mv tracer.ctf whole
exits 0 vvp -n bench "+spacing=$spacing" +tracer_pace=$((width * 5000))
tally $spacing -m probe/metadata tracer.ctf
((losses > 0)) || fail "a fifth of the link's pace lost nothing"

# stats says how many packets the ring needs, which gen's default covers.
exits 0 ctfprobe stats --link axis --width "$width" -m probe/metadata whole
has out 'packets [24]'

exits 1 ctfprobe capture --link axis -o none
has err 'transport of your own'
exits 2 ctfprobe gen --name tracer --clock-hz 1M --link axis --width 16 -o none events.tsdl
has err '8, 32 or 64'
exits 2 ctfprobe gen --name tracer --clock-hz 1M --link uart --width 8 -o none events.tsdl
has err 'a width is set'
