#include "source/forms.h"

#include <string.h>

#include "base/utf8.h"

/* How far in a magic number is looked for, before a dump is taken to be plain bytes. */
enum {
    LARGEST_SAMPLE = 1 << 20,
    SMALLEST_SAMPLE = 4096
};

size_t ctfp_magic_find(const struct ctfp_magic *magic, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        const uint8_t *found = memchr(bytes + at, magic->bytes[0], size - at);
        if (!found)
            break;
        at = (size_t)(found - bytes);
        if (memcmp(found, magic->bytes, CTFP_MIN(size - at, sizeof magic->bytes)) == 0)
            return at;
    }
    return size;
}

bool ctfp_is_text(const uint8_t *bytes, size_t size)
{
    bool is_wide = size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) ||
                                 (bytes[0] == 0xfe && bytes[1] == 0xff));
    size_t foreign = 0; /* as a text in an 8-bit encoding has now and then */
    for (size_t i = 0, length; i < size; i += CTFP_MAX(length, 1U)) {
        uint8_t c = bytes[i];
        if (c < ' ' && !ctfp_is_console_text(c) && c != '\x1b' && !(c == 0 && is_wide))
            return false;
        length = ctfp_utf8_read((const char *)bytes + i, size - i, &(uint32_t){0});
        foreign += length == 0 || c == 0x7f;
    }
    return size && foreign <= size / 8 + (is_wide || bytes[size - 1] == '\n' ? 3 : 0);
}

static struct ctfp_hex_sample sample(const struct ctfp_source *source)
{
    return ctfp_hex_sample(ctfp_source_bytes(source), ctfp_source_size(source), source->ended);
}

static bool undo_hex(struct ctfp_source **source, bool low_byte_last,
                     const struct ctfp_magic *magic, struct ctfp_message *error)
{
    struct ctfp_hex_style style = {low_byte_last, *magic, sample(*source).word_digits};
    return ctfp_undo_hex(source, style, error);
}

static bool hex_holds_magic(const struct ctfp_source *source, bool low_byte_last,
                            const struct ctfp_magic *magic)
{
    struct ctfp_hex_style style = {low_byte_last, *magic, sample(source).word_digits};
    return ctfp_hex_holds_magic(ctfp_source_bytes(source), ctfp_source_size(source), source->ended,
                                style);
}

static bool refuse_ftdi_status(const struct ctfp_source *source, struct ctfp_message *error)
{
    if (!ctfp_has_ftdi_status(ctfp_source_bytes(source), ctfp_source_size(source)))
        return true;
    ctfp_fail(error, source->name, "every %d bytes start with an FTDI chip's two status bytes",
              CTFP_USB_PACKET);
    return ctfp_hint(error, "'--saved-as ftdi' takes them out");
}

/* Reads on until the magic number shows, as bytes or in hexadecimal of either order. */
static bool find_form_by_magic(struct ctfp_source **source, const struct ctfp_magic *magic,
                               struct ctfp_message *error)
{
    for (struct ctfp_source *raw = *source;;) {
        size_t size = ctfp_source_size(raw);
        if (ctfp_magic_occurs(magic, ctfp_source_bytes(raw), size))
            return refuse_ftdi_status(raw, error);
        for (int low_byte_last = 0; low_byte_last <= 1; low_byte_last++)
            if (hex_holds_magic(raw, low_byte_last, magic))
                return undo_hex(source, low_byte_last, magic, error);
        if (raw->ended || size >= LARGEST_SAMPLE)
            return true;
        /* A pipe must not be kept waiting, but nor may each few bytes cost a look at them all. */
        if (!ctfp_source_gather(raw, size + 1 + (size > SMALLEST_SAMPLE ? size / 8 : 0), error))
            return false;
    }
}

static bool find_form_by_looks(struct ctfp_source **source, const struct ctfp_magic *magic,
                               struct ctfp_message *error)
{
    struct ctfp_source *raw = *source;
    while (ctfp_is_text(ctfp_source_bytes(raw), ctfp_source_size(raw)) && !raw->ended &&
           ctfp_source_size(raw) < SMALLEST_SAMPLE)
        if (!ctfp_source_gather(raw, ctfp_source_size(raw) + 1, error))
            return false;

    struct ctfp_hex_sample hex = sample(raw);
    if (!ctfp_is_text(ctfp_source_bytes(raw), ctfp_source_size(raw)) || hex.bytes < 2 ||
        hex.other_lines * 4 > hex.bytes)
        return true;
    if (!hex.has_words)
        return undo_hex(source, false, magic, error);
    ctfp_fail(error, raw->name, "this is hexadecimal words, and no magic number shows their order");
    return ctfp_hint(error, "say '--saved-as hex-le' if a word's last two digits are its first "
                            "byte, or else '--saved-as hex-be'");
}

static bool undo_form(struct ctfp_source **source, enum ctfp_saved_as form,
                      const struct ctfp_magic *magic, struct ctfp_message *error)
{
    if (form == CTFP_SAVED_RAW)
        return true;
    if (!ctfp_undo_compression(source, error))
        return false;
    switch (form) {
    case CTFP_SAVED_HEX_LE:
    case CTFP_SAVED_HEX_BE:
        return ctfp_source_gather(*source, SMALLEST_SAMPLE, error) &&
               undo_hex(source, form == CTFP_SAVED_HEX_LE, magic, error);
    case CTFP_SAVED_SWAP16:
    case CTFP_SAVED_SWAP32:
    case CTFP_SAVED_SWAP64:
        return ctfp_undo_swap(source, (size_t)2 << (form - CTFP_SAVED_SWAP16), error);
    case CTFP_SAVED_FTDI:
        return ctfp_undo_ftdi_status(source, error);
    default:
        return ctfp_source_gather(*source, 1, error) &&
               (magic->exists ? find_form_by_magic : find_form_by_looks)(source, magic, error);
    }
}

struct ctfp_source *ctfp_open_dump(const char *name, const struct ctfp_input *input,
                                   enum ctfp_saved_as form, const struct ctfp_magic *magic,
                                   const struct ctfp_listener *listener, struct ctfp_message *error)
{
    struct ctfp_source *source = ctfp_source_open_input(name, input, error);
    if (!source)
        return NULL;
    source->listener = listener;
    if (undo_form(&source, form, magic, error))
        return source;
    ctfp_source_close(source);
    return NULL;
}
