/* The parts of building a field that both dialects share. */
#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "ctf2/reader.h"

/* A few aliases that each use the last twice would otherwise fill all memory. */
void ctfp_ctf2_spend(struct ctf2_reader *r, size_t fields, struct ctfp_place place)
{
    r->field_count += fields;
    if (r->field_count > CTFP_MAX_FIELDS)
        ctfp_ctf2_fail(r, place, NULL, "the metadata expands to more than %d fields",
                       CTFP_MAX_FIELDS);
}

static struct json *unalias(struct ctf2_reader *r, struct json *type)
{
    if (type->kind != JSON_STRING)
        return ctfp_ctf2_expect(r, type, JSON_OBJECT);
    struct json *meaning = ctfp_map_get(&r->names, &r->aliases, ctfp_ctf2_string(r, type));
    if (!meaning)
        ctfp_ctf2_fail(r, type->place,
                       ctfp_ctf2_suggest(r, ctfp_map_nearest(&r->names, &r->aliases, type->text),
                                         "an alias must be declared before its use"),
                       "there is no alias named '%.60s'", type->text);
    return meaning;
}

void ctfp_ctf2_build(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    if (r->depth++ > CTFP_MAX_NESTING)
        ctfp_ctf2_fail(r, type->place, NULL, "this is nested more than %d deep", CTFP_MAX_NESTING);
    type = unalias(r, type);
    r->build(r, type, field);
    ctfp_ctf2_finish(r, type);
    r->model->largest_align = CTFP_MAX(r->model->largest_align, field->align);
    r->depth--;
}

static struct ctfp_field *new_fields(struct ctf2_reader *r, size_t count, struct ctfp_place place)
{
    ctfp_ctf2_spend(r, count, place);
    return ctfp_arena_alloc(r->is_trial ? &r->scratch : &r->model->arena, count,
                            sizeof(struct ctfp_field));
}

static struct ctfp_field *new_root(struct ctf2_reader *r, const struct json *type)
{
    struct ctfp_field *root = new_fields(r, 1, type->place);
    *root = (struct ctfp_field){.place = type->place, .align = 1};
    return root;
}

/* It is built once here, so that a mistake is found even if nothing uses it. */
void ctfp_ctf2_declare_alias(struct ctf2_reader *r, struct json *name, struct json *type)
{
    r->is_trial = true;
    ctfp_ctf2_build(r, type, new_root(r, type));
    r->is_trial = false;
    if (ctfp_map_add(&r->names, &r->scratch, &r->aliases, ctfp_ctf2_string(r, name),
                     unalias(r, type)))
        ctfp_ctf2_fail(r, name->place, NULL, "there are two aliases named '%.60s'", name->text);
}

struct ctfp_field *ctfp_ctf2_build_scope(struct ctf2_reader *r, enum ctf2_scope scope,
                                         struct json *type)
{
    r->scope = scope;
    for (int later = (int)scope; later < CTF2_SCOPE_COUNT; later++)
        r->scopes[later] = NULL;
    if (!type)
        return NULL;
    r->scopes[scope] = new_root(r, type);
    ctfp_ctf2_build(r, type, r->scopes[scope]);
    return r->scopes[scope];
}

void ctfp_ctf2_open(struct ctf2_reader *r, struct ctfp_field *field, enum ctfp_field_kind kind,
                    size_t child_count)
{
    field->kind = kind;
    field->children = new_fields(r, child_count, field->place);
}

struct ctfp_field *ctfp_ctf2_add_child(struct ctf2_reader *r, struct ctfp_field *parent,
                                       const char *name, struct ctfp_place place)
{
    struct ctfp_field *child = &parent->children[parent->child_count++];
    *child = (struct ctfp_field){.name = name, .place = place, .parent = parent, .align = 1};
    if (name && ctfp_map_add(&r->names, &r->scratch, parent, name, child))
        ctfp_ctf2_fail(r, place, NULL, "there are two %s named '%.60s'",
                       parent->kind == CTFP_VARIANT ? "options" : "members", name);
    return child;
}

uint32_t ctfp_ctf2_alignment(struct ctf2_reader *r, struct json *value, uint32_t least)
{
    uint64_t align = ctfp_ctf2_unsigned(r, value, least, CTFP_MAX_ALIGN_BITS, least);
    if (align & (align - 1))
        ctfp_ctf2_fail(r, value->place, NULL, "an alignment must be a power of two");
    return (uint32_t)align;
}

void ctfp_ctf2_set_width(struct ctf2_reader *r, struct ctfp_field *field, struct json *bits)
{
    field->kind = CTFP_INTEGER;
    field->base = 10;
    field->bits = (uint32_t)ctfp_ctf2_unsigned(r, bits, 1, CTFP_MAX_NUMBER_BITS, 0);
    ctfp_ctf2_spend(r, ctfp_words_for(field->bits) - 1, bits->place);
}

void ctfp_ctf2_set_base(struct ctf2_reader *r, struct ctfp_field *field, struct json *base)
{
    uint64_t number = ctfp_ctf2_unsigned(r, base, 0, UINT64_MAX, 10);
    if (number != 2 && number != 8 && number != 10 && number != 16)
        ctfp_ctf2_fail(r, base->place, NULL, "a base is 2, 8, 10 or 16");
    field->base = (uint8_t)number;
}

void ctfp_ctf2_make_leb128(struct ctfp_field *field)
{
    field->kind = CTFP_INTEGER;
    field->is_leb128 = true;
    field->bits = 64;
    field->base = 10;
    field->align = 8;
}

