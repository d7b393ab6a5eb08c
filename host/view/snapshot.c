#include "view/snapshot.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "input/summary.h"

enum {
    ENDING_BYTES = 64,
    QUICK_TO_READ = 4 << 20, /* bytes of a file that needs no index */
};

/* A file that still has these bytes there has only grown. */
struct known_file {
    const struct ctfp_input_file *file;
    bool has_ending;
    uint8_t ending[ENDING_BYTES];
};

static struct known_file know_file(const struct ctfp_input_file *file)
{
    struct known_file known = {.file = file};
    size_t size = (size_t)CTFP_MIN(file->size, (uint64_t)ENDING_BYTES);
    int descriptor = file->input ? -1 : open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        known.has_ending =
            pread(descriptor, known.ending, size, (off_t)(file->size - size)) == (ssize_t)size;
        close(descriptor);
    }
    return known;
}

static bool has_only_grown(const struct known_file *known)
{
    struct known_file now = know_file(known->file);
    return known->has_ending && now.has_ending &&
           memcmp(known->ending, now.ending, ENDING_BYTES) == 0;
}

/* So that only what the file has gained is looked through. */
static void inherit_index(const struct ctfp_inputs *inputs, const struct ctfp_input_file *old)
{
    for (size_t i = 0; old->index && old->index->end && i < inputs->summary_count; i++) {
        struct ctfp_index *index = inputs->summaries[i].file.index;
        const struct ctfp_buffer *checkpoints = &old->index->checkpoints;
        if (index && !index->is_complete &&
            strcmp(inputs->summaries[i].file.path, old->path) == 0 &&
            ctfp_buffer_append(&index->checkpoints, checkpoints->data, checkpoints->size)) {
            index->latest = old->index->latest;
            index->end = old->index->end;
        }
    }
}

/* A capture rewrites its clock's precision as it measures the drift, and that changes no event. */
static bool is_same_metadata(const char *a, const char *b)
{
    static const char precision[] = "precision = ";
    if (!a || !b)
        return a == b;
    for (const char *start = a; *a && *a == *b;) {
        a++;
        b++;
        if ((size_t)(a - start) >= strlen(precision) &&
            strncmp(a - strlen(precision), precision, strlen(precision)) == 0) {
            a += strspn(a, "0123456789");
            b += strspn(b, "0123456789");
        }
    }
    return *a == *b;
}

/* A later run of a capture has no text of its own, and differs only in its clock. */
static bool is_same_class(const struct ctfp_event_class *a, const struct ctfp_event_class *b)
{
    const struct ctfp_clock *clock = a->stream->clock, *other = b->stream->clock;
    return strcmp(a->name, b->name) == 0 &&
           (clock && other ? ctfp_clocks_agree(clock, other) : clock == other) &&
           (a != a->stream->events ||
            is_same_metadata(a->stream->model->text, b->stream->model->text));
}

static bool keeps_classes(const struct ctfp_catalog *old, const struct ctfp_catalog *now)
{
    for (size_t i = 0; i < old->count; i++)
        if (i == now->count || !is_same_class(old->classes[i], now->classes[i]))
            return false;
    return true;
}

/* Whether all that is new lies at the end of the last run, or after it. */
static bool keeps_files(const struct ctfp_inputs *old, const struct ctfp_inputs *now)
{
    if (!old->spec_count || now->spec_count < old->spec_count)
        return false;
    for (size_t i = 0; i < old->spec_count; i++) {
        const struct ctfp_demux_spec *a = &old->specs[i], *b = &now->specs[i];
        if (a->first_run != b->first_run || a->file_count > b->file_count || a->recording)
            return false;
        for (size_t k = 0; k < a->file_count; k++)
            if (strcmp(a->files[k].path, b->files[k].path) != 0)
                return false;
    }
    const struct ctfp_demux_spec *added = &now->specs[old->spec_count];
    return now->spec_count == old->spec_count ||
           (added->first_run > added[-1].first_run && !now->specs[now->spec_count - 1].recording);
}

static void follow_on(struct ctfp_snapshot *snapshot, const struct ctfp_snapshot *before)
{
    const ctfp_reader *old = before->reader, *now = snapshot->reader;
    const struct known_file *known = CTFP_ITEMS(before->files, struct known_file);
    size_t count = CTFP_ITEM_COUNT(before->files, struct known_file), grown = 0, removed = 0;
    for (size_t i = 0; i < count; i++) {
        if (has_only_grown(&known[i])) {
            inherit_index(&now->inputs, known[i].file);
            grown++;
        } else {
            removed += access(known[i].file->path, F_OK) != 0;
        }
    }
    bool is_same = grown + removed == count && keeps_classes(&old->catalog, &now->catalog);
    bool goes_on = is_same && !removed && keeps_files(&old->inputs, &now->inputs);
    snapshot->lineage = before->lineage + !is_same;
    snapshot->generation = before->generation + !goes_on;
}

void ctfp_snapshot_index(const struct ctfp_snapshot *snapshot)
{
    const struct ctfp_inputs *inputs = &snapshot->reader->inputs;
    struct ctfp_settings settings = {.meter = &(struct ctfp_meter){0}};
    for (size_t i = 0; i < inputs->summary_count; i++)
        ctfp_index_file(&inputs->summaries[i].file, inputs->traces[inputs->summaries[i].trace].plan,
                        &settings);
}

