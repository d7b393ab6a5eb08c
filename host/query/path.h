/* The way to one field of an event class, worked out once and followed for each event. */
#ifndef CTFP_QUERY_PATH_H
#define CTFP_QUERY_PATH_H

#include "base/arena.h"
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

/* Copies the hops. */
struct ctfp_path ctfp_path_make(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                enum ctfp_scope scope, const struct ctfp_hop *hops, size_t count);

/*
 * From a name such as "lanes[2].data", looked for in the payload and then in the contexts. If
 * there is no such field, `spelling` may gain the name that was meant.
 */
struct ctfp_path ctfp_path_find(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                const char *name, struct ctfp_spelling *spelling);

const uint64_t *ctfp_path_walk(const struct ctfp_path *path, const struct ctfp_event *event);

/* The field's values; NULL if this event has another option, or too few elements. */
CTFP_INLINE const uint64_t *ctfp_path_follow(const struct ctfp_path *path,
                                             const struct ctfp_event *event)
{
    return path->offset != CTFP_NO_INDEX ? event->values + path->offset
                                         : ctfp_path_walk(path, event);
}

#endif
