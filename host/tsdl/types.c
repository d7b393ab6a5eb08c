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

/* The width that a name like uint12_t or int7_t implies, or 0. */
static unsigned implied_width(const char *name)
{
    name += name[0] == 'u';
    if (strncmp(name, "int", 3) != 0 || name[3] < '1' || name[3] > '9')
        return 0;
    char *end;
    unsigned long bits = strtoul(name + 3, &end, 10);
    return strcmp(end, "_t") == 0 && bits <= CTFP_MAX_NUMBER_BITS ? (unsigned)bits : 0;
}

static const char *declaration_hint(struct tsdl_parser *p, const char *name)
{
    unsigned bits = implied_width(name);
    if (bits)
        return ctfp_tsdl_format(
            p, "declare it first: typealias integer { size = %u; signed = %s; } := %s;", bits,
            name[0] == 'u' ? "false" : "true", name);
    if (ctfp_tsdl_among(name, "float double"))
        return ctfp_tsdl_format(
            p, "declare it first: typealias floating_point { %s } := %s;",
            name[0] == 'f' ? "exp_dig = 8; mant_dig = 24;" : "exp_dig = 11; mant_dig = 53;", name);

    const char *nearest = NULL;
    for (const struct tsdl_scope *scope = p->scope; scope && !nearest; scope = scope->outer)
        nearest = ctfp_map_nearest(&p->names, scope, name);
    const char *tagged = ctfp_tsdl_format(p, "struct %s", name);
    if (ctfp_tsdl_find_type(p, tagged) ||
        ctfp_tsdl_find_type(p, tagged = ctfp_tsdl_format(p, "enum %s", name)))
        nearest = tagged;
    return ctfp_tsdl_suggest(p, nearest, "TSDL has no built-in types: declare each before its use");
}

const struct tsdl_type *ctfp_tsdl_named_type(struct tsdl_parser *p, const char *name,
                                             struct ctfp_place place)
{
    const struct tsdl_type *type = ctfp_tsdl_find_type(p, name);
    if (!type)
        ctfp_tsdl_fail(p, place, declaration_hint(p, name), "the type '%s' is not declared", name);
    return type;
}
