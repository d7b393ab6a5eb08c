#!/bin/bash
# `ctfprobe rom`, and the demo's ROM, which is kept in the tree since Verilator runs before it is built.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

cp "$root"/metadata/{probe,demo}.tsdl .

# The last four bytes of a ROM, and so its first digits, are the Adler-32 of its text. The others
# depend on the version of zlib.
text_sum() {
    sed -n "s/^ *[0-9]*'h\([0-9a-f]*\).*/\1/p" "$1" | tr -d '\n' | cut -c 1-8
}

exits 0 ctfprobe rom probe.tsdl demo.tsdl
mv out demo.vh
has demo.vh 'localparam ctfp_metadata_bytes = [0-9]{3};'
[[ $(text_sum demo.vh) == "$(text_sum "$root/metadata/demo_rom.vh")" ]] ||
    fail "metadata/demo_rom.vh is stale: write it again with 'ctfprobe rom'"

sed 's/uint4_t level/uint4_t depth/' demo.tsdl >other.tsdl
exits 0 ctfprobe rom probe.tsdl other.tsdl
[[ $(text_sum out) != "$(text_sum demo.vh)" ]] || fail "another design gives the same ROM"

{ bytes efbbbf && sed 's/$/\r/' demo.tsdl; } >windows.tsdl
exits 0 ctfprobe rom probe.tsdl windows.tsdl
same out demo.vh

sed 's/uint4_t level/uint5_t level/' demo.tsdl >wrong.tsdl
exits 1 ctfprobe rom probe.tsdl wrong.tsdl
has err 'wrong.tsdl:[0-9]+:.*uint5_t'
[[ ! -s out ]] || fail "wrong metadata gave a ROM"
iconv -t UTF-16 demo.tsdl >wide.tsdl
exits 1 ctfprobe rom probe.tsdl wide.tsdl
has err 'wide.tsdl.*not plain text'
exits 1 ctfprobe rom missing.tsdl
exits 2 ctfprobe rom
