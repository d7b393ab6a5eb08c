#!/bin/bash
# What each release wrote still opens, whole, and prints as it did. A release's folder never changes.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need gzip jq tar xz

# gives FILE ARGUMENT...: decode prints what the file holds.
gives() {
    exits "${code:-0}" ctfprobe decode "${@:2}"
    same out <(gzip -dcf "$1") "'decode ${*:2}' no longer gives $1"
}

# keeps FILE OPTION...: stats gives all that the file holds, and may have gained keys.
keeps() {
    exits 0 ctfprobe stats -f json "${@:2}" written/ctf
    jq -e --slurpfile released "$1" '. == . * $released[0]' out >/dev/null ||
        fail "stats -f json no longer gives $PWD/$1"
}

# holds RELEASE METADATA CODE: the metadata of its link.bin, and the exit code for its capture.
holds() {
    cp -r "$root/tests/promises/$1" "$work"
    cd "$work/$1"

    # Two runs, with dropped events and a packet that the link damaged
    code=$3 gives capture.jsonl.gz -f jsonl capture
    # The link's own bytes, with replies among them
    gives link.jsonl.gz -f jsonl -m "$2" link.bin

    for written in ctf ctf2 json; do
        gives start.jsonl -f jsonl "written/$written"
    done
    gives start.jsonl -f jsonl --key key written/sealed
    for format in text csv vcd perfetto; do
        gives "start.$format" -f "$format" --clock-gmt written/ctf
    done

    keeps stats.json
}

holds 1.0 capture/metadata 0
# Wire format 2. The capture is filtered. The rest has ids of each length, and the link's bytes have a
# count that overflowed.
holds 2.0 link.tsdl 3

# The text of $display statements, as Icarus printed it
gives displays.log -f log displays

# A trace with its index. The archive keeps the stream's time of modification, which the index records.
tar -xf indexed.tar.xz --no-same-owner
exits 0 ctfprobe decode -f csv --begin 4000c --end 4009c indexed
same <(sed 1d out | cut -d , -f 5) <(seq 4000 4009) "a seek by the index of 2.0 goes wrong"
exits 0 ctfprobe decode -f csv --last 3 indexed
same <(sed 1d out | cut -d , -f 5) <(seq 4497 4499) "--last by the index of 2.0 goes wrong"

# shellcheck disable=SC2016 # the dollar is the expression's
keeps groups.json --by '$name' --weight time
