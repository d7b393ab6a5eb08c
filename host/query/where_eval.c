/* Works out a bound expression for one event. Each term keeps its own value. */
#include <math.h>

#include "query/where.h"

static bool evaluate(struct ctfp_term *term, const struct ctfp_event *event);

static bool is_true(const struct ctfp_term *term)
{
    for (size_t i = 0; i < term->word_count; i++)
        if (term->words[i])
            return true;
    return term->is_negative;
}

static bool set_truth(struct ctfp_term *term, bool truth)
{
    term->result[0] = truth;
    return true;
}

static bool load_field(struct ctfp_term *term, const struct ctfp_event *event)
{
    const uint64_t *values = ctfp_path_follow(&term->path, event);
    if (!values)
        return false;
    if (term->path.field->form == CTFP_FORM_BOOLEAN) {
        term->result[0] = ctfp_field_is_true(term->path.field, values);
    } else if (term->type == CTFP_TYPE_INTEGER) {
        term->words = values;
        term->is_negative = term->path.field->is_signed && values[term->word_count - 1] >> 63;
    } else if (term->type == CTFP_TYPE_REAL) {
        term->words = values;
        term->real = ctfp_float_to_double(term->path.field, values);
    } else {
        term->text = ctfp_text_load(values);
    }
    return true;
}

static double real_of(const struct ctfp_term *term)
{
    return term->type == CTFP_TYPE_REAL
               ? term->real
               : ctfp_words_to_double(term->words, term->word_count, term->is_negative);
}

enum order {
    LESS = 1,
    SAME = 2,
    MORE = 4,
    UNORDERED = 8
};

static bool is_finite(const struct ctfp_term *real)
{
    return real->kind == CTFP_TERM_NAME ? ctfp_float_split(real->path.field, real->words).is_finite
                                        : isfinite(real->real);
}

/* To round keeps the order of two numbers, but may make them equal. */
static enum order order_of_reals(const struct ctfp_term *a, const struct ctfp_term *b)
{
    double x = real_of(a);
    double y = real_of(b);
    const struct ctfp_term *integer = a->type == CTFP_TYPE_INTEGER ? a : b;
    const struct ctfp_term *real = integer == a ? b : a;
    bool is_plain = x != y && fabs(integer == a ? x : y) < 0x1p53;
    if (a->type == b->type || is_plain || isunordered(x, y))
        return x < y ? LESS : x > y ? MORE : x == y ? SAME : UNORDERED;
    int order = is_finite(real) ? ctfp_compare_exactly(integer, real) : real->real < 0 ? 1 : -1;
    return order == 0 ? SAME : (order < 0) == (integer == a) ? LESS : MORE;
}

static enum order order_of(const struct ctfp_term *a, const struct ctfp_term *b)
{
    if (a->type == CTFP_TYPE_TEXT) {
        int order = memcmp(a->text.bytes, b->text.bytes, CTFP_MIN(a->text.length, b->text.length));
        if (order == 0 && a->text.length == b->text.length)
            return SAME;
        return (order ? order < 0 : a->text.length < b->text.length) ? LESS : MORE;
    }
    if (a->type == CTFP_TYPE_REAL || b->type == CTFP_TYPE_REAL)
        return order_of_reals(a, b);
    if (a->is_negative != b->is_negative)
        return a->is_negative ? LESS : MORE;
    for (size_t i = CTFP_MAX(a->word_count, b->word_count); i--;)
        if (ctfp_term_word(a, i) != ctfp_term_word(b, i))
            return ctfp_term_word(a, i) < ctfp_term_word(b, i) ? LESS : MORE;
    return SAME;
}

static bool compare(struct ctfp_term *term)
{
    static const unsigned accepted[] = {
        SAME, LESS | MORE | UNORDERED, LESS, LESS | SAME, MORE, MORE | SAME};
    return set_truth(term,
                     order_of(term->left, term->right) & accepted[term->kind - CTFP_TERM_EQUAL]);
}

static uint64_t mask_word(const struct ctfp_term *term, size_t index)
{
    uint64_t a = ctfp_term_word(term->left, index);
    if (term->kind == CTFP_TERM_INVERT)
        return ~a;
    uint64_t b = ctfp_term_word(term->right, index);
    return term->kind == CTFP_TERM_BIT_OR ? a | b : term->kind == CTFP_TERM_BIT_AND ? a & b : a ^ b;
}

static bool mask(struct ctfp_term *term)
{
    for (size_t i = 0; i < term->word_count; i++)
        term->result[i] = mask_word(term, i);
    term->is_negative = mask_word(term, term->word_count);
    return true;
}

/* The result has a word more than its operands, so its top bit is its sign. */
static bool add(struct ctfp_term *term)
{
    bool negates = term->kind == CTFP_TERM_NEGATE;
    uint64_t carry = term->kind != CTFP_TERM_ADD;
    uint64_t flip = -carry;
    for (size_t i = 0; i < term->word_count; i++) {
        uint64_t a = negates ? 0 : ctfp_term_word(term->left, i);
        uint64_t b = ctfp_term_word(negates ? term->left : term->right, i) ^ flip;
        bool first = __builtin_add_overflow(a, b, &term->result[i]);
        carry = first | __builtin_add_overflow(term->result[i], carry, &term->result[i]);
    }
    term->is_negative = term->result[term->word_count - 1] >> 63;
    return true;
}

