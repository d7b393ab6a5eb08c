#include "model/clock.h"

static int64_t add_seconds(int64_t seconds, uint64_t more)
{
    int64_t sum;
    return __builtin_add_overflow(seconds, more, &sum) ? INT64_MAX : sum;
}

void ctfp_clock_init(struct ctfp_clock *clock, uint64_t frequency, int64_t seconds, uint64_t cycles,
                     bool cycles_negative)
{
    clock->frequency = frequency;
    clock->ns_per_cycle =
        CTFP_NS_PER_SECOND % frequency ? 0 : (uint32_t)(CTFP_NS_PER_SECOND / frequency);

    uint64_t whole = cycles / frequency;
    uint64_t part = cycles % frequency;
    if (!cycles_negative) {
        clock->offset_seconds = add_seconds(seconds, whole);
        clock->offset_cycles = part;
        return;
    }
    if (__builtin_sub_overflow(seconds, whole + (part != 0), &clock->offset_seconds))
        clock->offset_seconds = INT64_MIN;
    clock->offset_cycles = part ? frequency - part : 0;
}

/* Adds modulo `modulus` without overflow, and returns the carry. Both terms are below it. */
static bool add_modulo(uint64_t *sum, uint64_t term, uint64_t modulus)
{
    bool carry = *sum >= modulus - term;
    *sum += carry ? term - modulus : term;
    return carry;
}

/* cycles * unit / frequency by long multiplication, where the product passes 64 bits. */
static uint64_t scale_long(uint64_t cycles, uint64_t unit, uint64_t frequency)
{
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int bit = 63 - __builtin_clzll(unit); bit >= 0; bit--) {
        quotient = quotient * 2 + add_modulo(&remainder, remainder, frequency);
        if (unit >> bit & 1)
            quotient += add_modulo(&remainder, cycles, frequency);
    }
    return quotient;
}

/* The whole seconds, and the cycles that are left. */
static int64_t split(const struct ctfp_clock *clock, uint64_t cycles, uint64_t *part)
{
    uint64_t whole = cycles / clock->frequency;
    *part = cycles % clock->frequency;
    whole += add_modulo(part, clock->offset_cycles, clock->frequency);
    return add_seconds(clock->offset_seconds, whole);
}

uint64_t ctfp_clock_fraction(const struct ctfp_clock *clock, uint64_t cycles, uint64_t unit,
                             int64_t *seconds)
{
    uint64_t part, product;
    *seconds = split(clock, cycles, &part);
    return __builtin_mul_overflow(part, unit, &product) ? scale_long(part, unit, clock->frequency)
                                                        : product / clock->frequency;
}

struct ctfp_time ctfp_clock_time(const struct ctfp_clock *clock, uint64_t cycles)
{
    int64_t seconds;
    uint64_t part;
    if (clock->ns_per_cycle) {
        seconds = split(clock, cycles, &part);
        part *= clock->ns_per_cycle;
    } else {
        part = ctfp_clock_fraction(clock, cycles, CTFP_NS_PER_SECOND, &seconds);
    }
    return (struct ctfp_time){seconds, (uint32_t)part};
}
