#!/bin/bash
# The page of the html format in Firefox. With CTFP_BROWSER=firefox, its other tests run there too.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need firefox-esr node

for test in truth moves; do
    CTFP_BROWSER=firefox node "$root/tests/output/html/$test.js"
done
