#!/bin/bash
# Mistakes on the command lines of capture and devices. None gets as far as a device.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

for command in capture devices; do
    exits 0 ctfprobe $command --help
    has out "^  ctfprobe $command"
done
exits 2 ctfprobe devices all

while IFS='|' read -r options message; do
    # shellcheck disable=SC2086 # several words
    exits 2 ctfprobe capture -d - $options </dev/null
    has err "$message"
done <<'CASES'
|name a folder
trace|follows no option
-o t --link usb|sync-fifo, async-fifo
-o t --link sync-fifo --baud 9600|no baud rate
-o t --baud 0|--baud takes
-o t --duration 3|--duration takes
-o t --duration 0s|--duration takes
-o t --timeout 5c|--timeout takes
-o t --max-size 1.5G|--max-size takes
-o t --max-size 99999999999T|--max-size takes
-o t --rotate 1K|at least 64 KiB
-o t -n 0|-n takes
-o t -f stats|-f takes
-o t --listen-only -e x|only listening
-o t --self-test|records nothing
CASES
[[ ! -e t ]] || fail "a mistake left a folder"

exits 1 ctfprobe capture -d missing -o t
has err "a device is a name from 'ctfprobe devices'"
exits 1 ctfprobe capture -d - -m missing -o t </dev/null
has err 'missing: No such file'
exits 1 ctfprobe capture -d - --self-test </dev/null
has err 'needs both directions'
