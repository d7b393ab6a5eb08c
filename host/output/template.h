/*
 * A template prints the values of an event class: prepared pieces of text, with values between.
 *
 * A format builds one the first time that it meets a class, by walking the fields in order, so
 * that printing an event takes no look-up and no decision that the metadata has already made.
 */
#ifndef CTFP_OUTPUT_TEMPLATE_H
#define CTFP_OUTPUT_TEMPLATE_H

#include "base/arena.h"
#include "base/vectors.h"
#include "decode/packed.h"
#include "output/digits.h"
#include "output/out.h"

/* Prints a field whose values start at `values`. */
typedef void ctfp_field_printer(struct ctfp_out *out, const struct ctfp_field *field,
                                const uint64_t *values);

enum {
    CTFP_PIECE = 32, /* always copied whole, which is faster than counting */
    CTFP_MEMO_BITS = 8,
    CTFP_MEMO_PIECE = 16,
};

enum ctfp_action {
    /* Those that may be plain. */
    CTFP_STEP_SIGNED, /* or too narrow to have its top bit set */
    CTFP_STEP_HEX,
    CTFP_STEP_RECALL,
    CTFP_STEP_PASS,
    CTFP_STEP_UNSIGNED,
    CTFP_STEP_BINARY,
    CTFP_STEP_QUOTE,

    CTFP_STEP_CALL,
    CTFP_STEP_INDEX,
    CTFP_STEP_SKIP,
    CTFP_STEP_LOOP,
    CTFP_STEP_NEXT,
    CTFP_STEP_CHOOSE,
    CTFP_STEP_JUMP,
    CTFP_STEP_END,
};

/* What a field printer gives for one value. */
struct ctfp_memo {
    uint64_t value;
    const char *text; /* NULL if the slot is empty */
    size_t length;
};

/* Prints its text, and then acts. */
struct ctfp_step {
    char text[CTFP_PIECE];
    uint8_t length;
    uint8_t action;
    uint8_t separator_length;
    char separator[4];
    uint32_t
        target; /* or how many values are passed, the bits of a binary one, or the longest memo */
    const struct ctfp_field *field;
    ctfp_field_printer *print;
    union {
        uint64_t mask;
        const struct ctfp_memo *memos;
        const uint32_t *options;
    } with;
};

struct ctfp_builder {
    struct ctfp_arena *arena;
    unsigned flags;          /* enum ctfp_print_flag */
    struct ctfp_step *steps; /* the last is still gathering its text */
    size_t count;
};

struct ctfp_builder ctfp_template_start(struct ctfp_arena *arena, unsigned flags);
const struct ctfp_step *ctfp_template_finish(struct ctfp_builder *builder);

void ctfp_add_text(struct ctfp_builder *builder, const char *text);

/* Each of these deals with all the values of one field. */
void ctfp_add_decimal(struct ctfp_builder *builder, const struct ctfp_field *field);
void ctfp_add_integer(struct ctfp_builder *builder, const struct ctfp_field *field);
void ctfp_add_binary(struct ctfp_builder *builder, const struct ctfp_field *field); /* to 64 bits */
void ctfp_add_call(struct ctfp_builder *builder, ctfp_field_printer *print,
                   const struct ctfp_field *field);
void ctfp_add_skip(struct ctfp_builder *builder, const struct ctfp_field *field);

/* Goes on, or back, by so many values. */
void ctfp_add_move(struct ctfp_builder *builder, int32_t count);

/* A call for a text. If nothing in it could need an escape, it is just put between quotes. */
void ctfp_add_quoted(struct ctfp_builder *builder, ctfp_field_printer *print,
                     const struct ctfp_field *field);

/* A call for an enumeration. What it prints for the likeliest values is worked out now. */
void ctfp_add_labelled(struct ctfp_builder *builder, ctfp_field_printer *print,
                       const struct ctfp_field *field);

/* Adds the steps for one child: an element, or an option. */
typedef void ctfp_child_builder(struct ctfp_builder *builder, const struct ctfp_field *child);

/* `separator` has up to four characters. */
void ctfp_add_array(struct ctfp_builder *builder, const struct ctfp_field *array,
                    const char *separator, ctfp_child_builder *add_element);
void ctfp_add_variant(struct ctfp_builder *builder, const struct ctfp_field *variant,
                      ctfp_child_builder *add_option);

/* Within an element: its index. */
void ctfp_add_index(struct ctfp_builder *builder);

/* Goes on from a step whose text is printed, whatever the steps. */
void ctfp_template_resume(struct ctfp_out *out, const struct ctfp_step *steps,
                          const struct ctfp_step *step, const uint64_t *values);

