/*
 * Takes each step of a template for many events of a class at once. So no branch hangs on the order
 * of the classes, and no field is unpacked into a row.
 */
#include "base/vectors.h"
#include "output/template.h"

enum {
    SHORT_PIECE = 16, /* and the most that any step writes past its end */
    ONE_DIGIT_BITS = 3,
    FOUR_DIGIT_BITS = 13,
};

static size_t longest_value(const struct ctfp_step *step)
{
    switch (step->action) {
    case CTFP_STEP_SIGNED:
    case CTFP_STEP_UNSIGNED:
    case CTFP_STEP_HEX:
        return step->field->bits / 3 + 2;
    case CTFP_STEP_BINARY:
        return step->field->bits;
    case CTFP_STEP_RECALL:
        return step->target;
    default:
        return 0;
    }
}

size_t ctfp_template_room(const struct ctfp_step *step)
{
    for (size_t room = SHORT_PIECE;; step++) {
        room += step->length + longest_value(step);
        if (step->action >= CTFP_STEP_QUOTE)
            return step->action == CTFP_STEP_END ? CTFP_MAX(room, (size_t)CTFP_PIECE) : 0;
    }
}

/* `end` is where the value ends, from `at`. The next step's text follows. */
#define EACH(end)                                                                                  \
    _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++)                                     \
    {                                                                                              \
        char *at = ends[i];                                                                        \
        ends[i] = (char *)memcpy(end, next.text, piece) + next.length;                             \
    }                                                                                              \
    return true

/* `offset` is that of the step's value among the event's. */
CTFP_INLINE bool put_column(const struct ctfp_step step, const struct ctfp_step next, size_t piece,
                            struct ctfp_block *block, size_t offset, char **restrict ends)
{
    size_t count = block->count;
    if (step.action == CTFP_STEP_PASS) {
        count = next.length ? count : 0;
        EACH(at);
    }
    uint64_t values[CTFP_COLUMN_LENGTH];
    ctfp_block_column(block, offset, values);
    switch (step.action) {
    case CTFP_STEP_SIGNED:
    case CTFP_STEP_UNSIGNED:
        if (step.field->is_signed) {
            EACH(ctfp_put_signed(at, values[i]));
        }
        if (step.field->bits <= ONE_DIGIT_BITS) {
            EACH(ctfp_put_small(at, values[i] & ctfp_mask(ONE_DIGIT_BITS)));
        }
        if (step.field->bits <= FOUR_DIGIT_BITS) {
            EACH(ctfp_put_up_to_four(at, (uint32_t)values[i]));
        }
        EACH(ctfp_put_unsigned(at, values[i]));
    case CTFP_STEP_HEX:
        EACH(ctfp_put_hex(at, values[i] & step.with.mask));
    case CTFP_STEP_BINARY:
        EACH(ctfp_put_significant_bits(at, values[i], step.target));
    default:
        for (size_t i = 0; i < count; i++)
            if (!ctfp_memo_for(&step, values[i]))
                return false;
        EACH(ctfp_put_memo(at, &step, values[i]));
    }
}

CTFP_MULTIVERSION(put_columns,
                  (const struct ctfp_step *step, struct ctfp_block *block, char *text, size_t room,
                   char **ends, bool *good),
                  (step, block, text, room, ends, good))
{
    char first[CTFP_PIECE];
    ctfp_copy_vectors(first, step->text, CTFP_PIECE);
#pragma GCC unroll 4
    for (size_t i = 0, count = block->count, length = step->length; i < count; i++, text += room)
        ends[i] = ctfp_copy_vectors(text, first, CTFP_PIECE) + length;
    for (uint32_t offset = 0; *good && step->action != CTFP_STEP_END; step++) {
        *good = step[1].length <= SHORT_PIECE
                    ? put_column(*step, step[1], SHORT_PIECE, block, offset, ends)
                    : put_column(*step, step[1], CTFP_PIECE, block, offset, ends);
        offset += step->action == CTFP_STEP_PASS ? step->target : 1;
    }
}

bool ctfp_template_put_columns(const struct ctfp_step *steps, struct ctfp_block *block, char *text,
                               size_t room, char **ends)
{
    bool good = true;
    put_columns(steps, block, text, room, ends, &good);
    return good;
}
