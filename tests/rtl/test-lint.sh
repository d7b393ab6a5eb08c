#!/bin/sh
# Usage: test-lint.sh verilator|iverilog|yosys
# The tool takes the probe without a warning in every parameter set, and refuses each illegal
# parameter by name.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need "$1"

for set in "$here"/parameters/*.txt; do
    # shellcheck disable=SC2046 # a word for each parameter
    elaborate "$1" $(parameters "$(basename "$set" .txt)") || fail "$set: $(cat elaboration.txt)"
done

while read -r culprit values; do
    # shellcheck disable=SC2086 # likewise
    ! elaborate "$1" $values || fail "$values is accepted"
    grep -q "ctfp_error_${culprit}_" elaboration.txt || fail "$values: $(cat elaboration.txt)"
done <<'ILLEGAL'
SOURCES       SOURCES=0
IDS           SOURCES=2 WIDTHS=32'h00010002 IDS=64'h0000000500000005
IDS           SOURCES=2 WIDTHS=32'h00080008 IDS=64'h0000000500000005 BYTE_ALIGNED=2'b01
DEPTH         DEPTH=0
DEPTH         DEPTH=65535
PACKET_BYTES  PACKET_BYTES=64
PACKET_BYTES  PACKET_BYTES=1000
PACKET_BYTES  PACKET_BYTES=8192
WIDTHS        PACKET_BYTES=128 WIDTHS=16'd449
PACKETS       PACKETS=1
PACKETS       PACKETS=3
FLUSH_TICKS   FLUSH_TICKS=1
FLUSH_TICKS   FLUSH_TICKS=1000000
FLUSH_TICKS   FLUSH_TICKS=268435456
EXTERNAL_TIME EXTERNAL_TIME=2
STREAM_ID     STREAM_ID=256
INSTANCE_ID   INSTANCE_ID=256
DOMAINS       DOMAINS=256
SOURCE_DOMAINS DOMAINS=1 SOURCE_DOMAINS=8'd2
CROSSING_DEPTHS DOMAINS=1 SOURCE_DOMAINS=8'd1 CROSSING_DEPTHS=16'd8
ILLEGAL

if [ "$1" = verilator ]; then
    demo=$here/../../sim/demo
    verilator --lint-only -Wall --default-language 1364-2005 --top-module demo_top "-I$demo" \
        "-I$here/../../metadata" \
        "$demo"/*.v "$rtl"/*.v
fi
