/* Parses the expressions of a key, and binds them to each class. */
#include "base/map.h"
#include "query/key.h"

/* What is known from the metadata is entered now, so that jobs need not. */
static const uint32_t *enter_constants(struct ctfp_keys *keys, struct ctfp_arena *arena,
                                       struct ctfp_map *known, const struct ctfp_term *term)
{
    if (term->kind == CTFP_TERM_TEXT) {
        uint32_t *entry = CTFP_NEW(arena, uint32_t);
        *entry = ctfp_enter_text(&keys->dictionary, term->text, SIZE_MAX);
        return entry;
    }
    const struct ctfp_field *field = term->kind == CTFP_TERM_NAME ? term->path.field : NULL;
    const struct ctfp_enumeration *enumeration =
        field && field->form == CTFP_FORM_PLAIN ? field->enumeration : NULL;
    uint32_t *entries = enumeration ? ctfp_map_get(known, enumeration, "") : NULL;
    if (entries || !enumeration)
        return entries;
    entries = ctfp_arena_alloc(arena, enumeration->label_count + 1, sizeof *entries);
    for (size_t i = 0; i < enumeration->label_count; i++)
        entries[i] = ctfp_enter_text(
            &keys->dictionary,
            (struct ctfp_text){enumeration->labels[i], strlen(enumeration->labels[i])}, SIZE_MAX);
    ctfp_map_add(known, arena, enumeration, "", entries);
    return entries;
}

/* Part of an address is shown as the address is. */
static uint8_t base_of(const struct ctfp_term *term)
{
    while (term->kind >= CTFP_TERM_BIT_OR)
        term = term->left;
    return term->kind == CTFP_TERM_NAME && term->path.field->base == 16 ? 16 : 10;
}

struct binding {
    struct ctfp_keys *keys;
    struct ctfp_arena *arena;
    const struct ctfp_catalog *catalog;
    struct ctfp_term **bound[CTFP_MOST_KEY_PARTS]; /* by class index */
    struct ctfp_map enumerations;
};

static bool add_part(struct binding *b, const char *text, size_t *at, struct ctfp_message *error)
{
    struct ctfp_keys *keys = b->keys;
    size_t first = *at + strspn(text + *at, " ");
    struct ctfp_term *parsed = ctfp_where_parse_part(b->arena, "--by", text, at, ",", error);
    if (!parsed)
        return false;
    if (keys->part_count == CTFP_MOST_KEY_PARTS)
        return ctfp_fail_at(error, parsed->place, "events can be grouped by up to %d expressions",
                            CTFP_MOST_KEY_PARTS);
    struct ctfp_term **bound = b->bound[keys->part_count] =
        ctfp_arena_alloc(b->arena, b->catalog->count, sizeof(struct ctfp_term *));
    keys->texts[keys->part_count++] = ctfp_arena_text(b->arena, text + first, *at - first);
    return ctfp_where_bind_value(b->arena, parsed, b->catalog, bound, error);
}

/* NULL if the class lacks some part. */
static const struct ctfp_key_part *parts_of(struct binding *b, size_t index)
{
    struct ctfp_keys *keys = b->keys;
    for (size_t i = 0; i < keys->part_count; i++)
        if (!b->bound[i][index])
            return NULL;
    struct ctfp_key_part *parts = ctfp_arena_alloc(b->arena, keys->part_count, sizeof *parts);
    for (size_t i = 0; i < keys->part_count; i++) {
        struct ctfp_term *term = b->bound[i][index];
        parts[i] =
            (struct ctfp_key_part){term, enter_constants(keys, b->arena, &b->enumerations, term)};
        if (!keys->integers[i].bits)
            keys->integers[i] =
                (struct ctfp_field){.kind = CTFP_INTEGER, .bits = 64, .base = base_of(term)};
    }
    return parts;
}

bool ctfp_keys_init(struct ctfp_keys *keys, struct ctfp_arena *arena,
                    const struct ctfp_catalog *catalog, const char *const *texts, size_t count,
                    struct ctfp_message *error)
{
    if (!ctfp_dictionary_init(&keys->dictionary))
        return ctfp_fail_memory(error);
    keys->part_count = 0;
    struct binding binding = {.keys = keys, .arena = arena, .catalog = catalog};
    for (size_t i = 0; i < count; i++) {
        const char *text = ctfp_arena_text(arena, texts[i], strlen(texts[i]));
        size_t at = 0;
        do {
            if (!add_part(&binding, text, &at, error))
                return false;
        } while (text[at++]);
    }
    bool has_any = false;
    keys->parts = ctfp_arena_alloc(arena, catalog->count, sizeof(struct ctfp_key_part *));
    for (size_t i = 0; i < catalog->count; i++)
        has_any |= (keys->parts[i] = parts_of(&binding, i)) != NULL;
    keys->dictionary.bytes = 0; /* the limit is on what events bring */
    if (keys->dictionary.has_failed)
        return ctfp_fail_memory(error);
    return has_any || ctfp_fail(error, NULL, "no one event has all the fields to group by");
}

void ctfp_keys_free(struct ctfp_keys *keys)
{
    ctfp_dictionary_free(&keys->dictionary);
}
