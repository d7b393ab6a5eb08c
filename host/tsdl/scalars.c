/* Integers, floats, strings and enumerations (sections 4.1 and 4.2.5). */
#include <inttypes.h>

#include "tsdl/parser.h"

struct tsdl_type *ctfp_tsdl_new_type(struct tsdl_parser *p, enum ctfp_field_kind kind,
                                     struct ctfp_place place)
{
    struct tsdl_type *type = CTFP_NEW(&p->scratch, struct tsdl_type);
    type->shape = (struct ctfp_field){.kind = kind, .place = place, .align = 1};
    type->members_of = type;
    return type;
}

static void take_layout(struct tsdl_parser *p, struct tsdl_block *block, struct tsdl_type *type)
{
    enum {
        LITTLE,
        BIG,
        NATIVE
    };
    static const struct tsdl_choice orders[] = {
        {"le", LITTLE}, {"be network", BIG}, {"native", NATIVE}, {0}};

    const struct tsdl_value *order = ctfp_tsdl_take(p, block, "byte_order");
    int chosen = order ? ctfp_tsdl_choose(p, order, "'byte_order'", orders) : NATIVE;
    type->native_order = chosen == NATIVE;
    type->shape.big_endian = chosen == BIG;

    const struct tsdl_value *align = ctfp_tsdl_take(p, block, "align");
    type->shape.align = align ? ctfp_tsdl_alignment(p, align) : type->shape.bits % 8 ? 1 : 8;
}

static bool take_encoding(struct tsdl_parser *p, struct tsdl_block *block)
{
    static const struct tsdl_choice encodings[] = {
        {"UTF8 utf8", true}, {"ASCII ascii", true}, {"none NONE", false}, {0}};
    const struct tsdl_value *encoding = ctfp_tsdl_take(p, block, "encoding");
    return encoding && ctfp_tsdl_choose(p, encoding, "'encoding'", encodings);
}

const struct tsdl_type *ctfp_tsdl_integer(struct tsdl_parser *p)
{
    static const struct tsdl_choice bases[] = {{"10 decimal dec d i u", 10},
                                               {"16 hexadecimal hex x X p", 16},
                                               {"8 octal oct o", 8},
                                               {"2 binary bin b", 2},
                                               {0}};
    struct tsdl_block *block = ctfp_tsdl_block(p);
    struct tsdl_type *type = ctfp_tsdl_new_type(p, CTFP_INTEGER, block->place);
    struct ctfp_field *shape = &type->shape;

    const struct tsdl_value *size = ctfp_tsdl_require(p, block, "size", "8");
    shape->bits = (uint32_t)ctfp_tsdl_unsigned(p, size, "a size in bits", 1, CTFP_MAX_NUMBER_BITS);
    take_layout(p, block, type);
    shape->is_signed = ctfp_tsdl_boolean(p, ctfp_tsdl_take(p, block, "signed"), "'signed'");
    shape->is_character = take_encoding(p, block);
    const struct tsdl_value *base = ctfp_tsdl_take(p, block, "base");
    shape->base = (uint8_t)(base ? ctfp_tsdl_choose(p, base, "'base'", bases) : 10);

    type->clock = ctfp_tsdl_take(p, block, "map");
    if (type->clock && shape->bits > 64)
        ctfp_tsdl_fail(p, size->place, NULL, "a clock's value has at most 64 bits");
    ctfp_tsdl_finish_block(p, block);
    return type;
}

const struct tsdl_type *ctfp_tsdl_float(struct tsdl_parser *p)
{
    struct tsdl_block *block = ctfp_tsdl_block(p);
    struct tsdl_type *type = ctfp_tsdl_new_type(p, CTFP_FLOAT, block->place);

    /* `mant_dig` counts the leading one, which is not stored; the sign takes its place. */
    uint64_t exponent = ctfp_tsdl_unsigned(p, ctfp_tsdl_require(p, block, "exp_dig", "8"),
                                           "'exp_dig'", 1, CTFP_MAX_EXPONENT_BITS);
    uint64_t mantissa = ctfp_tsdl_unsigned(p, ctfp_tsdl_require(p, block, "mant_dig", "24"),
                                           "'mant_dig'", 1, CTFP_MAX_MANTISSA_BITS);
    type->shape.exponent_bits = (uint8_t)exponent;
    type->shape.bits = (uint32_t)(exponent + mantissa);
    take_layout(p, block, type);
    ctfp_tsdl_finish_block(p, block);
    return type;
}

const struct tsdl_type *ctfp_tsdl_string(struct tsdl_parser *p)
{
    struct tsdl_type *type = ctfp_tsdl_new_type(p, CTFP_STRING, p->token.place);
    type->shape.align = 8;
    if (ctfp_tsdl_is(&p->next, "{")) {
        struct tsdl_block *block = ctfp_tsdl_block(p);
        take_encoding(p, block);
        ctfp_tsdl_finish_block(p, block);
    } else {
        ctfp_tsdl_advance(p);
    }
    return type;
}

static uint64_t largest_value(const struct ctfp_field *container)
{
    return ctfp_mask(container->bits - container->is_signed);
}

