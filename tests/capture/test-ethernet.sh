#!/bin/bash
# Capture over Ethernet, through Linux's own stack in the virtual board's network namespace. The board
# fails if the link breaks a rule of the PHY's.
# shellcheck source=tests/capture/board.sh
. "$(dirname "$0")/board.sh"
need ping

capture+=(--link ethernet)
cat "$root/metadata/probe.tsdl" "$root/tests/capture/ticks.tsdl" >ticks

# A design that is busy from just after the start, so that the trace must hold all of the log.
busy=(ethernet --scenario idle --at start+50us:scenario=steady)
briefly=(--at start+500us:hang --at start+700us:signal=INT)

# Makes the file `steps` of standard input, for bash -e.
script() {
    {
        declare -p capture on_held_clock
        declare -f fail has told await tick_until_ended
        echo 'trap "jobs -p | xargs -r kill -KILL" EXIT'
        cat
    } >steps
}

# under CODE [OPTION]...: runs the script on standard input under the board.
under() {
    script
    rm -rf next code clock
    board "$1" ethernet "${@:2}" -- bash -e steps
}

told() {
    ctfprobe sim --tell report | grep -E "$1"
}

await() {
    for _ in $(seq 2400); do
        ! "$@" >/dev/null || return 0
        sleep 0.05
    done
    fail "'$*' never came true"
}

# tick_until_ended PID: runs the held clock, and gives the exit code.
tick_until_ended() {
    while kill -0 "$1" 2>/dev/null; do printf '%50s' '' >>clock && sleep 0.01; done
    wait "$1"
}

starts_in_mid_stream_with_the_rom() {
    board 0 ethernet --uptime 300s -- "${capture[@]}" --duration 30000000c -o t
    has err 'nothing was lost'
    follows t log anywhere anywhere
    has_no_loss
    (($(head -n 1 lines | cut -d ' ' -f 1) > 30000000000)) || fail "there are events from before the start"
    [[ ! -e t/.rejected ]] || fail "bytes from before the start count as damage"
}

bears_each_phy() {
    for phy in rmii mii gmii; do
        board 0 "${busy[@]}" "${briefly[@]}" --phy $phy -- "${capture[@]}" -m demo -o t
        follows t log start end
        has_no_loss
    done

    # A packet costs its own 60 bytes, and 66 more on the line.
    exits 0 ctfprobe stats --link ethernet --phy gmii t
    has out '^ethernet gmii carries 125 MB/s'
    awk '/packet headers/ { good = $4 == 126 * $3 } END { exit !good }' out || fail "$(cat out)"
}

answers_ping() {
    board 0 ethernet --uptime 1s --fault no-clock -- ping -c 1 -w 100 -s 208 -p a55a 192.0.2.2
    ! grep -iE 'wrong|bad' out || fail "the answer is not the request"
    has report '^frames_to_host=2$'
}

triggers_and_the_recorder_work() {
    snapshots_and_records ethernet --phy rmii
}

# The PHY's clock stops until the probe overflows, and later a switch flips bits.
counts_a_stall_and_corruption() {
    board 3 "${busy[@]}" --at start+1500:stall=3ms --at start+14000:corrupt=40 \
        --at start+5ms:hang --at start+5200us:signal=TERM -- "${capture[@]}" -m demo -o t
    follows t log start end
    has lines '^lost'
    has lines '^missing'
    has err "lost in the probe: $(awk '/^lost/ { sum += $2 } END { print sum }' lines) events dropped"
    has err 'lost on the link: .*[0-9]+ bytes damaged'
}

counts_lost_datagrams() {
    board 0 "${busy[@]}" --at start+1500:lose=2500 --at start+2ms:hang --at start+2200us:signal=INT -- \
        "${capture[@]}" -m demo -o t
    follows t log start end
    has lines '^missing'
    has err 'lost on the link: [2-9] packets missing'
}

# The last packets take four datagrams each. By the held clock, no datagram is ever too late.
puts_datagrams_back_in_order() {
    fake-probe events=120 40 events=400 3 >canned
    local listen=("${on_held_clock[@]}" "${capture[@]}" --listen-only --backlog -m ticks -o t --force)
    exits 0 ctfprobe sim --board ethernet --canned canned --at 3000:reorder=5 --at 20000:reorder -- \
        "${listen[@]}" --max-size "$(stat -c %s canned)" --strict
    cmp t/stream_0 canned || fail "the trace is not what was sent"
}

