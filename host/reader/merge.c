#include "reader/merge.h"

#include <stdlib.h>

/* How far a recording has come. */
struct ctfp_recording {
    size_t next_spec;
    size_t open_demuxes;
    unsigned last_run; /* that has had a packet */
    unsigned told_run; /* whose reset has been reported */
};

static struct ctfp_stream **heap_of(const struct ctfp_merge *merge)
{
    return CTFP_ITEMS(merge->heap, struct ctfp_stream *);
}

static size_t heap_size(const struct ctfp_merge *merge)
{
    return CTFP_ITEM_COUNT(merge->heap, struct ctfp_stream *);
}

static size_t demux_count(const struct ctfp_merge *merge)
{
    return CTFP_ITEM_COUNT(merge->demuxes, struct ctfp_demux *);
}

static struct ctfp_demux *demux_at(const struct ctfp_merge *merge, size_t index)
{
    return CTFP_ITEMS(merge->demuxes, struct ctfp_demux *)[index];
}

void ctfp_merge_free(struct ctfp_merge *merge)
{
    for (size_t i = 0; i < demux_count(merge); i++)
        ctfp_demux_free(demux_at(merge, i));
    ctfp_buffer_free(&merge->demuxes);
    ctfp_buffer_free(&merge->heap);
    free(merge->recordings);
    *merge = (struct ctfp_merge){0};
}

static size_t recording_count(const struct ctfp_merge *merge)
{
    return merge->spec_count ? merge->specs[merge->spec_count - 1].recording + 1 : 0;
}

/* The index of the first spec after `first` that is of another folder. */
static size_t end_of_folder(const struct ctfp_merge *merge, size_t first)
{
    const struct ctfp_demux_spec *specs = merge->specs;
    size_t end = first + 1;
    while (end < merge->spec_count && specs[end].recording == specs[first].recording &&
           specs[end].first_run == specs[first].first_run)
        end++;
    return end;
}

bool ctfp_merge_init(struct ctfp_merge *merge, const struct ctfp_demux_spec *specs, size_t count,
                     const struct ctfp_settings *settings, struct ctfp_totals *totals)
{
    *merge = (struct ctfp_merge){
        .specs = specs, .spec_count = count, .settings = settings, .totals = totals};
    merge->recordings = calloc(recording_count(merge) + 1, sizeof *merge->recordings);
    if (!merge->recordings)
        return false;
    size_t most_at_once = 0;
    for (size_t first = 0, widest = 0, end; first < count; first = end) {
        if (first && specs[first].recording != specs[first - 1].recording) {
            merge->recordings[specs[first].recording].next_spec = first;
            widest = 0;
        }
        end = end_of_folder(merge, first);
        most_at_once += CTFP_MAX(end - first, widest) - widest;
        widest = CTFP_MAX(end - first, widest);
    }
    return ctfp_workers_start(settings->workers, most_at_once);
}

bool ctfp_merge_repeats_reset(struct ctfp_merge *merge)
{
    const struct ctfp_stream *stream = merge->current;
    struct ctfp_recording *recording = &merge->recordings[stream->demux->spec.recording];
    bool is_told = recording->told_run == stream->origin.run;
    recording->told_run = stream->origin.run;
    return is_told;
}

void ctfp_merge_cancel_jobs(struct ctfp_merge *merge)
{
    for (size_t i = 0; i < demux_count(merge); i++)
        ctfp_cancel_jobs(demux_at(merge, i));
}

/* For events at one time: the order that babeltrace2 has. */
CTFP_NOINLINE static int compare_streams(const struct ctfp_stream *a, const struct ctfp_stream *b)
{
    const struct ctfp_model *left = a->key.stream->model;
    const struct ctfp_model *right = b->key.stream->model;
    int order = ctfp_compare_numbers(right->has_uuid, left->has_uuid);
    if (!order)
        order = left->has_uuid ? memcmp(left->uuid, right->uuid, sizeof left->uuid)
                               : ctfp_compare_numbers(a->origin.recording, b->origin.recording);
    if (!order)
        order = ctfp_compare_numbers(a->key.stream->id, b->key.stream->id);
    if (!order)
        order = ctfp_compare_numbers(a->key.instance, b->key.instance);
    return order ? order : ctfp_compare_numbers(a->demux->serial, b->demux->serial);
}

