# shellcheck shell=bash
# Makes packets as host/scheme/scheme.h describes them, with the system's tools and no code of ours.

order=le # of all that follows
sum_bytes=4 sum_is_array=false
count_bits=0
key=

# bytes HEX...: also for scripts that do not use common.sh
bytes() {
    xxd -r -p <<<"$*"
}

# word BYTES VALUE: in hexadecimal
word() {
    in_order "$(printf '%0*x' $((2 * $1)) "$2")"
}

# in_order HEX: a number, from its highest byte first to the trace's order
in_order() {
    local at
    if [[ $order == be ]]; then
        printf %s "$1"
        return
    fi
    for ((at = ${#1} - 2; at >= 0; at -= 2)); do printf %s "${1:at:2}"; done
}

hex_of() {
    xxd -p "$@" | tr -d '\n'
}

size_of() {
    stat -c %s "$1"
}

metadata() {
    local sum="integer { size = $((8 * sum_bytes)); align = 8; base = 16; } checksum"
    ! $sum_is_array || sum="u8 checksum[$sum_bytes]"
    cat <<TSDL
/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 32; align = 8; } := u32;
trace { major = 1; minor = 8; byte_order = $order; packet.header := struct { u32 magic; }; };
stream {
    packet.context := struct {
        $sum;
        u32 content_size;
        u32 packet_size;
        u8 stream_packet_count;
        u8 stream_packet_count_bits;
        u8 compression_scheme;
        u8 encryption_scheme;
        u8 checksum_scheme;
    };
};
event { name = note; fields := struct { u32 n; string text; }; };
TSDL
}

# events NUMBER: the eight events of that packet
events() {
    local n
    for ((n = 8 * $1; n < 8 * $1 + 8; n++)); do
        bytes "$(word 4 $n)"
        printf 'the text of event %d\0' $n
    done
}

# expected NUMBER...: what `fields` shows of those packets
expected() {
    local packet n
    for packet; do
        for ((n = 8 * packet; n < 8 * packet + 8; n++)); do
            echo "{\"n\":$n,\"text\":\"the text of event $n\"}"
        done
    done
}

# gives CODE PACKETS ARGUMENT...: decode exits so, with the events of those packets and no other
gives() {
    exits "$1" ctfprobe decode -f jsonl "${@:3}"
    sed -n 's/.*"fields": *\({[^}]*}\).*/\1/p' out | sed 's/": /":/g; s/, "/,"/g' >actual
    # shellcheck disable=SC2086 # a list
    expected $2 >wanted
    same actual wanted "the events of ${*:3} are not those of packets $2"
}

declare -A numbers=([none]=0 [bzip2]=1 [gzip]=2 [xz]=3 [aes]=1 [md5]=1 [sha1]=2 [crc32]=3)

# hmac KEY <DATA
hmac() {
    openssl dgst -sha256 -mac HMAC -macopt "hexkey:$1" -binary | hex_of
}

# digest SCHEME <DATA
digest() {
    case $1 in
    crc32) order=le in_order "$(gzip | tail -c 8 | hex_of -l 4)" ;;
    *) "$1sum" | cut -d ' ' -f 1 ;;
    esac
}

# checksum_field DIGEST
checksum_field() {
    local kept=${1:0:2*sum_bytes} zeros
    printf -v zeros '%*s' $((2 * sum_bytes - ${#kept})) ''
    if $sum_is_array; then echo "$kept${zeros// /0}"; else in_order "${zeros// /0}$kept"; fi
}

# encrypt HEAD <DATA
encrypt() {
    local counter cipher_key
    counter=$(openssl rand -hex 16)
    cipher_key=$(printf 'ctf cipher' | hmac "$key")
    {
        bytes "$counter"
        openssl enc "-aes-$((4 * ${#key}))-ctr" -K "${cipher_key:0:${#key}}" -iv "$counter"
    } >cipher_text
    bytes "$(printf 'ctf id' | hmac "$key" | cut -c 1-16)"
    cat cipher_text
    bytes "$({ bytes "$1" && cat cipher_text; } | hmac "$(printf 'ctf tag' | hmac "$key")" | cut -c 1-32)"
}

# store BEFORE AFTER SUMMED COMPRESSION ENCRYPTION CHECKSUM <BODY
# The head is BEFORE, a checksum, two sizes and AFTER. The sum covers the `context`, or only the
# `body`. Three bytes of padding follow.
store() {
    local before=$1 after=$2 summed=$3 overhead=0 sum size rest
    if [[ $4 == none ]]; then cat; else "$4" -c; fi >body
    [[ $5 == none ]] || overhead=40
    size=$(((${#before} + ${#after}) / 2 + sum_bytes + 8 + $(size_of body) + overhead))
    rest=$(word 4 $((8 * size)))$(word 4 $((8 * (size + 3))))$after
    sum=$(checksum_field 00)
    if [[ $5 != none ]]; then
        encrypt "$before$sum$rest" <body >encrypted
        mv encrypted body
    fi
    if [[ $6 != none ]]; then
        sum=$(checksum_field "$({ [[ $summed == body ]] || bytes "$sum$rest" && cat body; } | digest "$6")")
    fi
    bytes "$before$sum$rest"
    cat body
    bytes 000000
}

scheme_bytes() {
    printf %02x "${numbers[$1]}" "${numbers[$2]}" "${numbers[$3]}"
}

# packet NUMBER COMPRESSION ENCRYPTION CHECKSUM [SUMMED] <BODY
packet() {
    store "$(word 4 0xC1FC1FC1)" "$(printf %02x "$1" $count_bits)$(scheme_bytes "${@:2:3}")" \
        "${5:-context}" "${@:2:3}"
}

# metadata_packet COMPRESSION ENCRYPTION CHECKSUM <TEXT
metadata_packet() {
    sum_bytes=4 sum_is_array=false store "$(word 4 0x75D11D57)$(printf %032d 0)" \
        "$(scheme_bytes "$@")0108" body "$@"
}

# trace COMPRESSION ENCRYPTION CHECKSUM [SUMMED]: the folder t, from the files p0, p1 and p2
trace() {
    local n
    mkdir -p t
    metadata >t/metadata
    for n in 0 1 2; do events $n | packet $n "$@" >p$n; done
    cat p0 p1 p2 >t/stream
}

# flip FILE OFFSET MASK: to standard output
flip() {
    head -c "$2" "$1"
    bytes "$(printf %02x $((0x$(hex_of -s "$2" -l 1 "$1") ^ $3)))"
    tail -c +$(($2 + 2)) "$1"
}

# Skips the test unless this build has every library.
need_all_schemes() {
    need gzip bzip2 xz openssl md5sum sha1sum xxd
    trace bzip2 none md5
    events 3 | packet 3 xz none none >>t/stream
    if ctfprobe check t 2>&1 | grep -q 'this build has no'; then
        skip "this build lacks a library"
    fi
}
