/* A hash map in an arena. A key is a name within an owner, so one map serves many scopes. */
#ifndef CTFP_BASE_MAP_H
#define CTFP_BASE_MAP_H

#include "base/arena.h"

struct ctfp_map {
    struct ctfp_map_entry *entries;
    size_t count, capacity;
};

void *ctfp_map_get(const struct ctfp_map *map, const void *owner, const char *name);

/* If the key is taken, changes nothing and returns its value; else NULL. Keeps `name`. */
void *ctfp_map_add(struct ctfp_map *map, struct ctfp_arena *arena, const void *owner,
                   const char *name, void *value);

/* The owner's name that `name` is most likely a slip for, or NULL. */
const char *ctfp_map_nearest(const struct ctfp_map *map, const void *owner, const char *name);

#endif
