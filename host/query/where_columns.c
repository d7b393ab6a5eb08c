/*
 * Works out a bound expression for many events at once, a column for each term. A column has only
 * the low 64 bits of each value, so the width that the values can reach is worked out beside it.
 */
#include "base/vectors.h"
#include "query/where.h"

enum {
    DEEPEST = 48, /* each term takes a column of the stack */
};

typedef uint64_t column[CTFP_COLUMN_LENGTH];

struct width {
    unsigned bits; /* 0 if the term cannot be had as a column */
    bool is_signed;
};

static const struct width unknown = {0}, truth_value = {1, false};

struct evaluation {
    struct ctfp_block *block;
    uint64_t instance;
    bool is_exact;
};

static unsigned bits_with_sign(struct width width)
{
    return width.bits + !width.is_signed;
}

static struct width widest(struct width a, struct width b)
{
    if (a.is_signed || b.is_signed)
        return (struct width){CTFP_MAX(bits_with_sign(a), bits_with_sign(b)), true};
    return (struct width){CTFP_MAX(a.bits, b.bits), false};
}

#define EACH(expression)                                                                           \
    for (size_t i = 0; i < count; i++)                                                             \
        a[i] = (uint64_t)(expression);                                                             \
    return

/* `flip` makes the values compare as signed ones, which is what vectors can do. */
CTFP_MULTIVERSION(combine,
                  (enum ctfp_term_kind kind, uint64_t *restrict a, const uint64_t *restrict b,
                   size_t count, uint64_t flip),
                  (kind, a, b, count, flip))
{
    switch (kind) {
    case CTFP_TERM_EQUAL:
        EACH(a[i] == b[i]);
    case CTFP_TERM_UNEQUAL:
        EACH(a[i] != b[i]);
    case CTFP_TERM_LESS:
        EACH((int64_t)(a[i] ^ flip) < (int64_t)(b[i] ^ flip));
    case CTFP_TERM_AT_MOST:
        EACH((int64_t)(a[i] ^ flip) <= (int64_t)(b[i] ^ flip));
    case CTFP_TERM_MORE:
        EACH((int64_t)(a[i] ^ flip) > (int64_t)(b[i] ^ flip));
    case CTFP_TERM_AT_LEAST:
        EACH((int64_t)(a[i] ^ flip) >= (int64_t)(b[i] ^ flip));
    case CTFP_TERM_BIT_OR:
        EACH(a[i] | b[i]);
    case CTFP_TERM_BIT_XOR:
        EACH(a[i] ^ b[i]);
    case CTFP_TERM_BIT_AND:
        EACH(a[i] & b[i]);
    case CTFP_TERM_SHIFT_LEFT:
        EACH(a[i] << b[0]);
    case CTFP_TERM_SHIFT_RIGHT:
        EACH(flip ? a[i] >> b[0] : (uint64_t)((int64_t)a[i] >> b[0]));
    case CTFP_TERM_ADD:
        EACH(a[i] + b[i]);
    case CTFP_TERM_SUBTRACT:
        EACH(a[i] - b[i]);
    case CTFP_TERM_NEGATE:
        EACH(-a[i]);
    case CTFP_TERM_INVERT:
        EACH(~a[i]);
    case CTFP_TERM_NOT:
        EACH(a[i] == 0);
    default:
        EACH(b[0]);
    }
}

static struct width fill(const struct evaluation *e, uint64_t value, bool is_negative,
                         uint64_t *out)
{
    combine(CTFP_TERM_INTEGER, out, &value, e->block->count, 0);
    uint64_t magnitude = is_negative ? ~value : value;
    return (struct width){64U - (unsigned)__builtin_clzll(magnitude | 1) + is_negative,
                          is_negative};
}

static struct width read_constant(const struct evaluation *e, const struct ctfp_term *term,
                                  uint64_t *out)
{
    for (size_t i = 1; i < term->word_count; i++)
        if (term->words[i] != -(uint64_t)term->is_negative)
            return unknown;
    return fill(e, ctfp_term_word(term, 0), term->is_negative, out);
}

static struct width read_field(const struct evaluation *e, const struct ctfp_path *path,
                               uint64_t *out)
{
    const struct ctfp_field *field = path->field;
    if (path->offset == CTFP_NO_INDEX || field->bits > 64 || field->form == CTFP_FORM_BOOLEAN)
        return unknown;
    ctfp_block_column(e->block, path->offset, out);
    return (struct width){field->bits, field->is_signed};
}

static struct width test_label(const struct evaluation *e, const struct ctfp_term *term,
                               uint64_t *out)
{
    column values;
    const struct ctfp_field *field = term->left->path.field;
    if (field->form != CTFP_FORM_PLAIN || !read_field(e, &term->left->path, values).bits)
        return unknown;
    fill(e, 0, false, out);
    const struct ctfp_ranges *ranges = &field->enumeration->ranges;
    for (size_t at = 0, count = e->block->count; at < ranges->count; at++) {
        const struct ctfp_range range = ranges->items[at];
        for (size_t i = 0; range.index == term->label && i < count; i++)
            out[i] |= values[i] - range.low <= range.high - range.low;
    }
    return truth_value;
}