/* The packets before a stream's last checkpoint are whole, and no later one is before it. */
static uint64_t settled_cycle(const struct ctfp_demux_spec *spec)
{
    for (size_t i = spec->file_count; i--;) {
        const struct ctfp_index *index = spec->files[i].index;
        if (index && index->is_complete && ctfp_checkpoint_count(index))
            return ctfp_checkpoint_at(index, ctfp_checkpoint_count(index) - 1)->begin;
        if (!spec->is_captured)
            break;
    }
    return 0;
}

static void find_settled(struct ctfp_snapshot *snapshot)
{
    const struct ctfp_inputs *inputs = &snapshot->reader->inputs;
    if (!inputs->spec_count || !snapshot->is_plain)
        return;
    unsigned run = inputs->specs[inputs->spec_count - 1].first_run;
    uint64_t settled = UINT64_MAX;
    snapshot->is_captured = true;
    for (size_t i = inputs->spec_count; i-- && inputs->specs[i].first_run == run;) {
        snapshot->is_captured &= inputs->specs[i].is_captured;
        settled = CTFP_MIN(settled, settled_cycle(&inputs->specs[i]));
    }
    snapshot->settled = snapshot->is_captured || inputs->spec_count == 1 ? settled : 0;
}

static bool can_seek_in(const struct ctfp_file_summary *summary)
{
    const struct ctfp_input_file *file = &summary->file;
    if (file->size < QUICK_TO_READ || !summary->stream_count)
        return true;
    const struct ctfp_stream_class *stream = summary->streams->first.stream;
    return file->index && ctfp_has_full_time(stream, CTFP_ROLE_PACKET_BEGIN) &&
           ctfp_has_full_time(stream, CTFP_ROLE_PACKET_END);
}

static bool look_through(struct ctfp_snapshot *snapshot, struct ctfp_message *error)
{
    const struct ctfp_inputs *inputs = &snapshot->reader->inputs;
    snapshot->is_plain = snapshot->is_seekable = true;
    for (size_t i = 0; i < inputs->spec_count; i++) {
        struct ctfp_axis axis = ctfp_axis_of(inputs, inputs->specs[i].first_run);
        snapshot->is_plain &= axis.clock && !axis.has_clockless;
    }
    for (size_t i = 0; i < inputs->summary_count; i++) {
        struct known_file known = know_file(&inputs->summaries[i].file);
        snapshot->is_seekable &= can_seek_in(&inputs->summaries[i]);
        if (!ctfp_buffer_append(&snapshot->files, &known, sizeof known))
            return ctfp_fail_memory(error);
    }
    return true;
}

static bool counts_cycles(const struct ctfp_time_range *range)
{
    return (range->has_begin && range->begin.in_cycles) || (range->has_end && range->end.in_cycles);
}

static bool check_filters(struct ctfp_snapshot *snapshot, struct ctfp_message *error)
{
    const struct ctfp_inputs *inputs = &snapshot->reader->inputs;
    struct ctfp_excerpt all = {0, UINT64_MAX, CTFP_ALL_TICKS, .with_pairs = true};
    ctfp_reader *cursor = snapshot->chooser = ctfp_snapshot_cursor(snapshot, &all, error);
    if (!cursor)
        return false;
    if (!ctfp_filter_is_memoryless(&cursor->filter))
        return ctfp_fail(error, NULL, "a view cannot choose events by their number");
    for (size_t i = 0; i < inputs->spec_count && counts_cycles(&cursor->range); i++) {
        struct ctfp_axis axis = ctfp_axis_of(inputs, inputs->specs[i].first_run);
        if (axis.has_clock && !axis.clock)
            return ctfp_fail(error, NULL, "there are several clocks, so give the range as times");
    }
    return true;
}

static bool open_reader(struct ctfp_snapshot *snapshot, bool is_first, struct ctfp_message *error)
{
    const struct ctfp_view_options *options = snapshot->options;
    ctfp_reader *reader = snapshot->reader = ctfp_reader_new();
    if (!reader)
        return ctfp_fail_memory(error);
    if (is_first)
        ctfp_reader_on_message(reader, options->on_message, options->context);
    options->open(options->context, reader);
    ctfp_reader_seal(reader);
    if (ctfp_reader_error(reader))
        *error = reader->error;
    bool good = !ctfp_reader_error(reader) && check_filters(snapshot, error);
    ctfp_reader_on_message(reader, NULL, NULL);
    return good;
}

static void destroy(struct ctfp_snapshot *snapshot)
{
    ctfp_reader_free(snapshot->chooser);
    ctfp_reader_free(snapshot->reader);
    ctfp_buffer_free(&snapshot->files);
    free(snapshot);
}

struct ctfp_snapshot *ctfp_snapshot_open(const struct ctfp_view_options *options,
                                         const struct ctfp_snapshot *before, bool is_live,
                                         struct ctfp_message *error)
{
    struct ctfp_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!snapshot) {
        ctfp_fail_memory(error);
        return NULL;
    }
    snapshot->users = 1;
    snapshot->options = options;
    snapshot->is_live = is_live;
    if (!open_reader(snapshot, !before, error) || !look_through(snapshot, error)) {
        destroy(snapshot);
        return NULL;
    }
    if (before)
        follow_on(snapshot, before);
    if (before || is_live)
        ctfp_snapshot_index(snapshot);
    find_settled(snapshot);
    return snapshot;
}

struct ctfp_snapshot *ctfp_snapshot_keep(struct ctfp_snapshot *snapshot)
{
    snapshot->users++;
    return snapshot;
}

void ctfp_snapshot_release(struct ctfp_snapshot *snapshot)
{
    if (snapshot && --snapshot->users == 0)
        destroy(snapshot);
}
