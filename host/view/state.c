/* What the page knows of the trace as a whole. It asks all the time, and so hears of progress. */
#include "output/html/pairs.h"
#include "output/html/records.h"
#include "view/track.h"

static void out_flag(struct ctfp_out *out, const char *prefix, bool flag)
{
    ctfp_out_text(out, prefix);
    ctfp_out_text(out, flag ? "true" : "false");
}

static uint64_t count_of(const struct ctfp_summary *summary, uint64_t section, uint32_t measure)
{
    return summary ? ctfp_series_count(ctfp_summary_series(summary, section, measure)) : 0;
}

static void out_lanes(struct ctfp_out *out, const struct ctfp_summary *lanes, uint64_t section)
{
    const char *opening = "[";
    ctfp_out_text(out, ",\"lanes\":[");
    for (size_t i = ctfp_summary_find(lanes, section, CTFP_MEASURE_LANE),
                end = ctfp_summary_find(lanes, section + 1, 0);
         i < end; i++) {
        const struct ctfp_series *series = ctfp_nth_series(lanes, i);
        if (!series->count)
            continue;
        ctfp_out_json_count(out, opening, series->measure - CTFP_MEASURE_LANE, true);
        ctfp_out_json_count(out, ",", series->count, true);
        ctfp_out_text(out, "]");
        opening = ",[";
    }
    ctfp_out_text(out, "]");
}

static void out_section(struct ctfp_request *request, const struct ctfp_summary *found,
                        uint64_t section)
{
    struct ctfp_out *out = request->out;
    const struct ctfp_summary *lanes = request->lanes;
    struct ctfp_axis axis =
        ctfp_axis_of(&request->snapshot->reader->inputs, ctfp_section_run(section));
    struct ctfp_span extent = ctfp_summary_extent(lanes, section);
    struct ctfp_loss_list losses = ctfp_summary_losses(lanes, section);
    uint64_t loss_count = 0;
    for (size_t i = 0; i < losses.count; i++)
        loss_count += losses.items[i].count;
    size_t found_losses = found ? ctfp_summary_losses(found, section).count : 0;
    struct ctfp_view_track all = {.section = section, .summary = lanes};

    ctfp_out_json_count(out, "{\"id\":", section, true);
    out_flag(out, ",\"sharesRun\":", axis.has_clock && axis.has_clockless);
    ctfp_html_clock(out, ctfp_is_clockless(section) ? NULL : axis.clock);
    ctfp_out_json_time(out, ",\"origin\":", (struct ctfp_time){axis.origin, 0}, true);
    ctfp_out_json_word(out, ",\"first\":", CTFP_MIN(extent.first, extent.last));
    ctfp_out_json_word(out, ",\"last\":", extent.last);
    out_flag(out, ",\"isComplete\":", !ctfp_track_is_partial(request, &all, &(uint64_t){0}));
    ctfp_out_json_count(out, ",\"events\":", count_of(lanes, section, CTFP_MEASURE_ALL), true);
    ctfp_out_json_count(out, ",\"lossRows\":", losses.count, true);
    ctfp_out_json_count(out, ",\"losses\":", loss_count, true);
    ctfp_out_json_count(out, ",\"doubtful\":", count_of(lanes, section, CTFP_MEASURE_DOUBTFUL),
                        true);
    ctfp_out_json_count(out, ",\"matches\":", count_of(found, section, CTFP_MEASURE_ALL), true);
    ctfp_out_json_count(out, ",\"foundLosses\":", CTFP_MIN(found_losses, losses.count), true);
    out_lanes(out, lanes, section);
    ctfp_out_text(out, "}");
}

