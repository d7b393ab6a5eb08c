/* Integers as digits, eight at a time. Each may write up to 24 bytes, and returns the real end. */
#ifndef CTFP_OUTPUT_DIGITS_H
#define CTFP_OUTPUT_DIGITS_H

#include "base/bits.h"

#define CTFP_TEN_TO_8    100000000U
#define CTFP_ASCII_ZEROS UINT64_C(0x3030303030303030)

CTFP_INLINE void ctfp_store8(char *at, uint64_t lowest_first)
{
    lowest_first = ctfp_le64(lowest_first);
    memcpy(at, &lowest_first, sizeof lowest_first);
}

/* From "0000" to "9999". */
extern const char ctfp_four_digits[10000][4];

CTFP_INLINE char *ctfp_put_eight(char *at, uint32_t value)
{
    memcpy(at, ctfp_four_digits[value / 10000], 4);
    memcpy(at + 4, ctfp_four_digits[value % 10000], 4);
    return at + 8;
}

/* The first is in the lowest byte. */
CTFP_INLINE uint64_t ctfp_load_four_digits(uint32_t value)
{
    uint32_t digits;
    memcpy(&digits, ctfp_four_digits[value], sizeof digits);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(digits) : digits;
}

CTFP_INLINE char *ctfp_put_up_to_four(char *at, uint32_t value)
{
    uint64_t digits = ctfp_load_four_digits(value);
    unsigned zero_bits = (unsigned)__builtin_ctzll(digits ^ CTFP_ASCII_ZEROS >> 40) & 24;
    ctfp_store8(at, digits >> zero_bits);
    return at + 4 - zero_bits / 8;
}

CTFP_INLINE char *ctfp_put_up_to_eight(char *at, uint32_t value)
{
    uint64_t digits = ctfp_load_four_digits(value / 10000) | ctfp_load_four_digits(value % 10000)
                                                                 << 32;
    /* The last digit is made to differ from "0", so that it always stays. */
    unsigned zero_bits = (unsigned)__builtin_ctzll(digits ^ CTFP_ASCII_ZEROS >> 8) & 56;
    ctfp_store8(at, digits >> zero_bits);
    return at + 8 - zero_bits / 8;
}

CTFP_INLINE char *ctfp_put_unsigned(char *at, uint64_t value)
{
    if (value < CTFP_TEN_TO_8)
        return ctfp_put_up_to_eight(at, (uint32_t)value);
    uint64_t high = value / CTFP_TEN_TO_8;
    if (high < 10000) {
        at = ctfp_put_up_to_four(at, (uint32_t)high);
    } else if (high < CTFP_TEN_TO_8) {
        at = ctfp_put_up_to_eight(at, (uint32_t)high);
    } else {
        at = ctfp_put_up_to_eight(at, (uint32_t)(high / CTFP_TEN_TO_8));
        at = ctfp_put_eight(at, (uint32_t)(high % CTFP_TEN_TO_8));
    }
    return ctfp_put_eight(at, (uint32_t)(value % CTFP_TEN_TO_8));
}

/* For a number that mostly has one digit. */
CTFP_INLINE char *ctfp_put_small(char *at, uint64_t value)
{
    *at = (char)('0' + value);
    return value < 10 ? at + 1 : ctfp_put_unsigned(at, value);
}

CTFP_INLINE char *ctfp_put_signed(char *at, uint64_t value)
{
    uint64_t negative = value >> 63;
    *at = '-';
    return ctfp_put_unsigned(at + negative, (value ^ -negative) + negative);
}

/* Below 10^9, with leading zeros. */
CTFP_INLINE char *ctfp_put_nine(char *at, uint32_t value)
{
    *at = (char)('0' + value / CTFP_TEN_TO_8);
    return ctfp_put_eight(at + 1, value % CTFP_TEN_TO_8);
}

/* With leading zeros up to `width`, which is 12 or 20. */
CTFP_INLINE char *ctfp_put_padded(char *at, uint64_t value, unsigned width)
{
    uint64_t high = value / CTFP_TEN_TO_8;
    if (width == 12 && high >= 10000)
        return ctfp_put_unsigned(at, value);
    uint32_t first = (uint32_t)(width == 12 ? high : high / CTFP_TEN_TO_8);
    memcpy(at, ctfp_four_digits[first], 4);
    at += 4;
    if (width == 20)
        at = ctfp_put_eight(at, (uint32_t)(high % CTFP_TEN_TO_8));
    return ctfp_put_eight(at, (uint32_t)(value % CTFP_TEN_TO_8));
}

/* The eight hexadecimal digits of a value, in capitals, the first in the lowest byte. */
CTFP_INLINE uint64_t ctfp_spread_hex(uint32_t value)
{
    uint64_t halves = (value | (uint64_t)value << 16) & UINT64_C(0x0000ffff0000ffff);
    uint64_t bytes = (halves | halves << 8) & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t nibbles = (bytes | bytes << 4) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    uint64_t letters = (nibbles + UINT64_C(0x0606060606060606)) >> 4 & UINT64_C(0x0101010101010101);
    return __builtin_bswap64(nibbles + CTFP_ASCII_ZEROS + letters * ('A' - '9' - 1));
}

/* The low `bits` of a value, 1 to `most`. This one writes that many, rounded up to whole eights. */
CTFP_INLINE char *ctfp_put_binary(char *at, uint64_t value, unsigned bits, unsigned most)
{
    value <<= 64 - bits;
    for (unsigned done = 0; done < most; done += 8, value <<= 8) {
        uint64_t spread = (value >> 56) * UINT64_C(0x8040201008040201);
        ctfp_store8(at + done, (spread >> 7 & UINT64_C(0x0101010101010101)) | CTFP_ASCII_ZEROS);
    }
    return at + bits;
}

/* Likewise, with no leading zeros. */
CTFP_INLINE char *ctfp_put_significant_bits(char *at, uint64_t value, unsigned bits)
{
    value &= ctfp_mask(bits);
    return ctfp_put_binary(at, value, 64 - (unsigned)__builtin_clzll(value | 1), bits);
}

CTFP_INLINE char *ctfp_put_hex(char *at, uint64_t value)
{
    unsigned zeros = (unsigned)__builtin_clzll(value | 1) / 4;
    value <<= zeros * 4;
    ctfp_store8(at, ctfp_spread_hex((uint32_t)(value >> 32)));
    ctfp_store8(at + 8, ctfp_spread_hex((uint32_t)value));
    return at + 16 - zeros;
}

#endif