CTFP_INLINE bool comes_before(const struct ctfp_stream *a, const struct ctfp_stream *b)
{
    int order = ctfp_compare_numbers(a->turn.run, b->turn.run);
    if (!order)
        order = ctfp_time_compare(a->turn.time, b->turn.time);
    return (order ? order : compare_streams(a, b)) < 0;
}

/* What has no time goes before all that has. */
static const struct ctfp_time earliest = {INT64_MIN, 0};

CTFP_INLINE struct ctfp_turn turn_of_record(struct ctfp_stream *stream, size_t index)
{
    const struct ctfp_clock *clock = stream->key.stream->clock;
    uint64_t cycles = stream->ready[index].cycles;
    return (struct ctfp_turn){stream->origin.run,
                              clock ? ctfp_second_time(&stream->second, clock, cycles) : earliest};
}

/* A loss takes its turn where it begins. */
static void find_turn(struct ctfp_stream *stream)
{
    if (stream->next_report < stream->report_count) {
        const struct ctfp_loss *loss = &stream->reports[stream->next_report].loss;
        stream->turn =
            (struct ctfp_turn){loss->run, loss->begin.known ? loss->begin.time : earliest};
    } else {
        stream->turn = turn_of_record(stream, stream->next_record);
    }
}

size_t ctfp_merge_reach(struct ctfp_merge *merge)
{
    struct ctfp_stream *stream = merge->current;
    size_t reach = heap_size(merge) ? stream->next_record + 1 : stream->record_count;
    for (; reach < stream->record_count; reach++) {
        stream->turn = turn_of_record(stream, reach);
        if (comes_before(heap_of(merge)[0], stream))
            break;
    }
    return reach;
}

static bool heap_push(struct ctfp_merge *merge, struct ctfp_stream *stream)
{
    if (!ctfp_buffer_append(&merge->heap, &stream, sizeof(struct ctfp_stream *)))
        return false;
    struct ctfp_stream **heap = heap_of(merge);
    size_t at = heap_size(merge) - 1;
    for (; at && comes_before(stream, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = stream;
    return true;
}

/* Takes the first stream out, and puts `stream` in. */
static struct ctfp_stream *heap_exchange(struct ctfp_merge *merge, struct ctfp_stream *stream)
{
    struct ctfp_stream **heap = heap_of(merge);
    size_t size = heap_size(merge);
    struct ctfp_stream *first = heap[0];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], stream))
            break;
        heap[at] = heap[child];
    }
    heap[at] = stream;
    return first;
}

static struct ctfp_stream *heap_pop(struct ctfp_merge *merge)
{
    if (heap_size(merge) == 0)
        return NULL;
    struct ctfp_stream *last = heap_of(merge)[heap_size(merge) - 1];
    merge->heap.size -= sizeof(struct ctfp_stream *);
    return heap_size(merge) ? heap_exchange(merge, last) : last;
}

static void warn_of_order(const struct ctfp_merge *merge, struct ctfp_demux *demux)
{
    demux->has_warned = true;
    const char *path = demux->spec.name ? demux->spec.name : demux->spec.files->path;
    ctfp_tell(&merge->settings->listener, CTFP_WARNING,
              ctfp_whole_file(strcmp(path, "-") == 0 ? "standard input" : path),
              "up to 64 streams are merged exactly from a file, but not from a pipe",
              "its streams lie too far apart to be merged as they come, so some events are "
              "out of order");
}

