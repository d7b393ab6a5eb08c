#!/bin/bash
# The FT601's link carries everything both ways through each hazard of ft601_bench.v, with a word in
# each cycle of the slower clock and within the chip's rules.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need iverilog

while read -r values; do
    # shellcheck disable=SC2086 # a word for each parameter
    simulate ft601_bench $values || fail "$values: $(cat said.txt)"
    echo "$values: $(head -n 1 said.txt)"
done <<'SETUPS'
WIDTH=32 CLOCK_HZ=100100000 RATE=400000000
WIDTH=32 CLOCK_HZ=250000000 RATE=266666000 CHIP_HZ=66666667 SEED=2
WIDTH=32 CLOCK_HZ=40000000  RATE=160000000 SEED=3
WIDTH=16 CLOCK_HZ=50100000  RATE=200000000 SEED=4
SETUPS
