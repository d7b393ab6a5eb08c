#include "base/map.h"

#include <stdint.h>
#include <string.h>

#include "base/spelling.h"

struct ctfp_map_entry {
    const void *owner;
    const char *name;
    void *value;
};

static size_t hash_key(const void *owner, const char *name)
{
    uint64_t hash = (uintptr_t)owner;
    do {
        hash = (hash ^ (unsigned char)*name) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    } while (*name++);
    return (size_t)hash;
}

/* The entry that has the key, or the free one where it belongs. */
static struct ctfp_map_entry *find(const struct ctfp_map *map, const void *owner, const char *name)
{
    for (size_t at = hash_key(owner, name);; at++) {
        struct ctfp_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->name || (entry->owner == owner && strcmp(entry->name, name) == 0))
            return entry;
    }
}

static void enlarge(struct ctfp_map *map, struct ctfp_arena *arena)
{
    struct ctfp_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 64;
    map->entries = ctfp_arena_alloc(arena, map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *find(map, old.entries[i].owner, old.entries[i].name) = old.entries[i];
}

void *ctfp_map_get(const struct ctfp_map *map, const void *owner, const char *name)
{
    return map->count ? find(map, owner, name)->value : NULL;
}

void *ctfp_map_add(struct ctfp_map *map, struct ctfp_arena *arena, const void *owner,
                   const char *name, void *value)
{
    if (map->count * 2 >= map->capacity)
        enlarge(map, arena);
    struct ctfp_map_entry *entry = find(map, owner, name);
    if (entry->name)
        return entry->value;
    *entry = (struct ctfp_map_entry){owner, name, value};
    map->count++;
    return NULL;
}

const char *ctfp_map_nearest(const struct ctfp_map *map, const void *owner, const char *name)
{
    struct ctfp_spelling spelling = {.typed = name};
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].name && map->entries[i].owner == owner)
            ctfp_spelling_offer(&spelling, map->entries[i].name);
    return spelling.best;
}
