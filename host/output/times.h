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
    uint64_t first_cycle, cycle_count; /* for which it holds */
    uint64_t high_cycles;              /* what the last eight digits leave out */
    uint32_t high_nanoseconds;
    size_t length, ends[2];
    char text[64];
};

/* Makes it hold from this time on, which must be within `second`. */
void ctfp_time_pattern_start(struct ctfp_time_pattern *pattern, uint64_t cycles,
                             struct ctfp_time time);

/* Of its own clock. */
CTFP_INLINE bool ctfp_time_pattern_holds(const struct ctfp_time_pattern *pattern, uint64_t cycles)
{
    return cycles - pattern->first_cycle < pattern->cycle_count;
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
                                 const char *between);

/* `between` has up to eight characters, and is always the same. */
CTFP_INLINE char *ctfp_put_cycles_and_ns(char *at, struct ctfp_time_pattern *pattern,
                                         const struct ctfp_clock *clock, uint64_t cycles,
                                         const char *between)
{
    if (CTFP_UNLIKELY(clock != pattern->second.clock || !ctfp_time_pattern_holds(pattern, cycles)))
        return ctfp_put_any_cycles_and_ns(at, pattern, clock, cycles, between);
    return ctfp_put_time_pattern(at, pattern, (uint32_t)(cycles - pattern->high_cycles),
                                 ctfp_second_nanoseconds(&pattern->second, cycles) -
                                     pattern->high_nanoseconds);
}

#endif
