#include "query/prefilter.h"

#include "base/vectors.h"

enum {
    RARE = 128, /* more candidates than one in so many are quicker as whole classes */
};

#define BEYOND (UINT64_C(1) << 62)

/* It may pass too many. With the field at the top of a word, the bits below it do no harm. */
struct test {
    uint64_t low, span;
    uint64_t last_bit; /* of the field, in its event */
};

static const struct test any = {0, UINT64_MAX, 0},
                         hardly_any = {UINT64_C(0x9e3779b97f4a7c15), 0, 0};

/* The values from `low` to `high`, which wrap round as the field's own do. */
static struct test test_of(const struct ctfp_leaf *leaf, uint64_t low, uint64_t high)
{
    unsigned below = 64U - leaf->bits;
    return (struct test){low << below, (high - low) << below | ctfp_mask(below),
                         leaf->offset + leaf->bits - 1U};
}

/* NULL unless it is an integer field that one load holds. */
static const struct ctfp_leaf *leaf_of(const struct ctfp_term *term,
                                       const struct ctfp_shortcut *shortcut)
{
    if (term->kind != CTFP_TERM_NAME || term->type != CTFP_TYPE_INTEGER ||
        term->path.offset == CTFP_NO_INDEX || term->path.field->bits > CTFP_BITS_IN_ONE_LOAD ||
        term->path.field->form != CTFP_FORM_PLAIN)
        return NULL;
    const struct ctfp_leaf *leaf = &shortcut->leaves[term->path.offset];
    return leaf->big_endian ? NULL : leaf;
}

static struct test test_label(const struct ctfp_term *term, const struct ctfp_leaf *leaf)
{
    const struct ctfp_ranges *ranges = &term->left->path.field->enumeration->ranges;
    const struct ctfp_range *only = NULL;
    size_t count = 0;
    for (const struct ctfp_range *at = ranges->items; at < ranges->items + ranges->count; at++)
        if (at->index == term->label)
            only = at, count++;
    return count == 1 && only->high - only->low <= leaf->mask ? test_of(leaf, only->low, only->high)
                                                              : any;
}

/* Of the field on the left with a number. */
static struct test test_comparison(const struct ctfp_term *term, const struct ctfp_leaf *leaf)
{
    bool is_negated = term->right->kind == CTFP_TERM_NEGATE;
    const struct ctfp_term *number = is_negated ? term->right->left : term->right;
    if (number->kind != CTFP_TERM_INTEGER || number->is_negative)
        return any;
    /* Beyond any such field, one number is as good as another. */
    uint64_t size = CTFP_MIN(ctfp_term_word(number, 0), BEYOND);
    for (size_t i = 1; i < number->word_count; i++)
        size = number->words[i] ? BEYOND : size;
    int64_t value = is_negated ? -(int64_t)size : (int64_t)size;
    int64_t low = -(int64_t)leaf->sign, high = low + (int64_t)leaf->mask;
    enum ctfp_term_kind kind = term->kind;
    if (kind == CTFP_TERM_UNEQUAL)
        return value < low || value > high
                   ? any
                   : test_of(leaf, (uint64_t)value + 1, (uint64_t)value - 1);
    if (kind != CTFP_TERM_LESS && kind != CTFP_TERM_AT_MOST)
        low = CTFP_MAX(low, value + (kind == CTFP_TERM_MORE));
    if (kind != CTFP_TERM_MORE && kind != CTFP_TERM_AT_LEAST)
        high = CTFP_MIN(high, value - (kind == CTFP_TERM_LESS));
    return low > high ? hardly_any : test_of(leaf, (uint64_t)low, (uint64_t)high);
}

static struct test narrower(struct test a, struct test b)
{
    return a.span <= b.span ? a : b;
}

static struct test test_term(const struct ctfp_term *term, const struct ctfp_shortcut *shortcut)
{
    if (!term)
        return hardly_any;
    if (term->kind == CTFP_TERM_AND)
        return narrower(test_term(term->left, shortcut), test_term(term->right, shortcut));
    bool is_about_left = term->kind == CTFP_TERM_HAS_LABEL || ctfp_term_compares(term);
    const struct ctfp_leaf *leaf = leaf_of(is_about_left ? term->left : term, shortcut);
    if (!leaf)
        return any;
    return !is_about_left                      ? test_of(leaf, 1, leaf->mask)
           : term->kind == CTFP_TERM_HAS_LABEL ? test_label(term, leaf)
                                               : test_comparison(term, leaf);
}

