#!/bin/bash
# The html format beyond its limits.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need chromium node

make-trace large usual 1 2100000
node "$root/tests/output/html/limits.js" large
