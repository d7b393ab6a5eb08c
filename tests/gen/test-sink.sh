#!/bin/sh
# Usage: test-sink.sh icarus|verilator
# However a simulation ends, its trace has every event, or says that it has not.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need verilator iverilog babeltrace2

cat >events.tsdl <<'EVENTS'
event { name = tick; fields := struct { uint17_t count; }; };
event { name = say; id = 99; fields := struct { char word[5]; }; };
EVENTS
generate --no-control events.tsdl
lint -DCTFP_SINK
lint -DCTFP_SINK -GSINK_ONLY=1
lint -DCTFP_SINK -DCTFP_SINK_PACED
# No module may be left over, to pass for a second top level.
quietly verilator --lint-only -DCTFP_SINK -F probe/tracer.f
build "$1" "$here/sink_bench.v"

for ending in at_once busy stalled; do
    ./bench +ending=$ending >said
    hold tracer.ctf log
    lacks ^lost decoded
done

# Each reset starts a run and loses nothing. babeltrace2 needs a folder for each.
check_resets() {
    for ending in twins reset; do
        ./bench +ending=$ending +tracer='another name' >said
        decode 'another name'
        same log decoded "events are lost at a reset"
        has '"run": 2' json-lines
        exits 0 ctfprobe check --strict -m probe/metadata 'another name'
    done
    rm -rf runs
    exits 0 ctfprobe convert -f ctf --strict -m probe/metadata -o runs 'another name'
    { babeltrace2 runs && babeltrace2 runs/run-2; } >output 2>said || fail "$(cat said)"
    [ "$(wc -l <output)" = "$(wc -l <log)" ] || fail "babeltrace2 reads other events"
    is_silent said || fail "babeltrace2 sees a loss: $(cat said)"
}
check_resets

! ./bench +ending=fatal >said 2>&1 || fail "the simulation does not fail"
hold tracer.ctf log
lacks ^lost decoded
# Icarus goes on from its prompt, as there is no input.
./bench +ending=stop </dev/null >said 2>&1 || true
hold tracer.ctf log
lacks ^lost decoded

./bench +ending=no_reset >said 2>&1
has 'rst was never high' said

! ./bench +ending=at_once +tracer=no/such/folder >said 2>&1 || fail "an unwritable file passes"
has 'cannot write to no/such/folder' said
lacks 'rst was never high' said

# The decoder shows events while the simulation runs.
mkfifo pipe
: >followed
ctfprobe decode -m probe/metadata pipe >followed 2>warnings &
decoder=$!
./bench +ending=never +tracer=pipe &
simulation=$!
for _ in $(seq 600); do
    [ "$(grep -c tick followed)" = 4 ] && break
    sleep 0.1
done
shown=$(grep -c tick followed) || true
kill -KILL $simulation
[ "$shown" = 4 ] || fail "the decoder does not follow the simulation"
wait $decoder || fail "a simulation that was killed while idle has lost events: $(cat warnings)"

# It knows when one has been killed with events to come.
rm tracer.ctf
./bench +ending=flood &
simulation=$!
for _ in $(seq 600); do
    [ -s tracer.ctf ] && break
    sleep 0.1
done
kill -KILL $simulation
wait $simulation || true
! ctfprobe check -m probe/metadata tracer.ctf >said 2>&1 || fail "a kill is silent"

if [ "$1" = verilator ]; then
    verilator --cc --exe --build -DCTFP_SINK -GSINK_ONLY=1 -y probe -o ../bench probe/tracer.v \
        "$here/sink_harness.cpp" -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' >said 2>&1 ||
        fail "$(tail -n 30 said)"
    for ending in return exit delete abort; do
        ./bench $ending || [ $ending = abort ] || fail "the harness fails at $ending"
        hold tracer.ctf log
        lacks ^lost decoded
    done
fi

# The real probe keeps what its ring holds, however long the gap after that.
if [ "$1" = verilator ]; then
    build verilator "$here/sink_bench.v" -DCTFP_SINK_PACED -GSTALLED_TICKS=70000
else
    build icarus "$here/sink_bench.v" -DCTFP_SINK_PACED
fi
./bench +ending=stalled >said
hold tracer.ctf log
kept=$(grep -c tick decoded)
[ $((kept > 200 && kept <= 256)) = 1 ] || fail "a ring of 256 words has kept $kept events"
./bench +ending=busy >said
hold tracer.ctf log
lacks ^lost decoded
./bench +ending=busy +tracer_pace=300000 >said
hold tracer.ctf log
has ^lost decoded
! ./bench +ending=fatal >said 2>&1 || fail "the simulation does not fail"
hold tracer.ctf log
check_resets
[ "$1" = icarus ] || exit 0

# Only the event with an unknown bit is withheld.
build icarus "$here/sink_bench.v"
./bench +ending=unknown >said 2>&1
has 'in cycle 2, a field of the event with id 0 is x or z' said
! ctfprobe decode -m probe/metadata tracer.ctf >text 2>warnings || fail "x is decoded as a number"
[ "$(grep -c tick text)" = 4 ] || fail "the events beside an x are lost: $(cat text)"
has 'a field was x or z in the simulation' warnings
lacks CRC warnings
./bench +ending=strobe >said 2>&1
has 'in cycle 0, .fire. of the event with id 99 is x or z' said
hold tracer.ctf log

# The id has fewer bits than its field.
build icarus "$here/sink_bench.v" "-DSECOND_ID=3'd7"
./bench +ending=busy
hold tracer.ctf log
hold tracer.ctf.7 log
ctfprobe check -m probe/metadata tracer.ctf tracer.ctf.7 >said
has '^800 events .* 2 streams' said

# Two probes with one id write to one file.
build icarus "$here/sink_bench.v" -DSECOND_ID=0
./bench +ending=busy
! ctfprobe check --strict -m probe/metadata tracer.ctf >said 2>&1 || fail "two sinks pass for one"
