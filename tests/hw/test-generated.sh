#!/bin/bash
# gen --link: the module takes commands and sends its events through the model of each chip, and
# writes the same events to a file instead with CTFP_SINK.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/common.sh
. "$here/../support/common.sh"
need iverilog verilator xxd

echo 'event { name = tick; fields := struct { uint10_t n; }; };' >events.tsdl

# generate CODE OPTION...
generate() {
    exits "$1" ctfprobe gen --name tracer --clock-hz 100M -o probe "${@:2}" events.tsdl
}

lint() {
    verilator --lint-only -Wall --default-language 1364-2005 --top-module tracer -F probe/tracer.f
}

# simulate OPTION...
simulate() {
    exits 0 iverilog -g2012 -s board_bench -o bench -DDESIGN=generated_board -y probe \
        -I "$root/sim/ftdi" -y "$root/sim/ftdi" -y "$root/sim/jtag" -DTAP_ON_PINS "$@" \
        "$here"/{generated_board,board_bench}.v
    exits 0 vvp -n bench
}

# counts DUMP LEAST
counts() {
    exits 0 ctfprobe decode --strict -f csv -m probe/metadata "$1"
    awk -F , -v least="$2" 'NR > 1 && ($1 != 64 * (NR - 2) || $5 + 0 != NR - 2) { bad = 1 }
        END { exit bad || NR <= least }' out || fail "$1: $(head out)"
}

while read -r macro link options; do
    # shellcheck disable=SC2086 # a word for each option
    generate 0 --link "$link" $options
    has out "capture --link $link.* -o DIR"
    lint
    simulate "-D$macro" -Pboard_bench.STOP_AT_NS=5000
    has out '^PASS$'
    xxd -r -p link.hex >link.ctf
    counts link.ctf 8
done <<'LINKS'
UART       uart --baud 12000000 --flow-control
ASYNC_FIFO async-fifo
JTAG       jtag
SYNC_FIFO  sync-fifo
LINKS
same "$root/hw/ctfp_crossings.tcl" probe/ctfp_crossings.tcl

simulate -DSYNC_FIFO -DCTFP_SINK -Pboard_bench.GIVE_UP_AT_NS=10000
counts tracer.ctf 16
[[ ! -s link.hex ]] || fail "the link is not idle with CTFP_SINK"

# A slow clock makes for frequent flushes. The dump has zeros between its packets.
for width in 32 16; do
    generate 0 --link ft601 --width $width --clock-hz 1M
    lint
    simulate -DFT60X=$width -Pboard_bench.STOP_AT_NS=5000
    has out '^PASS$'
    xxd -r -p link.hex >link.ctf
    exits 0 ctfprobe capture --link ft601 -d link.ctf -m probe/metadata --strict --force -o trace
    counts trace/stream_0 8
done

# The default MAC address follows the IP address, and the probe is only as wide as the line needs.
while IFS='|' read -r options device parameters; do
    # shellcheck disable=SC2086 # likewise
    generate 0 --link ethernet $options
    has out "capture --link ethernet -d $device .*-o DIR"
    has <(grep -A 2 'ctfp_link_ethernet #' probe/tracer.v | tr -d '\n') "$parameters"
    lint
done <<'ETHERNET'
--ip 192.0.2.200|192.0.2.200|32'hc00002c8.*'d49660.*48'h0200c00002c8.*BITS.2.*BYTES.1
--ip 192.0.2.1 --phy mii --udp-port 5 --no-control|192.0.2.1:5|'d5\).*BITS.4.*BYTES.1
--ip 192.0.2.1 --phy gmii --mac 0A-1b-2C-3d-4E-5f|192.0.2.1|48'h0a1b2c3d4e5f.*BITS.8.*BYTES.4
--ip 192.0.2.1 --phy gmii --width 8|192.0.2.1|BYTES.1
ETHERNET
generate 1 --link ethernet
has err 'needs an IP address'

for link in ft601 sync-fifo async-fifo uart; do
    generate 0 --link $link --no-control
    has out 'listen-only -m'
    lint
done
! grep -q ctfp_rxd probe/tracer.v || fail "a UART that only sends has an input"

while read -r clock baud; do
    generate 0 --link uart --clock-hz "$clock"
    has out "--baud $baud "
    has probe/tracer.v "BAUD\($baud\)"
done <<'DEFAULTS'
12M  3000000
25M  3000000
48M  12000000
50M  6000000
100M 12000000
DEFAULTS

# A rate that the chip comes near is built as the chip makes it, and any other is refused.
generate 0 --link uart --baud 5850000
has err 'built for its nearest rate, 6000000'
has out '--baud 6000000 '
has probe/tracer.v 'BAUD\(6000000\)'
generate 0 --link uart --baud 115200
has probe/tracer.v 'BAUD\(115200\)'
generate 1 --link uart --baud 6250000
has err 'cannot make 6250000 baud; its nearest rate is 6000000'

while IFS='|' read -r options complaint; do
    # shellcheck disable=SC2086 # likewise
    generate 2 $options
    has err "$complaint"
done <<'REFUSALS'
--link spi|sync-fifo, async-fifo
--baud 9600|not a UART
--link async-fifo --flow-control|not a UART
--link uart --jtag ecp5|not JTAG
--link jtag --baud 9600|not a UART
--link jtag --jtag lattice|xilinx, intel, ecp5, gowin or pins
--link jtag --jtag ecp5 --jtag-user 3|2 for ecp5
--link jtag --jtag-user 2|1 for pins
--link uart --ip 192.0.2.1|not Ethernet
--link ethernet --phy rgmii|rmii, mii or gmii
--link ethernet --ip 192.0.2|IP address must be one device's
--link ethernet --ip 192.0.2.010|IP address must be one device's
--link ethernet --ip 127.0.0.1|IP address must be one device's
--link ethernet --ip 255.255.255.255|IP address must be one device's
--link ethernet --mac 01:00:5e:00:00:01|MAC address must be one device's
--link ethernet --mac 02:00:00:00:00|MAC address must be one device's
--link ethernet --mac 02:00:00:00:00:001|MAC address must be one device's
--link ethernet --udp-port 65536|1 to 65535
--link ethernet --width 64|8 or 32 bits
--link ft601 --width 8|32 for an FT601, or 16
--link uart --baud 12M --clock-hz 47M|a quarter
--link uart --clock-hz 32768|too slow
--link async-fifo --clock-hz 3G|below 2\^31
REFUSALS
