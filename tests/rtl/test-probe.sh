#!/bin/sh
# Usage: test-probe.sh SET [SEED]
# Runs the hazards of test_probe.c on one parameter set, and holds each trace to its log.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"

test-probe "$@"
need babeltrace2
for log in "$work"/*.log; do
    "$here/hold-to-log.sh" "${log%.log}" "$log"
done
