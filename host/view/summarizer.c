/*
 * The first round fills a summary in view. A later one reads from where the last had settled, into
 * a summary that nobody sees, and splices that on; or it reads all again, if more than the end of
 * the trace has changed.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "view/view.h"

enum {
    LANES_BUDGET = 48 << 20,
    OTHER_BUDGET = 16 << 20,
    FIELD_BUDGET = 8 << 20,
    FIELDS_BUDGET = 32 << 20,
    NICENESS = 10,
};

static size_t leaf_count(const char *leaves)
{
    size_t count = 1;
    for (; (leaves = strchr(leaves, ',')); leaves++)
        count++;
    return count;
}

static size_t budget_of(const struct ctfp_subject *subject)
{
    if (subject->kind == CTFP_OF_FIELDS)
        return CTFP_MIN(FIELD_BUDGET * leaf_count(subject->text), (size_t)FIELDS_BUDGET);
    return subject->kind == CTFP_OF_LANES ? LANES_BUDGET : OTHER_BUDGET;
}

static bool is_in_view(const struct ctfp_round *round)
{
    return round->summary == &round->summarizer->summary;
}

void ctfp_round_begin_change(const struct ctfp_round *round)
{
    if (is_in_view(round))
        ctfp_view_begin_change(round->summarizer->view);
}

bool ctfp_round_end_change(const struct ctfp_round *round)
{
    if (is_in_view(round))
        ctfp_view_end_change(round->summarizer->view);
    return !round->summarizer->thread.must_stop;
}

static uint64_t reach(const void *context, uint64_t tick)
{
    const struct ctfp_round *round = context;
    uint64_t origin = round->origin, fence = round->pass.snapshot->settled;
    uint64_t width = tick > origin ? (tick - origin) >> CTFP_FINEST_SHARE : 0;
    return tick + CTFP_MIN(width, (tick < fence ? fence - 1 : UINT64_MAX) - tick);
}

static bool add_slices(struct ctfp_pass *pass, uint64_t section, const struct ctfp_slice *slices,
                       size_t count)
{
    struct ctfp_round *round = pass->context;
    if (section != round->section)
        round->origin = slices->first;
    round->section = section;
    bool good = true;
    ctfp_round_begin_change(round);
    for (size_t i = 0; good && i < count; i++)
        good = ctfp_summary_add(round->summary, section, &slices[i]);
    return ctfp_round_end_change(round) && ctfp_pass_needs(pass, good);
}

static bool add_loss(struct ctfp_pass *pass, const struct ctfp_axis *axis,
                     const struct ctfp_loss *loss, bool is_listed)
{
    struct ctfp_round *round = pass->context;
    ctfp_round_begin_change(round);
    bool good = ctfp_summary_add_loss(round->summary, axis, loss, is_listed);
    return ctfp_round_end_change(round) && ctfp_pass_needs(pass, good);
}

static bool note_progress(struct ctfp_pass *pass, double share)
{
    struct ctfp_round *round = pass->context;
    ctfp_round_begin_change(round);
    round->summary->progress = share;
    round->summary->unknown = pass->reached;
    return ctfp_round_end_change(round);
}

static void find_fields(void *context)
{
    struct ctfp_round *round = context;
    const struct ctfp_subject *subject = &round->summarizer->subject;
    const struct ctfp_catalog *catalog = &round->pass.snapshot->reader->catalog;
    size_t count = subject->class_index < catalog->count ? leaf_count(subject->text) : 0;
    struct ctfp_plotted *fields = ctfp_arena_alloc(&round->arena, count, sizeof *fields);
    round->pass.measures.fields = fields;
    const char *leaf = subject->text;
    for (uint32_t i = 0; i < count; i++, leaf += strcspn(leaf, ",") + 1) {
        struct ctfp_path path =
            ctfp_leaf_path(&round->arena, catalog->classes[subject->class_index], leaf);
        if (path.field)
            fields[round->pass.measures.field_count++] =
                (struct ctfp_plotted){subject->class_index, CTFP_MEASURE_VALUES + i, path};
    }
}

static bool prepare(struct ctfp_round *round)
{
    const struct ctfp_subject *subject = &round->summarizer->subject;
    bool has_rows = subject->kind == CTFP_OF_LANES || subject->kind == CTFP_OF_SEARCH;
    round->origin = UINT64_MAX;
    round->pass = (struct ctfp_pass){
        .snapshot = round->summary->snapshot,
        .excerpt.where = subject->kind == CTFP_OF_SEARCH ? subject->text : NULL,
        .tells_messages = subject->kind == CTFP_OF_LANES && is_in_view(round),
        .context = round,
        .measures = {has_rows, subject->kind == CTFP_OF_LANES, .reach = reach, .context = round},
        .on_slices = add_slices,
        .on_loss = has_rows ? add_loss : NULL,
        .on_progress = note_progress,
    };
    return subject->kind != CTFP_OF_FIELDS ||
           ctfp_pass_needs(&round->pass, ctfp_arena_try(&round->arena, find_fields, round));
}

static bool read_sections(struct ctfp_round *round, uint64_t first, uint64_t last, uint64_t tick)
{
    struct ctfp_excerpt *excerpt = &round->pass.excerpt;
    *excerpt = (struct ctfp_excerpt){first, last, {tick, UINT64_MAX}, .where = excerpt->where};
    bool good = round->summarizer->subject.kind == CTFP_OF_PAIRS ? ctfp_summarize_pairs(round)
                                                                 : ctfp_pass_run(&round->pass);
    return good && !round->summarizer->thread.must_stop;
}

/* A range of ticks would apply to each run, so later runs need a pass of their own. */
static bool read_from(struct ctfp_round *round, struct ctfp_position from, unsigned *last_run)
{
    const ctfp_reader *reader = round->pass.snapshot->reader;
    const struct ctfp_inputs *inputs = &reader->inputs;
    unsigned folders = inputs->spec_count ? inputs->specs[inputs->spec_count - 1].first_run : 1;
    bool good =
        read_sections(round, from.section, from.tick ? from.section : UINT64_MAX, from.tick);
    if (good && from.tick && !reader->wanted_run &&
        CTFP_MAX(round->pass.runs, folders) > ctfp_section_run(from.section))
        good = read_sections(round, from.section + 2, UINT64_MAX, 0);
    *last_run = reader->wanted_run ? reader->wanted_run : CTFP_MAX(round->pass.runs, folders);
    return good;
}

