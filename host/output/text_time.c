#include "output/text_time.h"

#include <time.h>

#include "output/times.h"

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

static char *put_time(char *at, struct ctfp_text_time *state, struct ctfp_time time, unsigned flags)
{
    if (CTFP_UNLIKELY(time.seconds != state->time.seconds || state->run == 0))
        state->second_length =
            format_time_of_day(state->second, sizeof state->second, time.seconds, flags);
    if (state->second_length) {
        memcpy(at, state->second, sizeof state->second);
        return ctfp_put_nine(at + state->second_length, time.nanoseconds);
    }
    return ctfp_put_seconds(at, time);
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

void ctfp_out_text_time(struct ctfp_out *out, struct ctfp_text_time *state,
                        const struct ctfp_event *event)
{
    unsigned flags = out->flags;
    bool in_cycles = flags & CTFP_PRINT_CLOCK_CYCLES;
    struct ctfp_time time = state->time;
    char *at = ctfp_out_room(out);
    if (flags & CTFP_PRINT_COLOR)
        at = CTFP_PUT(at, "\033[33m");

    *at++ = '[';
    if (in_cycles) {
        at = ctfp_put_padded(at, event->cycles, 20);
    } else {
        time = ctfp_clock_time(event->class->stream->clock, event->cycles);
        at = put_time(at, state, time, flags);
    }
    at = CTFP_PUT(at, "] ");
    if (flags & CTFP_PRINT_COLOR)
        at = CTFP_PUT(at, "\033[0m");

    if (!(flags & CTFP_PRINT_NO_DELTA)) {
        *at++ = '(';
        if (state->run != event->origin->run)
            at = in_cycles ? CTFP_PUT(at, "+????????????") : CTFP_PUT(at, "+?.?????????");
        else if (in_cycles)
            at = put_cycles_delta(at, state->cycles, event->cycles);
        else
            at = put_time_delta(at, state->time, time);
        at = CTFP_PUT(at, ") ");
    }
    out->at = at;
    state->run = event->origin->run;
    state->cycles = event->cycles;
    state->time = time;
}
