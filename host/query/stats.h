/* Statistics over any number of events, in memory that depends only on the metadata. */
#ifndef CTFP_QUERY_STATS_H
#define CTFP_QUERY_STATS_H

#include <math.h>

#include "base/map.h"
#include "decode/batch.h"
#include "query/coverage.h"
#include "query/latency.h"

/* One field, over all the events of a name. The elements of an array count together. */
struct ctfp_field_stats {
    uint64_t count;
    /* An integer of up to 64 bits, with its sign bit flipped if it has one; a text's length. */
    uint64_t least, most;
    uint64_t sum_low, sum_high;
    uint64_t flip;
    /* A wider integer, or a float: as its values are. NaN and infinity are only counted. */
    uint64_t *least_words, *most_words;
    double sum;
    double scaled_sum; /* of each over 2^64, for when `sum` overflows */
    uint64_t not_finite;

    uint64_t *label_counts;                /* for each label, and then for none */
    struct ctfp_known_label *known_labels; /* of values that were met lately */
    const char *name;
    const struct ctfp_field *field;
};

static inline bool ctfp_is_text_field(const struct ctfp_field *field)
{
    return field->kind == CTFP_STRING || field->kind == CTFP_TEXT;
}

/* Integers of up to 64 bits, or the lengths of texts. */
void ctfp_field_stats_add_column(struct ctfp_field_stats *stats, const uint64_t *values,
                                 size_t count);

/* Classes of one name count together, whatever their stream or trace. */
struct ctfp_class_stats {
    const char *name;
    uint64_t stream; /* the id of the first that was met */
    uint64_t count, bits;
    double per_second; /* once finished; NaN if no time has passed */
    struct ctfp_field_stats **fields;
    size_t field_count;
};

enum {
    CTFP_LISTED_LOSSES = 1000
};

struct ctfp_stats {
    const struct ctfp_catalog *catalog;
    struct ctfp_arena arena;
    struct ctfp_map names;
    struct ctfp_class_tally *tallies; /* by class index */
    bool skips_fields; /* set it before the first event, if their figures will not be shown */
    bool has_namesakes;
    bool depends_on_order; /* it has met namesakes, or floats or very wide integers to add up */

    uint64_t events, salvaged_events;
    struct ctfp_class_stats **classes; /* in the order of the metadata, once finished */
    size_t class_count;

    bool has_time;
    struct ctfp_instant first, last;
    unsigned runs;
    struct ctfp_coverage coverage;
    double per_second;   /* as for a class */
    double lost_seconds; /* the most that any class's rate leaves out */
    const struct ctfp_clock *last_clock;

    uint64_t loss_count, damaged_places, dropped_events, lost_packets, skipped_bytes;
    bool dropped_at_least;
    struct ctfp_loss *losses; /* the first CTFP_LISTED_LOSSES of them */
};

/* NULL if memory is short; the others return false for that. */
struct ctfp_stats *ctfp_stats_new(const struct ctfp_catalog *catalog);
void ctfp_stats_free(struct ctfp_stats *stats);

bool ctfp_stats_batch(struct ctfp_stats *stats, const struct ctfp_batch *batch);
bool ctfp_stats_event(struct ctfp_stats *stats, const struct ctfp_event *event);
bool ctfp_stats_loss(struct ctfp_stats *stats, const struct ctfp_loss *loss);

/* The half that jobs use. It takes only what no order can change. */
struct ctfp_consumer ctfp_stats_consumer(struct ctfp_stats *stats);

/* Call once, before reading the figures. */
bool ctfp_stats_finish(struct ctfp_stats *stats);

/* field_stats.c. The mean is NaN if there is no value, or one that is too large for a double. */
struct ctfp_field_stats *ctfp_field_stats_new(struct ctfp_arena *arena, const char *name,
                                              const struct ctfp_field *field);
bool ctfp_field_stats_suit(const struct ctfp_field_stats *stats, const struct ctfp_field *field);
double ctfp_field_stats_mean(const struct ctfp_field_stats *stats);

/* Adds so many fields that lie one after another, and returns where they end. */
const uint64_t *ctfp_field_stats_add(struct ctfp_field_stats *stats, const uint64_t *values,
                                     size_t count);

/* The least or most value, laid out as the field's own are. `word` is room for it. */
const uint64_t *ctfp_field_stats_bound(const struct ctfp_field_stats *stats, bool most,
                                       uint64_t *word);

/* For a text, or an integer of up to 64 bits: adds all that another has seen of the same field. */
void ctfp_field_stats_merge(struct ctfp_field_stats *stats, const struct ctfp_field_stats *other);

/* For the same: forgets all that it has seen. */
void ctfp_field_stats_clear(struct ctfp_field_stats *stats);

#endif
