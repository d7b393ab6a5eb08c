/*
 * Reads bit fields, on a host of either byte order.
 *
 * Nothing here checks bounds. The caller has made sure that the field lies in the data, and that
 * CTFP_BITS_SLACK more bytes after the data may be read; their values never reach a result.
 */
#ifndef CTFP_BASE_BITS_H
#define CTFP_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum {
    CTFP_BITS_SLACK = 16,
    CTFP_BITS_IN_ONE_LOAD = 57, /* eight bytes hold this many, wherever in a byte they start */
};

/* Swaps between the host's order and little-endian. */
CTFP_INLINE uint64_t ctfp_le64(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

CTFP_INLINE uint64_t ctfp_load_le64(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ctfp_le64(word);
}

/* Reads exactly four bytes. */
CTFP_INLINE uint32_t ctfp_load32(const uint8_t *b, bool big_endian)
{
    uint32_t word = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    return big_endian ? __builtin_bswap32(word) : word;
}

/* The low `bits` bits, 0 to 64. */
CTFP_INLINE uint64_t ctfp_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

/* The low `bits` bits, the other way round. */
static inline uint64_t ctfp_reverse_bits(uint64_t word, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++, word >>= 1)
        reversed = reversed << 1 | (word & 1);
    return reversed;
}

/* One of 2^`bits` slots. Values at even steps spread well. */
CTFP_INLINE size_t ctfp_slot_of(uint64_t value, unsigned bits)
{
    return (size_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits));
}

CTFP_INLINE uint64_t ctfp_mix_key(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static inline uint64_t ctfp_mix_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = ctfp_mix_key(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

/* `align` is a power of two. */
CTFP_INLINE uint64_t ctfp_align_up(uint64_t position, uint64_t align)
{
    return (position + align - 1) & ~(align - 1);
}

/* Little-endian. The low CTFP_BITS_IN_ONE_LOAD bits of the result are right. */
CTFP_INLINE uint64_t ctfp_peek_bits(const uint8_t *data, uint64_t position)
{
    return ctfp_load_le64(data + (position >> 3)) >> (position & 7);
}

/* 1 to 64 bits. */
CTFP_INLINE uint64_t ctfp_read_bits(const uint8_t *data, uint64_t position, unsigned bits,
                                    bool big_endian)
{
    const uint8_t *first = data + (position >> 3);
    unsigned skip = position & 7;
    unsigned spare = (64 - bits) & 63;
    uint64_t word = ctfp_load_le64(first);
    uint64_t ninth = first[8];
    if (big_endian)
        return (__builtin_bswap64(word) << skip | ninth >> (8 - skip)) >> spare;
    return (word >> skip | ninth << 1 << (63 - skip)) & (UINT64_MAX >> spare);
}

/* A number of any width is held in this many 64-bit words, lowest first. */
CTFP_INLINE unsigned ctfp_words_for(unsigned bits)
{
    return (bits + 63) / 64;
}

/* Such a number, with copies of its sign above it, to about the nearest double. */
static inline double ctfp_words_to_double(const uint64_t *words, size_t count, bool is_negative)
{
    double magnitude = 0;
    while (count--)
        magnitude = magnitude * 0x1p64 + (double)(is_negative ? ~words[count] : words[count]);
    return is_negative ? -magnitude - 1 : magnitude;
}

/* Multiplies such a number by `base` and adds `digit`. Returns what carries out of its words. */
static inline uint64_t ctfp_words_append_digit(uint64_t *words, size_t count, unsigned base,
                                               unsigned digit)
{
    uint64_t carry = digit;
    for (size_t i = 0; i < count; i++) {
        uint64_t low = (words[i] & UINT32_MAX) * base + carry;
        uint64_t high = (words[i] >> 32) * base + (low >> 32);
        words[i] = high << 32 | (low & UINT32_MAX);
        carry = high >> 32;
    }
    return carry;
}

/* Up to 64 bits of such a number. */
static inline uint64_t ctfp_word_bits(const uint64_t *words, unsigned lowest, unsigned bits)
{
    unsigned skip = lowest % 64;
    uint64_t value = words[lowest / 64] >> skip;
    if (skip + bits > 64)
        value |= words[lowest / 64 + 1] << 1 << (63 - skip);
    return value & ctfp_mask(bits);
}

#endif
