#include "framing/scanner.h"

#include "source/ring.h"

enum {
    SAMPLE_BYTES = 256 * 1024,
    METER_STEP = 1 << 20,
    LINGER_MILLISECONDS = 100, /* for what follows a packet, before a pipe counts as idle */
};

bool ctfp_scanner_init(struct ctfp_scanner *scanner, const struct ctfp_plan *plan,
                       const struct ctfp_settings *settings, struct ctfp_message *error)
{
    *scanner = (struct ctfp_scanner){.settings = settings};
    return ctfp_framer_init(&scanner->framer, plan, settings->salvage) || ctfp_fail_memory(error);
}

void ctfp_scanner_close(struct ctfp_scanner *scanner)
{
    ctfp_source_close(scanner->source);
    scanner->source = NULL;
    ctfp_buffer_free(&scanner->sample);
    ctfp_buffer_free(&scanner->seek.peeked);
}

void ctfp_scanner_free(struct ctfp_scanner *scanner)
{
    ctfp_scanner_close(scanner);
    ctfp_framer_free(&scanner->framer);
}

bool ctfp_scanner_open(struct ctfp_scanner *scanner, const struct ctfp_input_file *file,
                       struct ctfp_message *error)
{
    static const struct ctfp_listener deaf; /* since the first source tells it all */
    const struct ctfp_magic *magic = &scanner->framer.magic;
    ctfp_scanner_close(scanner);
    ctfp_framer_next_file(&scanner->framer);
    scanner->has_packets = false;
    scanner->metered = 0;
    scanner->seek.index = file->index && file->index->is_complete ? file->index : NULL;
    scanner->source = ctfp_open_dump(file->path, file->input, file->form, magic,
                                     &scanner->settings->listener, error);
    if (!scanner->source)
        return false;
    ctfp_source_expect(scanner->source, file->size);
    if (!file->ring.size)
        return true;
    struct ctfp_source *again =
        ctfp_open_dump(file->path, file->input, file->form, magic, &deaf, error);
    return again && ctfp_undo_ring(&scanner->source, again, file->ring.start, error);
}

void ctfp_scanner_meter(struct ctfp_scanner *scanner, uint64_t offset)
{
    struct ctfp_meter *meter = scanner->settings->meter;
    meter->done += offset - CTFP_MIN(offset, scanner->metered);
    scanner->metered = CTFP_MAX(offset, scanner->metered);
    if (meter->handler && meter->done - meter->reported >= METER_STEP) {
        meter->reported = meter->done;
        meter->handler(meter->context, meter->done,
                       meter->total ? CTFP_MAX(meter->total, meter->done) : 0);
    }
}

static void keep_sample(struct ctfp_scanner *scanner)
{
    const struct ctfp_source *source = scanner->source;
    uint64_t end = CTFP_MIN(source->offset + ctfp_source_size(source), (uint64_t)SAMPLE_BYTES);
    size_t have = scanner->sample.size;
    if (!scanner->has_packets && have < end && have >= source->offset)
        ctfp_buffer_append(&scanner->sample, ctfp_source_bytes(source) + (have - source->offset),
                           (size_t)end - have);
}

/* A pipe may never end, so its reader cannot wait until then to hear that nothing fits. */
static void warn_of_silence(struct ctfp_scanner *scanner)
{
    const struct ctfp_skip *skip = &scanner->framer.skip;
    bool is_telling = skip->bytes >= SAMPLE_BYTES / 4 || (skip->bytes && skip->packets > 1);
    if (scanner->has_packets || scanner->has_warned || !is_telling)
        return;
    scanner->has_warned = true;
    struct ctfp_message why;
    if (ctfp_diagnose(scanner, skip, &why) != CTFP_ONLY_DAMAGED)
        ctfp_tell(&scanner->settings->listener, CTFP_WARNING,
                  ctfp_whole_file(scanner->source->name), why.hint, "so far, %s", why.cause);
}

