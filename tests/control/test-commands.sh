#!/bin/bash
# Usage: test-commands.sh PROGRAM
# Runs the tests of commands, and has babeltrace2 read one of the replies by metadata/probe.tsdl.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

"$1" | tee printed
need babeltrace2
mkdir trace
mv reply trace/
sed 's/"3d6f1c52.*"/"00112233-4455-6677-8899-aabbccddeeff"/' \
    "$root"/metadata/{probe,demo}.tsdl >trace/metadata
babeltrace2 trace -c sink.text.details >details
for line in 'version: 1' 'event_stream: 3' 'metadata_bytes: 70' 'trigger_words: 2' 'slot_bits: 3' \
    'state: 72' "$(grep '^packets: ' printed)"; do
    grep -qx " *$line" details || fail "babeltrace2 does not find '$line' in a reply"
done
ctfprobe check trace
