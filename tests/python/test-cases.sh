#!/bin/bash
# Usage: test-cases.sh NAME [public]     Runs NAME_cases.py.
# shellcheck source=tests/python/common.sh
. "$(dirname "$0")/common.sh"
[[ ${2:-} != public || -d ${CTFP_TEST_DATA:-} ]] || skip "CTFP_TEST_DATA names no folder"

# AddressSanitizer sees the heap and the threads only if its library comes first. Python itself frees little.
if [[ $1 =~ reading|table|parts ]]; then
    LD_PRELOAD=$(ldd "$CTFPROBE_LIBRARY" | awk '/libasan/ { print $3, "libstdc++.so.6" }')
    export LD_PRELOAD ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
fi
python3 "$root/tests/python/$1_cases.py" "${@:2}"
