#!/bin/bash
# The served page in Chromium: of a finished trace, and of a capture from the virtual board.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need chromium node ctfprobe-board

node "$root/tests/view/page.js" served
node "$root/tests/view/page.js" live
