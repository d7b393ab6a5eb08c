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

# A probe at 50 MHz fills a gigabit. Each event holds its own cycle, and what is not there is counted.
echo 'event { name = tick; fields := struct { uint32_t n; }; };' >events.tsdl
exits 0 ctfprobe gen --name tracer --clock-hz 50M --link ethernet --phy gmii --ip 198.51.100.254 \
    --mac 0a:1b:2c:3d:4e:5f --udp-port 43981 -o probe events.tsdl
exits 0 iverilog -g2012 -o bench.vvp -DGENERATED -Pethernet_bench.CLOCK_PS=20000 -y probe \
    "$here/ethernet_bench.v"
python3 "$here/ethernet.py" bench.vvp saves_what_a_probe_sends
exits 0 ctfprobe decode -f jsonl -m probe/metadata link.ctf
sed -E -f "$root/tests/rtl/jsonl-to-log.sed" out |
    awk '$1 == "lost" { due += $2; next } $1 != due || $3 != "n=" due++ { bad = 1 } END { exit bad || NR < 1000 }' ||
    fail "the events are not the bench's: $(head -n 3 out)"
