#include "query/span.h"

#include "base/ascii.h"

static const struct ctfp_span nothing = {UINT64_MAX, 0};

/* The decimal places of a unit in a second, or -1. */
static int places_of(const char *unit)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    for (int i = 0; i < (int)CTFP_COUNT(units); i++)
        if (strcmp(unit, units[i]) == 0)
            return 3 * i;
    return strcmp(unit, "\xc2\xb5s") == 0 ? 6 : -1;
}

/* `power` is that of ten, in seconds, of the first digit. */
static bool read_digits(const char *at, const char *end, int64_t power, uint64_t *whole,
                        uint32_t *nanoseconds)
{
    for (; at < end || power >= -9; power--) {
        at += at < end && *at == '.';
        unsigned digit = at < end ? (unsigned)(*at++ - '0') : 0;
        if (power >= 0 && *whole > (UINT64_MAX - digit) / 10)
            return false;
        if (power >= 0)
            *whole = *whole * 10 + digit;
        else if (power >= -9)
            *nanoseconds = *nanoseconds * 10 + digit;
        else if (digit)
            return false;
    }
    return true;
}

bool ctfp_moment_parse(const char *text, struct ctfp_moment *moment)
{
    static const char digits[] = "0123456789";
    bool is_negative = *text == '-';
    text += is_negative;
    size_t whole_digits = strspn(text, digits);
    const char *unit = text + whole_digits;
    if (*unit == '.' && ctfp_is_digit(unit[1]))
        unit += 1 + strspn(unit + 1, digits);

    *moment = (struct ctfp_moment){.in_cycles = strcmp(unit, "c") == 0};
    int places = moment->in_cycles ? 0 : places_of(unit);
    uint64_t whole = 0;
    uint32_t nanoseconds = 0;
    if (unit == text || places < 0 ||
        !read_digits(text, unit, (int64_t)whole_digits - 1 - places, &whole, &nanoseconds))
        return false;
    if (moment->in_cycles) {
        moment->cycles = whole;
        return !is_negative && nanoseconds == 0;
    }
    if (whole > INT64_MAX)
        return false;
    bool borrows = is_negative && nanoseconds;
    moment->time = (struct ctfp_time){is_negative ? -(int64_t)whole - borrows : (int64_t)whole,
                                      borrows ? CTFP_NS_PER_SECOND - nanoseconds : nanoseconds};
    return true;
}

/* The first cycle whose time compares with `time` as `least` or more. False if there is none. */
static bool first_cycle(const struct ctfp_clock *clock, struct ctfp_time time, int least,
                        uint64_t *cycle)
{
    uint64_t high = UINT64_MAX;
    for (*cycle = 0; *cycle < high;) {
        uint64_t middle = *cycle + (high - *cycle) / 2;
        if (ctfp_time_compare(ctfp_clock_time(clock, middle), time) >= least)
            high = middle;
        else
            *cycle = middle + 1;
    }
    return ctfp_time_compare(ctfp_clock_time(clock, high), time) >= least;
}

struct ctfp_span ctfp_span_on(const struct ctfp_time_range *range, const struct ctfp_clock *clock)
{
    struct ctfp_span span = {0, UINT64_MAX};
    if (!clock)
        return range->has_begin || range->has_end ? nothing : span;

    if (range->has_begin && range->begin.in_cycles)
        span.first = range->begin.cycles;
    else if (range->has_begin && !first_cycle(clock, range->begin.time, 0, &span.first))
        return nothing;

    uint64_t beyond;
    if (range->has_end && range->end.in_cycles) {
        span.last = range->end.cycles;
    } else if (range->has_end && first_cycle(clock, range->end.time, 1, &beyond)) {
        if (beyond == 0)
            return nothing;
        span.last = beyond - 1;
    }
    return span;
}

bool ctfp_span_meets(struct ctfp_span span, const struct ctfp_loss *loss)
{
    return !(loss->end.known && loss->end.cycles < span.first) &&
           !(loss->begin.known && loss->begin.cycles > span.last);
}