/* The first from this one on that has an event or a loss; or UINT64_MAX. */
static uint64_t next_section(const struct ctfp_summary *lanes, uint64_t section, size_t *loss)
{
    struct ctfp_loss_list losses = ctfp_summary_all_losses(lanes);
    while (*loss < losses.count && losses.items[*loss].section < section)
        ++*loss;
    size_t at = ctfp_summary_find(lanes, section, 0);
    return CTFP_MIN(at < ctfp_series_total(lanes) ? ctfp_nth_series(lanes, at)->section
                                                  : UINT64_MAX,
                    *loss < losses.count ? losses.items[*loss].section : UINT64_MAX);
}

/* There is always one, if only to say that it is empty or yet to be read. */
static void out_sections(struct ctfp_request *request, const struct ctfp_summary *found)
{
    const ctfp_reader *reader = request->snapshot->reader;
    size_t loss = 0;
    uint64_t section = next_section(request->lanes, 0, &loss);
    if (section == UINT64_MAX) {
        unsigned run = CTFP_MAX(reader->wanted_run, 1);
        section = ctfp_section(run, !ctfp_axis_of(&reader->inputs, run).has_clock);
    }
    for (const char *before = ",\"sections\":["; section != UINT64_MAX; before = ",") {
        ctfp_out_text(request->out, before);
        out_section(request, found, section);
        section = next_section(request->lanes, section + 1, &loss);
    }
    ctfp_out_text(request->out, "]");
}

static void out_lost(struct ctfp_out *out, const struct ctfp_summary *lanes)
{
    struct ctfp_loss_list losses = ctfp_summary_all_losses(lanes);
    uint64_t count = 0, events = 0;
    bool is_exact = true;
    for (const struct ctfp_placed_loss *placed = losses.items; losses.count--; placed++) {
        if (placed->is_copy)
            continue;
        count += placed->count;
        events += CTFP_MIN(placed->loss.events, UINT64_MAX - events);
        is_exact &= placed->loss.events && !placed->loss.at_least && placed->count == 1;
    }
    ctfp_out_json_count(out, ",\"lost\":{\"count\":", count, true);
    ctfp_out_json_word(out, ",\"events\":", events);
    out_flag(out, ",\"isExact\":", is_exact);
    ctfp_out_text(out, "}");
}

/* As records of the html format. The page says how many it has, and of which lineage. */
static void out_classes(struct ctfp_request *request)
{
    const struct ctfp_catalog *catalog = &request->snapshot->reader->catalog;
    size_t known = 0;
    if (ctfp_request_has(request, "lineage") &&
        ctfp_request_number(request, "lineage", UINT64_MAX) == request->snapshot->lineage)
        known = (size_t)ctfp_request_number(request, "classes", SIZE_MAX);
    ctfp_out_text(request->out, ",\"classes\":\"");
    if (known < catalog->count) {
        struct ctfp_out *hex = ctfp_hex_out(&request->arena, request->out);
        struct ctfp_html_displays *displays = ctfp_html_displays_new(&request->arena, catalog);
        for (size_t i = known; i < catalog->count; i++)
            ctfp_html_class(hex, displays, catalog->classes[i]);
        ctfp_out_flush(hex);
    }
    ctfp_out_text(request->out, "\"");
}

static void out_streams(struct ctfp_out *out, const struct ctfp_inputs *inputs)
{
    const char *opening = "[";
    ctfp_out_text(out, ",\"streams\":[");
    for (size_t i = 0; i < inputs->spec_count; i++) {
        const struct ctfp_demux_spec *spec = &inputs->specs[i];
        if (!spec->keys)
            continue;
        ctfp_out_json_word(out, opening, spec->keys[spec->share].stream->id);
        ctfp_out_json_word(out, ",", spec->keys[spec->share].instance);
        ctfp_out_text(out, "]");
        opening = ",[";
    }
    ctfp_out_text(out, "]");
}

static void out_failure(struct ctfp_out *out, const char *prefix, bool has_failed,
                        const struct ctfp_message *error)
{
    if (has_failed) {
        ctfp_out_text(out, prefix);
        ctfp_out_json_message(out, error);
    }
}

