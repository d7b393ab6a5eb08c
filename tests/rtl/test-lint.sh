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

# The edges of what commands, triggers and other clocks allow.
while read -r values; do
    # shellcheck disable=SC2086 # likewise
    elaborate "$1" CONTROL=1 $values || fail "$values: $(cat elaboration.txt)"
done <<'LEGAL'
WIDTHS=16'd0 TRIGGER_BITS=512 TRIGGER_PIN=1 DOMAINS=1 SOURCE_DOMAINS=8'd1 PACKET_BYTES=128 DEPTH=1
WIDTHS=16'd600 TRIGGER_BITS=32 COMPARATORS=1 FLIGHT_RECORDER=1 EXTERNAL_TIME=1 PACKETS=65536 METADATA_BYTES=33
SOURCES=3 WIDTHS=48'h000500000009 GROUPS=48'd0 DOMAINS=2 SOURCE_DOMAINS=24'h020002 CROSSING_DEPTHS=32'h10000010
TX_BYTES=4 FLIGHT_RECORDER=1 PACKET_BYTES=4096
LEGAL

while read -r culprit values; do
    # shellcheck disable=SC2086 # likewise
    ! elaborate "$1" $values || fail "$values is accepted"
    grep -q "ctfp_error_${culprit}_" elaboration.txt || fail "$values: $(cat elaboration.txt)"
done <<'ILLEGAL'
SOURCES       SOURCES=0
IDS           SOURCES=2 WIDTHS=32'h00010002 IDS=64'h0000000500000005
GROUPS        SOURCES=2 WIDTHS=32'h00080008 GROUPS=32'h00020000
DEPTH         DEPTH=0
DEPTH         DEPTH=65535
PACKET_BYTES  PACKET_BYTES=64
PACKET_BYTES  PACKET_BYTES=1000
PACKET_BYTES  PACKET_BYTES=8192
WIDTHS        PACKET_BYTES=128 WIDTHS=16'd513
PACKETS       PACKETS=1
PACKETS       PACKETS=3
FLUSH_TICKS   FLUSH_TICKS=1
FLUSH_TICKS   FLUSH_TICKS=1000000
FLUSH_TICKS   FLUSH_TICKS=268435456
EXTERNAL_TIME EXTERNAL_TIME=2
STREAM_ID     STREAM_ID=256
INSTANCE_ID   INSTANCE_ID=256
TX_BYTES      TX_BYTES=2
DOMAINS       DOMAINS=256
SOURCE_DOMAINS DOMAINS=1 SOURCE_DOMAINS=8'd2
CROSSING_DEPTHS DOMAINS=1 SOURCE_DOMAINS=8'd1 CROSSING_DEPTHS=16'd8
CONTROL       CONTROL=2
CONTROL       FLIGHT_RECORDER=1
STREAM_ID     CONTROL=1 STREAM_ID=255
TRIGGER_BITS  CONTROL=1 TRIGGER_BITS=44
TRIGGER_BITS  CONTROL=1 TRIGGER_BITS=544
COMPARATORS   CONTROL=1 TRIGGER_BITS=32 COMPARATORS=3
TRIGGER_PIN   CONTROL=1 TRIGGER_PIN=1
METADATA_BYTES CONTROL=1 METADATA_BYTES=65536
ILLEGAL

if [ "$1" = verilator ]; then
    demo=$here/../../sim/demo
    verilator --lint-only -Wall --default-language 1364-2005 --top-module demo_top "-I$demo" \
        "-I$here/../../metadata" \
        "$demo"/*.v "$rtl"/*.v
fi
