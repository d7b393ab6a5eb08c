#!/bin/sh
# When a simulation ends in mid-flow, the sink's file accounts for every event of every clock.
# shellcheck source=tests/clocks/common.sh
. "$(dirname "$0")/common.sh"

generate_small
lint -DCTFP_SINK
compile -DCTFP_SINK
run lossless bursts 1009 99991
run lossy flood_one 1009 99991
run lossy flood_all 12007 3001

./bench +scenario=flood_all +a=12007 +b=3001 +seed=1 2>said
grep -q 'still crossing .*: [1-9]' said || fail "the sink does not explain the last loss: $(cat said)"
