#include "output/text_time.h"

#include <time.h>

/* 0 if it cannot be shown as a time of day. */
static size_t format_time_of_day(char *text, size_t size, int64_t seconds, unsigned flags)
{
    time_t moment = (time_t)seconds;
    struct tm parts;
    if (seconds < 0 || moment != seconds || flags & CTFP_PRINT_CLOCK_SECONDS)
        return 0;
    if (!(flags & CTFP_PRINT_CLOCK_GMT ? gmtime_r(&moment, &parts) : localtime_r(&moment, &parts)))
        return 0;
    if (flags & CTFP_PRINT_CLOCK_DATE)
        return strftime(text, size, "%Y-%m-%d %H:%M:%S.", &parts);
    return strftime(text, size, "%H:%M:%S.", &parts);
}

static char *put_time(char *at, struct ctfp_text_time *state, unsigned flags, bool is_new_second)
{
    if (is_new_second)
        state->day[format_time_of_day(state->day, sizeof state->day, state->time.seconds, flags)] =
            '\0';
    return *state->day ? ctfp_put_nine(stpcpy(at, state->day), state->time.nanoseconds)
                       : ctfp_put_seconds(at, state->time);
}

static char *put_time_delta(char *at, struct ctfp_time from, struct ctfp_time to)
{
    bool goes_back = ctfp_time_compare(to, from) < 0;
    struct ctfp_time early = goes_back ? to : from;
    struct ctfp_time late = goes_back ? from : to;
    bool borrows = late.nanoseconds < early.nanoseconds;
    *at++ = goes_back ? '-' : '+';
    return ctfp_put_duration(at, (uint64_t)late.seconds - (uint64_t)early.seconds - borrows,
                             late.nanoseconds + borrows * CTFP_NS_PER_SECOND - early.nanoseconds);
}

static char *put_cycles_delta(char *at, uint64_t from, uint64_t to)
{
    *at++ = to < from ? '-' : '+';
    return ctfp_put_padded(at, to < from ? from - to : to - from, 12);
}

/* From a line that has been printed up to its delta. */
static void make_pattern(struct ctfp_text_time *state, unsigned flags, const char *line,
                         size_t time_end, size_t length)
{
    static const char delta[] = "(+0.000000000) ";
    struct ctfp_time_pattern *pattern = &state->pattern;
    if (length + sizeof delta > sizeof pattern->text)
        return;
    memcpy(pattern->text, line, length);
    memcpy(pattern->text + length, delta, sizeof delta);
    pattern->ends[0] = time_end;
    pattern->ends[1] = length + strlen(delta) - strlen(") ");
    pattern->length = flags & CTFP_PRINT_NO_DELTA ? length : length + strlen(delta);
    ctfp_time_pattern_start(pattern, state->cycles, state->time);
}

char *ctfp_put_any_text_time(char *at, struct ctfp_text_time *state, unsigned flags,
                             const struct ctfp_clock *clock, uint64_t cycles, unsigned run)
{
    if (!clock)
        return at;
    bool in_cycles = flags & CTFP_PRINT_CLOCK_CYCLES;
    bool has_last = state->run == run;
    struct ctfp_time last_time = {state->time.seconds,
                                  state->time.nanoseconds / CTFP_TEN_TO_8 * CTFP_TEN_TO_8 +
                                      state->low_nanoseconds};
    uint64_t last_cycles = state->cycles;
    state->run = run;
    state->cycles = cycles;
    state->time = ctfp_second_time(&state->pattern.second, clock, cycles);
    state->low_nanoseconds = state->time.nanoseconds % CTFP_TEN_TO_8;

    const char *line = at;
    at = flags & CTFP_PRINT_COLOR ? CTFP_PUT(at, "\033[33m[") : CTFP_PUT(at, "[");
    at = in_cycles
             ? ctfp_put_padded(at, cycles, 20)
             : put_time(at, state, flags, !has_last || state->time.seconds != last_time.seconds);
    size_t time_end = (size_t)(at - line);
    at = flags & CTFP_PRINT_COLOR ? CTFP_PUT(at, "] \033[0m") : CTFP_PUT(at, "] ");
    state->pattern.cycle_count = 0;
    if (!in_cycles && ctfp_second_has(&state->pattern.second, clock, cycles))
        make_pattern(state, flags, line, time_end, (size_t)(at - line));
    if (flags & CTFP_PRINT_NO_DELTA)
        return at;

    *at++ = '(';
    if (!has_last)
        at = in_cycles ? CTFP_PUT(at, "+????????????") : CTFP_PUT(at, "+?.?????????");
    else if (in_cycles)
        at = put_cycles_delta(at, last_cycles, cycles);
    else
        at = put_time_delta(at, last_time, state->time);
    return CTFP_PUT(at, ") ");
}
