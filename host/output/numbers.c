#include "output/numbers.h"

#include "base/limits.h"
#include "output/digits.h"

enum {
    MOST_HALVES = CTFP_MAX_NUMBER_BITS / 32,
    MOST_GROUPS = CTFP_MAX_NUMBER_BITS / 29 + 1, /* nine digits hold 29 bits and a little */
    GROUP = 1000000000,
};

/* Divides in place, and returns the remainder. */
static uint32_t divide_by_group(uint32_t *halves, size_t count)
{
    uint64_t remainder = 0;
    while (count--) {
        uint64_t part = remainder << 32 | halves[count];
        halves[count] = (uint32_t)(part / GROUP);
        remainder = part % GROUP;
    }
    return (uint32_t)remainder;
}

static void out_wide_decimal(struct ctfp_out *out, const uint64_t *words, size_t word_count,
                             bool is_negative)
{
    uint32_t halves[MOST_HALVES];
    size_t count = word_count * 2;
    uint64_t carry = is_negative;
    for (size_t i = 0; i < count; i++) {
        uint32_t half = (uint32_t)(words[i / 2] >> 32 * (i % 2));
        carry += is_negative ? (uint32_t)~half : half;
        halves[i] = (uint32_t)carry;
        carry >>= 32;
    }

    uint32_t groups[MOST_GROUPS];
    size_t group_count = 0;
    do {
        groups[group_count++] = divide_by_group(halves, count);
        while (count && halves[count - 1] == 0)
            count--;
    } while (count);

    ctfp_out_text(out, is_negative ? "-" : "");
    out->at = ctfp_put_unsigned(ctfp_out_room(out), groups[--group_count]);
    while (group_count)
        out->at = ctfp_put_nine(ctfp_out_room(out), groups[--group_count]);
}

void ctfp_out_decimal(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words)
{
    size_t count = ctfp_words_for(field->bits);
    if (count > 1)
        out_wide_decimal(out, words, count, field->is_signed && words[count - 1] >> 63);
    else if (field->is_signed)
        out->at = ctfp_put_signed(ctfp_out_room(out), words[0]);
    else
        out->at = ctfp_put_unsigned(ctfp_out_room(out), words[0]);
}

void ctfp_out_integer(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words)
{
    if (field->base == 10) {
        ctfp_out_decimal(out, field, words);
        return;
    }
    unsigned digit_bits = field->base == 16 ? 4 : field->base == 8 ? 3 : 1;
    ctfp_out_text(out, field->base == 16 ? "0x" : field->base == 8 ? "0" : "0b");

    /* The sign fills the top digit. Only binary keeps its leading zeros. */
    unsigned stored_bits = ctfp_words_for(field->bits) * 64;
    bool has_begun = field->base == 2;
    for (unsigned digit = (field->bits + digit_bits - 1) / digit_bits; digit--;) {
        unsigned lowest = digit * digit_bits;
        uint64_t value = ctfp_word_bits(words, lowest, CTFP_MIN(digit_bits, stored_bits - lowest));
        has_begun |= value || digit == 0;
        if (has_begun)
            ctfp_out_bytes(out, &"0123456789ABCDEF"[value], 1);
    }
}
