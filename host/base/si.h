/* Units and their SI prefixes, for numbers that people read. */
#ifndef CTFP_BASE_SI_H
#define CTFP_BASE_SI_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum ctfp_si_prefix {
    CTFP_NANO = -3,
    CTFP_NO_PREFIX = 0,
    CTFP_GIGA = 3,
};

/* Scales `*value` to be from 1 to below 1000 once rounded to `digits`, and gives its prefix. */
static inline const char *ctfp_si_scale(double *value, int digits, enum ctfp_si_prefix smallest,
                                        enum ctfp_si_prefix largest)
{
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G"};
    double thousand = 1000 - 500 / pow(10, digits);
    int prefix = CTFP_NO_PREFIX;
    for (; *value >= thousand && prefix < largest; prefix++)
        *value /= 1000;
    for (; *value > 0 && *value * 1000 < thousand && prefix > smallest; prefix--)
        *value *= 1000;
    return prefixes[prefix - CTFP_NANO];
}

/* The cycles of a clock in so long a time, rounded down. UINT64_MAX if they are too many. */
static inline uint64_t ctfp_cycles_in(uint64_t seconds, uint32_t nanoseconds, uint64_t hertz)
{
    const uint64_t giga = 1000000000;
    uint64_t cycles, rest = hertz / giga * nanoseconds + hertz % giga * nanoseconds / giga;
    bool overflows = __builtin_mul_overflow(seconds, hertz, &cycles) ||
                     __builtin_add_overflow(cycles, rest, &cycles);
    return overflows ? UINT64_MAX : cycles;
}

static inline const char *ctfp_time_unit(bool in_cycles, uint64_t count)
{
    return !in_cycles ? "ns" : count == 1 ? "cycle" : "cycles";
}

#endif
