#!/bin/bash
# Holds the library, the commands and the modules to interfaces.txt.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need gcc nm ctfprobe-board
[[ $(getconf LONG_BIT) == 64 ]] || skip "interfaces.txt has the sizes of a 64-bit machine"

"$root/tests/promises/describe.sh" >present
comm -23 "$root/tests/promises/interfaces.txt" present >broken
[[ ! -s broken ]] || fail "these were released, and no longer hold: $(cat broken)"
comm -13 "$root/tests/promises/interfaces.txt" present >new
[[ ! -s new ]] || fail "add these to tests/promises/interfaces.txt, in order: $(cat new)"
