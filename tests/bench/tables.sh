#!/bin/bash
# tables.sh [TRACE]: times the Python package, with the library beside the ctfprobe on PATH. A TRACE
# must have only integer fields.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
if [[ ! -x $root/.cache/python/bin/python3 ]]; then
    echo "skipped: the Python packages are missing; CONTRIBUTING.md says how to get them"
    exit
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

trace=${1:-$work/trace}
if (($# == 0)) && [[ -x ${CTFP_TEST_DATA:-}/tools/make-workload ]]; then
    "$CTFP_TEST_DATA/tools/make-workload" "$trace"
elif (($# == 0)); then
    make-trace "$trace" crc 1 5000000
fi
CTFPROBE_LIBRARY=$(dirname "$(command -v ctfprobe)")/../lib/libctfprobe.so.1 PYTHONPATH=$root/python \
    "$root/.cache/python/bin/python3" -B "$root/tests/bench/tables.py" "$trace"