/* Words below the lowest are 0. */
static uint64_t word_at(const struct ctfp_term *term, int64_t index)
{
    return index < 0 ? 0 : ctfp_term_word(term, (size_t)index);
}

static bool shift(struct ctfp_term *term)
{
    const struct ctfp_term *count = term->right;
    for (size_t i = 1; i <= count->word_count; i++)
        if (ctfp_term_word(count, i))
            return false;
    if (count->words[0] > CTFP_LONGEST_SHIFT)
        return false;

    /* Where bit 0 of the result lies in the operand, moved up so that it is not negative. */
    int64_t bits = (int64_t)count->words[0];
    int64_t lowest = CTFP_LONGEST_SHIFT + (term->kind == CTFP_TERM_SHIFT_LEFT ? -bits : bits);
    for (size_t i = 0; i < term->word_count; i++) {
        int64_t index = (int64_t)i + lowest / 64 - CTFP_LONGEST_SHIFT / 64;
        uint64_t pair[] = {word_at(term->left, index), word_at(term->left, index + 1)};
        term->result[i] = ctfp_word_bits(pair, (unsigned)(lowest % 64), 64);
    }
    term->is_negative = term->left->is_negative;
    return true;
}

static bool decide(struct ctfp_term *term, const struct ctfp_event *event)
{
    bool decisive = term->kind == CTFP_TERM_OR;
    bool has_left = term->left && evaluate(term->left, event);
    if (has_left && is_true(term->left) == decisive)
        return set_truth(term, decisive);
    bool has_right = term->right && evaluate(term->right, event);
    if (has_right && is_true(term->right) == decisive)
        return set_truth(term, decisive);
    return has_left && has_right && set_truth(term, !decisive);
}

static bool has_label(const struct ctfp_term *term)
{
    const struct ctfp_term *left = term->left;
    if (left->path.field->form == CTFP_FORM_BOOLEAN)
        return left->words[0] == term->label;
    return ctfp_field_label(left->path.field, left->words, term->label) == term->label;
}

/* False if the term is absent. */
static bool evaluate(struct ctfp_term *term, const struct ctfp_event *event)
{
    if (term->kind == CTFP_TERM_NAME)
        return load_field(term, event);
    if (term->kind == CTFP_TERM_CYCLES)
        term->result[0] = event->cycles;
    if (term->kind == CTFP_TERM_INSTANCE)
        term->result[0] = event->origin->stream_instance;
    if (term->kind < CTFP_TERM_NOT)
        return true;
    if (term->kind == CTFP_TERM_OR || term->kind == CTFP_TERM_AND)
        return decide(term, event);
    if (!evaluate(term->left, event) ||
        (term->kind > CTFP_TERM_AND && !evaluate(term->right, event)))
        return false;

    switch (term->kind) {
    case CTFP_TERM_NOT:
        return set_truth(term, !is_true(term->left));
    case CTFP_TERM_HAS_LABEL:
        return set_truth(term, has_label(term));
    case CTFP_TERM_NEGATE:
    case CTFP_TERM_ADD:
    case CTFP_TERM_SUBTRACT:
        return add(term);
    case CTFP_TERM_SHIFT_LEFT:
    case CTFP_TERM_SHIFT_RIGHT:
        return shift(term);
    default:
        return ctfp_term_compares(term) ? compare(term) : mask(term);
    }
}

bool ctfp_where_evaluate(struct ctfp_term *bound, const struct ctfp_event *event)
{
    return evaluate(bound, event);
}

bool ctfp_where_holds(struct ctfp_term *bound, const struct ctfp_event *event)
{
    return bound && evaluate(bound, event) && is_true(bound);
}

static bool tells_time(const struct ctfp_term *term)
{
    return term &&
           (term->kind == CTFP_TERM_CYCLES || tells_time(term->left) || tells_time(term->right));
}

/* Whether the term could have this truth, if conditions on the time came out to suit. */
static bool may_be(bool truth, struct ctfp_term *term, const struct ctfp_event *event)
{
    if (!term)
        return false;
    if (term->kind == CTFP_TERM_NOT)
        return may_be(!truth, term->left, event);
    if (term->kind != CTFP_TERM_AND && term->kind != CTFP_TERM_OR)
        return tells_time(term) || (evaluate(term, event) && is_true(term) == truth);
    if ((term->kind == CTFP_TERM_OR) == truth)
        return may_be(truth, term->left, event) || may_be(truth, term->right, event);
    return may_be(truth, term->left, event) && may_be(truth, term->right, event);
}

bool ctfp_where_holds_timeless(struct ctfp_term *bound, const struct ctfp_event *event)
{
    return may_be(true, bound, event);
}
