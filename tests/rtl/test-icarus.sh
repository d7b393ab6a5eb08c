#!/bin/sh
# Usage: test-icarus.sh rtl|netlist|wide|clash
# Runs the probe under Icarus, as written or as Yosys maps it to an iCE40, and holds its trace to
# the log. `wide` is the probe with an output of 32 bits, and `clash` has sources that share
# their bits.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need iverilog vvp babeltrace2

# simulate BENCH ARGUMENT...
simulate() {
    bench=$1
    shift
    iverilog -s "$bench" -o "$bench" "$@" "$here/$bench.v"
    vvp -n "$bench"
}

mkdir trace
events=icarus_bench.tsdl
if [ "$1" = netlist ]; then
    need yosys
    yosys -q -DTX_BYTES=1 -p 'synth_ice40 -top icarus_probe; splitnets; write_verilog -noattr netlist.v' \
        "$here/icarus_probe.v" "$rtl"/*.v
    cells=$(dirname "$(command -v yosys)")/../share/yosys/ice40/cells_sim.v
    simulate icarus_bench -DTX_BYTES=1 -DNETLIST -DNO_ICE40_DEFAULT_ASSIGNMENTS "$cells" netlist.v
elif [ "$1" = wide ]; then
    simulate icarus_bench -DTX_BYTES=4 -g2005 -Wall "$here/icarus_probe.v" "$rtl"/*.v
elif [ "$1" = clash ]; then
    events=clash_bench.tsdl
    simulate clash_bench -g2005 -Wall "$rtl"/*.v
else
    simulate totals_bench -g2005 -Wall "$rtl"/*.v
    simulate icarus_bench -DTX_BYTES=1 -g2005 -Wall "$here/icarus_probe.v" "$rtl"/*.v
fi
cat "$here/../../metadata/probe.tsdl" "$here/$events" >trace/metadata
"$here/hold-to-log.sh" "$work/trace" "$work/log"
