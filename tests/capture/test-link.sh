#!/bin/bash
# test-link.sh LINK: a board that has run and overflowed for minutes, through libusb and the RTL.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"

board 0 "$1" --uptime 300s -- "${capture[@]}" --link "$1" --duration 300000000c -f text -o t
has err 'nothing was lost'
as_found
same out <(ctfprobe decode t) "live output is not the trace"
follows t log anywhere anywhere
has_no_loss
(($(head -n 1 lines | cut -d ' ' -f 1) > 30000000000)) || fail "there are events from before the start"
[[ ! -e t/.rejected ]] || fail "bytes from before the start count as damage"
! grep -E 'least_latency_ms=[01]$' report || fail "a latency timer below 2 ms loses data"
