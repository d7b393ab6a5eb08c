#!/bin/bash
# Events come out of a pipe that stays open, as after a hang, whether or not packets have a CRC.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

# The limit is only there to end a failing test.
wait_for() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "waited in vain for: $*"
}

has_all_events() {
    cmp -s out expected
}

follow() {
    rm -f pipe out err
    mkfifo pipe
    ctfprobe decode -m "$1" - <pipe >out 2>err &
    exec 3>pipe
}

finish() {
    local code=0
    exec 3>&-
    wait $! || code=$?
    [[ $code == "$1" ]] || fail "exited with $code, not $1"
}

for kind in crc usual; do
    make-trace $kind $kind 1 100
    ctfprobe decode $kind >expected
    follow $kind/metadata
    cat $kind/stream >&3
    wait_for has_all_events
    finish 0
done

# A size that is far too large does not hold up the packets after it.
{ head -c 45 crc/stream && bytes 01 && tail -c +47 crc/stream; } >dump
ctfprobe decode -m crc/metadata dump >expected 2>/dev/null || true
[[ $(wc -l <expected) == 80 ]] || fail "only the first packet should be lost"
follow crc/metadata
cat dump >&3
wait_for has_all_events
finish 3

# Nor is a stale metadata file kept a secret until the end.
sed 's/00010203-/ffff0203-/' crc/metadata >stale
follow stale
cat crc/stream >&3
wait_for grep -q 'so far.*UUID' err
finish 1
