#!/bin/sh
# Holds what gen says of block RAM to Yosys, and what it says of rates to a simulation.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need yosys iverilog

# As far as the mapping of memories, which is the quick part of synthesis.
same_block_rams() {
    generate "$@" events.tsdl
    said=$(sed -n 's/^Block RAM: *\([0-9]*\) .*/\1/p' report)
    yosys -q -p "synth_ice40 -top tracer -run :map_ffram; select -assert-count $said t:SB_RAM40_4K*" \
        probe/*.v || fail "with '$*', Yosys does not take $said block RAMs"
}

cat >events.tsdl <<'EVENTS'
event { name = a; share = g; fields := struct { uint37_t x; }; };
event { name = b; fields := struct { uint8_t x; }; };
event { name = c; share = g; fields := struct { uint20_t x; uint9_t y; }; };
EVENTS
same_block_rams
has '256 rows of 113 bits' report
same_block_rams --no-control --depth 2 --packet-bytes 128
same_block_rams --no-control --depth 14 --packet-bytes 4096
same_block_rams --no-control --depth 255 --packets 4
same_block_rams --no-control --depth 4000
same_block_rams --no-triggers --link sync-fifo

# The sync-fifo link carries 40 MB/s. gen may understate its rate a little, but not overstate it.
echo 'event { name = a; fields := struct { uint45_t x; }; };' >events.tsdl
generate --no-control --depth 1000 --packet-bytes 256 events.tsdl
build icarus "$here/rate_bench.v"
./bench >simulated
awk 'NR == FNR { bytes = $1; next }
    $1 == "a" { said = $4 + 0; found = $3 == 77 && said <= 40 / bytes && said > 0.97 * 40 / bytes }
    END { exit !found }' simulated report ||
    fail "an event takes $(cat simulated) bytes, but gen says: $(grep '^    a ' report)"