/* Outside a capture, the file may have had a reset since its index was looked at. */
static struct ctfp_position settled_in(const struct ctfp_summary *summary, unsigned last_run)
{
    uint64_t section = ctfp_section(last_run, false), tick = summary->snapshot->settled;
    const struct ctfp_series *all = ctfp_summary_series(summary, section, CTFP_MEASURE_ALL);
    bool is_sure =
        summary->snapshot->is_captured || ctfp_series_find(all, tick) < ctfp_series_length(all);
    return (struct ctfp_position){section, is_sure ? tick : 0};
}

/* What the summary of the lanes had when a round of another began. */
struct lead {
    struct ctfp_position settled, end;
};

static void conclude(struct ctfp_summarizer *summarizer, const struct lead *lead, unsigned last_run,
                     struct ctfp_position from)
{
    struct ctfp_summary *summary = &summarizer->summary;
    struct ctfp_position settled = lead->settled;
    summary->unknown = lead->end;
    if (summarizer->subject.kind == CTFP_OF_LANES) {
        settled = settled_in(summary, last_run);
        summary->unknown = (struct ctfp_position){
            settled.section, ctfp_summary_extent(summary, settled.section).last + 1};
    }
    /* Slices were cut at the fence only where they have just been read. */
    if (settled.section == from.section && settled.tick < from.tick)
        settled.tick = 0;
    summarizer->settled = settled;
    summary->is_complete = true;
}

static void swap(struct ctfp_summary *a, struct ctfp_summary *b)
{
    struct ctfp_summary former = *a;
    *a = *b;
    *b = former;
}

