/* One pass over a file's packet headers, which builds its index and sums up its streams. */
#include "input/summary.h"

#include "base/ascii.h"
#include "framing/chunk.h"
#include "framing/evidence.h"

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
    enum ctfp_diagnosis diagnosis;
    struct ctfp_skip leading, trailing; /* before the first packet, and after the last */
    uint64_t size;                      /* after any filters */
    unsigned resets;
    struct step_back back;
    size_t stream_count;
    struct ctfp_ends streams[CTFP_MOST_LISTED_STREAMS];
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
    if (is_new && scan->stream_count < CTFP_MOST_LISTED_STREAMS)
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
        scan->diagnosis = ctfp_diagnose(scanner, &frame->skip, why);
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
                               .total = scan->file.size,
                               .is_cancelled = settings->meter->is_cancelled};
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

bool ctfp_summarize_file(struct ctfp_inputs *inputs, const struct ctfp_plan *plan, bool is_captured,
                         struct ctfp_file_summary *summary, struct ctfp_message *why)
{
    struct scan scan = {summary->file, .is_captured = is_captured};
    if (!scan_file(inputs->settings, plan, &scan, why, inputs->error) ||
        !try_as_ring(inputs, plan, &scan))
        return false;
    const struct ctfp_skip *rest = &scan.trailing;
    *summary = (struct ctfp_file_summary){
        .file = scan.file,
        .has_reset = scan.resets,
        .is_text = scan.is_text,
        .ends_blank = rest->is_uniform && (rest->first_byte == 0 || rest->first_byte == 0xff),
        .diagnosis = scan.diagnosis,
        .streams = ctfp_arena_alloc(&inputs->arena, scan.stream_count, sizeof *scan.streams),
        .stream_count = scan.stream_count,
    };
    memcpy(summary->streams, scan.streams, scan.stream_count * sizeof *scan.streams);
    return true;
}
