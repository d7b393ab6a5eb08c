/* Holds a trace to assertions, as `ctfprobe check` does. docs/filters.md has the rules. */
#ifndef CTFPROBE_ASSERTIONS_H
#define CTFPROBE_ASSERTIONS_H

#include <ctfprobe/query.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_assertions ctfp_assertions;

/*
 * They are about the events that the reader gives, so make them after it has its filters and pairs,
 * and free them before it. A failure shows up to `context` events and losses before the offending
 * event. NULL if memory is short.
 */
ctfp_assertions *ctfp_assertions_new(ctfp_reader *reader, uint64_t context);
void ctfp_assertions_free(ctfp_assertions *assertions);

/* These add an assertion. False leaves the reason in ctfp_reader_error(). */
bool ctfp_assert_never(ctfp_assertions *assertions, const char *expression);
bool ctfp_assert_expect(ctfp_assertions *assertions, const char *expression);

/*
 * Adds one for each of the reader's pairs, and may be called once. Fails if there is no pair, or if
 * it is in cycles and a pair is on several clocks.
 */
bool ctfp_assert_max_latency(ctfp_assertions *assertions, const struct ctfp_moment *longest);

enum ctfp_assertion_outcome {
    CTFP_PASSED,
    CTFP_VIOLATED,
    CTFP_UNDECIDED, /* the trace lacks what would tell, so this is no pass */
};

/* An event or a loss, and the other is NULL. A printer of the same reader takes either. */
struct ctfp_excerpt_line {
    const ctfp_event *event;
    const struct ctfp_loss *loss;
    bool is_offender;
    bool follows_gap; /* events are left out between the line before and this one */
};

struct ctfp_finding {
    const char *assertion; /* one line, as "never addr == 0" */
    enum ctfp_assertion_outcome outcome;
    const char *reason; /* one line */
    uint64_t count;     /* of the events that match, or of the starts that wait too long */
    /*
     * The first offender and what led up to it, and then NULL. It is empty unless an event is to
     * blame, and for a latency also if the input is a pipe, which cannot be read again.
     */
    const struct ctfp_excerpt_line *const *excerpt;
};

/*
 * Reads all that is left, and gives a finding for each assertion in turn, and then NULL. Call it
 * once. `on_loss` may be NULL. NULL if the reader fails.
 */
const struct ctfp_finding *const *ctfp_assertions_check(ctfp_assertions *assertions,
                                                        ctfp_loss_handler *on_loss, void *context);

#ifdef __cplusplus
}
#endif

#endif
