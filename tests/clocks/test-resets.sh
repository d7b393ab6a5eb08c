#!/bin/sh
# Usage: test-resets.sh [SEED]
# Resets come in any order, and a domain's clock may stop at any edge.
# shellcheck source=tests/clocks/common.sh
. "$(dirname "$0")/common.sh"
seed=${1:-1}

generate_small --no-control
compile -DNO_CONTROL

run lossless probe_first 2003 49999 "$seed"
run lossless late_clock 49999 2003 "$seed"
run lossy design_first 2003 49999 "$seed"
run lossy design_resets 3001 14983 "$seed"
run lossy probe_resets 14983 3001 "$seed"
run lossy clock_stops 1009 99991 "$seed"
run lossy clock_stops 12007 99991 "$seed"
