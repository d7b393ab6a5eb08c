/* Looks into a trace's files before they are read: which are streams at all, and of what. */
#include "input/survey.h"

#include <dirent.h>
#include <sys/stat.h>

#include "base/ascii.h"
#include "framing/chunk.h"
#include "framing/evidence.h"
#include "input/manifest.h"

enum {
    SHORTEST_NOTE = 9, /* bytes */
    LEAST_INDEXED = 1 << 20,
};

/* Where a file's packets first go back. */
struct step_back {
    struct ctfp_header header; /* of the first packet that goes back in its own stream */
    struct ctfp_skip skip;     /* just before `offset` */
    uint64_t offset;           /* 0 if there is none */
};

/* One pass over a file. */
struct scan {
    struct ctfp_input_file file;
    bool is_captured; /* so it has one stream, in order, and its first packet says enough */
    bool is_thorough; /* it goes on to the end, whatever the first packet says */
    bool is_text;
    enum ctfp_barrenness barrenness;
    struct ctfp_skip leading, trailing; /* before the first packet, and after the last */
    uint64_t size;                      /* after any filters */
    unsigned resets;
    struct step_back back;
    size_t stream_count;
    struct ctfp_ends streams[CTFP_MOST_SHARES];
};

struct ctfp_ends *ctfp_ends_of(struct ctfp_ends *streams, size_t count, struct ctfp_stream_key key)
{
    for (size_t i = 0; i < count; i++)
        if (ctfp_same_key(ctfp_key_of(&streams[i].first), key))
            return &streams[i];
    return NULL;
}

