/* The start of a line of the text format: "[time] (+delta) ". */
#ifndef CTFP_OUTPUT_TEXT_TIME_H
#define CTFP_OUTPUT_TEXT_TIME_H

#include "output/out.h"
#include "output/times.h"

struct ctfp_text_time {
    unsigned run; /* of the last timed event; 0 before the first */
    uint64_t cycles;
    struct ctfp_time time;
    struct ctfp_time_pattern pattern;
    char day[48]; /* that second as a time of day; may be empty */
};

/* The careful path. Either may write up to 160 bytes. */
char *ctfp_put_any_text_time(char *at, struct ctfp_text_time *state, unsigned flags,
                             const struct ctfp_clock *clock, uint64_t cycles, unsigned run);

CTFP_INLINE char *ctfp_put_text_time(char *at, struct ctfp_text_time *state, unsigned flags,
                                     const struct ctfp_clock *clock, uint64_t cycles, unsigned run)
{
    const struct ctfp_time_pattern *pattern = &state->pattern;
    if (CTFP_UNLIKELY(!ctfp_time_pattern_holds(pattern, cycles) || cycles < state->cycles ||
                      clock != pattern->second.clock || run != state->run))
        return ctfp_put_any_text_time(at, state, flags, clock, cycles, run);
    uint32_t nanoseconds = ctfp_second_nanoseconds(&pattern->second, cycles);
    uint32_t delta = nanoseconds - state->time.nanoseconds;
    state->cycles = cycles;
    state->time.nanoseconds = nanoseconds;
    return ctfp_put_time_pattern(at, pattern, nanoseconds - pattern->high_nanoseconds, delta);
}

#endif
