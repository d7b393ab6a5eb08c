#include <unistd.h>

#include "view/snapshot.h"

struct narrowing {
    struct ctfp_inputs *inputs;
    unsigned first_run, last_run;
};

/* A capture's folder has one run. Any other may have later ones too. */
static bool may_have_runs(const struct narrowing *narrowing, const struct ctfp_demux_spec *spec)
{
    return spec->first_run <= narrowing->last_run &&
           (!spec->is_captured || spec->first_run >= narrowing->first_run);
}

static void narrow_specs(void *context)
{
    const struct narrowing *narrowing = context;
    struct ctfp_inputs *inputs = narrowing->inputs;
    const struct ctfp_demux_spec *all = inputs->specs, *end = all + inputs->spec_count;
    inputs->specs = ctfp_arena_alloc(&inputs->arena, inputs->spec_count, sizeof *all);
    inputs->spec_count = 0;
    for (; all < end; all++) {
        struct ctfp_demux_spec spec = *all;
        if (!may_have_runs(narrowing, &spec))
            continue;
        for (; spec.is_captured && spec.file_count && access(spec.files->path, F_OK) != 0;
             spec.file_count--)
            spec.files++;
        if (spec.file_count)
            inputs->specs[inputs->spec_count++] = spec;
    }
}

static void select_excerpt(const struct ctfp_snapshot *snapshot, const struct ctfp_excerpt *excerpt,
                           ctfp_reader *cursor)
{
    struct narrowing narrowing = {&cursor->inputs, ctfp_section_run(excerpt->first_section),
                                  ctfp_section_run(excerpt->last_section)};
    if (!ctfp_arena_try(&cursor->inputs.arena, narrow_specs, &narrowing))
        cursor->has_failed = !ctfp_fail_memory(&cursor->error);
    if (excerpt->is_exclusive)
        ctfp_reader_set_run(cursor, narrowing.first_run);
    if (snapshot->options->select)
        snapshot->options->select(snapshot->options->context, cursor, excerpt->with_pairs);
    if (excerpt->where)
        ctfp_reader_select_where(cursor, excerpt->where);
    if (ctfp_span_is_all(excerpt->ticks) || ctfp_is_clockless(excerpt->first_section))
        return;
    struct ctfp_axis axis = ctfp_axis_of(&snapshot->reader->inputs, narrowing.first_run);
    struct ctfp_time_range range = ctfp_axis_range(&axis, excerpt->ticks, &cursor->range);
    ctfp_reader_select_range(cursor, &range.begin, &range.end);
}

/* Taking a cursor writes to its reader, and so may building an index. Neither happens here. */
ctfp_reader *ctfp_snapshot_cursor(const struct ctfp_snapshot *snapshot,
                                  const struct ctfp_excerpt *excerpt, struct ctfp_message *error)
{
    ctfp_reader copy = *snapshot->reader;
    ctfp_reader *cursor = ctfp_reader_cursor(&copy);
    if (cursor) {
        cursor->settings.seeks_often = false;
        select_excerpt(snapshot, excerpt, cursor);
    }
    if (cursor && !ctfp_reader_error(cursor))
        return cursor;
    ctfp_close_reader(cursor, error);
    return NULL;
}

bool ctfp_close_reader(ctfp_reader *reader, struct ctfp_message *error)
{
    bool good = reader ? !ctfp_reader_error(reader) : ctfp_fail_memory(error);
    if (reader && !good)
        *error = reader->error;
    ctfp_reader_free(reader);
    return good;
}
