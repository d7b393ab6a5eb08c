#!/bin/bash
# Usage: test-diff.sh [public]      Holds diff to a comparison of two traces' jsonl.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need python3
[[ ${1:-} != public || -d ${CTFP_TEST_DATA:-} ]] || skip "CTFP_TEST_DATA names no folder"

PYTHONPATH=$root/tests/python python3 -B "$root/tests/cli/diff_cases.py" "$@"
