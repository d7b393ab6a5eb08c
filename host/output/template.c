#include "output/template.h"

#include "base/limits.h"
#include "output/numbers.h"

enum {
    MOST_MEMOS = 256,
    MEMO_ARENA_BYTES = 8 << 20, /* past this, memos are not worth their memory */
};

struct ctfp_builder ctfp_template_start(struct ctfp_arena *arena, unsigned flags)
{
    struct ctfp_builder builder = {.arena = arena, .flags = flags};
    CTFP_PUSH(arena, builder.steps, builder.count)->action = CTFP_STEP_NOTHING;
    return builder;
}

/* Gives the open step its action, and opens the next. The result lasts until the next call. */
static struct ctfp_step *act(struct ctfp_builder *builder, enum ctfp_action action,
                             const struct ctfp_field *field)
{
    struct ctfp_step *step = CTFP_PUSH(builder->arena, builder->steps, builder->count) - 1;
    step->action = (uint8_t)action;
    step->field = field;
    return step;
}

static uint32_t open_step(const struct ctfp_builder *builder)
{
    return (uint32_t)builder->count - 1;
}

const struct ctfp_step *ctfp_template_finish(struct ctfp_builder *builder)
{
    builder->steps[open_step(builder)].action = CTFP_STEP_END;
    return builder->steps;
}

void ctfp_add_text(struct ctfp_builder *builder, const char *text)
{
    for (; *text; text++) {
        if (builder->steps[open_step(builder)].length == CTFP_PIECE)
            act(builder, CTFP_STEP_NOTHING, NULL);
        struct ctfp_step *step = &builder->steps[open_step(builder)];
        step->text[step->length++] = *text;
    }
}

void ctfp_add_call(struct ctfp_builder *builder, ctfp_field_printer *print,
                   const struct ctfp_field *field)
{
    act(builder, CTFP_STEP_CALL, field)->print = print;
}

static bool refuse(void *context, const char *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return false;
}

/* Up to the first value whose text is too long. Returns how many it made. */
static uint32_t make_memos(struct ctfp_memo *memos, uint32_t most, const struct ctfp_step *step,
                           unsigned flags)
{
    struct ctfp_out out;
    for (uint64_t value = 0; value < most; value++) {
        ctfp_out_start(&out, flags, refuse, NULL);
        step->print(&out, step->field, &value);
        size_t length = (size_t)(out.at - out.bytes);
        if (out.error || length > sizeof memos->text)
            return (uint32_t)value;
        memcpy(memos[value].text, out.bytes, length);
        memos[value].length = (uint8_t)length;
    }
    return most;
}

void ctfp_add_labelled(struct ctfp_builder *builder, ctfp_field_printer *print,
                       const struct ctfp_field *field)
{
    struct ctfp_step *step = act(builder, CTFP_STEP_CALL, field);
    step->print = print;
    if (field->bits > 64 || builder->arena->size > MEMO_ARENA_BYTES)
        return;
    uint32_t most = field->bits < 8 ? 1U << field->bits : MOST_MEMOS;
    struct ctfp_memo *memos = ctfp_arena_alloc(builder->arena, most, sizeof *memos);
    step->action = CTFP_STEP_RECALL;
    step->with.memos = memos;
    step->target = make_memos(memos, most, step, builder->flags);
}

void ctfp_add_decimal(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->bits > 64)
        ctfp_add_call(builder, ctfp_out_decimal, field);
    else
        act(builder, field->is_signed || field->bits < 64 ? CTFP_STEP_SIGNED : CTFP_STEP_UNSIGNED,
            field);
}

void ctfp_add_integer(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->base == 10) {
        ctfp_add_decimal(builder, field);
    } else if (field->base == 16 && field->bits <= 64) {
        ctfp_add_text(builder, "0x");
        act(builder, CTFP_STEP_HEX, field)->with.mask = ctfp_mask((field->bits + 3) / 4 * 4);
    } else {
        ctfp_add_call(builder, ctfp_out_integer, field);
    }
}

