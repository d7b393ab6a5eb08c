#include "view/field.h"

#include <math.h>
#include <stdlib.h>

#include "output/digits.h"
#include "output/numbers.h"

/* Counts `index` down along the members that the page is shown. NULL if it lies beyond them. */
static const struct ctfp_field *shown_member(const struct ctfp_field *compound, uint64_t *index)
{
    for (size_t i = 0; compound && i < compound->child_count; i++) {
        const struct ctfp_field *member = &compound->children[i];
        if ((compound->kind != CTFP_STRUCT || !ctfp_is_framing(member)) && (*index)-- == 0)
            return member;
    }
    return NULL;
}

static struct ctfp_hop hop_into(const struct ctfp_field *field, uint64_t index)
{
    if (field->kind == CTFP_ARRAY)
        return (struct ctfp_hop){field->key || index < field->length ? field->children : NULL,
                                 index};
    bool has_members = field->kind == CTFP_STRUCT || field->kind == CTFP_VARIANT;
    return (struct ctfp_hop){has_members ? shown_member(field, &index) : NULL, 0};
}

struct ctfp_path ctfp_leaf_path(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                const char *leaf)
{
    struct ctfp_hop hops[CTFP_MAX_NESTING + 1] = {{0}};
    char *at;
    uint64_t index = strtoull(leaf, &at, 10);
    enum ctfp_scope scope = CTFP_SCOPE_PACKET_CONTEXT;
    while (!(hops->field = shown_member(ctfp_scope_of(class, scope), &index)) &&
           scope < CTFP_SCOPE_PAYLOAD)
        scope++;
    size_t count = 1;
    for (; hops[count - 1].field && *at == '.' && count < CTFP_COUNT(hops); count++)
        hops[count] = hop_into(hops[count - 1].field, strtoull(at + 1, &at, 10));
    const struct ctfp_field *field = hops[count - 1].field;
    if (!field || (field->kind != CTFP_INTEGER && field->kind != CTFP_FLOAT))
        return (struct ctfp_path){0};
    return ctfp_path_make(arena, scope, hops, count,
                          ctfp_hops_offset(hops, count, ctfp_scope_offset(class, scope)));
}

/* The bits of floats are in their order once those of the negative ones are turned round. */
static uint64_t order_float(uint64_t bits, uint32_t width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return bits & sign ? ~bits & (sign - 1) : bits | sign;
}

static uint64_t float_bits(uint64_t value, uint32_t width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return value & sign ? value ^ sign : (~value & (sign - 1)) | sign;
}

bool ctfp_plotted_value(const struct ctfp_field *field, const uint64_t *words, uint64_t *value)
{
    if (ctfp_is_plain_integer(field)) {
        *value = *words ^ ctfp_sign_flip(field);
        return true;
    }
    if (field->form == CTFP_FORM_BOOLEAN) {
        *value = ctfp_field_is_true(field, words);
        return true;
    }
    double real = ctfp_value_double(ctfp_make_value(field, words));
    memcpy(value, &real, sizeof real);
    *value = field->bits > 64 ? order_float(*value, 64) : order_float(*words, field->bits);
    return isfinite(real);
}

void ctfp_out_plotted(struct ctfp_out *out, const struct ctfp_field *field, uint64_t value)
{
    ctfp_out_text(out, "\"");
    char *at = ctfp_out_room(out);
    if (!field || field->form == CTFP_FORM_BOOLEAN) {
        out->at = ctfp_put_unsigned(at, value);
    } else if (ctfp_is_plain_integer(field)) {
        out->at = field->is_signed ? ctfp_put_signed(at, value ^ ctfp_sign_flip(field))
                                   : ctfp_put_unsigned(at, value);
    } else if (field->bits <= 64) {
        ctfp_out_float(out, field, &(uint64_t){float_bits(value, field->bits)}, true);
    } else {
        double real;
        memcpy(&real, &(uint64_t){float_bits(value, 64)}, sizeof real);
        ctfp_out_double(out, real, true);
    }
    ctfp_out_text(out, "\"");
}
