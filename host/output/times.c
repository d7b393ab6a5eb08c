#include "output/times.h"

enum {
    TENTHS = CTFP_NS_PER_SECOND / CTFP_TEN_TO_8
};

/* Before the origin, the digits count down. */
void ctfp_time_pattern_start(struct ctfp_time_pattern *pattern, uint64_t cycles,
                             struct ctfp_time time)
{
    const struct ctfp_second *second = &pattern->second;
    uint32_t tenth = time.nanoseconds / CTFP_TEN_TO_8;
    uint64_t later = cycles - second->first_cycle;
    uint64_t end = ((tenth + 1) * second->clock->frequency + TENTHS - 1) / TENTHS - second->part;
    pattern->first_cycle = cycles;
    pattern->cycle_count = time.seconds < 0 ? 0
                                            : CTFP_MIN(CTFP_MIN(end, second->cycle_count) - later,
                                                       CTFP_TEN_TO_8 - cycles % CTFP_TEN_TO_8);
    pattern->low_cycles = (uint32_t)(cycles % CTFP_TEN_TO_8);
    pattern->low_nanoseconds = time.nanoseconds % CTFP_TEN_TO_8;
    pattern->ns_per_cycle = second->clock->ns_per_cycle;
}

char *ctfp_put_any_cycles_and_ns(char *at, struct ctfp_time_pattern *pattern,
                                 const struct ctfp_clock *clock, uint64_t cycles,
                                 const char *between, const char *none)
{
    if (!clock)
        return stpcpy(at, none);
    struct ctfp_time time = ctfp_second_time(&pattern->second, clock, cycles);
    char *first_end = ctfp_put_unsigned(at, cycles), *middle = stpcpy(first_end, between);
    char *end = ctfp_put_nanoseconds(middle, time);
    pattern->cycle_count = 0;
    if (first_end - at >= 8 && end - middle >= 8 &&
        ctfp_second_has(&pattern->second, clock, cycles)) {
        pattern->ends[0] = (size_t)(first_end - at);
        pattern->ends[1] = pattern->length = (size_t)(end - at);
        memcpy(pattern->text, at, pattern->length);
        ctfp_time_pattern_start(pattern, cycles, time);
    }
    return end;
}
