#!/bin/bash
# The Ethernet link with each kind of PHY, against frames that ethernet.py builds.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need iverilog python3

always='answers_arp_and_ping keeps_to_one_host'
while IFS='|' read -r parameters checks; do
    read -ra values <<<"$parameters"
    echo "$parameters"
    exits 0 iverilog -g2005 -Wall -Wno-timescale -o bench.vvp -y "$rtl" -y "$rtl/link" \
        "${values[@]/#/-Pethernet_bench.}" "$here/ethernet_bench.v"
    # shellcheck disable=SC2086 # a word for each check
    python3 "$here/ethernet.py" bench.vvp $always $checks
done <<'SETUPS'
PHY_BITS=8|fills_the_line ignores_the_rest streams_only_where_the_cookie_went stops_for_a_host_that_has_gone drops_the_packet_that_a_reset_cuts shares_the_line_with_a_flood
PHY_BITS=8 TX_BYTES=4 CLOCK_PS=20000 PAUSES=1|fills_the_line carries_packets_and_commands
PHY_BITS=4 TX_BYTES=8 CLOCK_PS=83333|carries_packets_and_commands streams_only_where_the_cookie_went
PHY_BITS=2 CLOCK_PS=37000 PAUSES=1|carries_packets_and_commands
SETUPS