CTFP_INLINE char *ctfp_put_piece(struct ctfp_out *out, char *at, const struct ctfp_step *step)
{
    return ctfp_copy_vectors(ctfp_out_room_at(out, at), step->text, CTFP_PIECE) + step->length;
}

/* For a template that has no values. */
CTFP_INLINE char *ctfp_put_text_steps(struct ctfp_out *out, char *at, const struct ctfp_step *step)
{
    for (at = ctfp_put_piece(out, at, step); step->action != CTFP_STEP_END;)
        at = ctfp_put_piece(out, at, ++step);
    return at;
}

/* NULL if the step has none for this value. */
CTFP_INLINE const struct ctfp_memo *ctfp_memo_for(const struct ctfp_step *step, uint64_t value)
{
    const struct ctfp_memo *memo = &step->with.memos[ctfp_slot_of(value, CTFP_MEMO_BITS)];
    return memo->value == value && memo->text ? memo : NULL;
}

/* Of a value that has one. It copies as much as the longest needs, which spares a branch. */
CTFP_INLINE char *ctfp_put_memo(char *at, const struct ctfp_step *step, uint64_t value)
{
    const struct ctfp_memo memo = step->with.memos[ctfp_slot_of(value, CTFP_MEMO_BITS)];
    for (size_t done = 0, longest = step->target; done < longest; done += CTFP_MEMO_PIECE) {
        CTFP_KEEP_SCALAR(done);
        memcpy(at + done, memo.text + done, CTFP_MEMO_PIECE);
    }
    return at + memo.length;
}

/* With its quotes. NULL if the text is long, or has a character that some format escapes. */
char *ctfp_put_plain_text(char *at, struct ctfp_text text);

/* Takes steps for as long as each is text and one plain value. Stops after the text of the next. */
CTFP_INLINE char *ctfp_put_plain_steps(struct ctfp_out *out, char *at,
                                       const struct ctfp_step **next, const uint64_t **next_value)
{
    const struct ctfp_step *step = *next;
    const uint64_t *value = *next_value;
    for (;; step++) {
        if (step->action == CTFP_STEP_SIGNED) {
            at = ctfp_put_signed(at, *value++);
        } else if (step->action >= CTFP_STEP_CALL) {
            break;
        } else if (step->action == CTFP_STEP_HEX) {
            at = ctfp_put_hex(at, *value++ & step->with.mask);
        } else if (step->action == CTFP_STEP_RECALL) {
            if (!ctfp_memo_for(step, *value))
                break;
            at = ctfp_put_memo(at, step, *value++);
        } else if (step->action == CTFP_STEP_PASS) {
            value += (int32_t)step->target;
        } else if (step->action == CTFP_STEP_UNSIGNED) {
            at = ctfp_put_unsigned(at, *value++);
        } else if (step->action == CTFP_STEP_BINARY) {
            at = ctfp_put_significant_bits(at, *value++, step->target);
        } else {
            char *end = ctfp_put_plain_text(at, ctfp_text_load(value));
            if (!end)
                break;
            at = end;
            value += ctfp_text_value_count(value);
        }
        at = ctfp_put_piece(out, at, step + 1);
    }
    *next = step;
    *next_value = value;
    return at;
}

/* For loops that keep `at` in a variable of their own. */
CTFP_INLINE char *ctfp_template_put(struct ctfp_out *out, char *at, const struct ctfp_step *steps,
                                    const uint64_t *values)
{
    const struct ctfp_step *step = steps;
    at = ctfp_put_plain_steps(out, ctfp_put_piece(out, at, step), &step, &values);
    if (step->action == CTFP_STEP_END)
        return at;
    out->at = at;
    ctfp_template_resume(out, steps, step, values);
    return out->at;
}

void ctfp_template_print(struct ctfp_out *out, const struct ctfp_step *steps,
                         const uint64_t *values);

/* The part of an event's text that depends on no other event. */
struct ctfp_body {
    const struct ctfp_step *packet_context; /* may be NULL */
    const struct ctfp_step *steps;          /* NULL if the format has to print it */
    bool needs_order;                       /* in this class it does depend on others */
};

CTFP_INLINE char *ctfp_put_body(struct ctfp_out *out, char *at, const struct ctfp_body *body,
                                const uint64_t *values, const struct ctfp_origin *origin)
{
    if (body->packet_context)
        at = ctfp_template_put(out, at, body->packet_context, origin->packet_context);
    return ctfp_template_put(out, at, body->steps, values);
}

/* template_columns.c. The most bytes that one event can take; 0 if columns do not suit the steps.
 */
size_t ctfp_template_room(const struct ctfp_step *steps);

/* Gives each event that room in `text`, and sets its end. False if some value needs a row. */
bool ctfp_template_put_columns(const struct ctfp_step *steps, struct ctfp_block *block, char *text,
                               size_t room, char **ends);

#endif
