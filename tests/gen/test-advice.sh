#!/bin/sh
# `stats --link` is held to the real probe. With what it advises nothing is lost, and with half of the
# ring, or clearly less depth, something is.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need iverilog jq

# At this clock gen's flush time is 2,048 cycles.
hz=128000

# simulates PACE PACKETS NARROW WORD WIDE BARE: with those depths. Sets `lost`.
simulates() {
    cat >events.tsdl <<EVENTS
event { name = narrow; depth = $3; fields := struct { uint8_t n; }; };
event { name = word; id = 40; depth = $4; fields := struct { uint32_t n; }; };
event { name = wide; id = 41; depth = $5; fields := struct { hex128_t n; }; };
event { name = bare; id = 42; depth = $6; };
${many:+event { name = idle0; \}; event { name = idle1; \}; event { name = idle2; \};}
EVENTS
    ctfprobe gen --name tracer --clock-hz $hz --no-rom --no-triggers --packets "$2" -o probe events.tsdl >report
    quietly iverilog -g2005 -y probe ${many:+-DMANY} -Padvice_bench.PACE="$1" -o bench "$here/advice_bench.v"
    # shellcheck disable=SC2086 # a word an argument
    offered=$(./bench $traffic | head -n 1)
    exits 0 ctfprobe stats -f json -m probe/metadata stream
    lost=$(jq .dropped_events output)
    [ $(($(jq .events output) + lost)) = "$offered" ] || fail "the bench ended too soon"
}

# holds 'TRAFFIC' ring|depth|neither: which of them must be needed.
holds() {
    traffic=$1
    simulates 1 16 100 100 100 100
    [ "$lost" = 0 ] || fail "$traffic: the first simulation lost events"
    rm -rf trace && mkdir trace && cp probe/metadata stream trace
    # The asynchronous FIFO takes a byte in five cycles of so slow a clock.
    ctfprobe stats -f json --link async-fifo trace >advice
    pace=$((hz / $(jq .link_bytes_per_second advice)))
    packets=$(jq .packets advice)
    depths=$(jq '.classes | .narrow, .word, .wide, .bare | .depth' advice | xargs)
    echo "$traffic: --packets $packets, depths $depths"

    # shellcheck disable=SC2086 # a word a depth
    simulates "$pace" "$packets" $depths
    [ "$lost" = 0 ] || fail "$lost events are lost"
    jq -e --argjson sent "$(wc -c <stream)" '.bytes >= $sent * 0.98 and .bytes <= $sent * 1.02' advice >/dev/null ||
        fail "the probe sent $(wc -c <stream) bytes, not $(jq .bytes advice)"

    # shellcheck disable=SC2046,SC2086 # likewise
    case $2 in
    ring) simulates "$pace" $((packets / 2)) $depths ;;
    depth) simulates 1 16 $(echo "$depths" | jq '[(. - 3) * 2 / 3 | floor, 1] | max') ;;
    neither) [ "$packets $depths" = '2 1 1 1 1' ] && return ;;
    esac
    [ "$lost" -gt 0 ] || fail "less than was advised is enough"
}

many=
holds '+seed=1 +chances=000000ff +bursts=2 +burst=100 +rest=3000' neither
holds '+seed=2 +chances=08041010 +bursts=1 +burst=2000 +rest=10' ring
holds '+seed=3 +chances=40204040 +bursts=2 +burst=150 +rest=800' ring
holds '+seed=4 +chances=80408080 +bursts=3 +burst=40 +rest=300' depth
holds '+seed=5 +chances=00ff0000 +bursts=4 +burst=3 +rest=90' depth
# With seven sources, the rows wait in block RAM.
many=yes
holds '+seed=6 +chances=30303030 +bursts=30 +burst=4 +rest=60' depth
holds '+seed=7 +chances=50605050 +bursts=1 +burst=120 +rest=10' depth
exits 0 ctfprobe stats --link async-fifo trace
has "monitor's events .*'queue_depth = N;'" output

# The figures, for one event of 5 bytes in each of 100 cycles, twice. A UART's byte takes 40 cycles.
many=
traffic='+seed=1 +chances=000000ff +bursts=2 +burst=100 +rest=3000'
simulates 1 2 1 1 1 1
# shellcheck disable=SC2086 # a word an option
advises() {
    exits "$1" ctfprobe stats -m probe/metadata --link uart --baud 32000 ${2:-} stream
}
advises 0
has '^uart 32000 carries 3.2 kB/s. Over its 25 ms, the trace needs 47.2 kB/s, or 1475.0% of that' output
has '^  narrow  *200  *1000  *1250.0%  *1$' output
has 'link is too slow' output
advises 0 '-f json'
jq -e '.cycles == 3200 and .classes.narrow.link_share == 12.5 and .bytes == 1000 + .header_bytes' output >/dev/null ||
    fail "$(cat output)"
advises 0 '--where n<10'
has 'Depths are left out' output
# The link has all of the trace's time for the events that the filters keep, however close they are.
for filter in 'n<10' 'n==50'; do
    advises 0 "-f json --where $filter"
    jq -e '.cycles == 3200 and .classes.narrow.count < 200' output >/dev/null || fail "$(cat output)"
done
advises 0 '-f json --last 5'
jq -e '.cycles == 5' output >/dev/null || fail "$(cat output)"
advises 1 '--event wide'
has 'no events' said
advises 2 '--pair narrow,narrow'
exits 2 ctfprobe stats --baud 3M trace
exits 1 ctfprobe stats --link uart --baud 3M trace
has 'quarter of the clock' said

# What is missing from a trace cannot be advised on.
traffic='+seed=1 +chances=ffffffff +bursts=1 +burst=20 +rest=1'
simulates 1 2 1 1 1 1
advises 1
has 'lacks events' said
make-trace other usual 1 100
exits 1 ctfprobe stats --link uart other
has 'not the trace of a probe' said
