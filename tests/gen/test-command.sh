#!/bin/sh
# ctfprobe gen: its options, its UUID, the files that it may replace, and awkward input.
# shellcheck source=tests/gen/common.sh
. "$(dirname "$0")/common.sh"
need verilator iverilog babeltrace2

cat >events.tsdl <<'EVENTS'
event { name = write; fields := struct { enum { A, B } kind; uint12_t address; }; };
event { name = idle; id = 0; };
EVENTS

wrong_usage() {
    exits 2 generate "$@" events.tsdl
    has hint said
}
wrong_usage --name module
wrong_usage --name ../up
wrong_usage --name ctfp_probe
wrong_usage --clock-hz 0
wrong_usage --clock-hz 1.5
wrong_usage --clock-hz 99999999999999999999999
wrong_usage --depth 65535
wrong_usage --packet-bytes 1000
wrong_usage --packets 1
wrong_usage --comparators 3
wrong_usage --comparators 2 --no-triggers
wrong_usage --flush 5
wrong_usage --flush 10ns
wrong_usage events.tsdl
exits 2 ctfprobe gen --name tracer -o probe events.tsdl
exits 1 generate missing.tsdl
exits 1 generate /dev/null

# sets PARAMETER [OPTION]...
sets() {
    parameter=$1
    shift
    generate "$@" events.tsdl
    has "\.$parameter" probe/tracer.v
}
sets 'FLUSH_TICKS(1048576)'
sets 'FLUSH_TICKS(512)' --clock-hz 32_768
sets 'FLUSH_TICKS(8192)' --clock-hz 12.5MHz --flush 1ms
exits 0 sets 'FLUSH_TICKS(134217728)' --flush 268435455c
lacks warning said
exits 0 sets 'FLUSH_TICKS(134217728)' --flush 100s
has 'warning: the flush time is 134217728 cycles and not 10000000000, .* longer' said
exits 0 sets 'FLUSH_TICKS(64)' --flush 63c
has 'warning: the flush time is 64 cycles and not 63, .* shorter' said
seq 32 | sed 's/.*/event { name = e&; };/' >many.tsdl
exits 0 generate --flush 134217728c --trigger-pin many.tsdl
has 'warning: the flush time is 67108864 cycles' said
sets 'DEPTH(16), .PACKETS(4)' --depth 16 --packets 4
has ctfp_rx_valid probe/tracer.v
sets 'PACKET_BYTES(128)' --packet-bytes 128 --no-control
lacks ctfp_rx_ probe/tracer.v

# Fields start at bits 0, 3 and 6, text at 16 and 24, and the pieces of `wide` at 32 and 96.
cat >queues.tsdl <<'EVENTS'
event { name = a; depth = 300; fields := struct { uint3_t x[3]; char text[2]; uint70_t wide; }; };
event { name = b; fields := struct { uint21_t x; }; };
monitor { name = m; type = log; queue_depth = 7; };
EVENTS
generate queues.tsdl
has "ctfp_queue_depths = {16'd7, 16'd0, 16'd300}" probe/tracer.v
has 'TRIGGER_BITS(40)' probe/tracer.v
has 'COMPARATORS(1)' probe/tracer.v
sed /monitor/d queues.tsdl | generate --trigger-bits 512 --comparators 2 -
has "COMPARATORS(2), .FIELD_STARTS(512'h41000000000000000101210249)" probe/tracer.v
lint
echo 'event { name = e; fields := struct { uint12_t id; hex32_t address, data; }; };' | generate -
has 'TRIGGER_BITS(48)' probe/tracer.v
sed s/300/0/ queues.tsdl | exits 1 generate -
has "a queue's depth must be at least 1" said

# A domain's frequency is written as that of the probe's clock is.
while read -r written hertz; do
    echo "domain { name = rx; freq = $written; }; event { name = e; domain = rx; };" >domain.tsdl
    generate domain.tsdl
    has "rx_clk,  // $hertz Hz" probe/tracer.v
done <<'FREQUENCIES'
3M        3000000
156.25MHz 156250000
32.76800k 32768
0.08G     80000000
FREQUENCIES

# The largest event for a packet is the largest that the probe takes.
echo 'event { name = e; fields := struct { uint512_t x; }; };' >fits.tsdl
generate --packet-bytes 128 fits.tsdl
lint
sed s/512/513/ fits.tsdl >large.tsdl
exits 1 generate --packet-bytes 128 large.tsdl
has 'give --packet-bytes 256' said
sed s/512/7681/ fits.tsdl >large.tsdl
generate large.tsdl
has 'PACKET_BYTES(2048)' probe/tracer.v

