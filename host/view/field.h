/* A field that is plotted, and its values as a slice has them. */
#ifndef CTFP_VIEW_FIELD_H
#define CTFP_VIEW_FIELD_H

#include "output/out.h"
#include "query/catalog.h"

struct ctfp_plotted {
    size_t class_index;
    uint32_t measure;
    struct ctfp_path path;
};

/*
 * Within ctfp_arena_try(). `leaf` is as the page has a leaf's path, such as "2.0": its members are
 * counted through all of an event's scopes. The result has no field if that is no number.
 */
struct ctfp_path ctfp_leaf_path(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                const char *leaf);

/* Whether its values are its one word, with ctfp_sign_flip() flipped. */
static inline bool ctfp_is_plain_integer(const struct ctfp_field *field)
{
    return field->kind == CTFP_INTEGER && field->bits <= 64 && field->form != CTFP_FORM_BOOLEAN;
}

static inline uint64_t ctfp_sign_flip(const struct ctfp_field *field)
{
    return (uint64_t)field->is_signed << 63;
}

/* Beyond 64 bits, values are rounded to a double. False if it is not finite. */
bool ctfp_plotted_value(const struct ctfp_field *field, const uint64_t *words, uint64_t *value);

/* As a JSON string. With no field, it is an unsigned integer. */
void ctfp_out_plotted(struct ctfp_out *out, const struct ctfp_field *field, uint64_t value);

#endif
