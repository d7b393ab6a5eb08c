#!/bin/bash
# Packets that the system's tools compressed, summed and encrypted are read, and damage is not.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
# shellcheck source=tests/scheme/packets.sh
. "$root/tests/scheme/packets.sh"
need_all_schemes

key=000102030405060708090a0b0c0d0e0f
echo $key >key

# Each scheme alone, and together; a digest wider and narrower than its field.
while read -r order sum_bytes sum_is_array schemes; do
    # shellcheck disable=SC2086 # a list
    trace $schemes
    gives 0 "0 1 2" --strict --key key t
done <<'CASES'
le 4  false bzip2 none none
le 4  false gzip  none none
be 4  false xz    none none
le 4  false none  none md5
be 4  false none  none sha1
be 4  false none  none crc32
le 8  false none  none crc32
le 2  false none  none crc32
le 16 false none  none md5
be 24 false none  none sha1
le 20 true  none  none md5
be 16 true  none  none sha1
le 4  false gzip  none crc32 body
le 4  false none  aes  none
be 4  false xz    aes  sha1
CASES
order=le sum_bytes=4 sum_is_array=false

# Keys of each length, as bytes too.
for key in $key${key:0:16} $key$key; do
    trace gzip aes crc32
    bytes "$key" >raw
    gives 0 "0 1 2" --key raw t
done
mv raw key
gives 0 "0 1 2" --key <(echo "$key") -m t/metadata - <t/stream
exits 0 ctfprobe check --key key t
has out '3 verified by checksum or key'
exits 0 ctfprobe check --key key --explain t
has out 'text = "the text of event 7"'

# No key, or a wrong one, is an error: in a file, in a pipe, in one packet, and with --salvage.
echo "${key/0/1}" >other
gives 1 "" t
has err 'stream: at byte 0, a packet is encrypted, and no key was given'
has err 'hint: .*--key FILE'
gives 1 "" --key other --salvage t
has err 'the key is wrong'
gives 1 "" --key other --salvage -m t/metadata - < <(cat t/stream)
has err 'the key is wrong'
gives 1 "" --key other -m t/metadata p1
has err 'the key is wrong'
exits 3 ctfprobe check --key other --explain t
has out 'wrong: the key is wrong'
events 0 | packet 0 none none none | cat - p1 p2 >mixed
gives 1 0 -m t/metadata mixed
has err 'no key was given'
for bad in 'sixteen letters!' "${key}0" ''; do
    printf %s "$bad" >bad
    exits 1 ctfprobe decode --key bad t
    has err 'a key is 16, 24 or 32 bytes'
done

# spoiled OFFSET MASK CAUSE: that costs the middle packet, and nothing else
spoiled() {
    flip p1 "$1" "$2" | cat p0 - p2 >t/stream
    gives 3 "0 2" --key key t
    has err "$3"
}
for scheme in crc32:CRC-32 md5:MD5 sha1:SHA-1; do
    trace none none ${scheme%:*}
    spoiled 30 1 "fails its ${scheme#*:} checksum"
done
spoiled 16 4 'fails its SHA-1' # the context is covered too
spoiled 18 8 'compression scheme 8, which CTF does not define'
for scheme in gzip bzip2 xz; do
    trace $scheme none none
    spoiled 70 16 "$scheme data is damaged"
done
trace none aes none
for offset in 16 22 30 60; do # context, key id, counter, cipher text
    spoiled $offset 1 'an encrypted packet has changed'
done
spoiled 19 1 'an encrypted packet has changed' # it claims not to be encrypted

# Dropped bytes, noise and a cut.
trace gzip aes none
{ head -c 50 p0 && cat p1 && echo noise && cat p2; } >t/stream
gives 3 "1 2" --key key t
trace gzip none none
{ cat p0 && echo noise && cat p1 && head -c -6 p2; } >t/stream
gives 3 "0 1" t
has err 'cut short'
gives 3 "0 1 2" --salvage t

# A small packet may not fill the memory.
head -c 20000000 /dev/zero | packet 1 bzip2 none none | cat p0 - p2 >t/stream
gives 3 "0 2" t
has err 'bytes of bzip2 expand past their limit'

# Only the significant bits of the count matter: here it wraps after 7.
count_bits=3
for n in 6 7 8 9 11; do events $n | packet $((n % 8 + 0x50)) none none none; done >t/stream
gives 0 "6 7 8 9 11" t
has err 'lost 1 packet: its sequence number is missing'
[[ $(grep -c '"loss"' out) == 1 ]] || fail "a wrap passed for a loss: $(cat err)"
count_bits=0

# babeltrace2 shows these fields like any other, and so does the text.
if command -v babeltrace2 >/dev/null; then
    trace none none crc32
    babeltrace2 t >theirs
    exits 0 ctfprobe decode t
    same out theirs
fi

# Metadata packets have schemes of their own.
for order in le be; do
    trace none none none
    metadata >text
    {
        head -c 100 text | metadata_packet none none crc32
        head -c 200 text | tail -c 100 | metadata_packet xz aes md5
        tail -c +201 text | metadata_packet bzip2 none none
    } >t/metadata
    gives 0 "0 1 2" --key key t
done
gives 1 "" t
has err 'metadata: at byte 140, a packet is encrypted, and no key'
gives 1 "" --key other t
has err 'the key is wrong'
flip t/metadata 50 1 >spoilt
gives 1 "" --key key -m spoilt t/stream
has err 'at byte 0, a packet fails its CRC-32'

sed -i '/} checksum;/d' text
exits 0 ctfprobe check -m text
has err 'no checksum of this stream can be checked'
