/* The text of a value. It does not depend on the width or the base that its field declares. */
#include "diff/records.h"
#include "output/numbers.h"

static void out_escaped(struct ctfp_out *out, const char *text, size_t size)
{
    size_t done = 0;
    for (size_t at = 0; at < size; at++) {
        if (text[at] != '"' && text[at] != '\\')
            continue;
        ctfp_out_printable(out, text + done, at - done);
        ctfp_out_text(out, "\\");
        done = at;
    }
    ctfp_out_printable(out, text + done, size - done);
}

void ctfp_out_name(struct ctfp_out *out, const char *name)
{
    out_escaped(out, name, strlen(name));
}

void ctfp_out_labels(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values)
{
    size_t first = field->enumeration ? ctfp_field_label(field, values, 0) : CTFP_NO_INDEX;
    for (size_t i = first; i != CTFP_NO_INDEX; i = ctfp_field_next_label(field, values, i)) {
        ctfp_out_text(out, i == first ? " (" : ", ");
        ctfp_out_name(out, field->enumeration->labels[i]);
    }
    ctfp_out_text(out, first == CTFP_NO_INDEX ? "" : ")");
}

static void out_member(struct ctfp_out *out, const char *before, const struct ctfp_field *member,
                       const uint64_t *values)
{
    ctfp_out_text(out, before);
    ctfp_out_name(out, member->name);
    ctfp_out_text(out, " = ");
    ctfp_out_exact(out, member, values, true);
}

static void out_members(struct ctfp_out *out, const struct ctfp_field *field,
                        const uint64_t *values)
{
    const char *before = " ";
    ctfp_out_text(out, "{");
    if (field->kind == CTFP_VARIANT)
        out_member(out, before, &field->children[*values], values + 1);
    for (size_t i = 0; field->kind == CTFP_STRUCT && i < field->child_count; i++) {
        const struct ctfp_field *member = &field->children[i];
        if (!ctfp_is_framing(member)) {
            out_member(out, before, member, values);
            before = ", ";
        }
        values = ctfp_field_skip(member, values);
    }
    ctfp_out_text(out, " }");
}

static void out_elements(struct ctfp_out *out, const struct ctfp_field *array,
                         const uint64_t *values)
{
    uint64_t count = array->key ? *values++ : array->length;
    ctfp_out_text(out, "[");
    for (uint64_t i = 0; i < count; i++) {
        ctfp_out_text(out, i ? ", " : " ");
        ctfp_out_exact(out, array->children, values, true);
        values = ctfp_field_skip(array->children, values);
    }
    ctfp_out_text(out, " ]");
}

void ctfp_out_exact(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values,
                    bool with_labels)
{
    while (field->form == CTFP_FORM_OPTIONAL)
        field = &field->children[*values++];
    if (field->form == CTFP_FORM_NULL) {
        ctfp_out_text(out, "null");
    } else if (field->form == CTFP_FORM_BOOLEAN) {
        ctfp_out_text(out, ctfp_field_is_true(field, values) ? "true" : "false");
    } else if (field->kind == CTFP_INTEGER) {
        ctfp_out_decimal(out, field, values);
        if (with_labels)
            ctfp_out_labels(out, field, values);
    } else if (field->kind == CTFP_FLOAT) {
        ctfp_out_float(out, field, values, true);
    } else if (field->kind == CTFP_ARRAY) {
        out_elements(out, field, values);
    } else if (field->kind >= CTFP_STRUCT) {
        out_members(out, field, values);
    } else {
        struct ctfp_text text = ctfp_text_load(values);
        ctfp_out_text(out, "\"");
        out_escaped(out, text.bytes, text.length);
        ctfp_out_text(out, "\"");
    }
}