/* A stream that joins with an event older than another of its demux has given came too late. */
static void check_order(const struct ctfp_merge *merge, const struct ctfp_stream *stream)
{
    struct ctfp_demux *demux = stream->demux;
    if (demux->has_warned || !demux->merges_blindly ||
        stream->next_record == stream->record_count || !stream->key.stream->clock ||
        stream->origin.trust == CTFP_SALVAGED)
        return;
    struct ctfp_loss_edge first = ctfp_stream_edge(stream, ctfp_stream_record(stream)->cycles);
    for (size_t i = 0; i < ctfp_demux_stream_count(demux) && !demux->has_warned; i++) {
        const struct ctfp_stream *other = ctfp_demux_stream(demux, i);
        if (other == stream || !other->edge.known || other->origin.run != stream->origin.run ||
            other->before.last_event == UINT64_MAX)
            continue;
        struct ctfp_loss_edge given = ctfp_stream_edge(other, other->before.last_event);
        if (ctfp_time_compare(first.time, given.time) < 0)
            warn_of_order(merge, demux);
    }
}

/* Reads until the demux has a stream in the heap, or is over. */
static bool refill(struct ctfp_merge *merge, struct ctfp_demux *demux, struct ctfp_message *error)
{
    merge->settings->workers->lone_run = demux_count(merge) == 1 ? merge->run : 0;
    for (bool is_merging = false; !is_merging || ctfp_demux_is_starved(demux);) {
        bool has_work = false;
        for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++)
            has_work |=
                ctfp_demux_stream(demux, i)->is_merging || ctfp_demux_stream(demux, i)->first;
        if (!has_work && demux->is_over)
            return true;
        if (!ctfp_demux_read(demux, !has_work, error))
            return false;

        for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++) {
            struct ctfp_stream *stream = ctfp_demux_stream(demux, i);
            is_merging |= stream->is_merging;
            enum ctfp_stream_state state =
                stream->is_merging ? CTFP_STREAM_EMPTY : ctfp_stream_prepare(stream, true);
            if (state == CTFP_STREAM_EMPTY)
                continue;
            if (state == CTFP_STREAM_NO_MEMORY)
                return ctfp_fail_memory(error);
            find_turn(stream);
            check_order(merge, stream);
            if (!heap_push(merge, stream))
                return ctfp_fail_memory(error);
            is_merging = stream->is_merging = true;
        }
    }
    return true;
}

static bool is_spent(const struct ctfp_demux *demux)
{
    for (size_t i = 0; i < ctfp_demux_stream_count(demux); i++)
        if (ctfp_demux_stream(demux, i)->is_merging)
            return false;
    return true;
}

static void retire(struct ctfp_merge *merge, struct ctfp_demux *demux)
{
    const struct ctfp_tap *tap = &merge->settings->tap;
    for (size_t i = 0; tap->end && i < ctfp_demux_stream_count(demux); i++)
        tap->end(tap->context, ctfp_demux_stream(demux, i));
    struct ctfp_recording *recording = &merge->recordings[demux->spec.recording];
    recording->open_demuxes--;
    recording->last_run = CTFP_MAX(recording->last_run, demux->last_run);

    struct ctfp_demux **place =
        CTFP_ITEMS(merge->demuxes, struct ctfp_demux *) + demux_count(merge) - 1;
    struct ctfp_demux *last = *place;
    while (*place != demux)
        place--;
    *place = last;
    merge->demuxes.size -= sizeof(struct ctfp_demux *);
    ctfp_demux_free(demux);
}

/* Frees the demux if it has nothing more. */
static bool advance(struct ctfp_merge *merge, struct ctfp_demux *demux, struct ctfp_message *error)
{
    if (!refill(merge, demux, error))
        return false;
    if (is_spent(demux))
        retire(merge, demux);
    return true;
}

/* Those of its file's streams that a spec's demux gives: none, if an earlier demux does. */
static uint64_t shares_of(const struct ctfp_merge *merge, size_t serial)
{
    const struct ctfp_demux_spec *specs = merge->specs, *own = &specs[serial];
    uint64_t shares = UINT64_C(1) << own->share;
    size_t first = serial - CTFP_MIN(serial, own->share),
           end = CTFP_MIN(serial + own->key_count, merge->spec_count);
    for (size_t i = first; own->shares_pass && i < end; i++) {
        if (specs[i].files != own->files || !specs[i].shares_pass)
            continue;
        if (i < serial)
            return 0;
        shares |= UINT64_C(1) << specs[i].share;
    }
    return shares;
}

