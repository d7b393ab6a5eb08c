/* The host's time, in nanoseconds. */
#ifndef CTFP_CAPTURE_INSTANT_H
#define CTFP_CAPTURE_INSTANT_H

#include <stdint.h>
#include <time.h>

#define CTFP_MILLISECOND INT64_C(1000000)
#define CTFP_SECOND      INT64_C(1000000000)

static inline int64_t ctfp_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * CTFP_SECOND + now.tv_nsec;
}

static inline int64_t ctfp_now(void)
{
    return ctfp_read_clock(CLOCK_MONOTONIC);
}

#endif
