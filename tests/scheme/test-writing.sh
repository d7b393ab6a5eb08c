#!/bin/bash
# What convert compresses, sums and encrypts, the system's tools undo; and it converts back.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
# shellcheck source=tests/scheme/packets.sh
. "$root/tests/scheme/packets.sh"
need_all_schemes

key=$(openssl rand -hex 32)
echo "$key" >key
openssl rand 16 >other

# part FILE FROM [COUNT]: COUNT may be negative, to leave so many bytes at the end
part() {
    tail -c +$(($2 + 1)) "$1" | head -c "${3:--0}"
}

# One packet, whose metadata has the fields already: 4 bytes of header, and 17 of context.
{ events 0 && events 1; } >plain
mkdir one
metadata >one/metadata
packet 0 none none none <plain >one/stream
for schemes in bzip2,md5 gzip,sha1 xz,crc32; do
    compression=${schemes%,*} checksum=${schemes#*,}
    exits 0 ctfprobe convert -f ctf --compress "$compression" --encrypt key --checksum "$checksum" \
        -o "$schemes" one
    stream=$schemes/stream
    [[ $(hex_of -s 18 -l 3 "$stream") == "$(scheme_bytes "$compression" aes "$checksum")" ]] ||
        fail "$schemes: the schemes' numbers are wrong"
    bits=$(word 4 $((8 * $(size_of "$stream"))))
    [[ $(hex_of -s 8 -l 8 "$stream") == "$bits$bits" ]] || fail "$schemes: the sizes are wrong"

    { part "$stream" 0 4 && bytes 00000000 && part "$stream" 8; } >blank
    [[ $(hex_of -s 4 -l 4 "$stream") == "$(checksum_field "$(part blank 4 | digest "$checksum")")" ]] ||
        fail "$schemes: the checksum is wrong"
    tag=$({ part blank 0 21 && part blank 29 -16; } | hmac "$(printf 'ctf tag' | hmac "$key")")
    [[ $(tail -c 16 "$stream" | hex_of) == "${tag:0:32}" ]] || fail "$schemes: the tag is wrong"
    part "$stream" 45 -16 |
        openssl enc -d -aes-256-ctr -K "$(printf 'ctf cipher' | hmac "$key")" \
            -iv "$(hex_of -s 29 -l 16 "$stream")" | "$compression" -d >opened
    same opened plain
done
[[ $(hex_of -s 29 -l 16 gzip,sha1/stream) != "$(hex_of -s 29 -l 16 xz,crc32/stream)" ]] ||
    fail "a counter was used twice"
! grep -qa note xz,crc32/metadata || fail "the metadata is in the clear"
exits 0 ctfprobe convert -f ctf --compress xz -o packed one
part packed/metadata 37 | xz -d >text
has text 'name = note'

# A checksum that the metadata declares is kept, and put right after an edit.
trace none none sha1
exits 0 ctfprobe convert -f json -o t.json t
exits 0 ctfprobe convert -f ctf -o again t.json
same again/stream_0 t/stream
sed -i 's/the text of event 9/another text/' t.json
exits 0 ctfprobe convert -f ctf -o edited t.json
exits 0 ctfprobe check --strict edited
has out '3 verified by checksum'

# there_and_back INPUT OPTION...: the events and losses stay, and the fields come out again
there_and_back() {
    rm -rf there back
    exits 0 ctfprobe decode "$1"
    mv out wanted
    exits 0 ctfprobe convert -f ctf -o there "$@"
    exits 0 ctfprobe decode --key key there
    same out wanted "$*"
    exits 0 ctfprobe convert -f ctf --key key -o back there
    exits 0 ctfprobe decode back
    same out wanted "$*, and back"
    ! grep -q _scheme back/metadata || fail "$*: fields were left behind"
    if command -v babeltrace2 >/dev/null; then
        babeltrace2 back >theirs 2>err || fail "$*: $(cat err)"
        same theirs wanted "$*: babeltrace2"
    fi
}

for kind in usual crc; do
    make-trace $kind $kind 1 400
    there_and_back $kind --compress gzip --encrypt key --checksum md5
    rm -rf direct
    exits 0 ctfprobe convert -f ctf -o direct $kind
    same back/metadata direct/metadata
done
exits 1 ctfprobe decode --key other there
has err 'the key is wrong'
exits 0 ctfprobe convert -f ctf --key key --encrypt other -o rekeyed there
exits 0 ctfprobe decode --key other rekeyed
same out wanted
for form in json ctf2; do
    exits 0 ctfprobe convert -f $form --key key -o as-$form there
    exits 0 ctfprobe decode as-$form
    same out wanted $form
done

# Other readers can still read a trace that is only checksummed.
there_and_back usual --checksum sha1
if command -v babeltrace2 >/dev/null; then
    [[ $(babeltrace2 there | wc -l) == "$(wc -l <wanted)" ]] || fail "babeltrace2 misses events"
fi

# Streams with no packets gain them.
mkdir bare
head -c 4000 /dev/zero | tr '\0' '\1' >bare/stream
for stream in '' 'stream { };' 'struct c { u8 cpu; }; stream { packet.context := struct c; };'; do
    echo "/* CTF 1.8 */ typealias integer { size = 8; } := u8;
        trace { major = 1; minor = 8; byte_order = le; }; $stream
        event { name = e; fields := struct { u8 x; }; };" >bare/metadata
    there_and_back bare --compress bzip2
    (($(size_of there/stream) < 100)) || fail "it is not compressed"
done

sed -i 's/fields := struct { u8 x; }/fields := struct c/' bare/metadata
exits 1 ctfprobe convert -f ctf --compress xz -o refused bare
has err 'would change more than packet contexts'
sed 's/integer {[^}]*} checksum;/string checksum;/' one/metadata >odd
exits 1 ctfprobe convert -f ctf --checksum md5 -m odd -o refused /dev/null
has err "the 'checksum' that stream 0 declares cannot hold"
sed 's/u32 content_size/u8 content_size/' one/metadata >odd
exits 1 ctfprobe convert -f ctf --encrypt key -m odd -o refused /dev/null
has err 'count only to 255 bits'
exits 2 ctfprobe convert -f json --compress xz -o refused one
exits 2 ctfprobe convert -f ctf --compress zip -o refused one
has err 'bzip2, gzip or xz'
[[ ! -e refused ]] || fail "a refusal left something behind"
