#!/bin/bash
# Runs corners_bench.v under Icarus.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need iverilog

iverilog -g2005 -o bench -y "$root/rtl" "$root/tests/control/corners_bench.v"
exits 0 vvp -n bench
has out '^PASS$'