# The same input gives the same files, from anywhere. Only the meaning changes the UUID.
generate events.tsdl
{ echo '// a comment' && cat events.tsdl; } | generate -o deep/er -
diff -r probe deep/er || fail "the files differ"
uuid() {
    generate -o other "$@" && sed -n 's/^UUID: *//p' report
}
[ "$(uuid events.tsdl)" = "$(uuid --depth 9 events.tsdl)" ] || fail "the depth changes the UUID"
{
    uuid --clock-hz 100000001 events.tsdl
    for change in '' s/uint12/uint13/ s/uint12/int12/ s/address/addr/ 's/A, B/B, A/' s/idle/rest/ \
        's/id = 0/id = 1/'; do
        sed "$change" events.tsdl | uuid -
    done
} | sort -u >uuids
[ "$(wc -l <uuids)" = 8 ] || fail "two layouts have one UUID"

# The printed instance compiles as it is, with the files of the list.
generate events.tsdl
{ echo 'module top(input clk, input rst);' && sed -n '/^    tracer /,/);/p' report && echo endmodule; } >top.v
(cd probe && quietly iverilog -o ../top -f tracer.f ../top.v && rm said)

# in_the_way FILE [ARGUMENT]...: gen refuses, and changes nothing.
in_the_way() {
    file=$1
    shift
    rm -rf before
    cp -a probe before
    exits 1 generate --depth 77 "$@"
    has "probe/$file: this is in the way" said
    diff -r --no-dereference before probe || fail "files were changed although $file is in the way"
}
in_the_way metadata probe/metadata
echo '// mine' >>probe/tracer.v
in_the_way tracer.v events.tsdl
rm probe/tracer.v
ln -s ../events.tsdl probe/tracer.v
in_the_way tracer.v events.tsdl
rm -r probe
mkdir probe
echo mine >probe/metadata
in_the_way metadata events.tsdl

# After a change of name, the old module goes, and the user's files stay.
mv probe/metadata probe/notes
generate events.tsdl
echo '// mine' >>probe/tracer.vh
exits 0 generate --name renamed events.tsdl
has 'probe/tracer.v: removed' said
[ ! -e probe/tracer.v ] || fail "the old module is left"
has mine probe/tracer.vh
has mine probe/notes
rm -r probe

# One note tells of all the files of another link.
generate --link ethernet --ip 192.0.2.2 events.tsdl
before=$(find probe -type f | wc -l)
exits 0 generate events.tsdl
has "removed with $((before - $(find probe -type f | wc -l) - 1)) more files" said
[ "$(grep -c removed said)" = 1 ] || fail "there is a note for each file"
rm -r probe

# Monitors of two types may watch one thing under one name.
echo 'monitor { name = cpu; type = wishbone; }; monitor { name = cpu; type = log; };' >twins.tsdl
generate twins.tsdl
lint
rm -r probe

# Text stays text, and what a reader needs of the user's declarations is kept.
cat >awkward.tsdl <<'EVENTS'
typealias integer { size = 32; align = 32; base = 8; } := uint8_t;
env { board = "rev \"B\"\n*/"; slot = -2; };
clock { name = mine; freq = 1; };
event {
    name = "verilator lint_off\n*/ `define \"é\\";
    loglevel = 3;
    share = alone;
    fields := struct {
        bool _struct, __x, x;
        uint8_t wide, narrow : 3;
        enum : int4_t { "a \"b\"\n`c" = -8 ... -1, Z, "a \"b\"\n`c" = 7 } k;
    };
};
EVENTS
exits 0 generate awkward.tsdl
has 'awkward.tsdl:3:1: warning: this block is ignored' said
has "no other event has 'share = alone'" said
lint
lacks '`define\|lint_off$' probe/tracer.v
lacks '^local.*`' probe/tracer.vh
has "_K_a__b___c = 4'h8;" probe/tracer.vh
mkdir trace
cp probe/metadata trace
babeltrace2 trace -c sink.text.details >details || fail "babeltrace2 refuses the metadata"
ctfprobe check --layout trace >layout
for line in '32:32] .* struct ' '33:33] .* _x ' '34:34] .* x ' '66:35] .* wide ' '69:67] .* narrow '; do
    has "$line" layout
done
has 'slot = -2' probe/metadata
has 'loglevel = 3' probe/metadata
