/* Times as digits. Each may write up to 48 bytes, and returns the real end. */
#ifndef CTFP_OUTPUT_TIMES_H
#define CTFP_OUTPUT_TIMES_H

#include "model/clock.h"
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

#endif
