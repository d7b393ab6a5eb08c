#!/bin/sh
# Yosys maps the probe to an iCE40 within its budget, with the buffers where they belong.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need yosys

# synthesize ASSERTIONS NAME=VALUE...
synthesize() {
    assertions=$1
    shift
    yosys -q -e . -p "$(yosys_setup "$@"); synth_ice40; $assertions"
}

# Rows of 219 bits take 14 block RAMs, and 2 KiB of packets take 4.
# shellcheck disable=SC2046 # a word for each parameter
synthesize 'select -assert-count 18 t:SB_RAM40_4K; select -assert-max 1100 t:SB_LUT4' \
    $(parameters defaults) "UUID=128'h5e1f0c3a9b7d4e62a8c471d2f03b96e5"

# A shallow queue is in registers, however wide, which leaves one block RAM for the packets.
synthesize 'select -assert-count 1 t:SB_RAM40_4K' "WIDTHS=16'd512" DEPTH=2 PACKET_BYTES=256
