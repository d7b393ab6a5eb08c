#!/bin/bash
# Capture over JTAG, through the real OpenOCD and the virtual board's scan chain. The board fails if
# any device gets an instruction that is not BYPASS or the link's.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"
need openocd

capture+=(--link jtag)

# A design that is busy from just after the start, so that the trace must hold all of the log.
busy=(jtag --scenario idle --at start+50us:scenario=steady)
briefly=(--at start+1ms:hang --at start+1200us:signal=INT)
crowd=(--neighbour plain --neighbour plain --neighbour plain)

is_whole() {
    follows t log start end
    has_no_loss
}

starts_in_mid_stream_with_the_rom() {
    board 0 jtag --uptime 300s -- "${capture[@]}" --duration 30000000c -o t
    has err 'nothing was lost'
    follows t log anywhere anywhere
    has_no_loss
    (($(head -n 1 lines | cut -d ' ' -f 1) > 30000000000)) || fail "there are events from before the start"
    [[ ! -e t/.rejected ]] || fail "bytes from before the start count as damage"
}

# TCK runs from a tenth of the design's clock to a hundred times that, where commands are refused.
bears_each_fpga_chain_and_tck() {
    local fpga tck neighbours said
    while read -r fpga tck neighbours said; do
        # shellcheck disable=SC2046 # two words a neighbour
        board 0 "${busy[@]}" "${briefly[@]}" --fpga "$fpga" --tck "$tck" \
            $(for ((; neighbours; neighbours--)); do echo --neighbour plain; done) -- \
            "${capture[@]}" -m demo -o t </dev/null
        has err "$said of fpga.tap"
        is_whole
    done <<'CHAINS'
zynqmp  100M 1 register 0x902
cyclone 47M  2 node 1
ecp5    10M  7 register 0x32
gw1n    133M 0 register 0x42
pins    10G  3 register 0x2
CHAINS
}

# Of all the cycles of TCK between two reports, and with the FPGA that takes the longest to select.
nine_bits_in_ten_are_trace() {
    cat >steps <<STEPS
${capture[*]} -m demo -o t &
for bytes in 5000 25000; do
    until [ "\$(stat -c %s t/stream_0 2>/dev/null || echo 0)" -gt \$bytes ]; do kill -0 \$!; sleep 0.1; done
    ctfprobe sim --tell report >>reports
done
kill \$! && wait \$!
STEPS
    board 0 jtag --fpga cyclone "${crowd[@]}" --scenario idle --at start+0:scenario=overflow -- sh -e steps
    follows t log start anywhere
    awk -F = '{ gain[$1] = $2 - gain[$1] } END { part = 8 * gain["bytes_to_host"] / gain["tck_cycles"]
        print part; exit !(part >= 0.9 && part <= 15 / 16 + 0.01) }' reports || fail "$(cat reports)"
}

triggers_and_the_recorder_work() {
    snapshots_and_records jtag
}

# TCK stops in the middle of a scan until the probe overflows, and later bits flip on TDO. The end
# is counted in bytes too, since how many have gone by a given time depends on when the stall began.
counts_a_stall_and_corruption() {
    board 3 "${busy[@]}" --at start+1500:stall=15ms --at start+11000:corrupt=40 \
        --at start+16000:hang --at start+16100:signal=TERM -- "${capture[@]}" -m demo -o t
    follows t log start end
    has lines '^lost'
    has err "lost in the probe: $(awk '/^lost/ { sum += $2 } END { print sum }' lines) events dropped"
    has err 'lost on the link: .*[0-9]+ bytes damaged'
}

# After whole scans with TDO dead, it resets the TAPs and must find its node in the hub again.
finds_the_link_again() {
    board 3 "${busy[@]}" --fpga cyclone --at start+1500:lose=2500 --at start+9000:hang \
        --at start+9100:signal=INT -- "${capture[@]}" -m demo -o t
    follows t log start end
    has lines '^missing'
    same <(tail -n 1 lines) <(tail -n 1 log) "the trace does not go on after the gap"
}

follows_a_reset() {
    reset_begins_a_run 2500 5K "${busy[@]}"
}

ends_with_a_pulled_cable() {
    unplugging_leaves_a_trace 4000 "${busy[@]}"
}

