#!/bin/bash
# A trace of the draft from before CTF 1.7, written byte by byte from that text, in both orders.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
# shellcheck source=tests/scheme/packets.sh
. "$root/tests/scheme/packets.sh"
need xxd gzip jq

text=$root/tests/tsdl/draft.tsdl

header() {
    echo "$(word 4 0xC1FC1FC1)2a6422d06cee11e08c08cb07d7b3a564$(word 4 "$1")"
}

# either LITTLE BIG
either() {
    if [[ $order == le ]]; then echo "$1"; else echo "$2"; fi
}

# scalars TIME: it ends five bits into a byte
scalars() {
    bytes "$(word 4 "$(either $(($1 << 5 | 1)) $((1 << 27 | $1)))")" 07 "$(word 2 12)" 0102 \
        "$(word 4 0x3fc00000)" 686900 "$(either 09 48)"
}

sequences() {
    bytes "$(either 1f f8)" "$(word 4 40)" "$(word 8 "$1")" 08 05 01 "$(word 2 2)" "$(word 2 0xfffe)" \
        "$(word 2 300)" 00 03 0a0b0c
}

# draft_packet COUNT DISCARDED BEGIN COMPRESSION <BODY: with a CRC-32, and padded to 160 bytes
draft_packet() {
    local times rest size
    if [[ $4 == none ]]; then cat; else "$4" -c; fi >body
    size=$((60 + $(size_of body)))
    times=$(word 8 "$3")$(word 8 $(($3 + 90)))
    rest=$(word 4 "$1")$(word 4 "$2")$(word 2 $size)$(word 2 160)04$(scheme_bytes "$4" none crc32)
    bytes "$(header 3)" "$times" \
        "$(checksum_field "$({ bytes "$times" 00000000 "$rest" && cat body; } | digest crc32)")" "$rest"
    cat body
    head -c $((160 - size)) /dev/zero
}

cat >wanted <<'E2'
["sequences",110,8,{"choice":{"value":1,"label":"b"},"_v_length":2,"v":[{"b":-2},{"b":300}],"rows":[{"length":0,"elements":[]},{"length":3,"elements":[10,11,12]}]}]
["scalars",120,7,{"clock":{"value":12,"label":"dark blue"},"_page":258,"ratio":1.5,"name":"hi","last":9}]
["events_discarded",4]
["scalars",230,7,{"clock":{"value":12,"label":"dark blue"},"_page":258,"ratio":1.5,"name":"hi","last":9}]
E2

reads() {
    exits 0 ctfprobe decode -f jsonl "$@"
    jq -c 'if .loss then [.loss, .events] else [.name, .cycles, .context.pid, .fields] end' out >actual
    same actual wanted "$order: $*"
}

mkdir t
for order in le be; do
    { sequences 110 && scalars 120; } | draft_packet 15 0 100 none >t/stream
    scalars 230 | draft_packet 0 4 200 gzip >>t/stream

    # With the metadata as text, only the stream shows the order.
    cp "$text" t/metadata
    reads t
    gzip <t/stream >dump.gz
    reads -m "$text" dump.gz

    # In packets: an entry a string, a split in the middle of a word, and padding.
    {
        bytes "$(header 0)"
        printf '// no line end\0'
        head -c 1000 "$text"
        bytes 00000000 "$(header 0)"
        tail -c +1001 "$text"
        bytes 0000
    } >t/metadata
    reads t
    reads -m t/metadata - < <(cat t/stream)

    # With sizes, after which anything may follow.
    size=$((32 + $(size_of "$text")))
    { bytes "$(header 0)" "$(word 4 $size)" "$(word 4 $((size + 2)))" && cat "$text" && bytes 0102; } >t/metadata
    reads t
done

# It converts like any other, and then babeltrace2 can read it too.
for form in ctf ctf2 json; do
    exits 0 ctfprobe convert -f $form -o as-$form t
    reads as-$form
done
if command -v babeltrace2 >/dev/null; then
    # It takes no tag from the event header, so the one option that is used stands for the variant.
    sed '/^    context = struct {/,/^    };/c context = struct { uint8_t missing; };' "$text" >simpler
    exits 0 ctfprobe convert -f ctf -m simpler -o for-them t/stream
    babeltrace2 for-them >theirs 2>err || fail "babeltrace2: $(cat err)"
    has theirs '_v_length = 2, v = \[ \[0\] = \{ -2 \}, \[1\] = \{ 300 \} \]'
    has theirs '_page = 258, ratio = 1.5, name = "hi", last = 9'
fi

# A pipe cannot be looked into first, and the cure that is offered works.
exits 1 ctfprobe decode -m "$text" - < <(cat t/stream)
has err "write 'byte_order = be;'"
sed 's/word_size = 32;/byte_order = be;/' "$text" >ordered
reads -m ordered - < <(cat t/stream)

exits 1 ctfprobe check -m t/stream
has err 'this is a stream of packets, not metadata'
flip t/metadata 5 1 >other
exits 1 ctfprobe check -m other
has err 'own packets have another UUID'

# refuses SED_SCRIPT MESSAGE
refuses() {
    sed "$1" "$text" >changed
    exits 1 ctfprobe check -m changed
    has err "$2"
}
refuses '/uint16_t packet_size/d' "changed:38:1: error: the draft requires 'content_size' and 'packet_size'"
has err 'read as the draft from before CTF 1.7'
refuses 's/row\[int\]/row[float]/' "a length's type is an integer"
refuses 's/enum <16>/enum <65>/' 'size must be at most 64'
refuses 's/enum <16>/enum/' 'this enumeration has no integer'
refuses '/} uint27_t/d' 'typedef integer \{ size = 27; signed = false; \} : uint27_t;'
refuses 's/fields = struct/feilds = struct/' "'feilds' cannot be given a type"

# Any sign of 1.8 makes it 1.8, where none of this is allowed.
for script in '1i /* CTF 1.8 */' 's/major = 0/major = 1/; s/minor = 1/minor = 8/' \
    '1i typealias integer { size = 1; } := bit;'; do
    refuses "$script" "changed:[89]:.*'int' is a reserved keyword"
    ! grep -q draft err || fail "a 1.8 text was taken for the draft: $(cat err)"
done
