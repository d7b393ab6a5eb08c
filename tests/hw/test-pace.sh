#!/bin/bash
# On a board the demo fills between a quarter and a half of its link.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need iverilog

iverilog -g2005 -o bench -I "$root/sim/demo" -I "$root/metadata" -y "$root/hw" -y "$root/rtl" \
    -y "$root/sim/demo" "$root/tests/hw/pace_bench.v"
read -r sent room < <(vvp -n bench)
((4 * sent > room && 2 * sent < room)) || fail "$sent bytes, on a link with room for $room"
echo "$sent bytes, on a link with room for $room"
