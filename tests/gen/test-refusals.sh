#!/bin/sh
# gen and check refuse each case of refusals.txt at its place, with the way out.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"

awk -v RS= 'NR > 1 { print >("case" NR) }' "$here/refusals.txt"
for case in case*; do
    read -r place wanted <"$case"
    sed 1d "$case" >events.tsdl
    exits 1 generate events.tsdl
    has "^events.tsdl:$place error: .*${wanted% @ *}" said
    has "hint: .*${wanted#* @ }" said
    [ ! -e probe ] || fail "$wanted: something was written"

    mv said gen-said
    exits 1 ctfprobe check -m events.tsdl
    same gen-said said "check and gen disagree"
done
