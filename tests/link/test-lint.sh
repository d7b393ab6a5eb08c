#!/bin/bash
# Verilator takes each link and each model without a warning, Yosys takes each link, and an
# illegal parameter is refused by name.
# shellcheck source=tests/link/common.sh
. "$(dirname "$0")/common.sh"
need verilator yosys

# lint FILE [NAME=VALUE]...
lint() {
    local values=("${@:2}")
    verilator --lint-only -Wall --default-language 1364-2005 -y "$rtl" -y "$rtl/link" -y "$models" \
        "${values[@]/#/-G}" "$1"
}

for file in "$rtl"/link/ctfp_link_*.v "$models"/*.v; do lint "$file"; done
lint "$rtl/link/ctfp_link_sync_fifo.v" OUTPUT_REGISTERS=0
lint "$rtl/link/ctfp_link_ft601.v" WIDTH=16 FLUSH_CYCLES=1 OUTPUT_REGISTERS=0
lint "$rtl/link/ctfp_link_async_fifo.v" CLOCK_HZ=1
lint "$rtl/link/ctfp_link_async_fifo.v" CLOCK_HZ=2147483647
lint "$rtl/link/ctfp_link_ethernet.v" PHY_BITS=4 TX_BYTES=8
lint "$rtl/link/ctfp_link_ethernet.v" PHY_BITS=8 TX_BYTES=4
lint "$rtl/link/ctfp_link_uart.v" CLOCK_HZ=2147483647 BAUD=300

ln -s "$rtl" rtl
for file in rtl/link/ctfp_link_*.v; do
    yosys -q -e . -p "read_verilog $file; hierarchy -check -libdir rtl -libdir rtl/link
        proc; check -assert"
done

while read -r link value; do
    exits 1 lint "$rtl/link/ctfp_link_$link.v" "$value"
    has err "ctfp_error_${value%=*}_"
done <<'ILLEGAL'
async_fifo CLOCK_HZ=0
ft601      WIDTH=24
ft601      FLUSH_CYCLES=0
ethernet   PHY_BITS=1
ethernet   TX_BYTES=2
ethernet   MAC_ADDRESS=48'h010000000000
uart       BAUD=0
uart       BAUD=12000001
ILLEGAL