void ctfp_add_skip(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    act(builder, CTFP_STEP_SKIP, field);
}

void ctfp_add_index(struct ctfp_builder *builder)
{
    act(builder, CTFP_STEP_INDEX, NULL);
}

void ctfp_add_array(struct ctfp_builder *builder, const struct ctfp_field *array,
                    const char *separator, ctfp_child_builder *add_element)
{
    uint32_t loop = open_step(builder);
    act(builder, CTFP_STEP_LOOP, array);
    add_element(builder, array->children);
    struct ctfp_step *next = act(builder, CTFP_STEP_NEXT, array);
    next->target = loop + 1;
    next->separator_length = (uint8_t)strlen(separator);
    memcpy(next->separator, separator, next->separator_length);
    builder->steps[loop].target = open_step(builder);
}

void ctfp_add_variant(struct ctfp_builder *builder, const struct ctfp_field *variant,
                      ctfp_child_builder *add_option)
{
    uint32_t *options = ctfp_arena_alloc(builder->arena, variant->child_count + 1, sizeof *options);
    act(builder, CTFP_STEP_CHOOSE, variant)->with.options = options;
    options[0] = open_step(builder);
    for (size_t i = 0; i < variant->child_count; i++) {
        add_option(builder, &variant->children[i]);
        act(builder, CTFP_STEP_JUMP, NULL);
        options[i + 1] = open_step(builder);
    }
    for (size_t i = 1; i <= variant->child_count; i++)
        builder->steps[options[i] - 1].target = open_step(builder);
}

struct loop {
    uint64_t index, length;
};

/* Where a template stands, for the actions that are not plain numbers. */
struct cursor {
    const struct ctfp_step *steps;
    const uint64_t *values;
    unsigned depth;
    struct loop loops[CTFP_MAX_NESTING + 1];
};

/* Returns the next step. */
static const struct ctfp_step *act_on_structure(struct ctfp_out *out, struct cursor *cursor,
                                                const struct ctfp_step *step)
{
    struct loop *loop = &cursor->loops[cursor->depth];
    switch (step->action) {
    case CTFP_STEP_RECALL:
    case CTFP_STEP_CALL:
        step->print(out, step->field, cursor->values);
        /* fall through */
    case CTFP_STEP_SKIP:
        cursor->values = ctfp_field_skip(step->field, cursor->values);
        return step + 1;
    case CTFP_STEP_INDEX:
        out->at = ctfp_put_unsigned(out->at, loop->index);
        return step + 1;
    case CTFP_STEP_LOOP:
        loop[1] = (struct loop){0, step->field->key ? *cursor->values++ : step->field->length};
        cursor->depth += loop[1].length != 0;
        return loop[1].length ? step + 1 : &cursor->steps[step->target];
    case CTFP_STEP_NEXT:
        if (++loop->index == loop->length) {
            cursor->depth--;
            return step + 1;
        }
        memcpy(out->at, step->separator, sizeof step->separator);
        out->at += step->separator_length;
        return &cursor->steps[step->target];
    case CTFP_STEP_CHOOSE:
        return &cursor->steps[step->with.options[*cursor->values++]];
    case CTFP_STEP_JUMP:
        return &cursor->steps[step->target];
    default:
        return step + 1;
    }
}

void ctfp_template_resume(struct ctfp_out *out, const struct ctfp_step *steps,
                          const struct ctfp_step *step, const uint64_t *values)
{
    struct cursor cursor; /* not cleared: each loop is set before it is used */
    cursor.steps = steps;
    cursor.values = values;
    cursor.depth = 0;
    cursor.loops[0] = (struct loop){0};
    while (step->action != CTFP_STEP_END) {
        step = act_on_structure(out, &cursor, step);
        out->at =
            ctfp_put_plain_steps(out, ctfp_put_piece(out, out->at, step), &step, &cursor.values);
    }
}

void ctfp_template_print(struct ctfp_out *out, const struct ctfp_step *steps,
                         const uint64_t *values)
{
    out->at = ctfp_template_put(out, out->at, steps, values);
}
