#!/bin/bash
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

need ctfprobe-sim
ctfprobe sim -o trace
test_spoiling trace "${1:-1000}"
