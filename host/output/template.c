#include "output/template.h"

#include "base/limits.h"
#include "output/numbers.h"

enum {
    LONGEST_PLAIN_TEXT = 192,
    MEMO_SLOTS = 1 << CTFP_MEMO_BITS,
    LOW_MEMOS = 64,
    LONGEST_MEMO = 192,
    MEMO_ARENA_BYTES = 8 << 20, /* past this, memos are not worth their memory */
};

struct ctfp_builder ctfp_template_start(struct ctfp_arena *arena, unsigned flags)
{
    struct ctfp_builder builder = {.arena = arena, .flags = flags};
    CTFP_PUSH(arena, builder.steps, builder.count)->action = CTFP_STEP_PASS;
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
            act(builder, CTFP_STEP_PASS, NULL);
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

static void add_memo(const struct ctfp_builder *builder, struct ctfp_memo *memos,
                     struct ctfp_step *step, uint64_t value)
{
    struct ctfp_memo *memo = &memos[ctfp_slot_of(value, CTFP_MEMO_BITS)];
    if (memo->text)
        return;
    struct ctfp_out out;
    ctfp_out_start(&out, builder->flags, refuse, NULL);
    step->print(&out, step->field, &value);
    size_t length = (size_t)(out.at - out.bytes);
    if (out.error || length > LONGEST_MEMO)
        return;
    char *text = ctfp_arena_alloc(builder->arena, LONGEST_MEMO, 1);
    *memo = (struct ctfp_memo){value, memcpy(text, out.bytes, length), length};
    step->target = CTFP_MAX(step->target, (uint32_t)length);
}

void ctfp_add_labelled(struct ctfp_builder *builder, ctfp_field_printer *print,
                       const struct ctfp_field *field)
{
    struct ctfp_step *step = act(builder, CTFP_STEP_CALL, field);
    step->print = print;
    if (field->bits > 64 || builder->arena->size > MEMO_ARENA_BYTES)
        return;
    struct ctfp_memo *memos = ctfp_arena_alloc(builder->arena, MEMO_SLOTS, sizeof *memos);
    step->action = CTFP_STEP_RECALL;
    step->with.memos = memos;
    const struct ctfp_ranges *ranges = &field->enumeration->ranges;
    for (size_t i = 0; i < ranges->count && i < MEMO_SLOTS; i++)
        add_memo(builder, memos, step, ranges->items[i].low);
    for (uint64_t value = 0; value < LOW_MEMOS && value <= ctfp_mask(field->bits); value++)
        add_memo(builder, memos, step, value);
}

void ctfp_add_quoted(struct ctfp_builder *builder, ctfp_field_printer *print,
                     const struct ctfp_field *field)
{
    act(builder, CTFP_STEP_QUOTE, field)->print = print;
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

void ctfp_add_binary(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    act(builder, CTFP_STEP_BINARY, field)->target = field->bits;
}

void ctfp_add_move(struct ctfp_builder *builder, int32_t count)
{
    struct ctfp_step *open = &builder->steps[open_step(builder)];
    bool follows_pass =
        builder->count > 1 && open->length == 0 && open[-1].action == CTFP_STEP_PASS;
    if (count)
        (follows_pass ? open - 1 : act(builder, CTFP_STEP_PASS, NULL))->target += (uint32_t)count;
}

void ctfp_add_skip(struct ctfp_builder *builder, const struct ctfp_field *field)
{
    if (field->kind == CTFP_INTEGER || field->kind == CTFP_FLOAT)
        ctfp_add_move(builder, (int32_t)ctfp_words_for(field->bits));
    else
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

typedef int8_t sixteen_bytes __attribute__((vector_size(16)));

/* It reads up to CTFP_BITS_SLACK bytes past the text. Those from 0x80 up count as negative. */
char *ctfp_put_plain_text(char *at, struct ctfp_text text)
{
    static const sixteen_bytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    if (text.length > LONGEST_PLAIN_TEXT)
        return NULL;
    *at++ = '"';
    sixteen_bytes is_special = {0};
    for (size_t done = 0; done < text.length; done += sizeof(sixteen_bytes)) {
        sixteen_bytes c;
        memcpy(&c, text.bytes + done, sizeof c);
        memcpy(at + done, &c, sizeof c);
        is_special |=
            ((c < ' ') | (c == 0x7f) | (c == '"') | (c == '\\') | (c == '\'') | (c == '?')) &
            (places < (int8_t)CTFP_MIN(text.length - done, sizeof c));
    }
    uint64_t halves[2];
    memcpy(halves, &is_special, sizeof halves);
    at[text.length] = '"';
    return halves[0] | halves[1] ? NULL : at + text.length + 1;
}

struct loop {
    uint64_t index, length;
};

/* Where a template stands, for the steps that are not plain. */
struct cursor {
    char *at;
    const uint64_t *values;
    struct loop *loop; /* the innermost */
};

/* Returns the next step. */
CTFP_INLINE const struct ctfp_step *act_on_structure(struct ctfp_out *out, struct cursor *cursor,
                                                     const struct ctfp_step *steps,
                                                     const struct ctfp_step *step)
{
    struct loop *loop = cursor->loop;
    if (step->action == CTFP_STEP_INDEX) {
        cursor->at = ctfp_put_unsigned(cursor->at, loop->index);
        return step + 1;
    }
    switch (step->action) {
    case CTFP_STEP_NEXT:
        if (++loop->index == loop->length) {
            cursor->loop--;
            return step + 1;
        }
        cursor->at = (char *)memcpy(cursor->at, step->separator, sizeof step->separator) +
                     step->separator_length;
        return &steps[step->target];
    case CTFP_STEP_LOOP:
        loop[1] = (struct loop){0, step->field->key ? *cursor->values++ : step->field->length};
        cursor->loop += loop[1].length != 0;
        return loop[1].length ? step + 1 : &steps[step->target];
    case CTFP_STEP_CHOOSE:
        return &steps[step->with.options[*cursor->values++]];
    case CTFP_STEP_JUMP:
        return &steps[step->target];
    default:
        out->at = cursor->at;
        if (step->print)
            step->print(out, step->field, cursor->values);
        cursor->at = out->at;
        cursor->values = ctfp_field_skip(step->field, cursor->values);
        return step + 1;
    }
}

void ctfp_template_resume(struct ctfp_out *out, const struct ctfp_step *steps,
                          const struct ctfp_step *step, const uint64_t *values)
{
    struct loop loops[CTFP_MAX_NESTING + 1]; /* not cleared: each is set before it is used */
    loops[0] = (struct loop){0};
    struct cursor cursor = {out->at, values, loops};
    while (step->action != CTFP_STEP_END) {
        step = act_on_structure(out, &cursor, steps, step);
        cursor.at = ctfp_put_piece(out, cursor.at, step);
        cursor.at = ctfp_put_plain_steps(out, cursor.at, &step, &cursor.values);
    }
    out->at = cursor.at;
}

void ctfp_template_print(struct ctfp_out *out, const struct ctfp_step *steps,
                         const uint64_t *values)
{
    out->at = ctfp_template_put(out, out->at, steps, values);
}