bool ctfp_are_named_alike(const char *path, const char *other)
{
    static const char digits[] = "0123456789";
    const char *a = ctfp_last_name(path);
    const char *b = ctfp_last_name(other);
    for (;; a++, b++) {
        a += strspn(a, digits);
        b += strspn(b, digits);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static void note_packet(struct scan *scan, const struct ctfp_frame *frame, const uint8_t *bytes)
{
    const struct ctfp_header *header = &frame->header;
    if (scan->stream_count == 0 && frame->skip.bytes)
        scan->leading = frame->skip;
    bool is_new = !ctfp_ends_of(scan->streams, scan->stream_count, ctfp_key_of(header));
    if (is_new && scan->stream_count < CTFP_MOST_SHARES)
        scan->streams[scan->stream_count++] =
            (struct ctfp_ends){.first = *header,
                               .last = *header,
                               .first_fingerprint = ctfp_fingerprint_whole(bytes, frame->size)};

    /* The oldest packet of a ring may be of a stream that is not among the newest. */
    bool is_older =
        is_new && ctfp_has_full_time(header->stream, CTFP_ROLE_PACKET_END) &&
        header->roles[CTFP_ROLE_PACKET_END] < scan->streams->first.roles[CTFP_ROLE_PACKET_BEGIN];
    if ((frame->run || is_older) && !scan->back.offset) {
        scan->back.offset = frame->offset;
        scan->back.skip = frame->skip.bytes ? frame->skip : (struct ctfp_skip){0};
    }
    if (frame->run && !scan->resets)
        scan->back.header = *header;
    scan->resets = frame->run;
}

static void note_end(struct scan *scan, struct ctfp_scanner *scanner,
                     const struct ctfp_frame *frame, struct ctfp_message *why)
{
    if (frame->skip.bytes)
        scan->trailing = frame->skip;
    scan->size = frame->offset;
    struct ctfp_history *history = &scanner->framer.history;
    /* Jobs read a plain file for each of a few streams sooner than the framer reads it once. */
    bool suits_jobs =
        ctfp_source_is_seekable(scanner->source) && scan->stream_count <= CTFP_CHUNK_STREAMS;
    for (struct ctfp_ends *ends = scan->streams; ends < scan->streams + scan->stream_count;
         ends++) {
        ends->shares_pass =
            !suits_jobs && !scan->resets &&
            ctfp_is_closely_interleaved(scanner->seek.interleaving, ctfp_key_of(&ends->first));
        ends->last = *ctfp_history_latest(history, ctfp_key_of(&ends->first));
        ctfp_history_recall(history, ctfp_key_of(&ends->first), ends->last_fingerprints);
    }
    if (scan->stream_count == 0)
        scan->barrenness = ctfp_diagnose(scanner, &frame->skip, why);
}

/* Otherwise the file has this one stream, and starts with its oldest packet. */
static bool may_have_more_to_show(const struct ctfp_header *first)
{
    const struct ctfp_stream_class *stream = first->stream;
    return ctfp_may_interleave(stream->model) ||
           (stream->roles[CTFP_ROLE_SEQUENCE] ? first->roles[CTFP_ROLE_SEQUENCE] != 0
                                              : ctfp_has_full_time(stream, CTFP_ROLE_PACKET_BEGIN));
}

static bool scan_frames(struct ctfp_scanner *scanner, struct scan *scan, struct ctfp_message *why,
                        struct ctfp_message *error)
{
    if (!ctfp_scanner_open(scanner, &scan->file, error))
        return false;
    const struct ctfp_source *source = scanner->source;
    if (!ctfp_source_is_seekable(source))
        scan->file.index = NULL;
    struct ctfp_index *index = scan->file.index;
    scanner->seek.building = index && !index->is_complete ? index : NULL;
    if (index && ctfp_checkpoint_count(index))
        scanner->seek.index = index;
    scan->is_text =
        !source->inner && ctfp_is_text(ctfp_source_bytes(source), ctfp_source_size(source));
    for (;;) {
        struct ctfp_frame frame;
        const uint8_t *bytes;
        if (ctfp_scanner_next(scanner, CTFP_NO_DEADLINE, &frame, &bytes, error) != CTFP_FILL_DONE)
            return false;
        if (frame.kind == CTFP_FRAME_END) {
            note_end(scan, scanner, &frame, why);
            if (scanner->seek.building)
                scanner->seek.building->is_complete = true;
            return true;
        }
        if (frame.kind == CTFP_FRAME_SKIP)
            continue;
        note_packet(scan, &frame, bytes);
        if (frame.kind == CTFP_FRAME_ENDLESS ||
            (!scan->is_thorough &&
             (scan->is_captured || !may_have_more_to_show(&scan->streams[0].first))))
            return true;
    }
}

/* Of `scan`, only what is known of the file beforehand is set. */
static bool scan_file(const struct ctfp_settings *settings, const struct ctfp_plan *plan,
                      struct scan *scan, struct ctfp_message *why, struct ctfp_message *error)
{
    /* A range that holds nothing makes the scanner pass all that it can. */
    struct ctfp_meter meter = {settings->meter->handler, settings->meter->context,
                               .total = scan->file.size};
    struct ctfp_settings quiet = {
        .range = {.has_begin = true, .begin = {.in_cycles = true, .cycles = UINT64_MAX}},
        .meter = &meter,
    };
    struct ctfp_scanner scanner;
    struct ctfp_interleaving interleaving = {0};
    bool good = ctfp_scanner_init(&scanner, plan, &quiet, error);
    scanner.seek.interleaving = &interleaving;
    good = good && scan_frames(&scanner, scan, why, error);
    if (scanner.seek.building && !scanner.seek.building->is_complete)
        scanner.seek.building->checkpoints.size = 0;
    ctfp_scanner_free(&scanner);
    return good;
}

bool ctfp_index_file(const struct ctfp_input_file *file, const struct ctfp_plan *plan,
                     const struct ctfp_settings *settings)
{
    struct ctfp_message ignored; /* reading will meet it again */
    if (file->index && !file->index->is_complete)
        scan_file(settings, plan, &(struct scan){*file, .is_thorough = true}, &ignored, &ignored);
    return file->index && file->index->is_complete;
}

/* With no numbers: the pause is no longer than a packet on either side, and began after time 0. */
static bool meets_in_time(const struct ctfp_ends *ends, const struct ctfp_header *oldest)
{
    const uint64_t *first = ends->first.roles;
    const uint64_t *last = ends->last.roles;
    if (!last[CTFP_ROLE_PACKET_END] || !ctfp_goes_straight_on(&ends->last, &ends->first))
        return false;
    uint64_t pause = first[CTFP_ROLE_PACKET_BEGIN] - last[CTFP_ROLE_PACKET_END];
    uint64_t longest = CTFP_MAX(first[CTFP_ROLE_PACKET_END] - first[CTFP_ROLE_PACKET_BEGIN],
                                last[CTFP_ROLE_PACKET_END] - last[CTFP_ROLE_PACKET_BEGIN]);
    return pause <= longest && oldest->roles[CTFP_ROLE_PACKET_BEGIN] > longest;
}

/*
 * A ring goes back once, and its last packet leads on to its first, but for one that lies across
 * the end. A step back to packet 0 is a reset, unless unused memory comes before it.
 */
static bool looks_like_ring(struct scan *scan)
{
    const struct step_back *back = &scan->back;
    const struct ctfp_ends *ends =
        scan->resets == 1
            ? ctfp_ends_of(scan->streams, scan->stream_count, ctfp_key_of(&back->header))
            : NULL;
    if (!ends)
        return false;
    if (!back->header.stream->roles[CTFP_ROLE_SEQUENCE])
        return meets_in_time(ends, &back->header);
    uint64_t step = (ends->first.roles[CTFP_ROLE_SEQUENCE] - ends->last.roles[CTFP_ROLE_SEQUENCE]) &
                    ctfp_counter_mask(&back->header, CTFP_ROLE_SEQUENCE);
    uint64_t broken = (scan->leading.bytes || scan->trailing.bytes) + scan->leading.packets +
                      scan->trailing.packets;
    return step - 1 <= broken && (back->header.roles[CTFP_ROLE_SEQUENCE] || back->skip.is_uniform);
}

/* If the file is a ring, `scan` becomes that of the ring read from its oldest byte. */
static bool try_as_ring(const struct ctfp_inputs *inputs, const struct ctfp_plan *plan,
                        struct scan *scan)
{
    if (!looks_like_ring(scan))
        return true;
    /* A header between the newest packet and the oldest is that of one still being written. */
    const struct ctfp_skip *between = &scan->back.skip;
    struct scan turned = {.file = scan->file};
    turned.file.index = NULL;
    turned.file.ring.start = scan->back.offset - (between->packets ? 0 : between->bytes);
    turned.file.ring.size = scan->size;
    struct ctfp_message why;
    if (!scan_file(inputs->settings, plan, &turned, &why, inputs->error))
        return false;
    if (turned.resets == 0)
        *scan = turned;
    return true;
}

static void add_survey(struct ctfp_inputs *inputs, struct ctfp_survey survey)
{
    survey.trace = inputs->trace_count - 1;
    *CTFP_PUSH(&inputs->arena, inputs->surveys, inputs->survey_count) = survey;
}

static void keep_scan(struct ctfp_inputs *inputs, const struct scan *scan)
{
    struct ctfp_ends *streams =
        ctfp_arena_alloc(&inputs->arena, scan->stream_count, sizeof *streams);
    memcpy(streams, scan->streams, scan->stream_count * sizeof *streams);
    add_survey(inputs, (struct ctfp_survey){.file = scan->file,
                                            .has_reset = scan->resets,
                                            .streams = streams,
                                            .stream_count = scan->stream_count});
}

static bool refuse_text(const struct ctfp_inputs *inputs, const char *file)
{
    ctfp_fail(inputs->error, file,
              "this looks like text, and with no magic number it would be read as events");
    return ctfp_hint(inputs->error, "move it out of the folder or name the streams themselves; if "
                                    "it is a stream, say '--saved-as raw'");
}

bool ctfp_is_pipe(const char *file)
{
    struct stat status;
    return strcmp(file, "-") == 0 || (stat(file, &status) == 0 && !S_ISREG(status.st_mode));
}

uint64_t ctfp_file_size(const char *file)
{
    struct stat status;
    return !ctfp_is_pipe(file) && stat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static struct ctfp_input_file input_file(const struct ctfp_inputs *inputs, const char *path)
{
    return (struct ctfp_input_file){path, .form = inputs->settings->saved_as,
                                    .size = ctfp_file_size(path)};
}

struct ctfp_input_file ctfp_file_of(const struct ctfp_inputs *inputs,
                                    const struct ctfp_trace_files *trace, size_t index)
{
    if (!trace->input)
        return input_file(inputs, trace->files[index]);
    return (struct ctfp_input_file){trace->files[index], trace->input,
                                    trace->is_json ? CTFP_SAVED_RAW : inputs->settings->saved_as,
                                    .size = trace->is_pipe ? 0 : trace->input->size};
}

/* It is stored, or else empty. */
static struct ctfp_index *new_index(struct ctfp_inputs *inputs, const struct ctfp_input_file *file)
{
    if (file->size < LEAST_INDEXED)
        return NULL;
    struct ctfp_index *index = CTFP_NEW(&inputs->arena, struct ctfp_index);
    *CTFP_PUSH(&inputs->arena, inputs->indexes, inputs->index_count) = index;
    if (!file->input)
        ctfp_index_load(index, file->path);
    return index;
}

/* Whether the trace has more than its metadata and one file, even if only that file is named. */
static bool has_other_files(const struct ctfp_trace_files *trace)
{
    size_t count = 0;
    DIR *folder = trace->has_own_metadata ? opendir(trace->home) : NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder)
        closedir(folder);
    return count > 2 || trace->file_count > 1 || trace->run > 1;
}

/*
 * A file with nothing like a packet may still be a stream that has lost them all. A crash leaves
 * zeros in a file that had yet to reach the disk, and erased flash reads as 0xff.
 */
static bool is_lost_stream(const struct ctfp_trace_files *trace, const struct scan *scan)
{
    const struct ctfp_skip *all = &scan->trailing;
    bool is_blank = all->is_uniform && (all->first_byte == 0 || all->first_byte == 0xff);
    return is_blank && has_other_files(trace);
}

/* What is neither text nor blank is a stream if it is named as one that has packets is. */
static bool is_named_as_stream(const struct ctfp_inputs *inputs, size_t first, const char *path)
{
    for (size_t i = first; i < inputs->survey_count; i++)
        if (inputs->surveys[i].stream_count &&
            ctfp_are_named_alike(inputs->surveys[i].file.path, path))
            return true;
    return false;
}

struct stray {
    const char *path;
    bool is_text;
};

/* `first` is the index of the trace's first survey. */
static void settle_strays(struct ctfp_inputs *inputs, size_t first, const struct stray *strays,
                          size_t count)
{
    for (const struct stray *stray = strays; count--; stray++) {
        if (!stray->is_text && is_named_as_stream(inputs, first, stray->path))
            add_survey(inputs, (struct ctfp_survey){.file = input_file(inputs, stray->path)});
        else
            ctfp_tell(&inputs->settings->listener, CTFP_NOTE, ctfp_whole_file(stray->path), NULL,
                      "passed over: there is no magic number in it");
    }
}

static void add_rejects(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    const char *path = ctfp_arena_join(&inputs->arena, trace->folder, "/", CTFP_REJECTS_FILE);
    if (ctfp_file_size(path) && ctfp_inputs_claim(inputs, path))
        add_survey(inputs,
                   (struct ctfp_survey){.file = input_file(inputs, path), .is_rejects = true});
}

static bool is_capture_of_probe(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    const char *manifest = ctfp_capture_file(&inputs->arena, trace, CTFP_MANIFEST_FILE);
    return trace->plan->model->is_probe && manifest && ctfp_file_size(manifest);
}

/* A file with no packet is fatal only if no other has any: else it is a stray, or damage. */
static bool survey_each(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace)
{
    bool has_stream = trace->file_count == 0;
    bool fears_text = trace->folder && inputs->settings->saved_as == CTFP_SAVED_AUTO &&
                      !trace->plan->model->roles[CTFP_ROLE_MAGIC];
    struct ctfp_message why, best_why;
    enum ctfp_barrenness best = CTFP_ONLY_DAMAGED;
    struct stray *strays = NULL;
    size_t stray_count = 0;
    size_t first = inputs->survey_count;
    bool is_capture = is_capture_of_probe(inputs, trace);

    for (size_t i = 0; i < trace->file_count; i++) {
        const char *name = ctfp_last_name(trace->files[i]);
        struct scan scan = {.file = ctfp_file_of(inputs, trace, i),
                            .is_captured = is_capture && strncmp(name, CTFP_STREAM_PREFIX,
                                                                 strlen(CTFP_STREAM_PREFIX)) == 0};
        scan.file.index = new_index(inputs, &scan.file);
        if (!scan_file(inputs->settings, trace->plan, &scan, &why, inputs->error) ||
            !try_as_ring(inputs, trace->plan, &scan))
            return false;
        /* A few bytes are letters by chance. Alone beside the metadata, they are its stream. */
        bool is_short = trace->file_count == 1 && ctfp_file_size(trace->files[i]) < SHORTEST_NOTE;
        if (fears_text && scan.is_text && !is_short)
            return refuse_text(inputs, trace->files[i]);
        if (scan.barrenness == CTFP_NO_STREAM && is_lost_stream(trace, &scan))
            scan.barrenness = CTFP_ONLY_DAMAGED;
        if (scan.barrenness == CTFP_NO_STREAM)
            *CTFP_PUSH(&inputs->arena, strays, stray_count) =
                (struct stray){trace->files[i], scan.is_text};
        else
            keep_scan(inputs, &scan);
        has_stream |= scan.barrenness == CTFP_ONLY_DAMAGED;
        if (scan.barrenness != CTFP_ONLY_DAMAGED &&
            (best == CTFP_ONLY_DAMAGED || scan.barrenness < best)) {
            best = scan.barrenness;
            best_why = why;
        }
    }
    if (has_stream)
        settle_strays(inputs, first, strays, stray_count);
    else
        *inputs->error = best_why;
    return has_stream;
}

bool ctfp_survey_files(struct ctfp_inputs *inputs, const struct ctfp_trace_files *trace,
                       void *context)
{
    (void)context;
    if (trace->is_pipe && trace->file_count) {
        add_survey(inputs,
                   (struct ctfp_survey){.file = ctfp_file_of(inputs, trace, 0), .is_pipe = true});
        return true;
    }
    if (!survey_each(inputs, trace))
        return false;
    /* A later run with no stream still stands for a reset, so it gets an empty one. */
    if (trace->folder && trace->run > 1 && !trace->file_count)
        add_survey(inputs, (struct ctfp_survey){.file = input_file(inputs, "/dev/null"),
                                                .is_stand_in = true});
    if (trace->folder && inputs->settings->salvage)
        add_rejects(inputs, trace);
    return true;
}
