#!/bin/bash
# The server answers only its own page, and only about the trace.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need node

node "$root/tests/view/guards.js"
