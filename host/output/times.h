/* Times as digits. Each may write up to 48 bytes, and returns the real end. */
#ifndef CTFP_OUTPUT_TIMES_H
#define CTFP_OUTPUT_TIMES_H

#include "base/vectors.h"
#include "model/second.h"
#include "output/digits.h"

/* Writes any minus sign, and makes `time` its distance from the origin. */
CTFP_INLINE char *ctfp_put_time_sign(char *at, struct ctfp_time time, uint64_t *seconds,
                                     uint32_t *nanoseconds)
{
    bool borrows = time.seconds < 0 && time.nanoseconds;
    *seconds = time.seconds < 0 ? -(uint64_t)time.seconds - borrows : (uint64_t)time.seconds;
    *nanoseconds = borrows ? CTFP_NS_PER_SECOND - time.nanoseconds : time.nanoseconds;
    *at = '-';
    return at + (time.seconds < 0);
}

CTFP_INLINE char *ctfp_put_duration(char *at, uint64_t seconds, uint32_t nanoseconds)
{
    at = ctfp_put_unsigned(at, seconds);
    *at++ = '.';
    return ctfp_put_nine(at, nanoseconds);
}

/* As "12.000000345". */
CTFP_INLINE char *ctfp_put_seconds(char *at, struct ctfp_time time)
{
    uint64_t seconds;
    uint32_t nanoseconds;
    at = ctfp_put_time_sign(at, time, &seconds, &nanoseconds);
    return ctfp_put_duration(at, seconds, nanoseconds);
}

/* As "12000000345". */
CTFP_INLINE char *ctfp_put_nanoseconds(char *at, struct ctfp_time time)
{
    uint64_t seconds;
    uint32_t nanoseconds;
    at = ctfp_put_time_sign(at, time, &seconds, &nanoseconds);
    return seconds ? ctfp_put_nine(ctfp_put_unsigned(at, seconds), nanoseconds)
                   : ctfp_put_unsigned(at, nanoseconds);
}

/*
 * Text with two numbers in it that follow from a time. It serves for later times, for as long as
 * only the last eight digits of each can differ. Start with all zeros.
 */
struct ctfp_time_pattern {
    struct ctfp_second second;
    uint64_t first_cycle, cycle_count;    /* for which it holds */
    uint32_t low_cycles, low_nanoseconds; /* the last eight digits, at the first cycle */
    uint32_t ns_per_cycle;
    size_t length, ends[2];
    char text[64];
};

/* Makes it hold from this time on, which must be within `second`. */
void ctfp_time_pattern_start(struct ctfp_time_pattern *pattern, uint64_t cycles,
                             struct ctfp_time time);

/* Before each batch. The clock may be NULL. */
CTFP_INLINE void ctfp_time_pattern_enter(struct ctfp_time_pattern *pattern,
                                         const struct ctfp_clock *clock)
{
    pattern->cycle_count = clock == pattern->second.clock ? pattern->cycle_count : 0;
}

/* The last eight digits, so many cycles after the first. */
CTFP_INLINE uint32_t ctfp_low_nanoseconds(const struct ctfp_time_pattern *pattern, uint64_t later)
{
    if (CTFP_UNLIKELY(!pattern->ns_per_cycle))
        return ctfp_second_nanoseconds(&pattern->second, pattern->first_cycle + later) %
               CTFP_TEN_TO_8;
    return pattern->low_nanoseconds + (uint32_t)later * pattern->ns_per_cycle;
}

CTFP_INLINE char *ctfp_put_time_pattern(char *restrict at, const struct ctfp_time_pattern *pattern,
                                        uint32_t first, uint32_t second)
{
    ctfp_copy_vectors(at, pattern->text, sizeof pattern->text);
    ctfp_put_eight(at + pattern->ends[0] - 8, first);
    ctfp_put_eight(at + pattern->ends[1] - 8, second);
    return at + pattern->length;
}

/* The careful path of the next. Either may write 80 bytes. */
char *ctfp_put_any_cycles_and_ns(char *at, struct ctfp_time_pattern *pattern,
                                 const struct ctfp_clock *clock, uint64_t cycles,
                                 const char *between, const char *none);

/* `between` has up to eight characters, and is always the same. `none` is for no clock. */
CTFP_INLINE char *ctfp_put_cycles_and_ns(char *at, struct ctfp_time_pattern *pattern,
                                         const struct ctfp_clock *clock, uint64_t cycles,
                                         const char *between, const char *none)
{
    uint64_t later = cycles - pattern->first_cycle;
    if (CTFP_UNLIKELY(later >= pattern->cycle_count))
        return ctfp_put_any_cycles_and_ns(at, pattern, clock, cycles, between, none);
    return ctfp_put_time_pattern(at, pattern, pattern->low_cycles + (uint32_t)later,
                                 ctfp_low_nanoseconds(pattern, later));
}

#endif
