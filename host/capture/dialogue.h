/* Commands to the probe and its replies, while its packets go by. docs/wire-format.md has the
 * rules.
 */
#ifndef CTFP_CAPTURE_DIALOGUE_H
#define CTFP_CAPTURE_DIALOGUE_H

#include <stdatomic.h>

#include "capture/link/link.h"
#include "capture/slicer.h"
#include "capture/watch.h"

/* The probe's time was `cycles` when the wall clock was within `error` of `wall`, in nanoseconds.
 */
struct ctfp_fix {
    bool is_known;
    unsigned epoch;
    uint64_t cycles;
    int64_t wall, error;
    int64_t asked_at; /* by the monotonic clock */
};

/* Gets all but the replies. */
struct ctfp_sink {
    void (*take)(void *context, const struct ctfp_piece *piece);
    void (*pause)(void *context); /* all that has been read has been given */
    void *context;
};

struct ctfp_dialogue {
    struct ctfp_link *link;
    struct ctfp_sink sink;
    struct ctfp_message *error;
    int64_t patience;
    atomic_int stops; /* that have been asked for */
    int stops_to_give_up;

    struct ctfp_slicer slicer;
    struct ctfp_watch watch;
    enum ctfp_flow flow; /* of the last read */
    bool is_over;        /* the link has ended or failed, and all has been given */
    uint64_t packet_bytes, junk_bytes;

    uint8_t tag;
    bool is_due;
    int64_t asked_at, answered_at;
    struct ctfp_reply reply;           /* the latest that was due */
    unsigned reply_epoch, reply_began; /* see watch.h */
    struct ctfp_fix fix, best_fix;     /* from that, and from the quickest of its epoch */

    uint64_t frequency;       /* of the probe's time; 0 if that is not known */
    bool keeps_real_time;     /* as has been measured; a simulated probe does not */
    bool had_only_time;       /* to show a reset by, at the latest reply */
    bool may_have_been_reset; /* between two replies, which could not have shown it */
    bool has_doubted;         /* that has been so in this epoch */
};

static inline int64_t ctfp_nanoseconds_of(const struct ctfp_dialogue *dialogue, uint64_t cycles)
{
    if (!dialogue->frequency)
        return 0;
    return (int64_t)CTFP_MIN((double)cycles * CTFP_SECOND / (double)dialogue->frequency, 0x1p61);
}

/* For a wait that is to be held against `patience`. */
static inline struct ctfp_stopwatch ctfp_stopwatch_from(int64_t start)
{
    return (struct ctfp_stopwatch){.seen = start, .longest_step = 100 * CTFP_MILLISECOND};
}

static inline bool ctfp_is_given_up(const struct ctfp_dialogue *dialogue)
{
    return dialogue->stops >= dialogue->stops_to_give_up;
}

/* Takes one piece, or waits briefly for more. False once it is over; a failure has set the error.
 */
bool ctfp_dialogue_step(struct ctfp_dialogue *dialogue);

/* Sends a command once. `is_due` falls when its reply has come. */
void ctfp_dialogue_send(struct ctfp_dialogue *dialogue, unsigned operation, uint32_t argument);

/* Sends it until `reply` is its reply, and takes nothing that follows that. False sets the error.
 */
bool ctfp_ask(struct ctfp_dialogue *dialogue, unsigned operation, uint32_t argument);

/* Stops the probe, and takes all that it holds. `reply` then says quiet. */
bool ctfp_ask_for_quiet(struct ctfp_dialogue *dialogue);

/* search.c: tries the link's ways until one gives what `recognises` wants, which stays in the
 * input. */
struct ctfp_quest {
    const uint8_t *greeting; /* sent again and again, unless it is NULL */
    size_t greeting_size;
    bool (*recognises)(const uint8_t *bytes, size_t size);
    bool stays; /* on the way that an earlier search found */
};

bool ctfp_search(struct ctfp_dialogue *dialogue, const struct ctfp_quest *quest);

/* For that. With `may_ask` it greets with a command, so that an idle probe is found too. */
bool ctfp_search_for_probe(struct ctfp_dialogue *dialogue, bool may_ask);

/* Sets the error for a link that gave nothing, or `noise` bytes with no packet among them. */
bool ctfp_fail_unheard(const struct ctfp_link *link, uint64_t noise, struct ctfp_message *error);

#endif
