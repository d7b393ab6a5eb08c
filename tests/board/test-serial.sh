#!/bin/bash
# The serial ports that the kernel's driver makes, as stty and the shell find them.
# shellcheck source=tests/board/common.sh
. "$(dirname "$0")/common.sh"

cat >ask <<'TEXT'
exec 3<>/dev/ttyUSB1
stty raw -echo crtscts "$1" <&3
cat identify >&3
head -c 100 <&3
TEXT
board 0 uart --baud 3000000 --scenario idle -- sh ask 3000000
holds out 26 012a
reports as_found=yes B.baud=3000000
board 0 async-fifo --scenario idle -- sh ask 9600
holds out 26 012a

board 1 uart --fault no-permission -- head -c 0 /dev/ttyUSB1
has err 'Permission denied'

# A reader that is slow loses nothing.
seq 100000 >canned
board 0 uart --baud 3000000 --canned canned -- sh -c 'exec 3<>/dev/ttyUSB1
    stty raw -echo 3000000 <&3 && head -c 10 <&3 && sleep 0.2 && head -c 588885 <&3'
same out canned

# A port goes while libftdi has its channel, and stays away unless it is given back.
# shellcheck disable=SC2016 # for the inner shell
echo 'cd "$UMOCKDEV_DIR/dev" && echo ttyUSB*' >ports
board 0 uart --scenario idle -- sh -c 'sh ports; ftdi-client open=B "shell=sh ports"; sh ports
    ftdi-client keep-driver-off open=A; sh ports; ctfprobe sim --tell unplug; sh ports'
same out <(printf '%s\n' 'ttyUSB0 ttyUSB1' ttyUSB0 'ttyUSB0 ttyUSB1' ttyUSB1 'ttyUSB*')
