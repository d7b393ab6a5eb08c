/* The names of types, in lexical scopes (section 7.3.1). `struct x` is a name like any other. */
#include <stdlib.h>

#include "tsdl/parser.h"

struct definition {
    const struct tsdl_type *type;
    struct ctfp_place place;
};

void ctfp_tsdl_define(struct tsdl_parser *p, const char *name, struct ctfp_place place,
                      const struct tsdl_type *type)
{
    struct definition *definition = CTFP_NEW(&p->scratch, struct definition);
    *definition = (struct definition){type, place};
    const struct definition *first =
        ctfp_map_add(&p->names, &p->scratch, p->scope, name, definition);
    if (first)
        ctfp_tsdl_fail(p, place, ctfp_tsdl_first_at(p, first->place),
                       "the type '%s' is declared twice", name);
}

const struct tsdl_type *ctfp_tsdl_find_type(struct tsdl_parser *p, const char *name)
{
    for (const struct tsdl_scope *scope = p->scope; scope; scope = scope->outer) {
        const struct definition *definition = ctfp_map_get(&p->names, scope, name);
        if (definition)
            return definition->type;
    }
    return NULL;
}

/* The width that a name like uint12_t, int7_t or hex20_t implies, or 0. */
static unsigned implied_width(const char *name)
{
    bool is_unsigned = name[0] == 'u';
    name += is_unsigned;
    if ((strncmp(name, "int", 3) != 0 && (is_unsigned || strncmp(name, "hex", 3) != 0)) ||
        name[3] < '1' || name[3] > '9')
        return 0;
    char *end;
    unsigned long bits = strtoul(name + 3, &end, 10);
    return strcmp(end, "_t") == 0 && bits <= CTFP_MAX_NUMBER_BITS ? (unsigned)bits : 0;
}

struct tsdl_type *ctfp_tsdl_plain_integer(struct tsdl_parser *p, uint32_t bits, uint8_t base,
                                          struct ctfp_place place)
{
    struct tsdl_type *type = ctfp_tsdl_new_type(p, CTFP_INTEGER, place);
    type->shape.bits = bits;
    type->shape.base = base;
    return type;
}

/* What an events file may use without declaring it, or NULL. */
static const struct tsdl_type *built_in(struct tsdl_parser *p, const char *name,
                                        struct ctfp_place place)
{
    static const struct {
        const char *name;
        struct ctfp_field shape;
    } words[] = {
        {"bool", {.kind = CTFP_INTEGER, .align = 1, .bits = 1, .base = 10}},
        {"char", {.kind = CTFP_INTEGER, .align = 8, .bits = 8, .base = 10, .is_character = true}},
        {"float", {.kind = CTFP_FLOAT, .align = 1, .bits = 32, .exponent_bits = 8}},
        {"double", {.kind = CTFP_FLOAT, .align = 1, .bits = 64, .exponent_bits = 11}},
    };
    struct tsdl_type *type =
        ctfp_tsdl_plain_integer(p, implied_width(name), name[0] == 'h' ? 16 : 10, place);
    type->shape.is_signed = name[0] == 'i';
    for (size_t i = 0; i < CTFP_COUNT(words); i++)
        if (strcmp(name, words[i].name) == 0)
            type->shape = words[i].shape;
    return type->shape.bits ? type : NULL;
}

static const char *declaration_hint(struct tsdl_parser *p, const char *name)
{
    unsigned bits = implied_width(name);
    const char *keyword = p->is_draft ? "typedef" : "typealias";
    const char *sign = p->is_draft ? ":" : ":=";
    if (bits)
        return ctfp_tsdl_format(p,
                                "declare it first: %s integer { size = %u; signed = %s; } %s %s;",
                                keyword, bits, name[0] == 'i' ? "true" : "false", sign, name);
    if (ctfp_tsdl_among(name, "float double"))
        return ctfp_tsdl_format(p, "declare it first: %s floating_point { %s } %s %s;", keyword,
                                name[0] == 'f' ? "exp_dig = 8; mant_dig = 24;"
                                               : "exp_dig = 11; mant_dig = 53;",
                                sign, name);

    const char *nearest = NULL;
    for (const struct tsdl_scope *scope = p->scope; scope && !nearest; scope = scope->outer)
        nearest = ctfp_map_nearest(&p->names, scope, name);
    const char *tagged = ctfp_tsdl_format(p, "struct %s", name);
    if (ctfp_tsdl_find_type(p, tagged) ||
        ctfp_tsdl_find_type(p, tagged = ctfp_tsdl_format(p, "enum %s", name)))
        nearest = tagged;
    return ctfp_tsdl_suggest(p, nearest,
                             p->events ? "built in are uintN_t, intN_t and hexN_t for any width N, "
                                         "bool, char, float and double"
                                       : "TSDL has no built-in types: declare each before its use");
}

const struct tsdl_type *ctfp_tsdl_named_type(struct tsdl_parser *p, const char *name,
                                             struct ctfp_place place)
{
    const struct tsdl_type *type = ctfp_tsdl_find_type(p, name);
    if (!type && p->events)
        type = built_in(p, name, place);
    if (!type)
        ctfp_tsdl_fail(p, place, declaration_hint(p, name), "the type '%s' is not declared", name);
    return type;
}
