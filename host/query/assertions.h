/* Gathers what decides each assertion, from events and losses as they come. */
#ifndef CTFP_QUERY_ASSERTIONS_H
#define CTFP_QUERY_ASSERTIONS_H

#include <ctfprobe/assertions.h>

#include "query/excerpt.h"
#include "query/latency.h"

struct ctfp_assertion {
    enum ctfp_assertion_kind {
        CTFP_NEVER,
        CTFP_EXPECT,
        CTFP_MAX_LATENCY
    } kind;
    const char *text;
    struct ctfp_term **bound;     /* by class index: NULL if no such event can match */
    const struct ctfp_pair *pair; /* in place of those */

    uint64_t matches;
    struct ctfp_queue excerpt;
    uint64_t losses;                  /* that may hide an event which matters to it */
    char first_loss[CTFP_CAUSE_SIZE]; /* the cause of the first of them */
};

struct ctfp_checker {
    const struct ctfp_catalog *catalog;
    struct ctfp_assertion *assertions;
    size_t count;
    uint64_t events;
    struct ctfp_recent recent;
};

void ctfp_checker_free(struct ctfp_checker *checker);

/* Within ctfp_arena_try(). False sets `error`. */
bool ctfp_assertion_bind(struct ctfp_assertion *assertion, struct ctfp_arena *arena,
                         const struct ctfp_catalog *catalog, struct ctfp_message *error);

/* These return false if memory is short. */
bool ctfp_checker_batch(struct ctfp_checker *checker, const struct ctfp_batch *batch);
bool ctfp_checker_loss(struct ctfp_checker *checker, const struct ctfp_loss *loss);

/* assertions_jobs.c */
struct ctfp_consumer ctfp_checker_consumer(struct ctfp_checker *checker);

/* findings.c. Once all has been read, and the pairs are settled. */
enum ctfp_assertion_outcome ctfp_assertion_judge(const struct ctfp_assertion *assertion,
                                                 uint64_t events, char reason[CTFP_CAUSE_SIZE]);

#endif
