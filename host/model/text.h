/* The decoded value of a text, and the encodings that a text may have in a packet. */
#ifndef CTFP_MODEL_TEXT_H
#define CTFP_MODEL_TEXT_H

#include "base/bits.h"

enum ctfp_encoding {
    CTFP_UTF8,
    CTFP_UTF16,
    CTFP_UTF32,
};

static inline unsigned ctfp_unit_bytes(enum ctfp_encoding encoding)
{
    return 1U << encoding;
}

/*
 * Ends before the first NUL. It points into the packet if it is there as whole bytes of UTF-8.
 * Any other text is copied, as UTF-8, to the values that follow these two, and `bytes` is NULL.
 */
struct ctfp_text {
    const char *bytes;
    size_t length;
};

enum {
    CTFP_TEXT_VALUES = 2
};

static inline struct ctfp_text ctfp_text_load(const uint64_t *values)
{
    struct ctfp_text text;
    memcpy(&text, values, sizeof text);
    if (!text.bytes)
        text.bytes = (const char *)(values + CTFP_TEXT_VALUES);
    return text;
}

/* How many values it takes, with any copy. */
static inline size_t ctfp_text_value_count(const uint64_t *values)
{
    struct ctfp_text text;
    memcpy(&text, values, sizeof text);
    return CTFP_TEXT_VALUES + (text.bytes ? 0 : (text.length + 7) / 8);
}

/* Code units in a packet. iconv() will not do: they may start at any bit, and be lone surrogates.
 */
struct ctfp_units {
    const uint8_t *data;
    uint64_t position;
    uint64_t count;
    enum ctfp_encoding encoding;
    bool big_endian;
};

/* How many come before the first NUL. */
uint64_t ctfp_units_before_nul(struct ctfp_units units);

/*
 * Returns the length in UTF-8, and writes that much unless `out` is NULL. A lone surrogate keeps
 * its number, so that it can be written back; a number above U+10FFFF becomes U+FFFD.
 */
size_t ctfp_units_to_utf8(struct ctfp_units units, char *out);

/*
 * The way back: returns the size in bytes, with no NUL, and writes that much unless `out` is NULL.
 * SIZE_MAX if the encoding is wide and the text is not UTF-8.
 */
size_t ctfp_text_encode(struct ctfp_text text, enum ctfp_encoding encoding, bool big_endian,
                        uint8_t *out);

#endif
