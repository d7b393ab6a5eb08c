#!/bin/sh
# Usage: test-scenario.sh NAME
# Holds a scenario's trace to its log, and checks that the scenario does what its name says.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need babeltrace2
scenario=$1

check_demo() {
    [ "$losses" -eq 0 ] || fail "events were dropped"
    sed -n 's/^event {$/&/; T; n; s/ *name = \(.*\);/\1/p' trace/metadata | sort >declared
    cut -d ' ' -f 2 log | sort -u >fired
    same declared fired "the events declared are not the events fired"

    # The planted bug: a job times out if, and only if, its interrupt met a write to IRQ_PENDING.
    awk '/op=WRITE target=IRQ_PENDING/ { cleared = $1 }
        /line=DMA/ { if (lost) exit 1; lost = $1 == cleared }
        /job_timeout/ { if (!lost) exit 1; lost = 0 }' log || fail "the bug has another symptom"
}

check_wrap() {
    [ "$losses" -eq 0 ] || fail "events were dropped"
    awk '{ period = int($1 / 2 ^ 27) }
        period > last_period { if ($1 - last < 1000) crossings++ }
        $1 - last > 2 ^ 27 { long_gaps++ }
        { last = $1; last_period = period }
        END { exit !(crossings >= 3 && long_gaps >= 1) }' log || fail "too few wraps or gaps"
}

check_overflow() {
    [ "$losses" -ge 3 ] || fail "only $losses of the three stalls lost events"
}

for seed in 1 2; do
    ctfprobe-sim --scenario "$scenario" --seed "$seed" --log log --force -o trace
    "$here/hold-to-log.sh" "$work/trace" "$work/log"
    losses=$(expect-trace trace/stream_0 log | sed -n '/^lost /p' | wc -l)
    "check_$scenario"
done
