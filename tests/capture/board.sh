# shellcheck shell=bash
# For the tests of capture that have the virtual board at the other end.
# shellcheck source=tests/support/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
# shellcheck source=tests/capture/summary.sh
. "$root/tests/capture/summary.sh"
need fake-probe ctfprobe-board babeltrace2
cat "$root/metadata/probe.tsdl" "$root/metadata/demo.tsdl" >demo

# For all but the tests of failure, as a loaded machine makes a slow board.
# shellcheck disable=SC2034 # for the tests
capture=(ctfprobe capture --timeout 100s)

# board CODE LINK [OPTION]... -- COMMAND...: as `exits`. It also leaves the files log and report.
board() {
    rm -rf t log log.*
    exits "$1" ctfprobe sim --report report --log log --board "${@:2}"
}

# For a script under the board, which hears of a program's death only a moment later.
# shellcheck disable=SC2034 # for the tests
until_released='while ctfprobe sim --tell report | grep usbfs >/dev/null; do sleep 0.05; done'

as_found() {
    has report '^as_found=yes$'
}

# follows DIR LOG start|anywhere end|anywhere: both readers find a stretch of the bench's log in the
# trace, from there to there. Leaves that in the file lines.
follows() {
    local converters=$root/tests/rtl
    first_run_of "$1"
    sed -E -e 's/^\{"loss": "packets_missing".*/missing/' -f "$converters/jsonl-to-log.sed" .jsonl >lines
    awk -v from="$3" -v to="$4" -f "$root/tests/capture/follow-log.awk" lines "$2" ||
        fail "$1 is not what the bench did"
    babeltrace2 --clock-cycles --no-delta "$1" 2>warnings | awk -f "$converters/text-to-log.awk" >peer ||
        fail "babeltrace2 refuses $1"
    same peer <(grep '^[0-9]' lines) "babeltrace2 reads other events"
    same <(sed -E 's/.* discarded ([0-9]+) event.*/lost \1/; s/.* discarded [0-9]+ packet.*/missing/' warnings | sort) \
        <(grep -v '^[0-9]' lines | sort) "babeltrace2 finds other losses"
}

has_no_loss() {
    ! grep -v '^[0-9]' lines || fail "the trace has losses"
}

# snapshots_and_records LINK [OPTION]...: a stop trigger and the flight recorder work on that board.
snapshots_and_records() {
    local flat_out=("$@" --scenario idle --at start+50us:scenario=overflow) cycle
    board 0 "${flat_out[@]}" -- "${capture[@]}" -m demo --snapshot-on 'job_timeout#2' -o t
    cycle=$(awk '/job_timeout/ && ++n == 2 { print $1 }' log)
    has err "stop trigger fired in cycle $cycle\$"
    follows t log anywhere anywhere
    has_no_loss
    has lines "^$cycle job_timeout"

    board 0 "${flat_out[@]}" --at start+300us:hang --at start+1ms:signal=INT -- \
        "${capture[@]}" -m demo --flight-recorder -o t
    follows t log anywhere end
    has_no_loss
}

# reset_begins_a_run BYTES MAX_SIZE LINK [OPTION]...: the reset comes after so many bytes.
reset_begins_a_run() {
    board 0 "${@:3}" --at "start+$1:reset" -- "${capture[@]}" -m demo --max-size "$2" -o t
    has err 'run 2 begins'
    follows t log start anywhere
    has_no_loss
    follows t/run-2 log.2 start anywhere
    has_no_loss
}

# unplugging_leaves_a_trace BYTES LINK [OPTION]...: the cable is pulled after so many bytes.
unplugging_leaves_a_trace() {
    board 1 "${@:2}" --at "start+$1:unplug" -- "${capture[@]}" -m demo -o t
    has err 'unplugged'
    follows t log start anywhere
    sed -i '${/^missing$/d}' lines # the packet that was on its way
    has_no_loss
}
