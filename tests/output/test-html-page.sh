#!/bin/bash
# The page of the html format, used with a mouse and a keyboard.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need chromium node

for test in use truth moves growing; do
    node "$root/tests/output/html/$test.js"
done
