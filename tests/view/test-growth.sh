#!/bin/bash
# The server follows a trace that grows, rotates or is replaced.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need node ctfprobe-board

node "$root/tests/view/growth.js"
