#!/bin/bash
# Captures canned packets through the virtual board's FT232H as fast as it gives them, at two sizes,
# beside a plain libftdi program that only reads the same bytes. The trace must be those bytes.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

link_rate=42 # MB/s
events=120   # make a packet of 1,020 bytes

# measure COMMAND...: under the board. Leaves seconds, CPU seconds and peak KiB in the file cost.
measure() {
    ctfprobe sim --board sync-fifo --canned canned -- \
        time -f '%e %U %S %M' -o cost "$@" >/dev/null 2>messages || {
        cat messages >&2
        return 1
    }
}

# row NAME BYTES: also leaves the rate in the file rate.
row() {
    awk -v name="$1" -v mb="$(($2 / 1000000))" -v peer="${peer:-0}" '{
        rate = mb / $1
        printf "%-22s %6d %7.1f %7.2f %10.1f %7.1f\n", name, mb, rate, peer ? rate / peer : 1,
            1000 * ($2 + $3) / mb, $4 / 1024
        print rate > "rate"
    }' cost
}

printf '%-22s %6s %7s %7s %10s %7s\n' reader MB MB/s times 'CPU ms/MB' MiB
for packets in 200000 1000000; do
    fake-probe events=$events $packets >canned
    bytes=$(stat -c %s canned)
    if [[ ! -v peer ]]; then
        measure ftdi-client open=A mode=0x40 read=20000000
        row ftdi_read_data 20000000
        peer=$(<rate)
    fi
    measure ctfprobe capture --link sync-fifo --listen-only --strict --max-size "$bytes" -o trace --force \
        -m "$root/metadata/probe.tsdl" -m "$root/tests/capture/ticks.tsdl"
    cmp trace/stream_0 canned
    row 'ctfprobe capture' "$bytes"
    awk -v least=$link_rate '$1 <= least { print "that is no faster than the link: " least " MB/s" }' rate
done