static void out_progress(struct ctfp_out *out, const char *prefix,
                         const struct ctfp_summarizer *summarizer,
                         const struct ctfp_summary *summary)
{
    if (!summarizer->has_failed && !(summary && summary->is_complete))
        ctfp_out_json_real(out, prefix, summary ? summary->progress : 0);
}

/* Of the fields and pairs that the page has asked for. */
static void out_others(struct ctfp_request *request)
{
    const struct ctfp_summarizer *failed = NULL;
    bool is_busy = false;
    pthread_mutex_lock(&request->view->mutex);
    for (const struct ctfp_summarizer *other = request->view->others; other; other = other->next) {
        if (other->thread.must_stop)
            continue;
        if (other->has_failed && other->subject.kind != CTFP_OF_SEARCH)
            failed = other;
        is_busy |= !other->has_failed &&
                   (!other->summary.is_complete || other->summary.snapshot != request->snapshot);
    }
    pthread_mutex_unlock(&request->view->mutex);
    out_flag(request->out, ",\"isBusy\":", is_busy);
    if (failed)
        out_failure(request->out, ",\"plotFailure\":", true, &failed->error);
}

void ctfp_answer_state(struct ctfp_request *request)
{
    const ctfp_view *view = request->view;
    const struct ctfp_snapshot *snapshot = request->snapshot;
    struct ctfp_out *out = request->out;
    if (ctfp_request_has(request, "version") &&
        ctfp_request_number(request, "version", UINT64_MAX) == view->version) {
        ctfp_out_text(out, "null");
        return;
    }
    ctfp_out_json_count(out, "{\"version\":", view->version, true);
    ctfp_out_json_count(out, ",\"generation\":", snapshot->generation, true);
    ctfp_out_json_count(out, ",\"lineage\":", snapshot->lineage, true);
    ctfp_out_text(out, ",\"name\":");
    ctfp_out_json_text(out, view->options.input_count ? view->options.inputs[0] : "");
    out_flag(out, ",\"isLive\":", snapshot->is_live);
    out_flag(out, ",\"isSeekable\":", snapshot->is_seekable);
    out_progress(out, ",\"progress\":", view->lanes, request->lanes);
    out_failure(out, ",\"failure\":", view->lanes->has_failed, &view->lanes->error);
    out_failure(out, ",\"followFailure\":", view->cannot_follow, &view->why_not);

    const struct ctfp_summary *found = NULL;
    if (ctfp_request_has(request, "where")) {
        const struct ctfp_summarizer *search = ctfp_request_search(request);
        found = ctfp_usable_summary(request, search);
        out_progress(out, ",\"findProgress\":", search, found);
        out_failure(out, ",\"findFailure\":", search->has_failed, &search->error);
    }
    out_others(request);
    ctfp_out_text(out, ",\"pairs\":");
    ctfp_html_pairs_describe(&(struct ctfp_html_pairs){.catalog = &snapshot->chooser->catalog},
                             out);
    out_classes(request);
    out_streams(out, &snapshot->reader->inputs);
    out_lost(out, request->lanes);
    out_sections(request, found);
    ctfp_out_text(out, "}");
}

/* The search itself starts when the state is next asked for. */
void ctfp_answer_check(struct ctfp_request *request)
{
    struct ctfp_excerpt all = {0, UINT64_MAX, CTFP_ALL_TICKS,
                               .where = ctfp_request_text(request, "where")};
    ctfp_reader *cursor = ctfp_snapshot_cursor(request->snapshot, &all, &request->error);
    ctfp_request_check(request, cursor);
    ctfp_reader_free(cursor);
    ctfp_out_text(request->out, "null");
}

void ctfp_answer_dismiss(struct ctfp_request *request)
{
    ctfp_view_dismiss(
        request->view,
        (struct ctfp_subject){CTFP_OF_SEARCH, .text = ctfp_request_text(request, "where")});
    ctfp_out_text(request->out, "null");
}
