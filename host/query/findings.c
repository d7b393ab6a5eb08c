/* Decides each assertion from what has been gathered, and says why. */
#include <inttypes.h>

#include "base/si.h"
#include "query/assertions.h"
#include "query/deadline.h"

static void add_instant(char *line, struct ctfp_instant instant)
{
    ctfp_line_add(line, " at cycle %" PRIu64, instant.cycles);
    if (instant.run > 1)
        ctfp_line_add(line, " of run %u", instant.run);
}

static enum ctfp_assertion_outcome blame_losses(const struct ctfp_assertion *assertion,
                                                const char *hidden, char *line)
{
    if (assertion->losses == 1)
        ctfp_line_add(line, ", but a loss may hide %s: %s", hidden, assertion->first_loss);
    else
        ctfp_line_add(line, ", but %" PRIu64 " losses may hide %s; the first: %s",
                      assertion->losses, hidden, assertion->first_loss);
    return CTFP_UNDECIDED;
}

static enum ctfp_assertion_outcome judge_matches(const struct ctfp_assertion *assertion,
                                                 uint64_t events, char *line)
{
    uint64_t matches = assertion->matches;
    ctfp_line_add(line, "%" PRIu64 " of %" PRIu64 " event%s match%s", matches, events,
                  CTFP_PLURAL(events), matches == 1 ? "es" : "");
    const struct ctfp_held *first = assertion->excerpt.first ? assertion->excerpt.last : NULL;
    if (first && first->event.class->stream->clock) {
        ctfp_line_add(line, matches == 1 ? "," : ", the first");
        add_instant(line, ctfp_instant_of(&first->event));
    }
    if (!matches && assertion->losses)
        return blame_losses(assertion, "one", line);
    return (assertion->kind == CTFP_EXPECT) == (matches > 0) ? CTFP_PASSED : CTFP_VIOLATED;
}

static enum ctfp_assertion_outcome blame_start(const struct ctfp_deadline *deadline, bool in_cycles,
                                               char *line)
{
    uint64_t starts = deadline->missed + deadline->met + deadline->open + deadline->uncertain;
    ctfp_line_add(line, "%" PRIu64 " of %" PRIu64 " start%s wait%s longer; the first,",
                  deadline->missed, starts, CTFP_PLURAL(starts), deadline->missed == 1 ? "s" : "");
    add_instant(line, deadline->first_missed.start);
    ctfp_line_add(line, ", %s %" PRIu64 " %s",
                  deadline->first_has_end ? "ends after" : "still has no end after",
                  deadline->first_missed.latency,
                  ctfp_time_unit(in_cycles, deadline->first_missed.latency));
    return CTFP_VIOLATED;
}

static enum ctfp_assertion_outcome judge_latency(const struct ctfp_assertion *assertion, char *line)
{
    const struct ctfp_latency *latency = assertion->pair->latency;
    const struct ctfp_deadline *deadline = latency->deadline;
    bool in_cycles = assertion->pair->clock;
    if (deadline->missed)
        return blame_start(deadline, in_cycles, line);
    ctfp_line_add(line, "%" PRIu64 " pair%s", deadline->met, CTFP_PLURAL(deadline->met));
    if (deadline->met)
        ctfp_line_add(line, " of up to %" PRIu64 " %s", latency->histogram.most,
                      ctfp_time_unit(in_cycles, latency->histogram.most));
    if (assertion->losses)
        return blame_losses(assertion, "a longer one", line);
    if (deadline->open) {
        ctfp_line_add(line, ", but the trace has no end for %" PRIu64 " start%s, the first",
                      deadline->open, CTFP_PLURAL(deadline->open));
        add_instant(line, deadline->first_open.start);
        ctfp_line_add(line, ", which it follows for only %" PRIu64 " %s",
                      deadline->first_open.latency,
                      ctfp_time_unit(in_cycles, deadline->first_open.latency));
    } else if (deadline->uncertain) {
        ctfp_line_add(line, ", but %s", ctfp_latency_remarks(latency).lines[0]);
    }
    return deadline->open || deadline->uncertain ? CTFP_UNDECIDED : CTFP_PASSED;
}

enum ctfp_assertion_outcome ctfp_assertion_judge(const struct ctfp_assertion *assertion,
                                                 uint64_t events, char reason[CTFP_CAUSE_SIZE])
{
    return assertion->pair ? judge_latency(assertion, reason)
                           : judge_matches(assertion, events, reason);
}
