#include "model/text.h"

#include "base/utf8.h"

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    FIRST_PAIR = 0x10000,
    LAST_CODE = 0x10ffff,
    REPLACEMENT = 0xfffd,
};

static uint32_t unit_at(const struct ctfp_units *units, uint64_t index)
{
    unsigned bits = 8 * ctfp_unit_bytes(units->encoding);
    return (uint32_t)ctfp_read_bits(units->data, units->position + index * bits, bits,
                                    units->big_endian);
}

uint64_t ctfp_units_before_nul(struct ctfp_units units)
{
    uint64_t count = 0;
    while (count < units.count && unit_at(&units, count))
        count++;
    return count;
}

static bool is_surrogate(uint32_t code, uint32_t half)
{
    return code >> SURROGATE_BITS == half >> SURROGATE_BITS;
}

static uint32_t next_code(const struct ctfp_units *units, uint64_t *index)
{
    uint32_t code = unit_at(units, (*index)++);
    if (units->encoding == CTFP_UTF16 && is_surrogate(code, HIGH_SURROGATE) &&
        *index < units->count && is_surrogate(unit_at(units, *index), LOW_SURROGATE))
        return FIRST_PAIR + ((code - HIGH_SURROGATE) << SURROGATE_BITS) +
               (unit_at(units, (*index)++) - LOW_SURROGATE);
    return code > LAST_CODE ? REPLACEMENT : code;
}

size_t ctfp_units_to_utf8(struct ctfp_units units, char *out)
{
    size_t length = 0;
    for (uint64_t index = 0; index < units.count;) {
        uint32_t code = next_code(&units, &index);
        char bytes[4] = {(char)code};
        size_t size = units.encoding == CTFP_UTF8 ? 1 : ctfp_utf8_write(bytes, code);
        if (out)
            memcpy(out + length, bytes, size);
        length += size;
    }
    return length;
}

/* As ctfp_utf8_read(), but it also takes a lone surrogate. */
static size_t read_code(const char *text, size_t size, uint32_t *code)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (size < 3 || bytes[0] != 0xed || bytes[1] >> 6 != 2 || bytes[2] >> 6 != 2)
        return ctfp_utf8_read(text, size, code);
    *code = 0xd000U | (bytes[1] & 0x3fU) << 6 | (bytes[2] & 0x3fU);
    return 3;
}

static size_t put_unit(uint8_t *out, size_t at, uint32_t unit, unsigned size, bool big_endian)
{
    for (unsigned i = 0; out && i < size; i++)
        out[at + (big_endian ? size - 1 - i : i)] = (uint8_t)(unit >> 8 * i);
    return at + size;
}

size_t ctfp_text_encode(struct ctfp_text text, enum ctfp_encoding encoding, bool big_endian,
                        uint8_t *out)
{
    unsigned unit = ctfp_unit_bytes(encoding);
    size_t size = 0;
    for (size_t at = 0; at < text.length;) {
        uint32_t code = (uint8_t)text.bytes[at];
        size_t length = unit == 1 ? 1 : read_code(text.bytes + at, text.length - at, &code);
        if (!length)
            return SIZE_MAX;
        at += length;
        if (encoding == CTFP_UTF16 && code >= FIRST_PAIR) {
            code -= FIRST_PAIR;
            size = put_unit(out, size, HIGH_SURROGATE + (code >> SURROGATE_BITS), unit, big_endian);
            code = LOW_SURROGATE + (code & (uint32_t)ctfp_mask(SURROGATE_BITS));
        }
        size = put_unit(out, size, code, unit, big_endian);
    }
    return size;
}