void ctfp_ctf2_make_boolean(struct ctfp_field *field)
{
    static const char *const labels[] = {"false", "true"};
    static const struct ctfp_range ranges[] = {{0, 0, 0}, {1, UINT64_MAX, 1}};
    static const struct ctfp_enumeration truths = {
        (const char **)labels, 2, {.items = (struct ctfp_range *)ranges, .count = 2}, false};
    field->form = CTFP_FORM_BOOLEAN;
    field->enumeration = &truths;
}

unsigned ctfp_ctf2_exponent_bits(uint32_t bits)
{
    if (bits >= 128 && bits % 32 == 0)
        return (unsigned)lround(4 * log2(bits)) - 13;
    return bits == 16 ? 5 : bits == 32 ? 8 : bits == 64 ? 11 : 0;
}

/* From an integer of its width, which has its exponent's if that is not the usual one. */
void ctfp_ctf2_make_float(struct ctf2_reader *r, struct ctfp_field *field, struct ctfp_place place)
{
    field->kind = CTFP_FLOAT;
    field->form = CTFP_FORM_PLAIN;
    if (!field->exponent_bits)
        field->exponent_bits = (uint8_t)ctfp_ctf2_exponent_bits(field->bits);
    if (!field->exponent_bits)
        ctfp_ctf2_fail(r, place, NULL,
                       "a float has 16, 32 or 64 bits, or a multiple of 32 from 128 on");
    if (field->bits - field->exponent_bits > CTFP_MAX_MANTISSA_BITS)
        ctfp_ctf2_fail(r, place, NULL, "this float passes the limit of %d bits of mantissa",
                       CTFP_MAX_MANTISSA_BITS);
}

/* A text or a BLOB, whose alignment is set. */
void ctfp_ctf2_make_bytes(struct ctf2_reader *r, struct ctfp_field *field,
                          enum ctfp_field_kind kind)
{
    ctfp_ctf2_open(r, field, kind, 1);
    struct ctfp_field *byte = ctfp_ctf2_add_child(r, field, NULL, field->place);
    byte->kind = CTFP_INTEGER;
    byte->bits = 8;
    byte->base = 16;
    byte->align = CTFP_MIN(field->align, 8U);
    byte->big_endian = field->big_endian;
    byte->is_character = kind == CTFP_TEXT;
}

static uint64_t read_bound(struct ctf2_reader *r, struct json *value, bool is_signed)
{
    return is_signed ? (uint64_t)ctfp_ctf2_signed(r, value)
                     : ctfp_ctf2_unsigned(r, value, 0, UINT64_MAX, 0);
}

static struct ctfp_range read_range(struct ctf2_reader *r, struct json *item, bool is_signed)
{
    struct json *low = item;
    struct json *high = item;
    if (!ctf2_is_proposal(r)) {
        if (item->kind != JSON_ARRAY || item->count != 2)
            ctfp_ctf2_fail(r, item->place, "a set of them is written as [[1, 1], [4, 7]]",
                           "a range is an array of two integers");
        low = item->items[0];
        high = item->items[1];
    } else if (item->kind == JSON_OBJECT && !ctfp_ctf2_take(r, item, "value")) {
        low = ctfp_ctf2_require(r, item, "lower");
        high = ctfp_ctf2_require(r, item, "upper");
        ctfp_ctf2_finish(r, item);
    }
    struct ctfp_range range = {read_bound(r, low, is_signed), read_bound(r, high, is_signed), 0};
    if (is_signed ? (int64_t)range.low > (int64_t)range.high : range.low > range.high)
        ctfp_ctf2_fail(r, item->place, NULL, "this range ends before it starts");
    return range;
}

void ctfp_ctf2_add_ranges(struct ctf2_reader *r, struct json *set, size_t index,
                          struct ctfp_ranges *ranges)
{
    if (ctfp_ctf2_expect(r, set, JSON_ARRAY)->count == 0 && !ctf2_is_proposal(r))
        ctfp_ctf2_fail(r, set->place, NULL, "a set of ranges cannot be empty");
    ctfp_ctf2_spend(r, set->count, set->place);
    for (size_t i = 0; i < set->count; i++) {
        struct ctfp_range range = read_range(r, set->items[i], ranges->is_signed);
        range.index = index;
        *CTFP_PUSH(&r->model->arena, ranges->items, ranges->count) = range;
    }
}

static int by_name(const void *left, const void *right)
{
    struct json *const *a = left;
    struct json *const *b = right;
    return strcmp((*a)->name->text, (*b)->name->text);
}

/* Flags go in the order of their names, as babeltrace2 prints them. */
void ctfp_ctf2_set_labels(struct ctf2_reader *r, struct ctfp_field *field, struct json *labels)
{
    field->enumeration = labels ? labels->enumeration : NULL;
    if (!labels || field->enumeration || ctfp_ctf2_expect(r, labels, JSON_OBJECT)->count == 0)
        return;
    if (field->form == CTFP_FORM_BIT_MAP)
        qsort(labels->items, labels->count, sizeof(struct json *), by_name);

    struct ctfp_enumeration *made = CTFP_NEW(&r->model->arena, struct ctfp_enumeration);
    made->ranges.is_signed = field->is_signed;
    for (size_t i = 0; i < labels->count; i++) {
        *CTFP_PUSH(&r->model->arena, made->labels, made->label_count) =
            labels->items[i]->name->text;
        ctfp_ctf2_add_ranges(r, labels->items[i], i, &made->ranges);
    }
    for (size_t i = 0; field->form == CTFP_FORM_BIT_MAP && i < made->ranges.count; i++)
        if (made->ranges.items[i].high >= field->bits)
            ctfp_ctf2_fail(r, labels->items[made->ranges.items[i].index]->place, NULL,
                           "this flag names a bit above the field's last, %u",
                           (unsigned)field->bits - 1);
    ctfp_ranges_finish(&made->ranges);
    field->enumeration = labels->enumeration = made;
}
