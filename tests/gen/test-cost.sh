#!/bin/sh
# Holds gen's block RAM to Yosys exactly, and its logic cells to within 15% of what nextpnr packs.
# The factors in host/gen/cost.c were fitted to none of these designs.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need yosys nextpnr-ice40
export ABC="$here/../../hw/retry-abc.sh"

# estimate [OPTION]...: sets `cells` and `blocks`.
estimate() {
    generate "$@" events.tsdl 2>warnings || fail "$(cat warnings)"
    cells=$(awk '/^Area:/ { print $3 }' report)
    blocks=$(awk '/^Area:/ { print $7 }' report)
}

# As far as the mapping of memories, which is the quick part of synthesis.
same_blocks() {
    estimate "$@"
    yosys -q -p "synth_ice40 -top tracer -run :map_ffram; select -assert-count $blocks t:SB_RAM40_4K*" \
        probe/*.v || fail "with '$*', Yosys does not take $blocks block RAMs for: $(cat events.tsdl)"
}

near_cells() {
    estimate "$@"
    yosys -q -p 'synth_ice40 -top tracer -json netlist.json' probe/*.v 2>said || fail "$(cat said)"
    nextpnr-ice40 --hx8k --package ct256 --pack-only --json netlist.json >packed 2>&1
    awk -v cells="$cells" -v blocks="$blocks" '
        /ICESTORM_LC:/ { real_cells = $3 + 0 }
        /ICESTORM_RAM:/ { real_blocks = $3 + 0 }
        END {
            print "gen says", cells, "and", blocks "; the tools take", real_cells, "and", real_blocks
            exit !(blocks == real_blocks && cells > 0.85 * real_cells && cells < 1.15 * real_cells)
        }' packed || fail "the estimate is off with '$*' for: $(cat events.tsdl)"
}

for seed in 21 22 23 24 25 26 27 28; do
    awk -v "seed=$seed" -f "$here/sized-design.awk"
    # shellcheck disable=SC2046 # a word for each option
    if [ "$seed" -le 23 ]; then near_cells $(cat options); else same_blocks $(cat options); fi
done

cat >events.tsdl <<'EVENTS'
domain { name = far; freq = 125M; };
domain { name = tiny; freq = 1M; };
event { name = a; domain = far; fields := struct { uint22_t x; }; };
event { name = b; domain = far; fields := struct { uint8_t x; }; };
event { name = c; domain = tiny; fields := struct { uint2_t x; }; };
event { name = d; fields := struct { char text[6]; }; };
EVENTS
near_cells --comparators 2 --link sync-fifo

cat >events.tsdl <<'EVENTS'
monitor { name = w; type = wishbone; pipelined = true; depth = 3; address := hex20_t; };
monitor { name = c; type = change; value := hex12_t; };
monitor { name = n; type = counter; value := uint10_t; };
EVENTS
near_cells --no-control --link uart

cat >events.tsdl <<'EVENTS'
monitor { name = a; type = axi_lite; depth = 2; address := hex16_t; };
monitor { name = s; type = stream; data := hex32_t; };
EVENTS
near_cells --no-triggers
lacks 'left out' report

echo 'monitor { name = a; type = axi4; depth = 3; id := uint3_t; address := hex16_t; };' >events.tsdl
near_cells --no-control

cp "$here"/own/* .
echo 'monitor { name = mine; type = "pulse_meter.tsdl"; };' >events.tsdl
estimate
has 'The monitor mine is left out' report