# Its OpenOCD listens nowhere and leaves processors alone, whatever the board file says. It outlives a
# Ctrl-C that the terminal sends to the whole group, but not a capture that is killed.
minds_its_own_openocd() {
    cat >steps <<STEPS
cat "\$CTFPROBE_OPENOCD" - >own.cfg <<'TCL'
target create cpu mips_m4k -chain-position other0.tap
puts hello
exec sh -c {echo \$PPID >child}
tcl_port 0
telnet_port 0
TCL
set -m
for signal in KILL INT; do
    rm -rf t
    ${capture[*]} -d own.cfg -m demo -o t &
    until [ -s t/stream_0 ]; do kill -0 \$!; sleep 0.05; done
    read -r child <child
    readlink /proc/\$child/fd/* | sed -n 's/^socket:.\(.*\).\$/\1/p' >sockets
    [ -s sockets ] && ! grep -wFf sockets /proc/net/tcp || exit 1
    kill -\$signal -- -\$!
    wait \$! || [ \$signal = KILL ]
    while grep -qs '^State:.[^Z]' /proc/\$child/status; do sleep 0.05; done
done
STEPS
    board 0 jtag --scenario steady --neighbour plain -- bash -e steps
    follows t log anywhere anywhere
    has_no_loss
}

# That OpenOCD also polls a processor, and must be left doing so.
joins_an_openocd() {
    cat >steps <<STEPS
openocd -c 'gdb_port disabled; telnet_port disabled; tcl_port 0' -f "\$CTFPROBE_OPENOCD" \
    -c 'target create cpu mips_m4k -chain-position other0.tap' 2>said &
until port=\$(sed -n 's/.*Listening on port \([0-9]*\) for tcl.*/\1/p' said) && [ "\$port" ]; do
    kill -0 \$!; sleep 0.05
done
trap 'kill \$!' EXIT
${capture[*]} -d openocd:\$port -m demo -n 100 -o t
printf 'catch poll state; set state\032' | socat -t 100 - TCP:127.0.0.1:\$port >state
echo done >finished
STEPS
    need socat
    board 1 jtag --scenario steady --neighbour plain -- sh -e steps
    [[ -e finished ]] || fail "$(cat err; tail -n 5 said)"
    has err '^device 0c7f0003 got' # the polling, which the board takes for a breach
    ! grep -E '^device .* got' err | grep -v 0c7f0003 || fail "another device got a wrong instruction"
    has state 'polling: on'
    follows t log anywhere anywhere
    has_no_loss
}

says_what_is_wrong() {
    cat >steps <<STEPS
. "$root/tests/support/common.sh"
while IFS='|' read -r code options complaint; do
    exits \$code ${capture[*]} \$options -o t </dev/null
    has err "\$complaint"
done <<'MISTAKES'
1||several FPGAs: .*fpga.tap \(0x0362d093\), .*other0.tap
1|--jtag-tap nothing|has no nothing, but
1|--jtag-tap other4.tap|instructions of other4.tap \(IDCODE 0x0c7f4003\) are not known
1|--jtag-tap fpga.tap --jtag-user 5|no user instruction 5
1|--jtag-tap fpga.tap --jtag-instruction 0x40|6 bits, so none is 0x40
1|-d absent.cfg|OpenOCD has ended: .*find absent.cfg
1|-d a}b|cannot take a name
1|-d openocd:localhost:1|not openocd:PORT
2|--jtag-user 1 --jtag-instruction 2|both by its number
2|--baud 9600|no baud rate
2|--link uart --jtag-user 2|not JTAG
MISTAKES
exits 1 env -u CTFPROBE_OPENOCD ${capture[*]} -o t
has err 'give -d an OpenOCD board file'
exits 1 env PATH=. "\$(command -v ctfprobe)" capture --link jtag -o t
has err 'needs OpenOCD'
exits 0 ${capture[*]} --jtag-tap fpga.tap --jtag-instruction 2 --self-test
STEPS
    board 0 jtag --scenario idle --neighbour twin --neighbour plain -- bash steps

    # This can only time out, however slow the machine is.
    board 1 jtag --fpga cyclone -- ctfprobe capture --link jtag --jtag-user 7 --timeout 200ms -o t
    has err 'link is not in node 7 of fpga.tap'
}

for check in ${1:-starts_in_mid_stream_with_the_rom bears_each_fpga_chain_and_tck \
    nine_bits_in_ten_are_trace triggers_and_the_recorder_work counts_a_stall_and_corruption \
    finds_the_link_again follows_a_reset ends_with_a_pulled_cable minds_its_own_openocd \
    joins_an_openocd says_what_is_wrong}; do
    echo "$check"
    "$check"
done
