#!/bin/bash
# Every kind of field of both dialects, from bytes worked out by the specifications to each format.
# shellcheck source=tests/ctf2/common.sh
. "$(dirname "$0")/common.sh"
need jq sqlite3

for dialect in final proposal; do
    example $dialect
    exits 0 ctfprobe decode --clock-cycles --no-delta $dialect
    same out "$root/tests/ctf2/$dialect.txt"
    # These hold events back, and so copy their values.
    exits 0 ctfprobe decode --clock-cycles --no-delta --last 9 $dialect
    same out "$root/tests/ctf2/$dialect.txt"
done

# gives EXPECTED JQ COMMAND...
gives() {
    exits 0 ctfprobe "${@:3}"
    same <(jq -cs "$2" out) <(echo "$1") "'$2' of '${*:3}'"
}
gives '[2501000000,300,7,{"cpu ID":2}]' '.[0] | [.ns, .stream, .instance, .context]' decode -f jsonl final
gives '[true,42,{"value":33,"flags":["LOCKED","WRITE"]}]' '.[0].fields | [.ok, .raw, .mode]' decode -f jsonl final
gives '["é😀",[137,255]]' '.[2].fields | [.wide, .blob]' decode -f jsonl final
gives '[[null,[null]],[{"xy":[3,4]},[129,5]]]' 'map(select(.name == "choices").fields | [.place, .list])' decode -f jsonl final
gives '[5]' 'map(select(.loss).events)' decode -f jsonl final
gives '[{"nothing":null},{"both":{"as string":"AB","as int":4276736}}]' '.[1:] | map(.fields.v)' decode -f jsonl proposal
gives '[129]' '.[0].traceEvents | map(select(.name == "choices.list[0]").args.value)' decode -f perfetto final
gives '[{"false":1,"true":1},{"LOCKED":1,"WRITE":1},129,4]' \
    '.[0].classes | [.numbers.fields.ok.labels, .numbers.fields.mode.labels, .choices.fields.list.max, .choices.fields["place.xy"].max]' \
    stats -f json final

exits 0 ctfprobe decode -f csv final
sqlite3 :memory: '.import --csv out t' 'select ok, mode, wide, blob, "after.all", "place.xy", list from t where name not like "(%"' >cells
same cells <(printf '%s\n' 'true|33|||||' 'false|0|||||' '||é😀|[137, 255]|9||' '||||||[null]' '|||||[3, 4]|[129, 5]')

exits 0 ctfprobe decode -f vcd final
has out '^[$]var wire 2 [^ ]+ ok '
has out '^b0*1100001110101001111100001001111110011000100000000* '

while IFS=';' read -r cycles expression; do
    gives "$cycles" 'map(select(.name).cycles)' decode -f jsonl --where "$expression" final
done <<'EXPRESSIONS'
[1000];ok == 1 && ok == true
[1001];!ok
[1000];mode == LOCKED && mode & LOCKED == 0x20
[1001];mode != WRITE
[1006];wide == "é😀" && `after.all` == 9 && blob[1] == 255
[1026];place.xy[1] == 4 && list[0] == 129 && n.option_1 == 2
[1000];`cpu ID` == 2 && delta == back
EXPRESSIONS

exits 0 ctfprobe check --explain=0 final
has out 'turned = -2'
has out 'wide = "é😀"'
exits 0 ctfprobe check --layout -m final/metadata
has out 'fixed +8 bytes of UTF-32'
exits 0 ctfprobe check --layout -m proposal/metadata
has out 'vok, of varying size: boolean, LEB128'

# After noise, a magic number is found in its own bit order.
sed 's/"big-endian", "roles"/"big-endian", "bit-order": "first-to-last", "roles"/' final/metadata >turned.json
bytes 001122 "$(sed 's/#.*//; s/^c1fc1fc1/83f83f83/' "$root/tests/ctf2/final.hex" | tr -d '\n')" >turned.bin
exits 3 ctfprobe decode --clock-cycles --no-delta -m turned.json turned.bin
same out "$root/tests/ctf2/final.txt"

# metadata_packet LONG TEXT: big-endian, with the final header of 44 bytes or the proposal's of 37.
metadata_packet() {
    local bits=$((($(wc -c <"$2") + 37 + 7 * $1) * 8))
    bytes 75d11d57 000102030405060708090a0b0c0d0e0f 00000000 "$(printf '%08x%08x' $bits $((bits + 16)))" 000000 0200
    (($1 == 0)) || bytes 000000 00000160
    cat "$2"
    bytes 5a5a
}
for dialect in final proposal; do
    split -b 1000 $dialect/metadata $dialect-part-
    for part in "$dialect"-part-*; do
        metadata_packet "$([[ $dialect == final ]] && echo 1 || echo 0)" "$part"
    done >$dialect/metadata
    exits 0 ctfprobe decode --clock-cycles --no-delta $dialect
    same out "$root/tests/ctf2/$dialect.txt" "$dialect in packets"
done

# Several files are one sequence, and a mistake is placed in its own file.
printf '\x1e{"type": "event-record-class",\n "id": 2, "data-stream-class-id": 300}\n' >more.json
exits 1 ctfprobe decode -m final/metadata -m more.json final/stream
has err '^more.json:2:8: error: two event record classes have id 2'
