/* Turns cycles into times with no division by the frequency, while they stay within a second. */
#ifndef CTFP_MODEL_SECOND_H
#define CTFP_MODEL_SECOND_H

#include "model/clock.h"

/* The rest of a second, from some cycle on. Start with all zeros. */
struct ctfp_second {
    const struct ctfp_clock *clock;
    uint64_t first_cycle, cycle_count;
    uint64_t part; /* the cycles of that second before the first */
    int64_t seconds;
};

struct ctfp_time ctfp_second_start(struct ctfp_second *second, const struct ctfp_clock *clock,
                                   uint64_t cycles);

/* Gives what ctfp_clock_time() does. */
CTFP_INLINE struct ctfp_time ctfp_second_time(struct ctfp_second *second,
                                              const struct ctfp_clock *clock, uint64_t cycles)
{
    uint64_t later = cycles - second->first_cycle;
    if (CTFP_UNLIKELY(clock != second->clock || later >= second->cycle_count))
        return ctfp_second_start(second, clock, cycles);
    uint64_t part = second->part + later;
    uint64_t nanoseconds = clock->ns_per_cycle ? part * clock->ns_per_cycle
                                               : part * CTFP_NS_PER_SECOND / clock->frequency;
    return (struct ctfp_time){second->seconds, (uint32_t)nanoseconds};
}

#endif
