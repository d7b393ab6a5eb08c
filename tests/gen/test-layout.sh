#!/bin/sh
# ctfprobe check --layout, and check of an events file.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"

exits 0 ctfprobe check --layout -m "$here/layout.tsdl"
same "$here/layout.txt" output "the drawing has changed"

# The packet's head is at the bytes that docs/wire-format.md gives.
echo 'event { name = e; id = 31; fields := struct { int7_t x; }; };' >events.tsdl
exits 0 ctfprobe check --layout events.tsdl
mv output drawing
sed -n '/^## An event/q; s/^| \([0-9]*\) | \([0-9]*\) | .\([a-z_]*\). |.*/\1 \2 \3/p' \
    "$here/../../docs/wire-format.md" >documented
[ "$(wc -l <documented)" = 10 ] || fail "the table in docs/wire-format.md has changed"
while read -r byte bits name; do
    has "\[$((8 * byte + bits - 1)):$((8 * byte))\] *$bits .* $name " drawing
done <documented
for line in '4:0] .* id .*= 30' '31:5] .* timestamp' '39:32] .* id .*= 31' '46:40] .* x .* signed'; do
    has "$line" drawing
done

generate events.tsdl
ctfprobe check --layout -m probe/metadata | grep -v ' uuid ' >of-metadata
grep -v ' uuid ' drawing >of-events
same of-events of-metadata "an events file and its metadata are drawn differently"

exits 0 ctfprobe check -m events.tsdl
has 'events file is valid, with 1 event class' output
cp events.tsdl metadata
exits 1 ctfprobe check -m metadata
exits 1 ctfprobe decode -m events.tsdl /dev/null
has "; or, if this is an events file, use the metadata that 'ctfprobe gen' writes" said
