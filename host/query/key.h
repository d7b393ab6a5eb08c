/*
 * The key by which an event is grouped: the values of some expressions, as a few words.
 *
 * Each part is a word, and one more word says of what form each is. Equal values have equal words,
 * whatever their class or width. A value that is no 64-bit integer stands in a dictionary.
 */
#ifndef CTFP_QUERY_KEY_H
#define CTFP_QUERY_KEY_H

#include "query/dictionary.h"

enum {
    CTFP_MOST_KEY_PARTS = 8,
    CTFP_MOST_KEY_WORDS = CTFP_MOST_KEY_PARTS + 1,
};

/* One expression, as one class has it. */
struct ctfp_key_part {
    struct ctfp_term *term;
    /* In the dictionary: each label of an enumeration, or a text that is constant. Else NULL. */
    const uint32_t *entries;
};

struct ctfp_keys {
    size_t part_count;
    const char *texts[CTFP_MOST_KEY_PARTS + 1];      /* and then NULL */
    const struct ctfp_key_part **parts;              /* by class index; NULL if it lacks any */
    struct ctfp_field integers[CTFP_MOST_KEY_PARTS]; /* how each part shows one */

    struct ctfp_dictionary dictionary;
};

/*
 * key_bind.c. Within ctfp_arena_try(), on zeros. Each text is one expression, or several with
 * commas between. False sets `error`. Free the keys even so.
 */
bool ctfp_keys_init(struct ctfp_keys *keys, struct ctfp_arena *arena,
                    const struct ctfp_catalog *catalog, const char *const *texts, size_t count,
                    struct ctfp_message *error);
void ctfp_keys_free(struct ctfp_keys *keys);

static inline size_t ctfp_key_words(const struct ctfp_keys *keys)
{
    return keys->part_count + 1;
}

/*
 * The number of the event's row in a table of such keys: 0 if there is no room for it, and
 * CTFP_NO_INDEX if the event lacks a part.
 */
size_t ctfp_key_find(struct ctfp_keys *keys, const struct ctfp_event *event,
                     struct ctfp_table *table);

/*
 * For any thread. Writes the key of each event in the block at `out` + `stride` * its index among
 * the packed events. False if some part cannot be had as a column.
 */
bool ctfp_key_columns(const struct ctfp_keys *keys, struct ctfp_block *block, uint64_t *out,
                      size_t stride);

struct ctfp_key_value ctfp_key_value(const struct ctfp_keys *keys, const uint64_t *key,
                                     size_t part);

#endif