static bool start_demux(struct ctfp_merge *merge, size_t serial, unsigned run,
                        struct ctfp_message *error)
{
    uint64_t shares = shares_of(merge, serial);
    if (!shares) {
        merge->settings->meter->total -= merge->specs[serial].files->size;
        return true;
    }
    if (!ctfp_buffer_reserve(&merge->demuxes, sizeof(struct ctfp_demux *)))
        return ctfp_fail_memory(error);
    struct ctfp_demux *demux =
        ctfp_demux_new(&merge->specs[serial], shares, merge->settings, merge->totals, error);
    if (!demux)
        return false;
    demux->serial = serial;
    demux->spec.first_run = run;
    ctfp_buffer_append(&merge->demuxes, &demux, sizeof(struct ctfp_demux *));
    merge->recordings[demux->spec.recording].open_demuxes++;
    return advance(merge, demux, error);
}

/* The folder run-N waits for those before it, and is numbered after any resets within them. */
static bool start_next_folder(struct ctfp_merge *merge, size_t index, struct ctfp_message *error)
{
    struct ctfp_recording *recording = &merge->recordings[index];
    while (!recording->open_demuxes && recording->next_spec < merge->spec_count &&
           merge->specs[recording->next_spec].recording == index) {
        size_t end = end_of_folder(merge, recording->next_spec);
        unsigned run = CTFP_MAX(merge->specs[end - 1].first_run, recording->last_run + 1);
        while (recording->next_spec < end)
            if (!start_demux(merge, recording->next_spec++, run, error))
                return false;
    }
    return true;
}

/*
 * A pipe cannot hold back a stream that was reset for as long as another goes on. Runs must still
 * follow each other, so the other's later events count as the new run's.
 */
CTFP_NOINLINE static void enter_run(struct ctfp_merge *merge, struct ctfp_stream *stream)
{
    if (stream->turn.run > merge->run) {
        merge->run = stream->turn.run;
        return;
    }
    for (size_t i = stream->next_report; i < stream->report_count; i++)
        stream->reports[i].loss.run = CTFP_MAX(stream->reports[i].loss.run, merge->run);
    stream->turn.run = merge->run;
    if (stream->origin.run >= merge->run)
        return;
    stream->first_run += merge->run - stream->origin.run;
    stream->origin.run = merge->run;
    if (!stream->demux->has_warned && stream->next_record < stream->record_count)
        warn_of_order(merge, stream->demux);
}

CTFP_INLINE bool hand_out(struct ctfp_merge *merge, struct ctfp_stream *stream)
{
    merge->current = stream;
    if (stream && CTFP_UNLIKELY(stream->turn.run != merge->run))
        enter_run(merge, stream);
    return true;
}

bool ctfp_merge_next(struct ctfp_merge *merge, struct ctfp_message *error)
{
    struct ctfp_stream *stream = merge->current;
    enum ctfp_stream_state state = stream ? ctfp_stream_prepare(stream, false) : CTFP_STREAM_EMPTY;
    if (state == CTFP_STREAM_NO_MEMORY)
        return ctfp_fail_memory(error);
    if (state == CTFP_STREAM_READY) {
        find_turn(stream);
        bool must_wait = heap_size(merge) && comes_before(heap_of(merge)[0], stream);
        return hand_out(merge, must_wait ? heap_exchange(merge, stream) : stream);
    }
    if (stream) {
        size_t recording = stream->demux->spec.recording;
        stream->is_merging = false;
        merge->current = NULL;
        if (!advance(merge, stream->demux, error) || !start_next_folder(merge, recording, error))
            return false;
    }
    for (size_t i = 0; !merge->has_begun && i < recording_count(merge); i++)
        if (!start_next_folder(merge, i, error))
            return false;
    merge->has_begun = true;
    return hand_out(merge, heap_pop(merge));
}
