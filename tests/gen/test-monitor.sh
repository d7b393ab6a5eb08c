#!/bin/sh
# Usage: test-monitor.sh SCRIPT
# Plays monitors/SCRIPT.txt to two monitors, and holds the trace to the events that it names.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need verilator iverilog yosys babeltrace2

awk -f "$here/script-to-bench.awk" "$here/monitors/$1.txt" >stimulus.vh
generate --no-control events.tsdl
lint
quietly yosys -q -p 'hierarchy -check -top tracer; proc; check -assert' probe/*.v

sed -n 's/^ *input *wire\(.* [ab]_[a-z_]*\),.*/reg\1;/p' probe/tracer.v >registers.vh
sed 's/.* \(.*\);/.\1(\1),/' registers.vh >connections.vh
build icarus "$here/monitor_bench.v"
quietly ./bench
hold tracer.ctf log
lacks ^lost decoded
