#!/bin/bash
# Captures canned packets through the virtual board's FT232H and FT601 as fast as they give them, over
# its Ethernet at a gigabit, and from a socket, which leaves out the cost of the emulation. The trace
# must be those bytes. A plain libftdi program, which only reads, is there to compare.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

events=120 # make a packet of 1,020 bytes
timed=(time -f '%e %U %S %M' -o cost) # seconds, CPU seconds and peak KiB
capture=(ctfprobe capture --listen-only --strict -o trace
    -m "$root/metadata/probe.tsdl" -m "$root/tests/capture/ticks.tsdl")

# quietly COMMAND...
quietly() {
    rm -rf trace
    env "$@" >/dev/null 2>messages || {
        cat messages >&2
        return 1
    }
}

# row NAME BYTES [LEAST_RATE]
row() {
    awk -v name="$1" -v mb="$(($2 / 1000000))" -v least="${3:-0}" '{
        printf "%-26s %6d %7.1f %10.1f %7.1f", name, mb, mb / $1, 1000 * ($2 + $3) / mb, $4 / 1024
        print (mb / $1 < least ? "  slower than the link: " least " MB/s" : "")
    }' cost
}

# through LINK [LEAST_RATE]
through() {
    quietly ctfprobe sim --board "$1" --canned canned -- \
        "${timed[@]}" "${capture[@]}" --link "$1" --max-size "$bytes"
    cmp trace/stream_0 canned
    row "capture, $1" "$bytes" "${2:-}"
}

# Nothing holds this sender back, so a busy host or a small net.core.rmem_max loses packets.
at_a_gigabit() {
    quietly ctfprobe sim --board ethernet --canned canned -- "${timed[@]}" "${capture[@]}" \
        --link ethernet --max-size "$bytes" --duration $((bytes / 100000000 + 2))s || return 0
    cmp trace/stream_0 canned
    row 'capture, ethernet' "$bytes"
}

# All but libusb is as with a chip: the kernel copies the bytes out, and the relay passes them on.
from_socket() {
    local port=
    : >messages
    quietly "${timed[@]}" "${capture[@]}" --link ft601 -d tcp:0 &
    until [[ $port ]]; do
        kill -0 $!
        sleep 0.01
        port=$(sed -n 's/.*listening on .* port \([0-9]*\).*/\1/p' messages)
    done
    cat canned >"/dev/tcp/127.0.0.1/$port"
    wait $!
    cmp trace/stream_0 canned
    row 'capture, from a socket' "$bytes" 360
}

printf '%-26s %6s %7s %10s %7s\n' reader MB MB/s 'CPU ms/MB' MiB
fake-probe events=$events 20000 >canned
quietly ctfprobe sim --board sync-fifo --canned canned -- \
    "${timed[@]}" ftdi-client open=A mode=0x40 read=20000000
row ftdi_read_data 20000000

for packets in 200000 1000000; do
    fake-probe events=$events $packets >canned
    bytes=$(stat -c %s canned)
    through sync-fifo 42
    through ft601
    at_a_gigabit
    from_socket
done
