#!/bin/bash
# The page's script agrees with its JSDoc types.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need tsc

tsc --allowJs --checkJs --noEmit --strict --noUnusedParameters --target es2022 --skipLibCheck \
    "$root"/host/output/html/page/{,offline/}*.js "$root"/host/view/served/*.js
