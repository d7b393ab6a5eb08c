/*
 * Metadata in the packets of the draft from before CTF 1.7 (section 7): the fixed header, and then
 * strings. It names no size for them, so a packet ends where the next header starts.
 */
#include "tsdl/text.h"

enum {
    UUID_AT = 4,
    IDENTITY_BYTES = UUID_AT + CTFP_UUID_BYTES,
    HEADER_BYTES = IDENTITY_BYTES + 4,
    SIZES_BYTES = 8,
};

struct joiner {
    char *out;
    size_t size;
    bool has_comment; /* the current line */
};

/* A NUL is skipped, but one that plainly ends an entry ends its line too. False for binary data. */
static bool add_byte(struct joiner *joiner, uint8_t byte)
{
    int last = joiner->size ? (uint8_t)joiner->out[joiner->size - 1] : '\n';
    if (byte == '\0' && last != ';' && !joiner->has_comment)
        return true;
    int next = byte ? byte : '\n';
    joiner->has_comment = next != '\n' && (joiner->has_comment || (next == '/' && last == '/'));
    joiner->out[joiner->size++] = (char)next;
    return byte == '\0' || byte >= ' ' || (byte >= '\t' && byte <= '\r');
}

/* Other packets must have a content size and a packet size. If these do, neither is text. */
static size_t stated_content(const uint8_t *packet, size_t size, bool big_endian)
{
    if (size < HEADER_BYTES + SIZES_BYTES)
        return 0;
    uint32_t content = ctfp_load32(packet + HEADER_BYTES, big_endian);
    uint32_t whole = ctfp_load32(packet + HEADER_BYTES + 4, big_endian);
    bool is_sound = content >= HEADER_BYTES + SIZES_BYTES && content <= size && content <= whole;
    return is_sound ? content : 0;
}

static size_t next_header(const struct ctfp_tsdl_file *file, size_t at)
{
    for (; at + HEADER_BYTES <= file->size; at++)
        if (file->bytes[at] == file->bytes[0] &&
            memcmp(file->bytes + at, file->bytes, IDENTITY_BYTES) == 0)
            return at;
    return file->size;
}

bool ctfp_tsdl_join_draft_packets(const struct ctfp_tsdl_file *file, struct ctfp_tsdl_text *text,
                                  char *out)
{
    if (file->size < HEADER_BYTES)
        return false;
    text->big_endian = ctfp_load32(file->bytes, true) == CTFP_PACKET_MAGIC;
    struct joiner joiner = {.size = 0};
    joiner.out = out;
    for (size_t at = 0, end; at < file->size; at = end) {
        end = next_header(file, at + HEADER_BYTES);
        size_t content = stated_content(file->bytes + at, end - at, text->big_endian);
        size_t from = HEADER_BYTES + (content ? SIZES_BYTES : 0);
        for (size_t i = from; i < (content ? content : end - at); i++)
            if (!add_byte(&joiner, file->bytes[at + i]))
                return false;
    }
    text->size = joiner.size;
    text->in_packets = text->is_draft = true;
    memcpy(text->uuid, file->bytes + UUID_AT, CTFP_UUID_BYTES);
    return memchr(out, ';', joiner.size);
}
