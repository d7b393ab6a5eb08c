#include "model/second.h"

struct ctfp_time ctfp_second_start(struct ctfp_second *second, const struct ctfp_clock *clock,
                                   uint64_t cycles)
{
    /* A faster clock's cycles cannot be scaled in 64 bits. */
    if (clock->frequency <= UINT64_MAX / CTFP_NS_PER_SECOND) {
        second->clock = clock;
        second->first_cycle = cycles;
        second->part = (cycles % clock->frequency + clock->offset_cycles) % clock->frequency;
        second->cycle_count = CTFP_MIN(clock->frequency - second->part, UINT64_MAX - cycles);
    }
    struct ctfp_time time = ctfp_clock_time(clock, cycles);
    second->seconds = clock == second->clock ? time.seconds : second->seconds;
    return time;
}
