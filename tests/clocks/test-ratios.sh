#!/bin/sh
# Usage: test-ratios.sh [SEED]
# From a tenth of the probe's clock to ten times it, times keep their bound and losses are exact.
# shellcheck source=tests/clocks/common.sh
. "$(dirname "$0")/common.sh"
seed=${1:-1}

generate_small --no-control
lint
compile -DNO_CONTROL

run lossless light 1000 99991 "$seed"
run lossless light 100000 1009 "$seed"
run lossless bursts 1009 99991 "$seed"
for period in 1000 2503 8111 9973 10000 10037 31013; do
    run lossy flood_one $period 99991 "$seed"
done
run lossy flood_all 3331 1013 "$seed"
run lossy flood_all 23003 7001 "$seed"

# The check must notice a loss with rows inside it, and one whose end is counted in the next gap.
cp probe/ctfp_crossing.v original
for bug in 's/ && !domain_draining//' 's/out_take(!arrived/& \&\& drains != overflows_seen/'; do
    sed "$bug" original >probe/ctfp_crossing.v
    compile -DNO_CONTROL
    ! agrees flood_one 2503 99991 || fail "'$bug' is not caught"
done
