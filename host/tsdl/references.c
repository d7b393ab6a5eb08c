/*
 * Finds the field that a sequence's length or a variant's tag names (section 7.3.2).
 *
 * A relative path means the nearest field in sight where it was written. If there is none, it is
 * looked for where the type is used, and then in the earlier scopes, as other readers do.
 */
#include "tsdl/parser.h"

static const char *const root_prefixes[ROOT_COUNT] = {
    "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
    "stream.event.context.", "event.context.",         "event.fields.",
};

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Splits the first name off `*path`. */
static const char *next_name(struct tsdl_parser *p, const char **path)
{
    size_t length = strcspn(*path, ".");
    const char *name = ctfp_arena_text(&p->scratch, *path, length);
    *path += length + ((*path)[length] == '.');
    return name;
}

/* A name may be used without the underscore that its declaration has. */
static void *find_name(struct tsdl_parser *p, const void *owner, const char *name)
{
    void *found = ctfp_map_get(&p->names, owner, name);
    return found ? found
                 : ctfp_map_get(&p->names, owner, ctfp_arena_join(&p->scratch, "_", name, ""));
}

struct tsdl_reference *ctfp_tsdl_reference(struct tsdl_parser *p, const struct tsdl_value *value,
                                           const char *what)
{
    if (value->kind != VALUE_PATH)
        ctfp_tsdl_fail(p, value->place, "name an earlier field, with no quotes",
                       "this cannot be %s", what);
    struct tsdl_reference *reference = CTFP_NEW(&p->scratch, struct tsdl_reference);
    *reference = (struct tsdl_reference){.path = value->text, .place = value->place};

    const char *rest = reference->path;
    const char *first = next_name(p, &rest);
    if (*rest && ctfp_tsdl_among(first, "trace stream event env"))
        return reference;
    for (const struct tsdl_scope *scope = p->scope; scope && !reference->start;
         scope = scope->outer)
        if (scope->structure)
            reference->start = find_name(p, scope->structure, first);
    if (!reference->start)
        *CTFP_PUSH(&p->scratch, p->loose, p->loose_count) = reference;
    return reference;
}

/* The index of the option that a label names, or CTFP_NO_INDEX. */
static size_t option_for(struct tsdl_parser *p, const struct tsdl_type *variant, const char *label)
{
    const struct tsdl_member *member = find_name(p, variant->members_of, label);
    return member ? member->index : CTFP_NO_INDEX;
}

static struct ctfp_ranges match_options(struct tsdl_parser *p, const struct tsdl_type *variant,
                                        const struct ctfp_enumeration *tag)
{
    struct ctfp_ranges choices = {.is_signed = tag->ranges.is_signed};
    ctfp_tsdl_spend(p, tag->ranges.count, variant->reference->place);
    for (size_t i = 0; i < tag->ranges.count; i++) {
        struct ctfp_range range = tag->ranges.items[i];
        range.index = option_for(p, variant, tag->labels[range.index]);
        if (range.index != CTFP_NO_INDEX)
            *CTFP_PUSH(&p->model->arena, choices.items, choices.count) = range;
    }
    if (choices.count == 0)
        ctfp_tsdl_fail(
            p, variant->reference->place,
            ctfp_tsdl_format(p, "name each option after a label, such as '%s'", tag->labels[0]),
            "no label of '%s' names an option of this variant", variant->reference->path);
    ctfp_ranges_finish(&choices);
    return choices;
}

static void check_key(struct tsdl_parser *p, const struct tsdl_type *type,
                      const struct ctfp_field *key)
{
    const struct tsdl_reference *reference = type->reference;
    if (type->shape.kind == CTFP_VARIANT && !key->enumeration)
        ctfp_tsdl_fail(p, reference->place, "make it an enum whose labels name the options",
                       "the tag '%s' is not an enumeration", reference->path);
    if (type->shape.kind == CTFP_ARRAY &&
        (key->kind != CTFP_INTEGER || key->is_signed || key->bits > 64))
        ctfp_tsdl_fail(p, reference->place, NULL,
                       "the length '%s' is not an unsigned integer of up to 64 bits",
                       reference->path);
}

