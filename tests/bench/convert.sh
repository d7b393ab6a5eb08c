#!/bin/bash
# convert.sh: CPU time and memory of convert and of reading JSON CTF, beside babeltrace2's decoder.
# Its writer, sink.ctf.fs, aborts on this trace.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need babeltrace2 /usr/bin/time
make-trace trace crc 1 2000000

# measure LABEL COMMAND...: the least of three runs.
measure() {
    for _ in 1 2 3; do
        rm -rf copy
        /usr/bin/time -f '%U %S %M' -o usage "${@:2}" >out 2>err || fail "$1: $(cat err)"
        awk '{ print $1 + $2, $3 / 1024 }' usage
    done | sort -n | awk -v label="$1" 'NR == 1 { printf "| %s | %.2f | %.1f |\n", label, $1, $2 }'
}

ctfprobe convert -f json -o trace.json trace
echo "2,000,000 events: $(stat -c %s trace/stream) bytes, and $(stat -c %s trace.json) as JSON CTF"
printf '| Work | CPU seconds | Peak MiB |\n|---|---:|---:|\n'
measure 'babeltrace2, decoding only' babeltrace2 -o dummy trace
measure 'To CTF' ctfprobe convert -j 1 -f ctf -o copy trace
measure 'To CTF, with a filter that all pass' ctfprobe convert -j 1 -f ctf -e '*' -o copy trace
measure 'To JSON CTF' ctfprobe convert -j 1 -f json -o copy trace
measure 'Checking JSON CTF' ctfprobe check -j 1 trace.json
