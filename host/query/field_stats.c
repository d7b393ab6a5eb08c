/* The range and mean of one field. */
#include <float.h>

#include "base/vectors.h"
#include "query/stats.h"

enum {
    KNOWN_BITS = 6,
    SHORTEST_VECTOR = 16,
};

struct ctfp_known_label {
    uint64_t value;
    uint64_t *count; /* NULL if the slot is empty */
};

static bool takes_words(const struct ctfp_field *field)
{
    return field->kind == CTFP_FLOAT || field->bits > 64;
}

struct ctfp_field_stats *ctfp_field_stats_new(struct ctfp_arena *arena, const char *name,
                                              const struct ctfp_field *field)
{
    struct ctfp_field_stats *stats = CTFP_NEW(arena, struct ctfp_field_stats);
    *stats = (struct ctfp_field_stats){.name = name,
                                       .field = field,
                                       .least = UINT64_MAX,
                                       .flip = (uint64_t)field->is_signed << 63};
    if (takes_words(field)) {
        stats->least_words = ctfp_arena_alloc(arena, ctfp_words_for(field->bits), sizeof(uint64_t));
        stats->most_words = ctfp_arena_alloc(arena, ctfp_words_for(field->bits), sizeof(uint64_t));
    }
    if (field->enumeration)
        stats->label_counts =
            ctfp_arena_alloc(arena, field->enumeration->label_count + 1, sizeof(uint64_t));
    if (field->enumeration && !takes_words(field))
        stats->known_labels = ctfp_arena_alloc(arena, 1 << KNOWN_BITS, sizeof *stats->known_labels);
    return stats;
}

static bool same_labels(const struct ctfp_enumeration *a, const struct ctfp_enumeration *b)
{
    if (!a || !b || a->label_count != b->label_count || a->ranges.count != b->ranges.count)
        return a == b;
    for (size_t i = 0; i < a->ranges.count; i++) {
        const struct ctfp_range *x = &a->ranges.items[i];
        const struct ctfp_range *y = &b->ranges.items[i];
        if (x->low != y->low || x->high != y->high ||
            strcmp(a->labels[x->index], b->labels[y->index]) != 0)
            return false;
    }
    return true;
}

/* Whether the values of another class's field mean the same. */
bool ctfp_field_stats_suit(const struct ctfp_field_stats *stats, const struct ctfp_field *field)
{
    const struct ctfp_field *own = stats->field;
    if (ctfp_is_text_field(own) || ctfp_is_text_field(field))
        return ctfp_is_text_field(own) && ctfp_is_text_field(field);
    return own->kind == field->kind && own->form == field->form && own->bits == field->bits &&
           own->is_signed == field->is_signed && own->exponent_bits == field->exponent_bits &&
           same_labels(own->enumeration, field->enumeration);
}

static bool is_below(const struct ctfp_field *field, const uint64_t *a, const uint64_t *b)
{
    /* A float is a sign and a magnitude, so two negative ones compare the other way round. */
    bool a_negative = ctfp_word_bits(a, field->bits - 1, 1);
    bool b_negative = ctfp_word_bits(b, field->bits - 1, 1);
    bool has_sign = field->is_signed || field->kind == CTFP_FLOAT;
    if (has_sign && a_negative != b_negative)
        return a_negative;
    for (unsigned i = ctfp_words_for(field->bits); i--;)
        if (a[i] != b[i])
            return (a[i] < b[i]) != (field->kind == CTFP_FLOAT && a_negative);
    return false;
}

static void add_words(struct ctfp_field_stats *stats, const uint64_t *words)
{
    const struct ctfp_field *field = stats->field;
    size_t count = ctfp_words_for(field->bits);
    if (field->kind == CTFP_FLOAT && !ctfp_float_split(field, words).is_finite) {
        stats->not_finite++;
        return;
    }
    if (stats->count == 0 || is_below(field, words, stats->least_words))
        memcpy(stats->least_words, words, count * sizeof *words);
    if (stats->count == 0 || is_below(field, stats->most_words, words))
        memcpy(stats->most_words, words, count * sizeof *words);
    stats->count++;
    double value =
        field->kind == CTFP_FLOAT
            ? ctfp_float_to_double(field, words)
            : ctfp_words_to_double(words, count, field->is_signed && words[count - 1] >> 63);
    stats->sum += value;
    stats->scaled_sum += value * 0x1p-64;
}

/* A value counts for its first label, or for each of its flags. */
static void count_labels(struct ctfp_field_stats *stats, const uint64_t *values)
{
    const struct ctfp_field *field = stats->field;
    size_t label = ctfp_field_label(field, values, 0);
    uint64_t *count = &stats->label_counts[CTFP_MIN(label, field->enumeration->label_count)];
    ++*count;
    if (stats->known_labels && field->form != CTFP_FORM_BIT_MAP)
        stats->known_labels[ctfp_slot_of(*values, KNOWN_BITS)] =
            (struct ctfp_known_label){*values, count};
    while (field->form == CTFP_FORM_BIT_MAP && label != CTFP_NO_INDEX &&
           (label = ctfp_field_next_label(field, values, label)) != CTFP_NO_INDEX)
        stats->label_counts[label]++;
}

