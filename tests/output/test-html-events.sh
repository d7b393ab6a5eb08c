#!/bin/bash
# The html format holds the same events and losses as jsonl, and its page finds and counts them as
# the command line does.
# shellcheck source=tests/ctf2/common.sh
. "$(dirname "$0")/../ctf2/common.sh"
need chromium node

for seed in 1 2 3; do
    make-trace "wild$seed" wild "$seed" 200
done
make-trace long usual 1 20000

# Every kind of field, in every scope, filled with arbitrary bytes.
mkdir types
cp "$root/tests/output/types.tsdl" types/metadata
{
    bytes 07
    for i in $(seq 60); do
        bytes "00 $(printf %02x $((i * 37 % 256))) 00 09 0$((i % 3)) 0$((i % 4))"
        dd if=long/stream bs=1 skip=$((i * 131)) count=$((62 + i % 4 * 3)) status=none
        bytes "01 $(printf %02x $((i * 37 % 256))) 00 41 $(printf %02x "$i" $((256 - i))) 00"
        bytes "02 $(printf %02x $((i * 37 % 256))) 00"
    done
} >types/stream

example final
example proposal

node "$root/tests/output/html/same-events.js" wild? long types final proposal
node "$root/tests/output/html/where.js" types wild1 final
node "$root/tests/output/html/ranges.js" types wild2