static bool make_tests(struct ctfp_prefilter *prefilter, const struct ctfp_filter *filter,
                       const struct ctfp_stream_plan *plan)
{
    const struct ctfp_walk *walk = &plan->shortcuts.walk;
    size_t count = walk->key_count;
    if (!ctfp_buffer_reserve(&prefilter->tests, count * sizeof(struct test)))
        return false;
    prefilter->wanted_count = 0;
    for (size_t key = 0; key < count; key++) {
        if (walk->strides[key].bits == UINT32_MAX)
            continue;
        const struct ctfp_shortcut *shortcut = ctfp_shortcut_of(&plan->shortcuts, key);
        size_t index = shortcut->event->index;
        struct test test = filter->is_left_out[index] ? hardly_any : any;
        for (size_t i = 0; i < filter->expression_count; i++)
            test = narrower(test, test_term(filter->expressions[i][index], shortcut));
        if (!filter->is_left_out[index])
            prefilter->wanted = key, prefilter->wanted_count++;
        uint64_t *low = CTFP_ITEMS(prefilter->tests, uint64_t) + key;
        low[0] = test.low, low[count] = test.span, low[2 * count] = test.last_bit;
    }
    prefilter->plan = plan;
    prefilter->is_left_out = filter->is_left_out;
    return true;
}

/* A load ends with the field's last byte. It cannot start before the packet, which has a header. */
CTFP_MULTIVERSION(find_candidate,
                  (const uint64_t *lows, const struct ctfp_packed *packed, size_t *index),
                  (lows, packed, index))
{
    size_t key_count = packed->plan->shortcuts.walk.key_count;
    const uint64_t *spans = lows + key_count, *last_bits = spans + key_count;
    const uint8_t *data = packed->data;
    const struct ctfp_packed_event *event = packed->events + *index,
                                   *end = packed->events + packed->count;
    uint64_t seven = 7;
    CTFP_KEEP_SCALAR(seven); /* in a register, it makes one instruction of three */
#pragma GCC unroll 4
    for (; event != end; event++) {
        size_t key = event->key.index;
        uint64_t last = event->start + last_bits[key];
        uint64_t word = ctfp_load_le64(data + last / 8 - 7) << (~last & seven);
        if (CTFP_UNLIKELY(word - lows[key] <= spans[key]))
            break;
    }
    *index = (size_t)(event - packed->events);
}

bool ctfp_prefilter_group(struct ctfp_prefilter *prefilter, const struct ctfp_filter *filter,
                          struct ctfp_packed *packed)
{
    size_t most = packed->count / RARE + 1, count = 0;
    bool has_tests =
        prefilter->plan == packed->plan && prefilter->is_left_out == filter->is_left_out;
    if ((!has_tests && !make_tests(prefilter, filter, packed->plan)) ||
        !ctfp_buffer_reserve(&packed->group_room, most * sizeof *packed->groups) ||
        !ctfp_buffer_reserve(&packed->member_room, most * sizeof(uint32_t)))
        return false;
    uint32_t *members = CTFP_ITEMS(packed->member_room, uint32_t);
    packed->groups = CTFP_ITEMS(packed->group_room, struct ctfp_event_group);
    for (size_t index = 0;; index++, count++) {
        find_candidate(CTFP_ITEMS(prefilter->tests, uint64_t), packed, &index);
        if (index == packed->count)
            break;
        if (count > index / RARE + 2 || count == most)
            return prefilter->wanted_count == 1 && ctfp_packed_pick(packed, prefilter->wanted);
        members[count] = (uint32_t)index;
        packed->groups[count] = (struct ctfp_event_group){
            ctfp_shortcut_of(&packed->plan->shortcuts, packed->events[index].key.index),
            &members[count], 1};
    }
    packed->group_count = count;
    return true;
}
