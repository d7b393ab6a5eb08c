#!/bin/bash
# Each model names each breach in rules.txt, and lets pass what is just within the rules. Every
# rule of a model must be broken there.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need iverilog

sed -n 's/ *| */|/gp' "$here/rules.txt" | grep -v '^#' >cases.txt
while IFS='|' read -r link steps rule; do
    echo "- 3 $steps - 2" >steps.txt
    simulate rules_bench "LINK=\"$link\"" || true
    [ "$(cat said.txt)" = "${rule:+FTDI rule broken: }${rule:-PASS}" ] ||
        fail "$link: $steps: $(cat said.txt)"
done <cases.txt

for link in sync-fifo ft60x async-fifo uart; do
    sed -n 's/.*"\(.*\)");$/\1/p' "$models/ftdi_$(echo "$link" | tr - _).v" | sort -u >rules
    sed -n "s/^$link|.*|\(..*\)/\1/p" cases.txt | sort -u >broken
    same /dev/null <(comm -23 rules broken) "$link: a rule is never broken"
done