/* `count` is the first value of the right side, which for a shift must be a constant. */
static struct width width_of_infix(const struct ctfp_term *term, struct width left,
                                   struct width right, uint64_t count)
{
    struct width both = widest(left, right);
    if (ctfp_term_compares(term))
        return both.bits <= 64 ? truth_value : unknown;
    if (term->kind == CTFP_TERM_SHIFT_LEFT || term->kind == CTFP_TERM_SHIFT_RIGHT) {
        unsigned more = term->kind == CTFP_TERM_SHIFT_LEFT ? (unsigned)count : 0;
        bool is_known = term->right->kind == CTFP_TERM_INTEGER && count < 64 && left.bits <= 64;
        return is_known ? (struct width){left.bits + more, left.is_signed} : unknown;
    }
    if (term->kind == CTFP_TERM_BIT_AND && !(left.is_signed && right.is_signed))
        return left.is_signed || (!right.is_signed && right.bits < left.bits) ? right : left;
    if (term->kind == CTFP_TERM_SUBTRACT)
        return (struct width){bits_with_sign(both) + 1, true};
    return (struct width){both.bits + (term->kind == CTFP_TERM_ADD), both.is_signed};
}

static struct width compute(const struct evaluation *e, const struct ctfp_term *term,
                            unsigned depth, uint64_t *out)
{
    const struct ctfp_block *block = e->block;
    if (term->type != CTFP_TYPE_INTEGER || depth > DEEPEST)
        return unknown;
    switch (term->kind) {
    case CTFP_TERM_INTEGER:
        return read_constant(e, term, out);
    case CTFP_TERM_NAME:
        return read_field(e, &term->path, out);
    case CTFP_TERM_INSTANCE:
        return fill(e, e->instance, false, out);
    case CTFP_TERM_CYCLES:
        for (size_t i = 0; i < block->count; i++)
            out[i] = block->packed->events[block->members[i]].cycles;
        return (struct width){64, false};
    case CTFP_TERM_HAS_LABEL:
        return test_label(e, term, out);
    case CTFP_TERM_NOT:
    case CTFP_TERM_OR:
    case CTFP_TERM_AND:
        return unknown; /* as a number, which may be absent */
    default:
        break;
    }
    column other;
    struct width left = compute(e, term->left, depth + 1, out);
    struct width right =
        term->kind > CTFP_TERM_AND ? compute(e, term->right, depth + 1, other) : left;
    if (!left.bits || !right.bits)
        return unknown;
    struct width result = term->kind > CTFP_TERM_AND
                              ? width_of_infix(term, left, right, other[0])
                              : (struct width){bits_with_sign(left) + left.is_signed, true};
    bool is_signed = left.is_signed || (ctfp_term_compares(term) && right.is_signed);
    if (result.bits)
        combine(term->kind, out, other, block->count, (uint64_t)!is_signed << 63);
    return result;
}

/* Sets 1 where the term may have this truth, and 0 elsewhere. What is absent has neither. */
static void may_be(bool truth, struct evaluation *e, const struct ctfp_term *term, unsigned depth,
                   uint64_t *out)
{
    size_t count = e->block->count;
    if (!term) {
        fill(e, 0, false, out);
    } else if (term->kind == CTFP_TERM_NOT && depth <= DEEPEST) {
        may_be(!truth, e, term->left, depth + 1, out);
    } else if ((term->kind == CTFP_TERM_AND || term->kind == CTFP_TERM_OR) && depth <= DEEPEST) {
        column other;
        may_be(truth, e, term->left, depth + 1, out);
        may_be(truth, e, term->right, depth + 1, other);
        combine((term->kind == CTFP_TERM_OR) == truth ? CTFP_TERM_BIT_OR : CTFP_TERM_BIT_AND, out,
                other, count, 0);
    } else {
        struct width width = compute(e, term, depth, out);
        if (width.bits == 0 || width.bits > 64) {
            e->is_exact = false;
            fill(e, 1, false, out);
            return;
        }
        bool is_truth = width.bits == 1 && !width.is_signed;
        for (unsigned negations = truth ? 2U * !is_truth : 1; negations; negations--)
            combine(CTFP_TERM_NOT, out, NULL, count, 0);
    }
}

CTFP_MULTIVERSION(keep_members,
                  (const uint32_t *members, const uint64_t *passes, size_t count, uint32_t *kept,
                   size_t *kept_count),
                  (members, passes, count, kept, kept_count))
{
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= passes[i];
    size_t next = *kept_count;
    for (size_t i = 0; any && i < count; i++) {
        kept[next] = members[i];
        next += passes[i];
    }
    *kept_count = next;
}

bool ctfp_where_narrow(const struct ctfp_term *bound, const struct ctfp_packed *packed,
                       struct ctfp_event_group *group, uint64_t instance)
{
    struct ctfp_block block;
    struct evaluation evaluation = {&block, instance, true};
    size_t kept = 0;
    for (size_t first = 0; first < group->count; first += block.count) {
        column passes;
        ctfp_block_start(&block, packed, group, first);
        may_be(true, &evaluation, bound, 0, passes);
        keep_members(block.members, passes, block.count, group->members, &kept);
    }
    group->count = kept;
    return evaluation.is_exact;
}

bool ctfp_where_column(const struct ctfp_term *bound, struct ctfp_block *block, uint64_t *out,
                       bool *is_signed)
{
    struct evaluation evaluation = {block, block->packed->origin->stream_instance, true};
    struct width width = compute(&evaluation, bound, 0, out);
    *is_signed = width.is_signed;
    return width.bits && width.bits <= 64;
}

bool ctfp_where_test_column(const struct ctfp_term *bound, struct ctfp_block *block, uint64_t *out)
{
    struct evaluation evaluation = {block, block->packed->origin->stream_instance, true};
    may_be(true, &evaluation, bound, 0, out);
    return evaluation.is_exact;
}
