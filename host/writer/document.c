/*
 * JSON CTF: one document, with the packets of all streams in order of time. Until the end, each
 * waits in its stream's spool as a `struct turn`, its text, and a NUL.
 */
#include <errno.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "writer/writer.h"

struct turn {
    struct ctfp_time time;
    bool exists;
};

struct queue {
    struct ctfp_stream_file *file;
    unsigned run;
    struct turn turn; /* of its next packet */
    bool is_named;
};

static bool write_file(void *file, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

/* A failure is not forgotten. */
static void start_output(struct ctfp_out *out, FILE *file)
{
    int error = out->error;
    ctfp_out_start(out, 0, write_file, file);
    out->error = error;
}

static bool end_output(ctfp_writer *writer)
{
    ctfp_out_flush(writer->out);
    errno = writer->out->error;
    return !errno || ctfp_fail_errno(&writer->error, writer->path);
}

bool ctfp_spool_json(struct ctfp_output_stream *output, const struct ctfp_segment *segment)
{
    ctfp_writer *writer = output->writer;
    const struct ctfp_clock *clock = output->emitter.packer.stream->clock;
    start_output(writer->out, output->file->spool.file);
    if (segment->opens) {
        struct turn turn;
        memset(&turn, 0, sizeof turn);
        turn.exists = true;
        if (clock)
            turn.time = ctfp_clock_time(clock, segment->clock_before);
        ctfp_out_bytes(writer->out, (const char *)&turn, sizeof turn);
    }
    bool good = ctfp_json_print_segment(&output->json, segment);
    if (segment->closes)
        ctfp_out_bytes(writer->out, "", 1);
    return good && end_output(writer);
}

static void read_turn(struct queue *queue)
{
    if (fread(&queue->turn, sizeof queue->turn, 1, queue->file->spool.file) != 1)
        queue->turn.exists = false;
}

static bool comes_before(const struct queue *a, const struct queue *b)
{
    int order = ctfp_time_compare(a->turn.time, b->turn.time);
    return (order ? order : strcmp(a->file->name, b->file->name)) < 0;
}

static struct queue *first_queue(struct queue *queues, size_t count)
{
    struct queue *first = NULL;
    for (size_t i = 0; i < count; i++)
        if (queues[i].turn.exists && (!first || comes_before(&queues[i], first)))
            first = &queues[i];
    return first;
}

/* Whether only its name tells it from another stream. */
static bool needs_name(const struct ctfp_output_directory *directory,
                       const struct ctfp_stream_file *file)
{
    for (const struct ctfp_stream_file *other = directory->files; other; other = other->next)
        if (other != file && other->id == file->id && other->instance == file->instance)
            return true;
    return false;
}

static void copy_packet(struct ctfp_out *out, FILE *spool)
{
    char *at = out->at;
    for (int c; (c = getc_unlocked(spool)) > 0;) {
        at = ctfp_out_room_at(out, at);
        *at++ = (char)c;
    }
    out->at = at;
}

/* The queues are those of one run. */
static bool write_run(ctfp_writer *writer, struct queue *queues, size_t count, bool *is_first)
{
    struct ctfp_out *out = writer->out;
    for (size_t i = 0; i < count; i++) {
        struct ctfp_spool *spool = &queues[i].file->spool;
        if (!ctfp_spool_restore(spool, writer->folder, &writer->error) ||
            !ctfp_spool_rewind(spool, &writer->error))
            return false;
        read_turn(&queues[i]);
    }
    for (struct queue *queue; !out->error && (queue = first_queue(queues, count));
         *is_first = false) {
        struct ctfp_stream_file *file = queue->file;
        ctfp_json_print_packet_start(out, *is_first, queue->run,
                                     queue->is_named ? file->name : NULL);
        copy_packet(out, file->spool.file);
        read_turn(queue);
        if (ferror(file->spool.file))
            return ctfp_fail_errno(&writer->error, writer->path);
    }
    for (size_t i = 0; i < count; i++)
        ctfp_spool_close(&queues[i].file->spool);
    return true;
}

/* NULL if there are no unrecorded losses. */
static const char *join_lists(ctfp_writer *writer)
{
    struct ctfp_page all = {.arena = &writer->arena};
    for (const struct ctfp_output_directory *directory = writer->directories; directory;
         directory = directory->next)
        if (directory->unrecorded.size)
            ctfp_print(&all, "%s", directory->unrecorded.text);
    return all.text;
}

static bool write_document(ctfp_writer *writer, struct queue *queues, size_t count,
                           const char *metadata, FILE *file)
{
    start_output(writer->out, file);
    ctfp_json_print_start(writer->out, metadata);
    bool is_first = true;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && queues[end].run == queues[first].run)
            end++;
        if (!write_run(writer, queues + first, end - first, &is_first))
            return false;
    }
    ctfp_json_print_end(writer->out, join_lists(writer));
    return end_output(writer) &&
           (fflush(file) == 0 || ctfp_fail_errno(&writer->error, writer->path));
}

static int by_run(const void *left, const void *right)
{
    unsigned a = ((const struct queue *)left)->run;
    unsigned b = ((const struct queue *)right)->run;
    return (a > b) - (a < b);
}

bool ctfp_finish_document(ctfp_writer *writer)
{
    struct ctfp_arena *arena = &writer->arena;
    const char *text = writer->directories->metadata->text;
    struct queue *queues = NULL;
    size_t count = 0;
    for (const struct ctfp_output_directory *directory = writer->directories; directory;
         directory = directory->next)
        for (struct ctfp_stream_file *file = directory->files; file; file = file->next)
            if (file->spool.file)
                *CTFP_PUSH(arena, queues, count) = (struct queue){
                    .file = file, .run = directory->run, .is_named = needs_name(directory, file)};
    if (count)
        qsort(queues, count, sizeof *queues, by_run);
    if (!writer->place)
        return write_document(writer, queues, count, text, stdout);

    bool is_external = writer->form == CTFP_WRITE_JSON_EXTERNAL;
    const char *name = ctfp_last_name(writer->place);
    const struct ctfp_part parts[] = {{.name = ctfp_external_name(writer), .text = text},
                                      {.name = name, .spool = &writer->document}};
    const char *metadata =
        is_external ? ctfp_arena_join(arena, CTFP_JSON_EXTERNAL, parts[0].name, "") : text;
    return ctfp_spool_create(&writer->document, writer->folder, writer->path, &writer->error) &&
           write_document(writer, queues, count, metadata, writer->document.file) &&
           ctfp_publish(writer, parts + !is_external, 1 + is_external);
}
