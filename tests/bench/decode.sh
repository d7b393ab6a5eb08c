#!/bin/bash
# decode.sh [TRACE]: times ctfprobe beside babeltrace2, on one thread. Output goes to /dev/null.
# With no TRACE it makes one: five million bit-packed events of six classes, in packets with a CRC.
set -euo pipefail
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

trace=${1:-$work/trace}
(($#)) || make-trace "$trace" crc 1 5000000
events=$(ctfprobe check "$trace" | sed -n 's/^\([0-9]*\) events\? in .*/\1/p')

# The median of several runs, in seconds.
seconds() {
    local runs=$1
    shift
    hyperfine --shell=none --runs "$runs" --export-csv "$work/times" "${*@Q}" >/dev/null 2>&1
    awk -F, 'END { print $(NF - 4) }' "$work/times"
}

# row NAME PEER_SECONDS ARGUMENT...
row() {
    local name=$1 peer=$2
    shift 2
    env time -f %M -o "$work/memory" ctfprobe "$@" -j 1 "$trace" >/dev/null 2>&1
    awk -v name="$name" -v peer="$peer" -v ours="$(seconds 9 ctfprobe "$@" -j 1 "$trace")" \
        -v events="$events" -v kib="$(<"$work/memory")" 'BEGIN {
            printf "%-18s %9.3f %13.3f %7.1f %12.1f %8.1f\n", name, ours, peer, peer / ours,
                events / ours / 1e6, kib / 1024
        }'
}

echo "$events events; $(babeltrace2 --version | head -n 1);$(sed -n '/^model name/{s/.*://p;q}' /proc/cpuinfo)"
printf '%-18s %9s %13s %7s %12s %8s\n' work seconds babeltrace2 times 'M events/s' MiB
dummy=$(seconds 3 babeltrace2 -o dummy "$trace")
row check "$dummy" check
text=$(seconds 3 babeltrace2 "$trace")
row decode "$text" decode
row 'decode -f jsonl' "$text" decode -f jsonl
row stats "$dummy" stats

read -r first last < <(ctfprobe stats -f json "$trace" | sed -n 's/.*"first": {"cycles": \([0-9]*\).*"cycles": \([0-9]*\).*/\1 \2/p') ||
    exit 0
awk -v part="$(seconds 21 ctfprobe decode -j 1 --begin "$((last - (last - first) / 100))c" "$trace")" \
    -v whole="$(seconds 9 ctfprobe decode -j 1 "$trace")" \
    'BEGIN { printf "the last 1%% as text: %.4f seconds, %.1f%% of the whole\n", part, 100 * part / whole }'