/* So that a mistake is found even in a type that nothing uses. */
void ctfp_tsdl_check_early(struct tsdl_parser *p, const struct tsdl_type *type)
{
    const struct tsdl_member *start = type->reference->start;
    if (!start || strchr(type->reference->path, '.'))
        return;
    check_key(p, type, &start->type->shape);
    if (type->shape.kind == CTFP_VARIANT)
        match_options(p, type, start->type->shape.enumeration);
}

static bool encloses(const struct ctfp_field *field, const struct tsdl_site *site)
{
    for (; site; site = site->outer)
        if (site->field == field)
            return true;
    return false;
}

/* Only fields built so far have names in the map, so a later one is never found. */
static struct ctfp_field *follow(struct tsdl_parser *p, struct ctfp_field *field, const char *path,
                                 const struct tsdl_site *site)
{
    while (field && *path) {
        bool may_be_absent = field->kind != CTFP_STRUCT;
        field =
            field->kind == CTFP_ARRAY ? field->children : find_name(p, field, next_name(p, &path));
        if (may_be_absent && !encloses(field, site))
            return NULL;
    }
    return field;
}

static struct ctfp_field *find_key(struct tsdl_parser *p, const struct tsdl_reference *reference,
                                   const struct tsdl_site *site)
{
    const char *path = reference->path;
    if (reference->start) {
        next_name(p, &path);
        return follow(p, reference->start->latest, path, site);
    }
    for (int root = 0; root <= (int)site->root; root++)
        if (after_prefix(path, root_prefixes[root]))
            return follow(p, site->roots[root], after_prefix(path, root_prefixes[root]), site);

    struct ctfp_field *key = NULL;
    for (const struct tsdl_site *outer = site->outer; outer && !key; outer = outer->outer) {
        if (outer->field->kind == CTFP_STRUCT)
            key = follow(p, outer->field, path, site);
        if (encloses(key, site))
            key = NULL;
    }
    for (int root = (int)site->root - 1; root >= 0 && !key; root--)
        key = follow(p, site->roots[root], path, site);
    return key;
}

_Noreturn static void refuse(struct tsdl_parser *p, const struct tsdl_reference *reference,
                             const struct tsdl_site *site)
{
    const char *nearest = NULL;
    for (; site && !nearest; site = site->outer)
        nearest = ctfp_map_nearest(&p->names, site->field, reference->path);
    ctfp_tsdl_fail(p, reference->place,
                   ctfp_tsdl_suggest(p, nearest, "a length or tag must be declared before its use"),
                   "no earlier field is named '%s'", reference->path);
}

static uint64_t length_from_env(struct tsdl_parser *p, const struct tsdl_reference *reference)
{
    const struct ctfp_env_entry *entry =
        ctfp_map_get(&p->names, &p->model->env, after_prefix(reference->path, "env."));
    if (!entry || entry->text || entry->number < 0)
        ctfp_tsdl_fail(p, reference->place, "give it a number in the env block",
                       "'%s' is not a length", reference->path);
    return (uint64_t)entry->number;
}

void ctfp_tsdl_resolve(struct tsdl_parser *p, const struct tsdl_type *type,
                       const struct tsdl_site *site)
{
    struct ctfp_field *field = site->field;
    if (!type->reference)
        return;
    type->reference->resolved = true;
    if (field->kind == CTFP_ARRAY && after_prefix(type->reference->path, "env.")) {
        field->length = length_from_env(p, type->reference);
        return;
    }

    struct ctfp_field *key = find_key(p, type->reference, site);
    if (!key)
        refuse(p, type->reference, site);
    check_key(p, type, key);
    if (field->kind == CTFP_VARIANT)
        field->choices = match_options(p, type, key->enumeration);
    if (!key->key_number)
        key->key_number = ++p->model->key_count;
    field->key = key;
}

void ctfp_tsdl_check_loose(struct tsdl_parser *p)
{
    for (size_t i = 0; i < p->loose_count; i++)
        if (!p->loose[i]->resolved)
            refuse(p, p->loose[i], NULL);
}