# More comes while the host is paused than the largest buffer holds.
counts_an_overrun() {
    fake-probe events=120 20000 >canned
    script <<'STEPS'
"${capture[@]}" --listen-only --backlog -m ticks -o t --force &
await test -s t/stream_0
kill -STOP $!
ctfprobe sim --tell resume
await told bytes_to_host=20400000
kill -CONT $! && kill $! && wait $!
STEPS
    rm -rf t
    exits 0 ctfprobe sim --board ethernet --canned canned --at 5000:stall -- bash -e steps
    has err 'lost on the host: [0-9]+ overruns'
    has err 'rmem_max'
}

follows_a_reset() {
    reset_begins_a_run 2500 8K "${busy[@]}"
}

# Nothing tells a host that a cable has gone, so it fails only once it cannot stop the probe.
ends_with_a_pulled_cable() {
    under 0 --scenario idle --at start+50us:scenario=steady --at start+4000:unplug <<'STEPS'
"${on_held_clock[@]}" ctfprobe capture --link ethernet -m demo --duration 1s --timeout 2s -o t &
await told leased=yes
until told 'bytes_from_host=[1-9]' >/dev/null; do printf '%10s' '' >>clock && sleep 0.05; done
await told plugged=no
ctfprobe sim --tell hang
tick_until_ended $! || echo $? >code
STEPS
    has code '^1$'
    has err 'does not answer'
    has err 'the trace is good, but may lack the last events'
    follows t log start anywhere
    has_no_loss
}

# The board's time all but stands still while it is busy, so the first host's lease cannot run out.
turns_a_second_host_away() {
    under 0 --phy rmii --scenario steady <<'STEPS'
"${capture[@]}" -m demo -o t &
first=$!
await test -s t/stream_0
"${on_held_clock[@]}" ctfprobe capture --link ethernet --timeout 300ms -o refused 2>said &
await told 'refusals=[1-9]'
! tick_until_ended $! || exit 1
kill $first && wait $first
await told leased=no
"${capture[@]}" -m demo -n 100 -o next
STEPS
    has said 'another host is capturing'
    for trace in t next; do
        follows $trace log anywhere anywhere
        has_no_loss
    done
}

# A host that is paused loses its lease. It takes that up again, unless another has done so.
stops_for_a_host_that_is_silent() {
    under 0 --phy rmii <<'STEPS'
"${capture[@]}" -m demo -o t &
first=$!
await test -s t/stream_0
kill -STOP $first
await told leased=no
told bytes_to_host >paused
ctfprobe sim --tell scenario=overflow
events=$(told events= | cut -d = -f 2)
await eval '(($(told events= | cut -d = -f 2) > events + 3000))'
told bytes_to_host | cmp - paused
ctfprobe sim --tell scenario=demo
kill -CONT $first
await eval 'ctfprobe decode -f jsonl t 2>&1 | grep events_discarded'

kill -STOP $first
await told leased=no
"${capture[@]}" -m demo -o next &
await test -s next/stream_0
ctfprobe sim --tell scenario=steady
kill -CONT $first
wait $first || echo $? >code
kill $! && wait $!
STEPS
    has code '^1$'
    has err 'another host has taken the link'
    follows t log anywhere anywhere
    has lines '^lost'
}

says_what_is_wrong() {
    under 0 --scenario idle <<'STEPS'
while IFS='|' read -r code options complaint; do
    status=0
    ctfprobe capture --link ethernet $options -o t </dev/null 2>said || status=$?
    [[ $status == "$code" ]] || fail "$options: exit code $status: $(cat said)"
    has said "$complaint"
done <<'MISTAKES'
1|-d 192.0.2.255|not the address of one device
1|-d 224.0.0.1|not the address of one device
1|-d 0.0.0.0|not the address of one device
1|-d 198.51.100.1|needs an address on the board's network
1|-d 192.0.2.2:0|not ADDRESS or ADDRESS:PORT
1|-d udp:192.0.2.2:5|not ADDRESS or ADDRESS:PORT
1|-d 192.0.2.1 --timeout 200ms|a computer's and not the link's
1|-d 192.0.2.2:5 --timeout 200ms|if it answers ping, check the port
2|--baud 9600|no baud rate
MISTAKES
! env -u CTFPROBE_ETHERNET "${capture[@]}" -o t 2>said || exit 1
has said "needs the link's address"
"${capture[@]}" -d 192.0.2.2:49660 --self-test
STEPS
}

for check in ${1:-starts_in_mid_stream_with_the_rom bears_each_phy answers_ping \
    triggers_and_the_recorder_work counts_a_stall_and_corruption counts_lost_datagrams \
    puts_datagrams_back_in_order counts_an_overrun follows_a_reset ends_with_a_pulled_cable \
    turns_a_second_host_away stops_for_a_host_that_is_silent says_what_is_wrong}; do
    echo "$check"
    "$check"
done
