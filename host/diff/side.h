/* One of the two traces: reads it from the event to align on, and stops where it lacks any. */
#ifndef CTFP_DIFF_SIDE_H
#define CTFP_DIFF_SIDE_H

#include "diff/queue.h"

enum ctfp_side_state {
    CTFP_SIDE_OPEN,
    CTFP_SIDE_ENDED,
    CTFP_SIDE_LOST,
};

struct ctfp_side {
    ctfp_reader *reader;
    const struct ctfp_diff_options *options;
    void *context; /* for the handler of losses */
    struct ctfp_consumer consumer;
    bool is_attached;

    enum ctfp_side_state state;
    struct ctfp_held *loss; /* that it has stopped at */
    struct ctfp_record_queue fresh;
    size_t fresh_words;
    struct ctfp_record_block *spares;

    struct ctfp_filter start; /* the event to align on */
    uint64_t starts_left;     /* to come, up to and including that one */
    bool has_joined_late;     /* it lacks the start of its run */
    bool has_early_loss;      /* before it */
    struct {
        unsigned run; /* 0 if times count from each clock's own 0 */
        struct ctfp_time time;
        const struct ctfp_clock *clock; /* that `cycles` is on */
        uint64_t cycles;
    } zero;

    struct ctfp_record_maker maker;
};

/* Within ctfp_arena_try(). False leaves the reason in the reader. */
bool ctfp_side_align(struct ctfp_side *side, struct ctfp_arena *arena, const char *text);

/* Reads until `fresh` has gained so many words, or its state changes. False if the reader fails. */
bool ctfp_side_read(struct ctfp_side *side, size_t words);

void ctfp_side_free(struct ctfp_side *side);

#endif
