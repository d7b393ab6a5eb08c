/*
 * Events are compared as records, which are equal just if the events are, whatever the ids, widths
 * and layouts in their traces. So long stretches are compared by memcmp().
 *
 * A record is some words of CTFP_RECORD_BITS bits. They hold the number of its kind, and then each
 * field that is an integer at a fixed place in both traces, as wide as the wider has it. If there
 * are other fields, a word with a size follows, and then their texts, each with a NUL.
 */
#ifndef CTFP_DIFF_KINDS_H
#define CTFP_DIFF_KINDS_H

#include <ctfprobe/diff.h>

#include "reader/reader.h"

enum {
    CTFP_SIDES = 2,
    CTFP_RECORD_BITS = 56, /* which one load takes from a packet */
    CTFP_WIDEST_PACKED = 1024,
};

struct ctfp_kind_field {
    const char *name;
    const struct ctfp_field *declared[CTFP_SIDES]; /* in the first class that has it; or NULL */
    size_t class_count;                            /* that have it */
    unsigned narrowest, widest[2];              /* of those; the widest by whether it is signed */
    const struct ctfp_enumeration *enumeration; /* the first that any has */
    bool is_ignored, is_text;
    bool has_labels;         /* in its text, since the traces do not agree on them */
    unsigned position, bits; /* in the record */
};

/* The events of one name. */
struct ctfp_kind_of_event {
    const char *name;
    size_t number;
    struct ctfp_kind_field *fields;
    size_t field_count, class_count;
    unsigned word_count; /* before any text */
    bool has_text;
};

/* Some bits of one of an event's values, and their place in its record. */
struct ctfp_record_piece {
    uint64_t mask;
    uint32_t value, word;
    uint8_t from, shift;
};

/* How the events of one class become records. */
struct ctfp_recipe {
    struct ctfp_kind_of_event *kind; /* NULL if the filters leave them out */
    struct ctfp_path *paths;         /* for each field of the kind; with no field if it is absent */
    struct ctfp_record_piece *pieces;
    size_t piece_count;
};

struct ctfp_kinds {
    struct ctfp_kind_of_event **items;
    size_t count;
    unsigned number_bits;
    struct ctfp_recipe *recipes[CTFP_SIDES]; /* by class index */
};

/* It is a field of every kind, if either trace has several. */
extern const struct ctfp_field ctfp_instance_field;

/* Within ctfp_arena_try(). False sets `error`. */
bool ctfp_plan_kinds(struct ctfp_kinds *kinds, struct ctfp_arena *arena,
                     ctfp_reader *const readers[CTFP_SIDES],
                     const struct ctfp_diff_options *options, struct ctfp_message *error);

static inline const struct ctfp_kind_of_event *ctfp_kind_of(const struct ctfp_kinds *kinds,
                                                            const uint64_t *record)
{
    return kinds->items[*record & ctfp_mask(kinds->number_bits)];
}

/* In words. */
static inline size_t ctfp_record_length(const struct ctfp_kind_of_event *kind,
                                        const uint64_t *record)
{
    return kind->word_count + (kind->has_text ? 1 + ((size_t)record[kind->word_count] + 7) / 8 : 0);
}

#endif
