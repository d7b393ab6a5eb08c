/*
 * Gives a copy the losses of its input: in its packets if they can show them, or else in a list.
 *
 * Dropped events raise events_discarded, and missing, damaged or partly read packets leave a gap in
 * packet_seq_num. Empty packets stand on each side of a loss where no others do, so that it keeps
 * its times.
 */
#include <inttypes.h>

#include "input/manifest.h"
#include "reader/reader.h"
#include "writer/writer.h"

enum {
    LONGEST_LIST = 1 << 20 /* bytes, of losses that a directory cannot show */
};

static void list_losses(ctfp_writer *writer, struct ctfp_output_directory *directory,
                        const char *lines)
{
    struct ctfp_page *page = &directory->unrecorded;
    if (!writer->has_warned_of_loss)
        ctfp_tell(&writer->listener, CTFP_WARNING, ctfp_whole_file(writer->path),
                  ctfp_writes_json(writer) ? "they are listed in its member 'losses'"
                                           : "they are listed in its file '" CTFP_LOSS_FILE "'",
                  "its packets have no field in which to record some losses");
    writer->has_warned_of_loss = true;
    if (page->size >= LONGEST_LIST)
        return;
    ctfp_print(page, "%s", lines);
    if (page->size >= LONGEST_LIST)
        ctfp_print(page, "Any later losses are not listed.\n");
}

void ctfp_note_unrecorded(struct ctfp_output_stream *output, const char *cause)
{
    char line[2 * CTFP_CAUSE_SIZE];
    snprintf(line, sizeof line, "%.255s, after cycle %" PRIu64 ": %.511s\n", output->file->name,
             output->emitter.packer.encoder.clock, cause);
    list_losses(output->writer, output->directory, line);
}

/* The list of an input that was itself converted. If it is empty, its being there still counts. */
static bool inherit_list(ctfp_writer *writer, struct ctfp_output_directory *directory,
                         const char *path)
{
    size_t most = (size_t)CTFP_MIN(ctfp_file_size(path), (uint64_t)LONGEST_LIST);
    char *text = ctfp_arena_alloc(&writer->arena, most + 1, 1);
    FILE *file = fopen(path, "re");
    if (!file)
        return ctfp_fail_errno(&writer->error, path);
    size_t size = fread(text, 1, most, file);
    bool good = !ferror(file) || ctfp_fail_errno(&writer->error, path);
    fclose(file);
    list_losses(writer, directory, size && *text ? text : "The input's list was empty.\n");
    return good;
}

/* Resets within a folder may have given later runs other numbers, so a trace's lists are joined. */
bool ctfp_inherit_losses(ctfp_writer *writer, struct ctfp_output_directory *directory,
                         const struct ctfp_trace_files *trace)
{
    const struct ctfp_inputs *inputs = &writer->reader->inputs;
    const char *manifest = ctfp_capture_file(&writer->arena, trace, CTFP_MANIFEST_FILE);
    for (size_t i = 0; manifest && i < inputs->listed_loss_count; i++)
        if (strcmp(inputs->listed_losses[i].file, manifest) == 0)
            list_losses(writer, directory,
                        ctfp_format(&writer->arena, "%s\n", inputs->listed_losses[i].cause));
    if (trace->loss_text)
        list_losses(writer, directory, trace->loss_text);
    return !trace->loss_file || inherit_list(writer, directory, trace->loss_file);
}

/* Nothing shows how many packets such a file had, so no gap can stand for them. */
static bool is_of_whole_file(const struct ctfp_stream *stream, const struct ctfp_loss *loss)
{
    return loss->kind == CTFP_LOSS_BYTES_SKIPPED && loss->offset == 0 && !loss->packets &&
           stream->packet->frame.kind == CTFP_FRAME_END;
}

/* CTF has no word for part of a packet, so that is recorded as a whole one. */
bool ctfp_copy_loss(ctfp_writer *writer, const struct ctfp_stream *stream,
                    const struct ctfp_loss *loss)
{
    bool is_part = loss->kind == CTFP_LOSS_CUT_SHORT || loss->kind == CTFP_LOSS_PACKET_DAMAGED;
    bool is_reset = loss->kind == CTFP_LOSS_RESET && !writer->reader->wanted_run;
    if (!loss->packets && !loss->events && !loss->at_least && !is_part && !is_reset &&
        !is_of_whole_file(stream, loss))
        return true;
    struct ctfp_output_stream *output = ctfp_output_stream_for(writer, stream, loss->run);
    if (!output)
        return false;
    struct ctfp_emitter *emitter = &output->emitter;
    uint64_t packets = CTFP_MAX(loss->packets, (uint64_t)(is_part && !emitter->lost_packets));
    if (is_reset)
        output->shows_reset = true;
    else if (is_of_whole_file(stream, loss) ||
             !ctfp_emitter_lose(emitter, packets, loss->events, loss->begin, loss->end))
        ctfp_note_unrecorded(output, loss->cause);
    else
        emitter->lost_at_least |= loss->at_least;
    return true;
}

/* Other readers, and JSON CTF, know of a run by its packets, so one with none gets an empty one. */
static bool show_reset(struct ctfp_output_stream *output)
{
    struct ctfp_emitter *emitter = &output->emitter;
    return !output->shows_reset || emitter->has_started ||
           (ctfp_emitter_open(emitter, output->cursor.head.roles[CTFP_ROLE_PACKET_BEGIN]) &&
            ctfp_emitter_close(emitter));
}

bool ctfp_finish_losses(struct ctfp_output_stream *output)
{
    struct ctfp_emitter *emitter = &output->emitter;
    if (emitter->head)
        return ctfp_emitter_finish(emitter) && show_reset(output);
    if (ctfp_emitter_has_loss(emitter) || (output->shows_reset && ctfp_writes_json(output->writer)))
        ctfp_note_unrecorded(output, "none of its packets could be read");
    return true;
}
