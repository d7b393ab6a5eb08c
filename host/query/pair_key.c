/* The key by which the events of a pair find each other. */
#include "query/matcher.h"
#include "query/where.h"

static uint64_t digest_of(const struct ctfp_term *term)
{
    if (term->type == CTFP_TYPE_TEXT)
        return ctfp_mix_bytes(0, term->text.bytes, term->text.length);
    /* High words that only extend the lowest add nothing, so keys of any two widths can meet. */
    uint64_t digest = term->words[0];
    for (size_t i = 1; i < term->word_count; i++)
        if (term->words[i] != -(uint64_t)term->is_negative)
            digest = ctfp_mix_key(ctfp_mix_key(digest, i), term->words[i]);
    return digest;
}

bool ctfp_read_key(const struct ctfp_pair_key *parts, const struct ctfp_event *event, uint64_t *key)
{
    *key = 0;
    for (size_t i = 0; i < parts->count; i++) {
        struct ctfp_term *term = parts->terms[i];
        bool is_word = term->kind == CTFP_TERM_NAME && term->type == CTFP_TYPE_INTEGER &&
                       term->word_count == 1 && term->path.offset != CTFP_NO_INDEX;
        if (!is_word && !ctfp_where_evaluate(term, event))
            return false;
        uint64_t digest = is_word ? event->values[term->path.offset] : digest_of(term);
        *key = i ? ctfp_mix_key(ctfp_mix_key(0, *key), i) ^ digest : digest;
    }
    return true;
}

struct binder {
    struct ctfp_arena *arena;
    const struct ctfp_catalog *catalog;
    struct ctfp_pair_role *roles;
    const char *text;
    struct ctfp_message *error;
};

/* A field's name needs no quotes here, whatever characters CTF 2 has given it. */
static struct ctfp_term *read_part(const struct binder *b, size_t *at)
{
    size_t length = strcspn(b->text + *at, ",=");
    const char *name = ctfp_arena_text(b->arena, b->text + *at, length);
    bool is_whole = strncmp(b->text + *at + length, "==", 2) != 0;
    for (size_t i = 0; is_whole && i < b->catalog->count; i++) {
        if (!ctfp_path_find(b->arena, b->catalog->classes[i], name, NULL).field)
            continue;
        struct ctfp_term *term = CTFP_NEW(b->arena, struct ctfp_term);
        *term = (struct ctfp_term){
            .kind = CTFP_TERM_NAME, .name = name, .place = {"--pair", b->text, 1, (uint32_t)*at}};
        *at += length;
        return term;
    }
    return ctfp_where_parse_part(b->arena, "--pair", b->text, at, ",=", b->error);
}

static bool refuse(const struct binder *b, const struct ctfp_event_class *class,
                   const struct ctfp_term *parsed, const struct ctfp_term *bound)
{
    bool is_name = parsed->kind == CTFP_TERM_NAME;
    if (is_name && (bound || parsed->trouble))
        return ctfp_fail(b->error, NULL, "the key '%s' is neither an integer nor text",
                         parsed->name);
    if (bound)
        return ctfp_fail_at(b->error, parsed->place, "this key is neither an integer nor text");
    if (is_name)
        ctfp_fail(b->error, NULL, "event '%s' has no field '%s' to pair by", class->name,
                  parsed->name);
    else
        ctfp_fail_at(b->error, parsed->place, "event '%s' lacks a field of this key", class->name);
    return parsed->spelling.best
               ? ctfp_hint(b->error, "did you mean '%s'?", parsed->spelling.best)
               : ctfp_hint(b->error, "if the two differ, write START_KEY=END_KEY");
}

/* Adds the part that starts at `*at` to the keys of one side. */
static bool add_part(const struct binder *b, size_t *at, bool starts)
{
    struct ctfp_catalog side = *b->catalog;
    bool *is_left_out = ctfp_arena_alloc(b->arena, side.count, sizeof *is_left_out);
    for (size_t i = 0; i < side.count; i++)
        is_left_out[i] = !(starts ? b->roles[i].starts : b->roles[i].ends);
    side.is_left_out = is_left_out;
    struct ctfp_term *parsed = read_part(b, at);
    struct ctfp_term **bound = ctfp_arena_alloc(b->arena, side.count, sizeof(struct ctfp_term *));
    if (!parsed || (!ctfp_where_bind_value(b->arena, parsed, &side, bound, b->error) &&
                    parsed->kind != CTFP_TERM_NAME))
        return false;
    for (size_t i = 0; i < side.count; i++) {
        struct ctfp_pair_key *key = starts ? &b->roles[i].start_key : &b->roles[i].end_key;
        if (is_left_out[i])
            continue;
        if (!bound[i] || bound[i]->type == CTFP_TYPE_REAL)
            return refuse(b, side.classes[i], parsed, bound[i]);
        key->terms = ctfp_arena_grow(b->arena, key->terms, key->count, sizeof(struct ctfp_term *));
        key->terms[key->count++] = bound[i];
    }
    return true;
}

bool ctfp_bind_pair_keys(const struct ctfp_catalog *catalog, struct ctfp_arena *arena,
                         const char *text, size_t at, struct ctfp_pair_role *roles,
                         bool *sides_differ, struct ctfp_message *error)
{
    struct binder binder = {arena, catalog, roles, text, error};
    do {
        size_t first = at;
        if (!add_part(&binder, &at, true))
            return false;
        *sides_differ |= text[at] == '=';
        at = text[at] == '=' ? at + 1 : first;
        if (!add_part(&binder, &at, false))
            return false;
        if (text[at] == '=')
            return ctfp_fail_at(error, (struct ctfp_place){"--pair", text, 1, (uint32_t)at},
                                "a key has only two sides, START_KEY=END_KEY");
    } while (text[at++]);
    return true;
}
