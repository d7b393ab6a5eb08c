#!/bin/sh
# Usage: hold-to-log.sh TRACE LOG     (absolute paths)
# Holds babeltrace2's reading of a trace, and ctfprobe's, to the log of the bench that made it:
# every event, field and cycle in order, and every loss.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
trace=$1
log=$2

expect-trace "$trace/stream_0" "$log" >expected
grep '^[0-9]' expected >expected.events || fail "$trace: no event was delivered"
sed -n '/^lost /p' expected >expected.losses
grep -E '^(begin|end) ' expected >expected.packets

babeltrace2 --clock-cycles --no-delta "$trace" >text 2>warnings || {
    tail -n 20 warnings >&2
    fail "$trace: babeltrace2 refuses it"
}
awk -f "$here/text-to-log.awk" text >events
same expected.events events "$trace: babeltrace2's events are not the log's"
sed 's/^WARNING: Tracer discarded \([0-9]*\) events* between .*/lost \1/' warnings >losses
same expected.losses losses "$trace: babeltrace2's warnings are not the losses"

# Packets and events together must never go back in time, so each event lies within its packet.
babeltrace2 "$trace" -c sink.text.details --params compact=yes,with-metadata=no | tr -d , >messages
sed -n 's/^\[\([0-9]*\) .*} Packet \(begin\|end\).*/\2 \1/p' messages >packets
same expected.packets packets "$trace: babeltrace2 reads other packet times"
grep -E '} (Packet|Event) ' messages | cut -d ' ' -f 1 | tr -d '[' | sort -c -n ||
    fail "$trace: an event lies outside its packet's times"

ctfprobe decode -f jsonl "$trace" >json-lines 2>warnings || {
    cat warnings >&2
    fail "$trace: ctfprobe refuses it"
}
sed -E -f "$here/jsonl-to-log.sed" json-lines >lines
sed '/^lost /d' lines >events
same expected.events events "$trace: ctfprobe's events are not the log's"
sed -n '/^lost /p' lines >losses
same expected.losses losses "$trace: ctfprobe's losses are not the log's"

ctfprobe decode --clock-cycles --no-delta "$trace" >our-text 2>warnings
same text our-text "$trace: ctfprobe's text is not babeltrace2's"
