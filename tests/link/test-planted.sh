#!/bin/bash
# The bench and the models together catch the mistakes that such links are known for.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need iverilog

# plant MODULE SED_SCRIPT COMPLAINT: runs the bench of `setup` with a changed copy of the module.
plant() {
    sed "$2" "$rtl/link/$1.v" >"$1.v"
    ! cmp -s "$rtl/link/$1.v" "$1.v" || fail "$2 changes nothing"
    # shellcheck disable=SC2086 # a word for each parameter
    ! simulate $setup || fail "$2 is not caught"
    grep -q "$3" said.txt || fail "$2: $(cat said.txt)"
    rm "$1.v"
}

setup='link_bench BYTES=48 LINK="sync-fifo" RATE=60000000'
plant ctfp_sync_bus 's/!offer || txe_n,/!offer || refused,/' 'a wrong byte\|WR# falls before'
plant ctfp_sync_bus 's/judged_offered && !refused/judged_offered/' 'a wrong byte'
plant ctfp_sync_bus 's/next_full && in_order/next_full/' 'a wrong byte'
plant ctfp_sync_bus 's/turn\[3\] && !nothing_to_read/turn[3]/' 'a wrong command byte'
plant ctfp_sync_bus 's/!nothing_to_read && rx_room/& \&\& !shown_full/' 'commands are stuck'
plant ctfp_sync_bus 's/turn\[2:0\] == 0/turn[1:0] == 0/' 'before the chip has freed the bus'
plant ctfp_link_sync_fifo 's/ADDRESS_BITS(4)/ADDRESS_BITS(2)/' 'too slow'

setup='ft601_bench RATE=400000000'
plant ctfp_link_ft601 's/may_read && !bus_writing/may_read/' 'WR# rises within a USB packet'
plant ctfp_link_ft601 's/ && !(read_waiting && may_read)//' 'commands are stuck'
plant ctfp_link_ft601 's/{read_data, read_lanes};/{read_data, ALL_LANES};/' 'a wrong command byte'
plant ctfp_link_ft601 's/!(is_short && bus_held)/1/; s/ && !is_short//' 'WR# stays low after a part'
plant ctfp_ft601_bursts 's/ && !in_packet//' 'a flush within a packet'
plant ctfp_ft601_bursts 's/ && timer\[TIMER_BITS\]//' 'too many flushes'
plant ctfp_ft601_bursts 's/take || rst/take/' 'never flushed'

setup='link_bench BYTES=48 LINK="async-fifo" CLOCK_HZ=50000000 CHIP_HZ=50000000 RATE=7000000 DELAY_NS=10'
plant ctfp_link_async_fifo 's/RECOVERY = PULSE + 2/RECOVERY = 2/' 'nothing to read'
plant ctfp_link_async_fifo 's/25_000_000/50_000_000/' 'low for under 30 ns'
plant ctfp_link_async_fifo 's/full && chip_is_fifo/full/' 'drives the bus'

setup='link_bench BYTES=48 LINK="jtag" CLOCK_HZ=500000 CHIP_HZ=30000000 RATE=400000'
plant ctfp_link_jtag 's/ && count == slot//' 'a wrong byte'
plant ctfp_link_jtag 's/if (!in_frame) refused/if (frame_ends) refused/' 'a wrong command byte'
plant ctfp_link_jtag 's/!(frame_ends && received\[0\])/1/' 'a wrong byte'

setup='link_bench BYTES=48 LINK="uart" CLOCK_HZ=48000000 CHIP_HZ=48000000 RATE=1200000'
plant ctfp_link_uart 's/line_free && clear_to_send/line_free/' 'after RTS# has risen'
plant ctfp_link_uart "s/{1'b1, tx_data/{1'b0, tx_data/" 'a stop bit is low\|a wrong byte'
plant ctfp_link_uart "s/{1'b0, !rxd_low}/2'b01/" 'a break.*wrong command'