static void add_summary(struct ctfp_field_stats *stats, uint64_t count, uint64_t least,
                        uint64_t most, uint64_t sum_low, uint64_t sum_high)
{
    stats->count += count;
    stats->least = CTFP_MIN(stats->least, least);
    stats->most = CTFP_MAX(stats->most, most);
    stats->sum_high += sum_high + __builtin_add_overflow(stats->sum_low, sum_low, &stats->sum_low);
}

/* Of up to 32 bits, since vectors find the least and the most of such in one step. */
CTFP_MULTIVERSION(add_narrow,
                  (struct ctfp_field_stats * stats, const uint64_t *values, size_t count),
                  (stats, values, count))
{
    const uint32_t flip = (uint32_t)(stats->flip >> 32);
    uint32_t least = UINT32_MAX, most = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        least = CTFP_MIN(least, (uint32_t)values[i] ^ flip);
        most = CTFP_MAX(most, (uint32_t)values[i] ^ flip);
        sum += values[i];
    }
    /* Each flipped value is 2^63 higher. */
    uint64_t raise = stats->flip - flip, odd = stats->flip * count;
    uint64_t sum_high = flip ? count / 2 - (sum >> 63) + (sum + odd < sum) : 0;
    add_summary(stats, count, least + raise, most + raise, sum + odd, sum_high);
}

CTFP_INLINE void add_integers(struct ctfp_field_stats *stats, const uint64_t *values, size_t count)
{
    bool is_narrow = count >= SHORTEST_VECTOR && stats->field->bits <= 32;
    if (is_narrow)
        add_narrow(stats, values, count);
    uint64_t least = UINT64_MAX, most = 0, sum_low = 0, sum_high = 0;
    for (size_t i = 0; !is_narrow && i < count; i++) {
        uint64_t value = values[i] ^ stats->flip;
        least = CTFP_MIN(least, value);
        most = CTFP_MAX(most, value);
        sum_low += value;
        sum_high += sum_low < value;
    }
    add_summary(stats, is_narrow ? 0 : count, least, most, sum_low, sum_high);

    const struct ctfp_known_label *known_labels = stats->known_labels;
    for (size_t i = 0; known_labels && i < count; i++) {
        const struct ctfp_known_label *known = &known_labels[ctfp_slot_of(values[i], KNOWN_BITS)];
        if (known->count && known->value == values[i])
            ++*known->count;
        else
            count_labels(stats, &values[i]);
    }
}

void ctfp_field_stats_add_column(struct ctfp_field_stats *stats, const uint64_t *values,
                                 size_t count)
{
    add_integers(stats, values, count);
}

void ctfp_field_stats_merge(struct ctfp_field_stats *stats, const struct ctfp_field_stats *other)
{
    add_summary(stats, other->count, other->least, other->most, other->sum_low, other->sum_high);
    for (size_t i = 0; stats->label_counts && i <= stats->field->enumeration->label_count; i++)
        stats->label_counts[i] += other->label_counts[i];
}

void ctfp_field_stats_clear(struct ctfp_field_stats *stats)
{
    stats->count = stats->most = stats->sum_low = stats->sum_high = 0;
    stats->least = UINT64_MAX;
    for (size_t i = 0; stats->label_counts && i <= stats->field->enumeration->label_count; i++)
        stats->label_counts[i] = 0;
}

const uint64_t *ctfp_field_stats_add(struct ctfp_field_stats *stats, const uint64_t *values,
                                     size_t count)
{
    const struct ctfp_field *field = stats->field;
    if (!ctfp_is_text_field(field) && !takes_words(field)) {
        add_integers(stats, values, count);
        return values + count;
    }
    for (; count; count--, values = ctfp_field_skip(field, values)) {
        if (ctfp_is_text_field(field)) {
            add_integers(stats, &(uint64_t){ctfp_text_load(values).length}, 1);
            continue;
        }
        add_words(stats, values);
        if (field->enumeration)
            count_labels(stats, values);
    }
    return values;
}

static double mean_of_words(const struct ctfp_field_stats *stats)
{
    if (isfinite(stats->sum))
        return stats->sum / (double)stats->count;
    if (!isfinite(stats->scaled_sum))
        return NAN;
    /* Rounding may carry it just past the largest double. */
    return fmax(-DBL_MAX, fmin(DBL_MAX, stats->scaled_sum / (double)stats->count * 0x1p64));
}

double ctfp_field_stats_mean(const struct ctfp_field_stats *stats)
{
    if (stats->count == 0)
        return NAN;
    if (takes_words(stats->field))
        return mean_of_words(stats);
    /* Each flipped value is 2^63 too high. */
    uint64_t sum[] = {stats->sum_low, stats->sum_high};
    if (stats->flip)
        sum[1] -= stats->count / 2 + __builtin_sub_overflow(sum[0], stats->count << 63, &sum[0]);
    return ctfp_words_to_double(sum, 2, stats->flip && sum[1] >> 63) / (double)stats->count;
}

const uint64_t *ctfp_field_stats_bound(const struct ctfp_field_stats *stats, bool most,
                                       uint64_t *word)
{
    if (takes_words(stats->field))
        return most ? stats->most_words : stats->least_words;
    *word = (most ? stats->most : stats->least) ^ stats->flip;
    return word;
}
