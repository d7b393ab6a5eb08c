/*
 * A section is the part of a trace that lies on one axis: a run, or the part of one that has no
 * clock. The axis counts ticks: cycles if there is one clock, nanoseconds if there are several,
 * and events if there is none. Sections are numbered in the order in which the page has them.
 */
#ifndef CTFP_VIEW_AXIS_H
#define CTFP_VIEW_AXIS_H

#include "input/inputs.h"
#include "query/matcher.h"

static inline uint64_t ctfp_section(unsigned run, bool is_clockless)
{
    return 2 * (uint64_t)run + is_clockless;
}

static inline unsigned ctfp_section_run(uint64_t section)
{
    return (unsigned)(section / 2);
}

static inline bool ctfp_is_clockless(uint64_t section)
{
    return section % 2;
}

/* Whether each cycle has the same time on both. */
bool ctfp_clocks_agree(const struct ctfp_clock *a, const struct ctfp_clock *b);

/* Of one run. */
struct ctfp_axis {
    bool has_clock, has_clockless;
    const struct ctfp_clock *clock; /* NULL unless there is just one */
    int64_t origin;                 /* the second from which nanoseconds count */
};

struct ctfp_axis ctfp_axis_of(const struct ctfp_inputs *inputs, unsigned run);

static inline uint64_t ctfp_axis_tick(const struct ctfp_axis *axis, uint64_t cycles,
                                      struct ctfp_time time)
{
    return axis->clock ? cycles
                       : ctfp_nanoseconds_between((struct ctfp_time){axis->origin, 0}, time);
}

/* Those of the ticks that `within` has too, as a reader takes them. */
struct ctfp_time_range ctfp_axis_range(const struct ctfp_axis *axis, struct ctfp_span ticks,
                                       const struct ctfp_time_range *within);

#endif
