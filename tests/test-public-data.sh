#!/bin/bash
# test-public-data.sh traces|answers|conformance|cases: other people's data, in the folder CTFP_TEST_DATA.
# CONTRIBUTING.md says what it holds.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/support/common.sh"
data=${CTFP_TEST_DATA:-}
[[ -d $data ]] || skip "CTFP_TEST_DATA names no folder"
count=0

case $1 in
traces)
    need babeltrace2
    # Each trace alone, and then those that are made of several.
    while read -r trace; do
        babeltrace2 --clock-cycles --no-delta "$trace" >theirs 2>/dev/null
        exits 0 ctfprobe decode --clock-cycles --no-delta "$trace"
        same out theirs "$trace"
        count=$((count + 1))
    done < <(
        find "$data/corpus/traces" -name metadata -printf '%h\n'
        find "$data/corpus/traces" -mindepth 2 -maxdepth 2 -type d '!' -exec test -e '{}/metadata' ';' -print
    )
    ;;
answers)
    need python3
    find "$data"/corpus/{traces,ctf2} -name metadata -printf '%h\0' |
        xargs -0 python3 -B "$root/tests/query/answers.py" fields
    exit
    ;;
conformance)
    for trace in "$data"/corpus/conformance/*/*/*/; do
        code=0
        ctfprobe check "$trace" >out 2>err || code=$?
        [[ $trace$code == */pass/*/0 || $trace$code == */fail/*/[13] ]] ||
            fail "$trace: exit $code: $(cat err)"
        count=$((count + 1))
    done
    ;;
cases)
    need python3
    python3 -B "$data/tools/check-cases" "$(command -v ctfprobe)"
    exit
    ;;
esac
((count > 0)) || fail "there are no $1"
echo "$count of $count are right"
