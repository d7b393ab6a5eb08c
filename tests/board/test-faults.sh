#!/bin/bash
# Each fault shows itself to libftdi as the real one does.
# shellcheck source=tests/board/common.sh
. "$(dirname "$0")/common.sh"

board 1 uart --fault no-permission -- ftdi-client list open=B
has err '^1 devices'
has err '^open=B: -4'
board 1 uart --fault busy -- ftdi-client open=B
has err '^open=B: -5'
reports as_found=yes B.driver=usbfs
board 0 uart --fault no-driver -- ftdi-client open=B
reports as_found=yes B.driver=none
board 0 uart --at 0:unplug -- ftdi-client list
has err '^0 devices'

board 0 uart --neighbour plain --neighbour twin --neighbour mute --neighbour locked -- ftdi-client list
same err <(
    cat <<'TEXT'
device 6: -4 '' ''
device 5: -8 '' ''
device 4: 0 'Dual RS232-HS' 'CTFP0001'
device 3: 0 'Dual RS232-HS' 'OTHER001'
device 2: 0 'Dual RS232-HS' 'CTFP0001'
5 devices
TEXT
)
board 0 uart --serial '' -- ftdi-client list
has err "^device 2: -9 'Dual RS232-HS' ''"
board 1 sync-fifo --fault blank-eeprom -- ftdi-client list open=A eeprom
has err '^device 2: -9'
has err '^eeprom: .*checksum'
board 0 sync-fifo --fault wrong-eeprom -- ftdi-client open=A eeprom
has err 'A=uart'

# asks LINK [OPTION]... -- STEP...: all that comes of an identify, in the 20 ms that follow.
bytes c57a02 >mark
asks() {
    board 1 "$1" --scenario idle --at start+20ms:unplug "${@:2}" write=identify write=mark stream=999
    has err '^stream=999: .*NO_DEVICE'
}

for link in "${!opening[@]}"; do
    # shellcheck disable=SC2206 # a word a step
    steps=(ftdi-client ${opening[$link]})
    asks "$link" -- "${steps[@]}"
    holds out 26 012a
    [[ $(hex_at out 30 2) != 0000 ]] || fail "$link: the probe has no ROM"
    for fault in wrong-eeprom no-clock transmit-only; do
        asks "$link" --fault "$fault" -- "${steps[@]}"
        is_empty out
    done
done
asks sync-fifo -- ftdi-client open=A
is_empty out
asks uart -- ftdi-client open=B baud=12000000
is_empty out
asks uart --fault no-flow-control -- ftdi-client open=B baud=12000000
holds out 26 012a
asks uart --fault no-flow-control -- ftdi-client open=B baud=12000000 flow-control
is_empty out
asks async-fifo --fault no-rom -- ftdi-client open=B
holds out 30 0000
client 0 async-fifo --fault transmit-only -- read=100
board 0 uart -- ftdi-client open=A baud=12000000 flow-control write=identify drain=10
is_empty out

# The rates have to agree, whatever they are.
asks uart --baud 115200 -- ftdi-client open=B baud=115200 flow-control
holds out 26 012a
board 0 uart --baud 8000000 --scenario steady -- ftdi-client open=B baud=12000000 flow-control \
    stream=2000
has err '^line status 68'
[[ $(hex_at out 0 2000) != *c11ffcc1* ]] || fail "a wrong rate gave a magic number"

# Only without flow control does a stall overrun the chip.
stall=(uart --scenario idle --at start+0:scenario=overflow --at start+200:stall=4ms)
board 0 "${stall[@]}" --fault no-flow-control -- ftdi-client open=B baud=12000000 write=start \
    stream=4500
has err '^line status 62'
reports 'overruns=[1-9][0-9]*'
client 0 "${stall[@]}" -- write=start stream=4500
is_empty err
reports overruns=0

# Bad data lines stop a command, but not the knock, whose reply has a walking one at byte 80.
for _ in {1..20}; do bytes 000000ffffff; done >knock
for link in sync-fifo async-fifo; do
    while read -r fault tag ones; do
        client 0 "$link" --scenario idle --fault "$fault" -- write=identify write=knock read=100
        holds out 27 "$tag"
        holds out 80 "$ones"
    done <<'TEXT'
stuck-low=0 00 0002040810204080
stuck-high=7 80 8182848890a0c080
swap=2,5 00 0102200810044080
TEXT
done
