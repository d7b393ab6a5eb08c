#!/bin/bash
# Groups, keys of pairs and assertions, against a calculation from jsonl.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need python3
here=$root/tests/query

make-trace usual usual 1 6000
make-trace probe probe-2 2 6000
make-trace varied varied 3 3000
for seed in 1 2 3 4; do
    make-trace wild-$seed wild $seed 4000
done
# Bytes are missing from the middle, and then the probe starts again.
mkdir broken
cp probe/metadata broken
{ head -c 20000 probe/stream && tail -c +23001 probe/stream && cat probe/stream; } >broken/stream
python3 -B "$here/answers.py" fields usual probe varied wild-* broken

python3 -B "$here/bus_trace.py" bus-clean 1 8000
python3 -B "$here/bus_trace.py" bus-twins 2 2000 twins
python3 -B "$here/bus_trace.py" bus-flawed 3 5000 drops gaps damage reset
python3 -B "$here/bus_trace.py" bus-flawed-twins 4 2000 drops gaps twins
python3 -B "$here/answers.py" bus bus-*