static const char *range_hint(struct tsdl_parser *p, const struct ctfp_field *container)
{
    uint64_t most = largest_value(container);
    return ctfp_tsdl_format(p, "its %u-bit integer holds %s%" PRIu64 " to %" PRIu64,
                            (unsigned)container->bits, container->is_signed ? "-" : "",
                            container->is_signed ? most + 1 : 0, most);
}

static uint64_t read_bound(struct tsdl_parser *p, const struct ctfp_field *container)
{
    struct tsdl_value value = ctfp_tsdl_value(p);
    if (value.kind != VALUE_NUMBER)
        ctfp_tsdl_fail(p, value.place, "TSDL has no named constants: write the number",
                       "a label's value must be a number");
    if (value.negative && !container->is_signed && p->events)
        ctfp_tsdl_fail(p, value.place, "give it a signed integer, as in 'enum : int8_t { ... }'",
                       "this value is negative, and the enumeration is not signed");
    if ((value.negative && !container->is_signed) ||
        value.magnitude - value.negative > largest_value(container))
        ctfp_tsdl_fail(p, value.place, range_hint(p, container),
                       "this value does not fit the enumeration");
    return value.negative ? -value.magnitude : value.magnitude;
}

static size_t label_index(struct tsdl_parser *p, struct ctfp_enumeration *enumeration,
                          const char *label)
{
    size_t *index = CTFP_NEW(&p->scratch, size_t);
    const size_t *earlier = ctfp_map_add(&p->names, &p->scratch, enumeration, label, index);
    if (earlier)
        return *earlier;
    *index = enumeration->label_count;
    *CTFP_PUSH(&p->model->arena, enumeration->labels, enumeration->label_count) = label;
    return *index;
}

static void read_enumerator(struct tsdl_parser *p, const struct ctfp_field *container,
                            struct ctfp_enumeration *enumeration)
{
    struct ctfp_ranges *ranges = &enumeration->ranges;
    if (p->token.kind != TOKEN_WORD && p->token.kind != TOKEN_STRING)
        ctfp_tsdl_unexpected(p, "a label");
    struct tsdl_token label = ctfp_tsdl_advance(p);
    struct ctfp_range range = {.index = label_index(p, enumeration, label.text)};

    if (ctfp_tsdl_accept(p, "=")) {
        range.low = read_bound(p, container);
        range.high = ctfp_tsdl_accept(p, "...") ? read_bound(p, container) : range.low;
    } else if (ranges->count) {
        uint64_t before = ranges->items[ranges->count - 1].high;
        if (before == largest_value(container))
            ctfp_tsdl_fail(p, label.place, range_hint(p, container), "no value is left for '%s'",
                           label.text);
        range.low = range.high = before + 1;
    }
    if (container->is_signed ? (int64_t)range.high < (int64_t)range.low : range.high < range.low)
        ctfp_tsdl_fail(p, label.place, "put the lower bound first", "the range of '%s' is empty",
                       label.text);
    *CTFP_PUSH(&p->model->arena, ranges->items, ranges->count) = range;
}

static uint32_t bits_needed(const struct ctfp_ranges *ranges)
{
    uint32_t bits = 1;
    for (size_t i = 0; i < ranges->count; i++)
        while (ranges->items[i].high > ctfp_mask(bits))
            bits++;
    return bits;
}

/* At the opening brace. With no container, it takes as many bits as its values need. */
const struct tsdl_type *ctfp_tsdl_enum_body(struct tsdl_parser *p,
                                            const struct tsdl_type *container,
                                            struct ctfp_place place)
{
    struct tsdl_type *type = ctfp_tsdl_plain_integer(p, 64, 10, place);
    if (container)
        *type = *container;
    struct ctfp_field *shape = &type->shape;
    if (shape->kind != CTFP_INTEGER || shape->enumeration || shape->bits > 64)
        ctfp_tsdl_fail(p, place, "name one, as in 'enum : uint8_t { ... }'",
                       "an enumeration rests on an integer of up to 64 bits");
    struct ctfp_enumeration *enumeration = CTFP_NEW(&p->model->arena, struct ctfp_enumeration);
    enumeration->ranges.is_signed = shape->is_signed;

    ctfp_tsdl_expect(p, "{");
    struct ctfp_place opening = p->previous.place;
    while (ctfp_tsdl_body_continues(p, opening)) {
        read_enumerator(p, shape, enumeration);
        if (ctfp_tsdl_is(&p->token, ";"))
            ctfp_tsdl_fail(p, p->token.place, "write ',' between labels, and '}' after the last",
                           "';' does not belong in an enumeration");
        if (!ctfp_tsdl_is(&p->token, "}"))
            ctfp_tsdl_expect(p, ",");
    }
    if (enumeration->label_count == 0)
        ctfp_tsdl_fail(p, opening, NULL, "an enumeration needs at least one label");
    ctfp_ranges_finish(&enumeration->ranges);

    if (!container)
        shape->bits = bits_needed(&enumeration->ranges);
    shape->enumeration = enumeration;
    shape->is_character = false;
    return type;
}