/* Pairs are matched from the start of the trace, and so cannot go on from where they were. */
static void run_round(struct ctfp_summarizer *summarizer, struct ctfp_snapshot *snapshot,
                      const struct lead *lead)
{
    ctfp_view *view = summarizer->view;
    struct ctfp_summary *shown = &summarizer->summary, spare;
    bool is_first = !shown->is_complete || shown->snapshot->lineage != snapshot->lineage;
    bool goes_on = !is_first && shown->snapshot->generation == snapshot->generation &&
                   summarizer->subject.kind != CTFP_OF_PAIRS;
    struct ctfp_position from = goes_on ? summarizer->settled : (struct ctfp_position){0};
    ctfp_summary_start(&spare, snapshot, budget_of(&summarizer->subject));
    struct ctfp_round round = {summarizer, .summary = is_first ? shown : &spare};
    if (is_first) {
        ctfp_view_begin_change(view);
        swap(shown, &spare);
        summarizer->has_failed = false;
        ctfp_view_end_change(view);
    }
    unsigned last_run = 1;
    bool good = prepare(&round) && read_from(&round, from, &last_run);

    ctfp_view_begin_change(view);
    if (good && goes_on)
        good = shown->is_complete =
            ctfp_pass_needs(&round.pass, ctfp_summary_splice(shown, from, &spare));
    else if (good && !is_first)
        swap(shown, &spare);
    if (good)
        conclude(summarizer, lead, last_run, from);
    /* Rotation may remove a file before its turn, and the next snapshot then does without it. */
    summarizer->has_failed =
        round.pass.has_failed && !(snapshot->is_live && round.pass.error.system_error == ENOENT);
    summarizer->error = round.pass.error;
    ctfp_view_end_change(view);
    ctfp_summary_free(&spare);
    ctfp_arena_free(&round.arena);
}

/* NULL if there is none yet. */
static struct ctfp_snapshot *snapshot_to_follow(const struct ctfp_summarizer *summarizer,
                                                struct lead *lead)
{
    ctfp_view *view = summarizer->view;
    struct ctfp_snapshot *snapshot = NULL;
    if (summarizer->subject.kind == CTFP_OF_LANES) {
        pthread_mutex_lock(&view->mutex);
        snapshot = ctfp_snapshot_keep(view->latest);
        pthread_mutex_unlock(&view->mutex);
        return snapshot;
    }
    pthread_rwlock_rdlock(&view->lock);
    const struct ctfp_summarizer *lanes = view->lanes;
    *lead = (struct lead){lanes->settled, lanes->summary.unknown};
    if (lanes->summary.is_complete || lanes->has_failed)
        snapshot = ctfp_snapshot_keep(lanes->summary.snapshot);
    pthread_rwlock_unlock(&view->lock);
    return snapshot;
}

/*
 * A capture must get the processor first. On Linux, niceness is that of the thread and of those
 * that it starts. It also rests for as long as it has worked, and so takes half the time at most.
 */
static void *follow(void *context)
{
    struct ctfp_summarizer *summarizer = context;
    while (ctfp_thread_await(&summarizer->thread)) {
        struct lead lead = {0};
        struct ctfp_snapshot *snapshot = snapshot_to_follow(summarizer, &lead);
        int64_t began = ctfp_milliseconds();
        bool is_later = summarizer->summary.is_complete;
        if (snapshot && snapshot->is_live)
            setpriority(PRIO_PROCESS, 0, NICENESS);
        if (snapshot &&
            (snapshot != summarizer->summary.snapshot || (!is_later && !summarizer->has_failed)))
            run_round(summarizer, snapshot, &lead);
        ctfp_snapshot_release(snapshot);
        if (summarizer->subject.kind == CTFP_OF_LANES)
            ctfp_view_wake_others(summarizer->view);
        ctfp_thread_rest(&summarizer->thread, is_later ? ctfp_milliseconds() - began : 0);
    }
    return NULL;
}

struct ctfp_summarizer *ctfp_summarizer_new(ctfp_view *view, struct ctfp_subject subject)
{
    size_t size = strlen(subject.text) + 1;
    struct ctfp_summarizer *summarizer = calloc(1, sizeof *summarizer + size);
    if (!summarizer)
        return NULL;
    summarizer->view = view;
    summarizer->subject = subject;
    summarizer->subject.text = memcpy(summarizer->text, subject.text, size);
    if (subject.kind == CTFP_OF_LANES)
        ctfp_summary_start(&summarizer->summary, view->latest, 0);
    if (ctfp_thread_start(&summarizer->thread, follow, summarizer))
        return summarizer;
    ctfp_summarizer_free(summarizer);
    return NULL;
}

void ctfp_summarizer_free(struct ctfp_summarizer *summarizer)
{
    if (!summarizer)
        return;
    ctfp_thread_stop(&summarizer->thread);
    ctfp_summary_free(&summarizer->summary);
    free(summarizer);
}
