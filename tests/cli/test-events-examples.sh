#!/bin/bash
# Each example in docs/events.md is a valid events file.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

awk '/^```/ { file = $0 == "```c" ? "example" ++count ".tsdl" : ""; next } file { print >file }' \
    "$root/docs/events.md"
: >types.tsdl # an included file may be empty
# shellcheck disable=SC2016
echo 'event { name = "${fifo}_push"; when = "${fifo}.push"; };' >fifo.tsdl
for example in example*.tsdl; do
    ! grep -q 'when =' "$example" || grep -q '^probe' "$example" ||
        echo 'probe { clock = "clk"; };' >>"$example"
    exits 0 ctfprobe check "$example"
done
