#!/bin/bash
# Capture from an FT601 and an FT600, through the real libusb and the probe's 32-bit output. The
# board fails if the link breaks a rule of the chip, and is not as found if the configuration is written.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"

searching=("${capture[@]}")
capture+=(--link ft601)

# A design that is busy from just after the start, so that the trace must hold all of the log.
busy=(ft601 --scenario idle --at start+50us:scenario=steady)
flat_out=(ft601 --scenario idle --at start+50us:scenario=overflow)

# No other link carries this scenario whole. The last events are in a packet that only a flush sends.
each_chip_carries_the_design_flat_out() {
    local chip
    for chip in ft601 ft600; do
        board 0 "${flat_out[@]}" --chip $chip --at start+600us:hang --at start+700us:signal=INT -- \
            "${searching[@]}" -m demo -o t
        has err "capturing from ftdi:CTFP0001 \(${chip^^}\)"
        follows t log start end
        has_no_loss
        [[ ! -e t/.rejected ]] || fail "padding counts as damage"
        as_found
    done
}

# Each reads the ROM while the link is full. The second finds the chip as kill -9 has left it.
starts_in_mid_stream_and_obeys_commands() {
    rm -rf second
    board 0 ft601 --scenario steady --uptime 1s -- sh -c "${capture[*]} -e 'dma_*' -o t &
        until [ -s t/stream_0 ] || ! kill -0 \$!; do sleep 0.05; done
        kill -9 \$! && ! wait \$! && $until_released &&
        ${capture[*]} -n 300 -e 'fifo_*' -e irq_raise -o second"
    follows second <(grep -E '^[0-9]+ (fifo_|irq_raise)' log) anywhere anywhere
    has lines fifo_push
    has_no_loss
    as_found
}

keeps_a_backlog() {
    board 0 ft601 --scenario idle --uptime 1s -- "${capture[@]}" -m demo --backlog -n 1 -o t
    follows t log start end
    has lines '^lost'
}

triggers_and_the_recorder_work() {
    snapshots_and_records ft601
}

counts_a_stall_and_corruption() {
    board 3 "${flat_out[@]}" --at start+3000:stall=500us --at start+30000:corrupt=1 \
        --at start+1ms:hang --at start+1200us:signal=TERM -- "${capture[@]}" -m demo -o t
    follows t log start end
    has lines '^lost'
    has err "lost in the probe: $(awk '/^lost/ { sum += $2 } END { print sum }' lines) events dropped"
    has err 'lost on the link: (1 packet missing, )?[0-9]+ bytes? damaged'
}

follows_a_reset() {
    reset_begins_a_run 6000 20K "${busy[@]}"
}

ends_with_a_pulled_cable() {
    unplugging_leaves_a_trace 6000 "${busy[@]}"
}

# The most that the link adds after a packet is four zeros.
takes_only_padding_for_granted() {
    cat "$root/metadata/probe.tsdl" "$root/tests/capture/ticks.tsdl" >ticks
    fake-probe 2 >packets
    local half=$(($(stat -c %s packets) / 2)) code link between
    while read -r code link between; do
        cat <(head -c $half packets) <(printf %b "$between") <(tail -c $half packets) >dump
        exits "$code" ctfprobe capture --link "$link" -d dump -m ticks --force -o padded
        cmp padded/stream_0 packets
    done <<'DUMPS'
0 ft601     \0\0\0\0
3 ft601     \0\0\0\0\0
3 ft601     \0\01
3 sync-fifo \0
DUMPS
}

# The neighbour is an FT2232H, as a board's programmer would be.
is_told_from_other_chips() {
    cat >steps <<STEPS
. "$root/tests/support/common.sh"
exits 0 ctfprobe devices
has out '^ftdi:CTFP0001:A +FT601 +245 FIFO +FTDI SuperSpeed'
exits 0 ${capture[*]} --self-test
has err 'self-test passed'
while IFS='|' read -r options complaint; do
    exits 1 ${searching[*]} \$options -o t </dev/null
    has err "\$complaint"
done <<'MISTAKES'
|several FTDI devices
--link ft601 -d ftdi:OTHER001|it is an FT2232H, and this link needs an FT601
--link uart -d ftdi:CTFP0001|an FT601 has only the link ft601
-d ftdi:CTFP0001:B|no channel B
MISTAKES
STEPS
    board 0 ft601 --scenario idle --neighbour plain -- bash steps
}

says_what_is_wrong() {
    local fault complaint
    while IFS='|' read -r fault complaint; do
        # Those that wait can only time out, however slow the machine is.
        board 1 ft601 --fault "$fault" -- ctfprobe capture --timeout 200ms -o t </dev/null
        has err "$complaint"
        as_found
    done <<'FAULTS'
blank-eeprom|configured for 600 mode, and the link needs 245 FIFO mode
wrong-eeprom|configured to end the stream when the FPGA pauses
busy|another program has claimed it
other-busy|another program has claimed it
no-permission|60-ctfprobe.rules
no-clock|only silence
stuck-high=0|byte enables
FAULTS
    board 0 ft601 --fault blank-eeprom -- ctfprobe devices
    has out 'FT601 +600 FIFO +it is configured for 600 mode'
    has err 'Chip Configuration Programmer.* notifications off$'

    board 0 ft601 --chip ft601-usb2 --scenario steady -- "${capture[@]}" -m demo -n 300 -o t
    has err 'connected by USB 2'
    follows t log anywhere anywhere
    has_no_loss
}

for check in ${1:-each_chip_carries_the_design_flat_out starts_in_mid_stream_and_obeys_commands \
    keeps_a_backlog triggers_and_the_recorder_work counts_a_stall_and_corruption follows_a_reset \
    ends_with_a_pulled_cable takes_only_padding_for_granted is_told_from_other_chips \
    says_what_is_wrong}; do
    echo "$check"
    "$check"
done