static enum ctfp_fill fill(struct ctfp_scanner *scanner, int64_t deadline,
                           struct ctfp_message *error)
{
    enum ctfp_fill result = ctfp_source_fill(scanner->source, 0, error);
    if (result != CTFP_FILL_IDLE)
        return result;
    warn_of_silence(scanner);
    if (scanner->settings->on_wait)
        scanner->settings->on_wait(scanner->settings->wait_context);
    if (deadline == CTFP_NO_DEADLINE)
        return ctfp_source_fill(scanner->source, CTFP_WAIT_FOREVER, error);
    int64_t left = deadline - ctfp_milliseconds();
    return left > 0 ? ctfp_source_fill(scanner->source, (int)left, error) : CTFP_FILL_IDLE;
}

static enum ctfp_framing step(struct ctfp_scanner *scanner, bool is_idle, struct ctfp_frame *frame)
{
    struct ctfp_source *source = scanner->source;
    keep_sample(scanner);
    struct ctfp_window window = {
        ctfp_source_bytes(source), ctfp_source_size(source), source->offset, source->ended, is_idle,
        .is_patient = true};
    enum ctfp_framing framing = ctfp_framer_step(&scanner->framer, &window, frame);
    if (window.offset > source->offset)
        scanner->lingering_since = 0;
    ctfp_source_take(source, (size_t)(window.offset - source->offset));
    ctfp_scanner_meter(scanner, ctfp_source_file_offset(source));
    return framing;
}

enum ctfp_fill ctfp_scanner_next(struct ctfp_scanner *scanner, int64_t deadline,
                                 struct ctfp_frame *frame, const uint8_t **bytes,
                                 struct ctfp_message *error)
{
    const struct ctfp_time_range *range = &scanner->settings->range;
    if (scanner->has_packets &&
        (range->has_begin || range->has_end || scanner->source->offset < scanner->seek.tail))
        ctfp_seek(scanner);
    for (bool is_idle = false;;) {
        if (ctfp_is_cancelled(scanner->settings->meter))
            return CTFP_FILL_FAILED;
        enum ctfp_framing framing = step(scanner, is_idle, frame);
        if (framing == CTFP_FRAMING_NO_MEMORY) {
            ctfp_fail_memory(error);
            return CTFP_FILL_FAILED;
        }
        if (framing == CTFP_FRAMING_LOCKED) {
            ctfp_fail_locked(scanner, &scanner->framer.skip, error);
            return CTFP_FILL_FAILED;
        }
        if (framing == CTFP_FRAMING_FOUND) {
            *bytes = ctfp_source_bytes(scanner->source) - frame->size;
            scanner->has_packets |= !ctfp_frame_is_bare(frame) && frame->kind != CTFP_FRAME_SALVAGE;
            if (frame->kind == CTFP_FRAME_GOOD)
                ctfp_seek_note(&scanner->seek, frame->offset, &frame->header);
            if (scanner->has_packets)
                ctfp_buffer_free(&scanner->sample);
            return CTFP_FILL_DONE;
        }

        int64_t patience = CTFP_NO_DEADLINE;
        if (framing == CTFP_FRAMING_WOULD_LIKE_BYTES) {
            if (!scanner->lingering_since)
                scanner->lingering_since = ctfp_milliseconds();
            patience = scanner->lingering_since + LINGER_MILLISECONDS;
        }
        enum ctfp_fill result = fill(scanner, CTFP_MIN(deadline, patience), error);
        is_idle = result == CTFP_FILL_IDLE;
        /* Events that are held back come out first. The next call meets the failure again. */
        if (result == CTFP_FILL_FAILED && scanner->framer.is_endless &&
            !scanner->framer.has_paused) {
            is_idle = true;
            continue;
        }
        if (result == CTFP_FILL_FAILED || (is_idle && deadline < patience))
            return result;
    }
}
