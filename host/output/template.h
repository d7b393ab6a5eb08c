/*
 * A template prints the values of an event class: prepared pieces of text, with values between.
 *
 * A format builds one the first time that it meets a class, by walking the fields in order, so
 * that printing an event takes no look-up and no decision that the metadata has already made.
 */
#ifndef CTFP_OUTPUT_TEMPLATE_H
#define CTFP_OUTPUT_TEMPLATE_H

#include "base/arena.h"
#include "model/field.h"
#include "output/out.h"

/* Prints a field whose values start at `values`. */
typedef void ctfp_field_printer(struct ctfp_out *out, const struct ctfp_field *field,
                                const uint64_t *values);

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
void ctfp_add_call(struct ctfp_builder *builder, ctfp_field_printer *print,
                   const struct ctfp_field *field);
void ctfp_add_skip(struct ctfp_builder *builder, const struct ctfp_field *field);

/* Adds the steps for one child: an element, or an option. */
typedef void ctfp_child_builder(struct ctfp_builder *builder, const struct ctfp_field *child);

/* `separator` has up to four characters. */
void ctfp_add_array(struct ctfp_builder *builder, const struct ctfp_field *array,
                    const char *separator, ctfp_child_builder *add_element);
void ctfp_add_variant(struct ctfp_builder *builder, const struct ctfp_field *variant,
                      ctfp_child_builder *add_option);

/* Within an element: its index. */
void ctfp_add_index(struct ctfp_builder *builder);

void ctfp_template_print(struct ctfp_out *out, const struct ctfp_step *steps,
                         const uint64_t *values);

#endif
