#!/bin/bash
# The steps of docs/boards.md, with the real ftdi_eeprom and a file for a chip: each configuration
# sets the right channel to FIFO, and the backup brings back every byte.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/support/common.sh
. "$here/../support/common.sh"
need ftdi_eeprom cc pkg-config xxd

# Not built with the other tests, as ftdi_eeprom could not load their sanitizers.
# shellcheck disable=SC2046 # a word for each flag
cc -shared -fPIC -o fake.so $(pkg-config --cflags libftdi1) "$here/fake_eeprom.c"

# eeprom ACTION CONFIGURATION
eeprom() {
    exits 0 env LD_PRELOAD=./fake.so ftdi_eeprom --device "i:0x0403:$product" "--$1-eeprom" \
        "$root/hw/eeprom/$2.conf"
}

# The first two bytes give each channel's mode (1 is FIFO; 8 asks for a serial port), and the
# next four the vendor and the product.
while read -r configuration product start; do
    seq 1000 1063 | tr -d '\n' >original
    cp original chip
    eeprom read backup
    same original eeprom-backup.bin

    eeprom flash "$configuration"
    has out 'write eeprom: 0'
    [[ $(xxd -p -l 6 chip) == "$start" ]] || fail "$configuration: $(xxd -l 16 chip)"

    eeprom flash backup
    same original chip "$configuration is not undone"
done <<'CHIPS'
ft232h-fifo     0x6014 010003041460
icebreaker-fifo 0x6010 080103041060
CHIPS
