#include "output/template.h"

#include "base/limits.h"
#include "output/digits.h"
#include "output/numbers.h"

enum {
    PIECE = 32
}; /* always copied whole, which is faster than counting */

enum action {
    NOTHING,
    UNSIGNED,
    SIGNED,
    HEX,
    INDEX,
    CALL,
    SKIP,
    LOOP,
    NEXT,
    CHOOSE,
    JUMP,
    END
};

/* Prints its text, and then acts. */
struct ctfp_step {
    char text[PIECE];
    uint8_t length;
    uint8_t action;
    uint8_t separator_length;
    char separator[4];
    uint32_t target;
    const struct ctfp_field *field;
    union {
        uint64_t mask;
        ctfp_field_printer *print;
        const uint32_t *options;
    } with;
};

struct ctfp_builder ctfp_template_start(struct ctfp_arena *arena, unsigned flags)
{
    struct ctfp_builder builder = {.arena = arena, .flags = flags};
    CTFP_PUSH(arena, builder.steps, builder.count)->action = NOTHING;
    return builder;
}

/* Gives the open step its action, and opens the next. The result lasts until the next call. */
static struct ctfp_step *act(struct ctfp_builder *builder, enum action action,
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
    builder->steps[open_step(builder)].action = END;
    return builder->steps;
}

void ctfp_add_text(struct ctfp_builder *builder, const char *text)
{
    for (; *text; text++) {
        if (builder->steps[open_step(builder)].length == PIECE)
            act(builder, NOTHING, NULL);
        struct ctfp_step *step = &builder->steps[open_step(builder)];
        step->text[step->length++] = *text;
    }
}

void ctfp_add_call(struct ctfp_builder *builder, ctfp_field_printer *print,
                   const struct ctfp_field *field)
{
    act(builder, CALL, field)->with.print = print;
}

void ctfp_add_decimal(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->bits > 64)
        ctfp_add_call(builder, ctfp_out_decimal, field);
    else
        act(builder, field->is_signed ? SIGNED : UNSIGNED, field);
}

void ctfp_add_integer(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->base == 10) {
        ctfp_add_decimal(builder, field);
    } else if (field->base == 16 && field->bits <= 64) {
        ctfp_add_text(builder, "0x");
        act(builder, HEX, field)->with.mask = ctfp_mask((field->bits + 3) / 4 * 4);
    } else {
        ctfp_add_call(builder, ctfp_out_integer, field);
    }
}

void ctfp_add_skip(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    act(builder, SKIP, field);
}

void ctfp_add_index(struct ctfp_builder *builder)
{
    act(builder, INDEX, NULL);
}

void ctfp_add_array(struct ctfp_builder *builder, const struct ctfp_field *array,
                    const char *separator, ctfp_child_builder *add_element)
{
    uint32_t loop = open_step(builder);
    act(builder, LOOP, array);
    add_element(builder, array->children);
    struct ctfp_step *next = act(builder, NEXT, array);
    next->target = loop + 1;
    next->separator_length = (uint8_t)strlen(separator);
    memcpy(next->separator, separator, next->separator_length);
    builder->steps[loop].target = open_step(builder);
}

void ctfp_add_variant(struct ctfp_builder *builder, const struct ctfp_field *variant,
                      ctfp_child_builder *add_option)
{
    uint32_t *options = ctfp_arena_alloc(builder->arena, variant->child_count + 1, sizeof *options);
    act(builder, CHOOSE, variant)->with.options = options;
    options[0] = open_step(builder);
    for (size_t i = 0; i < variant->child_count; i++) {
        add_option(builder, &variant->children[i]);
        act(builder, JUMP, NULL);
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
    case CALL:
        step->with.print(out, step->field, cursor->values);
        /* fall through */
    case SKIP:
        cursor->values = ctfp_field_skip(step->field, cursor->values);
        return step + 1;
    case INDEX:
        out->at = ctfp_put_unsigned(out->at, loop->index);
        return step + 1;
    case LOOP:
        loop[1] = (struct loop){0, step->field->key ? *cursor->values++ : step->field->length};
        cursor->depth += loop[1].length != 0;
        return loop[1].length ? step + 1 : &cursor->steps[step->target];
    case NEXT:
        if (++loop->index == loop->length) {
            cursor->depth--;
            return step + 1;
        }
        memcpy(out->at, step->separator, sizeof step->separator);
        out->at += step->separator_length;
        return &cursor->steps[step->target];
    case CHOOSE:
        return &cursor->steps[step->with.options[*cursor->values++]];
    case JUMP:
        return &cursor->steps[step->target];
    default:
        return step + 1;
    }
}

void ctfp_template_print(struct ctfp_out *out, const struct ctfp_step *steps,
                         const uint64_t *values)
{
    struct cursor cursor; /* not cleared: each loop is set before it is used */
    cursor.steps = steps;
    cursor.depth = 0;
    cursor.loops[0] = (struct loop){0};
    char *at = out->at;
    for (const struct ctfp_step *step = steps;;) {
        at = ctfp_out_room_at(out, at);
        memcpy(at, step->text, PIECE);
        at += step->length;
        if (step->action == UNSIGNED) {
            at = ctfp_put_unsigned(at, *values++);
            step++;
        } else if (step->action == SIGNED) {
            at = ctfp_put_signed(at, *values++);
            step++;
        } else if (step->action == HEX) {
            at = ctfp_put_hex(at, *values++ & step->with.mask);
            step++;
        } else if (step->action == END) {
            out->at = at;
            return;
        } else {
            out->at = at;
            cursor.values = values;
            step = act_on_structure(out, &cursor, step);
            values = cursor.values;
            at = out->at;
        }
    }
}
