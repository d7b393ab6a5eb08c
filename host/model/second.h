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

/* These two are for cycles that are within it. This gives them from the second's start. */
CTFP_INLINE uint64_t ctfp_second_part(const struct ctfp_second *second, uint64_t cycles)
{
    return second->part + (cycles - second->first_cycle);
}

CTFP_INLINE uint32_t ctfp_second_nanoseconds(const struct ctfp_second *second, uint64_t cycles)
{
    const struct ctfp_clock *clock = second->clock;
    uint64_t part = ctfp_second_part(second, cycles);
    return (uint32_t)(CTFP_UNLIKELY(!clock->ns_per_cycle)
                          ? part * CTFP_NS_PER_SECOND / clock->frequency
                          : part * clock->ns_per_cycle);
}

CTFP_INLINE bool ctfp_second_has(const struct ctfp_second *second, const struct ctfp_clock *clock,
                                 uint64_t cycles)
{
    return clock == second->clock && cycles - second->first_cycle < second->cycle_count;
}

/* Gives what ctfp_clock_time() does. */
CTFP_INLINE struct ctfp_time ctfp_second_time(struct ctfp_second *second,
                                              const struct ctfp_clock *clock, uint64_t cycles)
{
    if (CTFP_UNLIKELY(!ctfp_second_has(second, clock, cycles)))
        return ctfp_second_start(second, clock, cycles);
    return (struct ctfp_time){second->seconds, ctfp_second_nanoseconds(second, cycles)};
}

#endif
