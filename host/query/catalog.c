#include "query/catalog.h"

#include <fnmatch.h>

bool ctfp_catalog_match(const struct ctfp_catalog *catalog, const char *glob, bool *fits,
                        struct ctfp_message *error)
{
    struct ctfp_spelling spelling = {.typed = glob};
    const char *holder = NULL;
    bool fits_any = false;
    for (size_t i = 0; i < catalog->count; i++) {
        const char *name = catalog->classes[i]->name;
        if (strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0)
            fits[i] = fits_any = true;
        ctfp_spelling_offer(&spelling, name);
        holder = !holder && strstr(name, glob) ? name : holder;
    }
    if (fits_any)
        return true;
    ctfp_fail(error, NULL, "no event is named '%s'", glob);
    if (spelling.best)
        return ctfp_hint(error, "did you mean '%s'?", spelling.best);
    if (strpbrk(glob, ",|"))
        return ctfp_hint(error, "to choose several events, give the option once for each");
    if (holder)
        return ctfp_hint(error, "did you mean '%s', or '*%s*'?", holder, glob);
    return ctfp_hint(error, "'ctfprobe check' lists the events of a trace");
}

/* Cuts `text` at the first `separator`, and returns what follows it or NULL. */
static char *split(char *text, char separator)
{
    char *found = text ? strchr(text, separator) : NULL;
    if (found)
        *found++ = '\0';
    return found;
}

struct side {
    const char *glob;
    bool starts;
};

static bool cast_side(const struct ctfp_catalog *catalog, struct ctfp_arena *arena,
                      struct side side, struct ctfp_pair_role *roles, struct ctfp_message *error)
{
    bool *fits = ctfp_arena_alloc(arena, catalog->count, sizeof *fits);
    if (!ctfp_catalog_match(catalog, side.glob, fits, error))
        return false;
    bool may_appear = false;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_event_class *class = catalog->classes[i];
        if (!fits[i])
            continue;
        if (!class->stream->clock)
            return ctfp_fail(error, NULL, "event '%s' has no time, so it has no latency",
                             class->name);
        *(side.starts ? &roles[i].starts : &roles[i].ends) = true;
        may_appear |= ctfp_may_appear(catalog, i);
    }
    if (may_appear)
        return true;
    ctfp_fail(error, NULL, "the filters leave out '%s', so it cannot be paired", side.glob);
    return ctfp_hint(error, "--event must name both events, and --where hides one that lacks its "
                            "fields");
}

static const struct ctfp_clock *common_clock(const struct ctfp_catalog *catalog,
                                             const struct ctfp_pair_role *roles)
{
    const struct ctfp_clock *common = NULL;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_clock *clock = catalog->classes[i]->stream->clock;
        if (!roles[i].starts && !roles[i].ends)
            continue;
        if (common && (clock->frequency != common->frequency ||
                       clock->offset_seconds != common->offset_seconds ||
                       clock->offset_cycles != common->offset_cycles))
            return NULL;
        common = clock;
    }
    return common;
}

static bool is_numbered(const struct ctfp_catalog *catalog, const struct ctfp_pair_role *roles)
{
    for (size_t i = 0; i < catalog->count; i++)
        if ((roles[i].starts || roles[i].ends) &&
            !catalog->classes[i]->stream->roles[CTFP_ROLE_SEQUENCE])
            return false;
    return true;
}

struct ctfp_pair *ctfp_pair_new(const struct ctfp_catalog *catalog, struct ctfp_arena *arena,
                                const char *text, enum ctfp_pairing pairing,
                                struct ctfp_message *error)
{
    char *start = ctfp_arena_text(arena, text, strlen(text));
    char *end = split(start, ',');
    const char *key = split(end, ',');
    if (!end) {
        ctfp_fail(error, NULL, "'%s' is not a pair of events", text);
        ctfp_hint(error, "write START,END or START,END,KEY");
        return NULL;
    }

    struct ctfp_pair_role *roles = ctfp_arena_alloc(arena, catalog->count, sizeof *roles);
    bool sides_differ = false;
    if (!cast_side(catalog, arena, (struct side){start, true}, roles, error) ||
        !cast_side(catalog, arena, (struct side){end, false}, roles, error) ||
        (key && !ctfp_bind_pair_keys(catalog, arena, ctfp_arena_text(arena, text, strlen(text)),
                                     (size_t)(key - start), roles, &sides_differ, error)))
        return NULL;
    struct ctfp_pair *pair = CTFP_NEW(arena, struct ctfp_pair);
    *pair = (struct ctfp_pair){
        .start = start,
        .end = end,
        .key = key,
        /* An event that is paired with itself is never open twice. */
        .pairing = strcmp(start, end) == 0 && !sides_differ ? CTFP_PAIR_LATEST : pairing,
        .roles = roles,
        .clock = common_clock(catalog, roles),
        .is_numbered = is_numbered(catalog, roles),
    };
    return pair;
}

bool ctfp_pair_can_measure(const struct ctfp_pair *pair, const struct ctfp_moment *length,
                           struct ctfp_message *error)
{
    return !length->in_cycles || pair->clock ||
           ctfp_fail(error, NULL,
                     "'%s' and '%s' are on several clocks, so their longest latency must be a time",
                     pair->start, pair->end);
}

int64_t ctfp_catalog_origin(const struct ctfp_catalog *catalog)
{
    int64_t origin = INT64_MAX;
    for (size_t i = 0; i < catalog->count; i++)
        if (catalog->classes[i]->stream->clock)
            origin = CTFP_MIN(origin, catalog->classes[i]->stream->clock->offset_seconds);
    return origin == INT64_MAX ? 0 : origin;
}
