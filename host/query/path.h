/* The way to one field of an event class, worked out once and followed for each event. */
#ifndef CTFP_QUERY_PATH_H
#define CTFP_QUERY_PATH_H

#include "base/arena.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "decode/event.h"

struct ctfp_hop {
    const struct ctfp_field *field; /* a member, an option or an element */
    uint64_t index;                 /* of an element */
};

struct ctfp_path {
    const struct ctfp_field *field; /* where it leads; NULL for no path */
    enum ctfp_scope scope;
    const struct ctfp_hop *hops;
    size_t hop_count;
    size_t offset; /* among the values, or CTFP_NO_INDEX if that depends on them */
};

/* Offsets among an event's values. Each is CTFP_NO_INDEX if it depends on them, or `offset` is. */
size_t ctfp_scope_offset(const struct ctfp_event_class *class, enum ctfp_scope scope);
size_t ctfp_offset_after(const struct ctfp_field *field, uint64_t times, size_t offset);
size_t ctfp_hops_offset(const struct ctfp_hop *hops, size_t count, size_t offset);

/* Copies the hops. */
struct ctfp_path ctfp_path_make(struct ctfp_arena *arena, enum ctfp_scope scope,
                                const struct ctfp_hop *hops, size_t count, size_t offset);

/*
 * From a name such as "lanes[2].data", looked for in the payload and then in the contexts. If
 * there is no such field, `spelling` may gain the name that was meant.
 */
struct ctfp_path ctfp_path_find(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                const char *name, struct ctfp_spelling *spelling);

/* Where the last walk in an event went, so that the next need not start again from its scope. */
struct ctfp_trail {
    const uint64_t *scopes[CTFP_SCOPE_PAYLOAD + 1]; /* NULL until it has been found */
    size_t depth;
    struct ctfp_trail_step {
        struct ctfp_hop hop;
        const uint64_t *values;
    } steps[CTFP_MAX_NESTING + 1];
};

/* For each event. The steps are many, and are not cleared. */
CTFP_INLINE void ctfp_trail_start(struct ctfp_trail *trail)
{
    memset(trail, 0, offsetof(struct ctfp_trail, steps));
}

const uint64_t *ctfp_path_walk(const struct ctfp_path *path, const struct ctfp_event *event,
                               struct ctfp_trail *trail);

/* The field's values; NULL if this event has another option, or too few elements. */
CTFP_INLINE const uint64_t *ctfp_path_follow_on(const struct ctfp_path *path,
                                                const struct ctfp_event *event,
                                                struct ctfp_trail *trail)
{
    return path->offset != CTFP_NO_INDEX ? event->values + path->offset
                                         : ctfp_path_walk(path, event, trail);
}

/* Likewise, for one field alone. */
CTFP_INLINE const uint64_t *ctfp_path_follow(const struct ctfp_path *path,
                                             const struct ctfp_event *event)
{
    struct ctfp_trail trail;
    if (path->offset == CTFP_NO_INDEX)
        ctfp_trail_start(&trail);
    return ctfp_path_follow_on(path, event, &trail);
}

#endif
