#!/bin/bash
# JSON CTF as people write and edit it.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
cp "$root"/tests/json/vector.{json,tsdl} .

# What is left out is worked out.
exits 0 ctfprobe decode --clock-cycles --no-delta vector.json
cp out wanted
printf '%b\n' \
    '[00000000000000000100] access: { cpu_id = 1 }, { kind = ( "WRITE" : container = 1 ), addr = 255, delta = -8 }' \
    '[00000000000000000150] note: { cpu_id = 0 }, { text = "\xffA", tag = "abcd", n = 0, data = [ ] }' \
    '[00000000000000000200] note: { cpu_id = 1 }, { text = "é\\n", tag = "ab", n = 3, data = [ [0] = 1, [1] = 2, [2] = 3 ] }' \
    '[00000000005000000000] measure: { cpu_id = 1 }, { gain = 0.1, level = -1.5, total = 18446744073709551615 }' >out
same wanted out
has err 'dropped 7 events'

reads_alike() {
    exits 0 ctfprobe decode --clock-cycles --no-delta "$@"
    same out wanted "$*"
}

# Every command takes it, from a pipe too, compressed, or with a byte order mark.
reads_alike - <vector.json
reads_alike <(ctfprobe convert -f json -o - vector.json 2>/dev/null)
gzip <vector.json >packed.gz
reads_alike packed.gz
{ bytes efbbbf && cat vector.json; } >marked
reads_alike marked
exits 0 ctfprobe stats -f json vector.json
has out '"events": 4'
exits 0 ctfprobe check vector.json
has out '4 events'
exits 0 ctfprobe check --explain 0 vector.json
has out 'events_discarded'

# The guide's schema, with the names as they are declared, and exact numbers.
exits 0 ctfprobe convert -f json -o full.json vector.json
has full.json '^  "metadata": "/\* CTF 1.8'
has full.json '"header": \{"magic": 3254525889, "uuid": \[0, 17, 34,'
has full.json '\{"header": \{"id": 31, "v": \{"id": 40, "timestamp": 5000000000\}\}, "payload": \{"gain": \{"mantissa": 13421773, "exponent": -27\}'
has full.json '"_text": \[255, 65\]'
reads_alike full.json
mkdir apart
exits 0 ctfprobe convert -f json --external -o apart/t.json full.json
has apart/t.json '"metadata": "external:t.tsdl"'
same apart/t.tsdl vector.tsdl
reads_alike apart/t.json

# Sizes and the CRC follow an edit, whatever they said.
sed 's/"é\\n"/"much longer than it was"/; s/"content_size": [0-9]*/"content_size": 99999999/' full.json >edited.json
exits 0 ctfprobe convert -f ctf -o edited edited.json
exits 0 ctfprobe check edited
exits 0 ctfprobe decode edited
has out '"much longer than it was", tag = "ab"'

# Members may come in any order: here the metadata is last, and each packet's events are first.
{
    echo '{"packets": ['
    sed -n '7,11p' vector.json | sed '1s/^/{/; $s/$/,/' && sed -n '6p; 5s/,$/},/p' vector.json | sort
    sed -n '16,18p' vector.json | sed '1s/^/{/; $s/$/,/' && sed -n '15p; 14s/,$/}/p' vector.json | sort
    echo '], "metadata": "external:vector.tsdl"}'
} >turned.json
reads_alike turned.json

# A float is rounded to the nearest, ties to even, down through the subnormals.
while read -r given bits; do
    sed "s/0\.1/$given/" vector.json >float.json
    exits 0 ctfprobe convert -f json -o - float.json
    mv out got
    sed "s/0\.1/{\"bits\": $((bits))}/" vector.json >float.json
    exits 0 ctfprobe convert -f json -o - float.json
    same got out "$given"
done <<'FLOATS'
16777217 0x4b800000
16777219 0x4b800002
33554431 0x4c000000
-0.0 0x80000000
1.5e-45 0x00000001
{"mantissa":1,"exponent":-150} 0
{"mantissa":3,"exponent":-150} 2
{"mantissa":16777215,"exponent":-150} 0x00800000
{"mantissa":16777215,"exponent":104} 0x7f7fffff
FLOATS

while read -r edit && read -r message; do
    sed "$edit" vector.json >bad.json
    exits 1 ctfprobe decode bad.json
    has err "$message"
    [[ ! -s out ]] || fail "$edit gave events"
done < <(grep -v '^#' "$root/tests/json/mistakes.txt")

if command -v babeltrace2 >/dev/null; then
    ctfprobe convert -f ctf -o binary vector.json 2>/dev/null
    exits 0 babeltrace2 --clock-cycles --no-delta binary
    same out wanted
fi
