#!/bin/sh
# Fails if the metadata and the RTL have drifted apart. Then shows that the check has teeth, by
# making each kind of slip in a copy of the metadata.
# shellcheck source=tests/rtl/common.sh
. "$(dirname "$0")/common.sh"
need babeltrace2

ctfprobe-sim --scenario overflow --log log -o trace
cat "$here/../../metadata/probe.tsdl" "$here/../../metadata/demo.tsdl" >metadata
same metadata trace/metadata "the trace's metadata is not the two files in metadata/"
"$here/hold-to-log.sh" "$work/trace" "$work/log"

while read -r slip; do
    sed "$slip" metadata >trace/metadata
    ! cmp -s metadata trace/metadata || fail "'$slip' no longer changes the metadata"
    ! "$here/hold-to-log.sh" "$work/trace" "$work/log" 2>/dev/null || fail "'$slip' went unnoticed"
done <<'SLIPS'
s/"3d6f1c52/"3d6f1c53/
s/size = 48/size = 32/
s/} packet_size;/} other;/
s/} events_discarded;/} other;/
s/} timestamp_end;/} other;/
s/size = 27/size = 26/
s/size = 15; align = 1; signed = true/size = 15; align = 1/
s/uint4_t level/uint2_t level/
s/uint4_t level/uint4_t depth/
s/TIMER, DMA/DMA, TIMER/
s/id = 5;/id = 7;/
SLIPS
