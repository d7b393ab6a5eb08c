/* What a printer can know before the first event: the classes that may come, and how they pair. */
#ifndef CTFP_QUERY_CATALOG_H
#define CTFP_QUERY_CATALOG_H

#include <ctfprobe/query.h>

#include "query/path.h"

/* The expressions of a pair's key, as one class has them. */
struct ctfp_pair_key {
    struct ctfp_term **terms;
    size_t count;
};

/* What one event class is to a pair. */
struct ctfp_pair_role {
    bool starts, ends;
    struct ctfp_pair_key start_key, end_key;
};

struct ctfp_pair {
    const char *start, *end; /* as they were named */
    const char *key;         /* NULL if there is none */
    enum ctfp_pairing pairing;
    const struct ctfp_pair_role *roles; /* by class index */
    const struct ctfp_clock *clock;     /* NULL unless all its events are on clocks alike */
    bool is_numbered; /* are the packets of all its events, so that none is lost unseen */
    uint64_t within;  /* in ns: no request is said to take longer; or 0 */
    struct ctfp_latency *latency;       /* which the reader keeps up */
    struct ctfp_latency_groups *groups; /* likewise; may be NULL */
};

struct ctfp_catalog {
    const struct ctfp_event_class *const *classes; /* by index */
    size_t count;
    const bool *is_left_out; /* by index: the filters let no such event through; may be NULL */
    struct ctfp_pair **pairs;
    size_t pair_count;
    struct ctfp_groups *groups; /* which the reader keeps up; NULL if events are not grouped */
};

static inline bool ctfp_may_appear(const struct ctfp_catalog *catalog, size_t index)
{
    return !catalog->is_left_out || !catalog->is_left_out[index];
}

/* Only a sequence number can show that noise was not a packet that lost its header. */
static inline bool ctfp_loss_may_hide_events(const struct ctfp_loss *loss,
                                             const struct ctfp_stream_class *stream)
{
    if (loss->kind == CTFP_LOSS_BYTES_SKIPPED)
        return loss->packets || !stream->roles[CTFP_ROLE_SEQUENCE];
    return loss->kind != CTFP_LOSS_PACKET_REPEATED;
}

/* Sets `fits[index]` for each class that the glob names. False sets `error`: it names none. */
bool ctfp_catalog_match(const struct ctfp_catalog *catalog, const char *glob, bool *fits,
                        struct ctfp_message *error);

/* Within ctfp_arena_try(). It has no `latency` yet. NULL sets `error`. */
struct ctfp_pair *ctfp_pair_new(const struct ctfp_catalog *catalog, struct ctfp_arena *arena,
                                const char *text, enum ctfp_pairing pairing,
                                struct ctfp_message *error);

/* Whether a time or a count of cycles can be held against its latencies. False sets `error`. */
bool ctfp_pair_can_measure(const struct ctfp_pair *pair, const struct ctfp_moment *length,
                           struct ctfp_message *error);

/* pair_key.c, for ctfp_pair_new(). Gives the roles the keys that `text` lists from `at` on. */
bool ctfp_bind_pair_keys(const struct ctfp_catalog *catalog, struct ctfp_arena *arena,
                         const char *text, size_t at, struct ctfp_pair_role *roles,
                         bool *sides_differ, struct ctfp_message *error);

/* The whole seconds of the earliest clock offset: formats with short times count from there. */
int64_t ctfp_catalog_origin(const struct ctfp_catalog *catalog);

#endif
