#!/bin/bash
# Probes on the virtual board that are wired, or read, in less usual ways.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"

# What the probe has held since boot, and then the exact count of what it had to drop.
board 0 sync-fifo --uptime 10s -- "${capture[@]}" --link sync-fifo --backlog -m demo --duration 300ms -o t
follows t log start anywhere
has lines '^lost'

board 0 sync-fifo --scenario steady --fault transmit-only -- \
    ctfprobe capture --link sync-fifo --listen-only -m demo -n 1000 -o t
follows t log anywhere anywhere
! grep absolute t/metadata || fail "wall-clock time cannot be known without a reply"

# Without flow control, a stall overruns the chip: the host's loss, not the link's.
board 3 uart --scenario idle --fault no-flow-control --at start+100us:scenario=steady \
    --at start+1500:stall=12ms -- "${capture[@]}" --baud 12000000 -m demo --max-size 7K -o t
has err 'lost on the link: nothing'
has err 'lost on the host: [0-9]+ packets? missing, .*overrun'
follows t log start anywhere

board 0 uart -- "${capture[@]}" -d /dev/ttyUSB1 --baud 12000000 --flow-control -m demo -n 50 -o t
follows t log anywhere anywhere
has_no_loss
