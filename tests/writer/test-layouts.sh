#!/bin/bash
# Random values in random layouts, and babeltrace2's reading of those that it has words for.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

test_layouts "$PWD/tame"
need babeltrace2
for trace in tame/*; do
    exits 0 babeltrace2 --clock-cycles --no-delta "$trace"
    mv out theirs
    exits 0 ctfprobe decode --clock-cycles --no-delta "$trace"
    same out theirs "$trace"
done
