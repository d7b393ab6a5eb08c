#include "view/axis.h"

#include "input/summary.h"

bool ctfp_clocks_agree(const struct ctfp_clock *a, const struct ctfp_clock *b)
{
    return a->frequency == b->frequency && a->offset_seconds == b->offset_seconds &&
           a->offset_cycles == b->offset_cycles;
}

static void add_stream(struct ctfp_axis *axis, const struct ctfp_stream_class *stream)
{
    const struct ctfp_clock *clock = stream->clock;
    axis->has_clockless |= !clock;
    if (!clock)
        return;
    axis->clock =
        !axis->has_clock || (axis->clock && ctfp_clocks_agree(axis->clock, clock)) ? clock : NULL;
    axis->origin =
        axis->has_clock ? CTFP_MIN(axis->origin, clock->offset_seconds) : clock->offset_seconds;
    axis->has_clock = true;
}

/* The streams that its file was seen to have; or else all that it may have. */
static void add_spec(struct ctfp_axis *axis, const struct ctfp_demux_spec *spec)
{
    const struct ctfp_model *model = spec->plan->model;
    if (spec->keys && spec->key_count < CTFP_MOST_LISTED_STREAMS)
        add_stream(axis, spec->keys[spec->share].stream);
    else
        for (size_t i = 0; i < model->stream_count; i++)
            add_stream(axis, &model->streams[i]);
}

/* Of each recording, the last folder that starts no later than the run has it. */
struct ctfp_axis ctfp_axis_of(const struct ctfp_inputs *inputs, unsigned run)
{
    struct ctfp_axis axis = {0};
    const struct ctfp_demux_spec *taken = NULL;
    for (size_t i = inputs->spec_count; i--;) {
        const struct ctfp_demux_spec *spec = &inputs->specs[i];
        bool is_earlier =
            taken && taken->recording == spec->recording && spec->first_run < taken->first_run;
        if (spec->first_run <= run && !is_earlier)
            add_spec(&axis, taken = spec);
    }
    return axis;
}

static struct ctfp_moment moment_at(const struct ctfp_axis *axis, uint64_t tick)
{
    if (axis->clock)
        return (struct ctfp_moment){.in_cycles = true, .cycles = tick};
    uint64_t seconds = (uint64_t)axis->origin + tick / CTFP_NS_PER_SECOND;
    return (struct ctfp_moment){.time = {(int64_t)seconds, (uint32_t)(tick % CTFP_NS_PER_SECOND)}};
}

struct ctfp_time_range ctfp_axis_range(const struct ctfp_axis *axis, struct ctfp_span ticks,
                                       const struct ctfp_time_range *within)
{
    struct ctfp_span allowed = {
        within->has_begin ? ctfp_axis_tick(axis, 0, within->begin.time) : 0,
        within->has_end ? ctfp_axis_tick(axis, 0, within->end.time) : UINT64_MAX,
    };
    if (axis->clock)
        allowed = ctfp_span_on(within, axis->clock);
    return (struct ctfp_time_range){true, true,
                                    moment_at(axis, CTFP_MAX(ticks.first, allowed.first)),
                                    moment_at(axis, CTFP_MIN(ticks.last, allowed.last))};
}
