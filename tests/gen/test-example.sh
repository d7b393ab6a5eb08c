#!/bin/sh
# Usage: test-example.sh NAME
# Builds and runs a copy of examples/NAME. Its trace must start as its README shows, and lose nothing.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need make iverilog verilator

cp -R "$here/../../examples/$1" example
cd example
make clean >/dev/null
make OPT_FAST=-O0 OPT_GLOBAL=-O0 >made 2>&1 || fail "$(tail -n 30 made)"
sed -n 's/^    \[/[/p' README.md >shown
has . shown
grep '^\[0' made | head -n "$(wc -l <shown)" | sed 's/ *$//' >printed
same shown printed "the trace is not what the README shows"
quietly ctfprobe decode --strict -m probe/metadata -o /dev/null tracer.ctf
