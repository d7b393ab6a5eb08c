#!/bin/sh
# Runs the Verilog benches under Icarus, and holds the probe's trace to its log.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need iverilog vvp babeltrace2

mkdir trace
for bench in drop_counter_bench icarus_bench; do
    iverilog -g2005 -Wall -s "$bench" -o "$bench" "$here/$bench.v" "$rtl"/*.v
    vvp -n "$bench"
done
cat "$here/../../metadata/probe.tsdl" "$here/icarus_bench.tsdl" >trace/metadata
"$here/hold-to-log.sh" "$work/trace" "$work/log"
