#!/bin/sh
# Yosys takes a probe with crossings, and each link that has a clock of its own, without a warning.
# Each path between two clocks is one that the constraints find by name: from a register straight
# into `ctfp_crossed`, or out of `ctfp_crossing_words`.
# shellcheck source=tests/clocks/common.sh
. "$(dirname "$0")/common.sh"
need yosys

generate --depth 2 --packet-bytes 128 "$here/events.tsdl"
for constraints in tcl sdc; do
    has ctfp_crossed probe/ctfp_crossings.$constraints
    has ctfp_crossing_words probe/ctfp_crossings.$constraints
done

# registers NAME: the selection of those that drive a wire of that name.
registers() {
    echo "w:*.$1 %ci1:+[Q] t:\$dff %i"
}

# crosses_safely 'TOP [OPTION]...' CLOCK...
crosses_safely() {
    script="read_verilog -defer $(echo probe/*.v); hierarchy -check -top $1
        proc; flatten; opt_clean; check -assert; memory_collect; opt -nodffe -nosdff -fast
        select -set first $(registers ctfp_crossed)
        select -assert-min 4 @first
        select -assert-none @first %ci2:-[CLK] t:* %i t:\$dff %d"
    shift
    for clock; do
        script="$script
            select -set own w:$clock %a %co1:+[CLK,WR_CLK] t:* %i
            select -assert-min 1 @own
            select -set foreign t:\$dff r:WR_PORTS>0 %u @own %d c:*.ctfp_crossing_words %d
            select -set inputs @own @first %d %ci1:-[CLK,WR_CLK,RD_ADDR] w:* %i %a
            select -assert-none @inputs %ci*:-\$dff:-[WR_CLK,WR_EN,WR_ADDR,WR_DATA] %ci1:+[Q] @foreign %i"
    done
    yosys -q -e . -p "$script" >said 2>&1
}

crosses_safely tracer clk a_clk b_clk || fail "$(tail said)"

sed -i 's/domain_overflows != domain_drains/domain_overflows != drains/' probe/ctfp_crossing.v
! crosses_safely tracer clk a_clk b_clk || fail "a crossing with no synchronizer passes"
has 'selection is not empty' said

cp "$here"/../../rtl/link/*.v probe
ethernet='ctfp_link_ethernet -chparam PHY_BITS 8'
crosses_safely "$ethernet" clk phy_rx_clk phy_tx_clk || fail "$(tail said)"
crosses_safely ctfp_link_ft601 clk clkout || fail "$(tail said)"
crosses_safely ctfp_link_sync_fifo clk clkout || fail "$(tail said)"
crosses_safely ctfp_link_jtag clk tck || fail "$(tail said)"

sed -i 's/in_room && !in_rst/& \&\& !sent/' probe/ctfp_ethernet_slots.v
! crosses_safely "$ethernet" clk phy_rx_clk phy_tx_clk || fail "a link with such a crossing passes"
has 'selection is not empty' said
