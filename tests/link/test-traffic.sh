#!/bin/bash
# Usage: test-traffic.sh LINK
# The link carries every byte both ways through each hazard of link_bench.v, at its full rate and
# within the chip's rules, at clocks from the slowest to the fastest.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need iverilog

grep "^$1 " <<'SETUPS' >setups.txt
sync-fifo  CLOCK_HZ=125000000 RATE=60000000 BYTES=500
sync-fifo  CLOCK_HZ=60100000  RATE=60000000 BYTES=1000 SEED=2
sync-fifo  CLOCK_HZ=48000000  RATE=48000000 BYTES=500 SEED=3
sync-fifo  CLOCK_HZ=6000000   RATE=6000000  SEED=4
async-fifo CLOCK_HZ=12000000  CHIP_HZ=12000000  RATE=2400000 DELAY_NS=26
async-fifo CLOCK_HZ=25000000  CHIP_HZ=25000000  RATE=5000000 DELAY_NS=26
async-fifo CLOCK_HZ=48000000  CHIP_HZ=48000000  RATE=8000000
async-fifo CLOCK_HZ=48000000  CHIP_HZ=48000000  RATE=6857000 DELAY_NS=26
async-fifo CLOCK_HZ=50000000  CHIP_HZ=500000000 RATE=8333000 DELAY_NS=10 BYTES=16
async-fifo CLOCK_HZ=250000000 CHIP_HZ=250000000 RATE=10000000 DELAY_NS=26 BYTES=32
uart       CLOCK_HZ=48000000  CHIP_HZ=48000000  RATE=1200000 BYTES=32
uart       CLOCK_HZ=48000000  CHIP_HZ=120000000 RATE=1200000 BYTES=16 CHIP_BAUD=12200000
uart       CLOCK_HZ=48000000  CHIP_HZ=120000000 RATE=1200000 BYTES=16 CHIP_BAUD=11800000
uart       CLOCK_HZ=50000000  CHIP_HZ=120000000 RATE=1190000 BYTES=16
uart       CLOCK_HZ=100000000 CHIP_HZ=120000000 RATE=1200000 BYTES=16
uart       CLOCK_HZ=12000000  CHIP_HZ=12000000  RATE=92000   BYTES=16 BAUD=921600
SETUPS

while read -r link values; do
    # shellcheck disable=SC2086 # a word for each parameter
    simulate link_bench "LINK=\"$link\"" $values || fail "$values: $(cat said.txt)"
    echo "$values: $(head -n 1 said.txt)"
done <setups.txt
