#include "tsdl/text.h"

#include <iconv.h>

#include "model/metadata_packet.h"

static bool has_magic(const uint8_t *bytes, size_t size, uint32_t magic, bool big_endian)
{
    return size >= 4 && ctfp_load32(bytes, big_endian) == magic;
}

/* The proposal's packets are of version 2 as well, and have the short header. */
static size_t header_bytes(const uint8_t *packet, size_t left, bool big_endian)
{
    bool is_long = packet[MAJOR_AT] == 2 && left >= CTF2_HEADER_BYTES &&
                   ctfp_load32(packet + HEADER_SIZE_AT, big_endian) == CTF2_HEADER_BYTES * 8;
    return is_long ? CTF2_HEADER_BYTES : HEADER_BYTES;
}

/* NULL if the packet at `at` is good. */
static const char *packet_fault(const struct ctfp_tsdl_file *file, size_t at, bool big_endian)
{
    const uint8_t *packet = file->bytes + at;
    size_t left = file->size - at;
    if (left < HEADER_BYTES)
        return "is cut short";
    if (!has_magic(packet, left, CTFP_METADATA_MAGIC, big_endian))
        return "has no magic number";
    bool is_ctf2 = file->bytes[MAJOR_AT] == 2;
    if (packet[MAJOR_AT] != (is_ctf2 ? 2 : 1) || packet[MINOR_AT] != (is_ctf2 ? 0 : 8))
        return is_ctf2 ? "is not of version 2.0" : "is not of version 1.8";
    if (memcmp(packet + UUID_AT, file->bytes + UUID_AT, CTFP_UUID_BYTES) != 0)
        return "has another UUID than the first";
    if (packet[COMPRESSION_AT] || packet[ENCRYPTION_AT])
        return "is compressed or encrypted, which it may not be here";
    uint32_t content_bits = ctfp_load32(packet + CONTENT_SIZE_AT, big_endian);
    uint32_t packet_bits = ctfp_load32(packet + PACKET_SIZE_AT, big_endian);
    if (content_bits % 8 || packet_bits % 8 ||
        content_bits < header_bytes(packet, left, big_endian) * 8 || packet_bits < content_bits)
        return "has impossible sizes";
    return content_bits / 8 > left ? "is cut short" : NULL;
}

static bool only_padding(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != 0x00 && bytes[i] != 0xff)
            return false;
    return true;
}

static bool join_packets(const struct ctfp_tsdl_file *file, struct ctfp_tsdl_text *text, char *out,
                         struct ctfp_message *error)
{
    size_t at = 0;
    while (at < file->size && !only_padding(file->bytes + at, file->size - at)) {
        const char *fault = packet_fault(file, at, text->big_endian);
        if (fault)
            return ctfp_fail(error, file->name, "the metadata packet at byte %zu %s", at, fault);
        const uint8_t *packet = file->bytes + at;
        size_t start = header_bytes(packet, file->size - at, text->big_endian);
        size_t size = ctfp_load32(packet + CONTENT_SIZE_AT, text->big_endian) / 8 - start;
        memcpy(out + text->size, packet + start, size);
        text->size += size;
        at += ctfp_load32(packet + PACKET_SIZE_AT, text->big_endian) / 8;
    }
    return true;
}

struct encoding {
    const char *name;
    size_t unit; /* bytes */
    bool big_endian;
};

/* TSDL starts with a byte order mark or with ASCII, and only one encoding will read it so. */
static struct encoding find_encoding(const struct ctfp_tsdl_file *file)
{
    static const struct encoding wide[] = {{"UTF-32LE", 4, false},
                                           {"UTF-32BE", 4, true},
                                           {"UTF-16LE", 2, false},
                                           {"UTF-16BE", 2, true}};
    for (size_t i = 0; i < CTFP_COUNT(wide); i++) {
        uint32_t first = 0;
        for (size_t k = 0; file->size >= wide[i].unit && k < wide[i].unit; k++)
            first = first << 8 | file->bytes[wide[i].big_endian ? k : wide[i].unit - 1 - k];
        if (first == 0xfeff || (first > 0 && first < 0x80))
            return wide[i];
    }
    return (struct encoding){"UTF-8", 1, false};
}

/* NUL from a RAM image, 0xFF from flash, Ctrl-Z from DOS or XMODEM. */
static bool is_end_padding(char c)
{
    return c == '\0' || c == '\xff' || c == '\x1a' || c == '\n' || c == '\r' || c == ' ';
}

/* `out` has room for twice the file. A unit that is no character becomes U+FFFD. */
static bool convert_to_utf8(const struct ctfp_tsdl_file *file, struct encoding encoding,
                            struct ctfp_tsdl_text *text, char *out, struct ctfp_message *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)converter == -1)
        return ctfp_fail(error, file->name, "the C library cannot convert %s", encoding.name);
    size_t left = file->size, room = 2 * file->size;
    char *in = (char *)file->bytes, *at = out;
    while (is_end_padding(in[left - 1]) && left > encoding.unit)
        left--;
    left = CTFP_MIN((size_t)ctfp_align_up(left, encoding.unit), file->size);
    while (iconv(converter, &in, &left, &at, &room) == (size_t)-1 && left >= encoding.unit) {
        at = stpcpy(at, "\xef\xbf\xbd");
        room -= 3;
        in += encoding.unit;
        left -= encoding.unit;
    }
    iconv_close(converter);
    text->size = (size_t)(at - out);
    return true;
}

static size_t tidy(char *text, size_t size)
{
    while (size && is_end_padding(text[size - 1]))
        size--;
    size_t kept = 0;
    for (size_t at = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; at < size; at++) {
        size_t returns = 0;
        while (at + returns < size && text[at + returns] == '\r')
            returns++;
        at += returns; /* the text does not end in one, so this stays within it */
        for (; returns && text[at] != '\n'; returns--)
            text[kept++] = '\n';
        text[kept++] = text[at];
    }
    text[kept] = '\0';
    return kept;
}

bool ctfp_tsdl_extract(struct ctfp_arena *arena, const struct ctfp_tsdl_file *file,
                       struct ctfp_tsdl_text *text, struct ctfp_message *error)
{
    struct encoding encoding = find_encoding(file);
    char *out = ctfp_arena_alloc(arena, file->size + 1, encoding.unit > 1 ? 2 : 1);
    *text = (struct ctfp_tsdl_text){
        .file = ctfp_arena_text(arena, file->name, strlen(file->name)),
        .text = out,
        .big_endian = has_magic(file->bytes, file->size, CTFP_METADATA_MAGIC, true),
    };
    text->in_packets = has_magic(file->bytes, file->size, CTFP_METADATA_MAGIC, text->big_endian);

    if (has_magic(file->bytes, file->size, CTFP_PACKET_MAGIC, false) ||
        has_magic(file->bytes, file->size, CTFP_PACKET_MAGIC, true)) {
        if (!ctfp_tsdl_join_draft_packets(file, text, out))
            return ctfp_fail(error, file->name, "this is a stream of packets, not metadata");
    } else if (text->in_packets) {
        if (!join_packets(file, text, out, error))
            return false;
    } else if (encoding.unit > 1) {
        if (!convert_to_utf8(file, encoding, text, out, error))
            return false;
    } else if (file->size) {
        memcpy(out, file->bytes, file->size);
        text->size = file->size;
    }
    text->size = tidy(out, text->size);
    return true;
}
