/* The start of a line of the text format: "[time] (+delta) ". */
#ifndef CTFP_OUTPUT_TEXT_TIME_H
#define CTFP_OUTPUT_TEXT_TIME_H

#include "output/out.h"
#include "output/times.h"

struct ctfp_text_time {
    unsigned run;          /* of the last timed event; 0 before the first */
    uint64_t cycles;       /* only if they are what is printed */
    struct ctfp_time time; /* but for its last eight digits, which follow */
    uint32_t low_nanoseconds;
    struct ctfp_time_pattern pattern;
    char day[48]; /* that second as a time of day; may be empty */
};

/* The careful path. Either may write up to 160 bytes. */
char *ctfp_put_any_text_time(char *at, struct ctfp_text_time *state, unsigned flags,
                             const struct ctfp_clock *clock, uint64_t cycles, unsigned run);

/* Before each batch. The clock may be NULL, and then nothing is printed. */
CTFP_INLINE void ctfp_text_time_enter(struct ctfp_text_time *state, const struct ctfp_clock *clock,
                                      unsigned run)
{
    ctfp_time_pattern_enter(&state->pattern, run == state->run ? clock : NULL);
}

CTFP_INLINE char *ctfp_put_text_time(char *at, struct ctfp_text_time *state, unsigned flags,
                                     const struct ctfp_clock *clock, uint64_t cycles, unsigned run)
{
    const struct ctfp_time_pattern *pattern = &state->pattern;
    uint64_t later = cycles - pattern->first_cycle;
    if (CTFP_UNLIKELY(later >= pattern->cycle_count))
        return ctfp_put_any_text_time(at, state, flags, clock, cycles, run);
    uint32_t low = ctfp_low_nanoseconds(pattern, later), delta = low - state->low_nanoseconds;
    if (CTFP_UNLIKELY(low < state->low_nanoseconds))
        return ctfp_put_any_text_time(at, state, flags, clock, cycles, run);
    state->low_nanoseconds = low;
    return ctfp_put_time_pattern(at, pattern, low, delta);
}

#endif
