/*
 * JSON CTF: one document, with the packets of all streams in order of time. Until the end, each
 * waits in its track's spool as a `struct turn`, its text, and a NUL.
 */
#include <errno.h>

#include "base/ascii.h"
#include "writer/writer.h"

struct turn {
    struct ctfp_time time;
    bool exists;
};

struct queue {
    struct ctfp_track *track;
    struct turn turn; /* of its next packet */
    bool is_named;
};

static bool write_file(void *file, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static void start_output(struct ctfp_out *out, FILE *file)
{
    out->at = out->bytes;
    out->write = write_file;
    out->context = file;
}

static bool end_output(ctfp_writer *writer)
{
    ctfp_out_flush(writer->out);
    errno = writer->out->error;
    return !errno || ctfp_fail_errno(&writer->error, writer->path);
}

bool ctfp_spool_json(struct ctfp_track *track, const struct ctfp_stretch *stretch)
{
    ctfp_writer *writer = track->writer;
    const struct ctfp_clock *clock = track->emitter.packer.stream->clock;
    start_output(writer->out, track->spool.file);
    if (stretch->opens) {
        struct turn turn;
        memset(&turn, 0, sizeof turn);
        turn.exists = true;
        if (clock)
            turn.time = ctfp_clock_time(clock, stretch->clock_before);
        ctfp_out_bytes(writer->out, (const char *)&turn, sizeof turn);
    }
    bool good = ctfp_json_print_stretch(&track->json, stretch);
    if (stretch->closes)
        ctfp_out_bytes(writer->out, "", 1);
    return good && end_output(writer);
}

static void read_turn(struct queue *queue)
{
    if (fread(&queue->turn, sizeof queue->turn, 1, queue->track->spool.file) != 1)
        queue->turn.exists = false;
}

static bool comes_before(const struct queue *a, const struct queue *b)
{
    if (a->track->volume->run != b->track->volume->run)
        return a->track->volume->run < b->track->volume->run;
    int order = ctfp_time_compare(a->turn.time, b->turn.time);
    return (order ? order : strcmp(a->track->name, b->track->name)) < 0;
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
static bool needs_name(const ctfp_writer *writer, const struct ctfp_track *track)
{
    const struct ctfp_emitter *own = &track->emitter;
    for (const struct ctfp_track *other = writer->tracks; other; other = other->next)
        if (other != track && other->volume == track->volume &&
            other->emitter.packer.stream->id == own->packer.stream->id &&
            other->emitter.roles.values[CTFP_ROLE_STREAM_INSTANCE] ==
                own->roles.values[CTFP_ROLE_STREAM_INSTANCE])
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

static bool write_document(ctfp_writer *writer, struct queue *queues, size_t count,
                           const char *metadata, FILE *file)
{
    struct ctfp_out *out = writer->out;
    start_output(out, file);
    ctfp_json_print_start(out, metadata);
    bool is_first = true;
    for (struct queue *queue; !out->error && (queue = first_queue(queues, count));
         is_first = false) {
        struct ctfp_track *track = queue->track;
        ctfp_json_print_packet_start(out, is_first, track->volume->run,
                                     queue->is_named ? track->name : NULL);
        copy_packet(out, track->spool.file);
        read_turn(queue);
        if (ferror(track->spool.file))
            return ctfp_fail_errno(&writer->error, writer->path);
    }
    ctfp_json_print_end(out);
    return end_output(writer) &&
           (fflush(file) == 0 || ctfp_fail_errno(&writer->error, writer->path));
}

bool ctfp_finish_document(ctfp_writer *writer)
{
    struct ctfp_arena *arena = &writer->arena;
    struct queue *queues = NULL;
    size_t count = 0;
    for (struct ctfp_track *track = writer->tracks; track; track = track->next) {
        if (!track->spool.file)
            continue;
        if (!ctfp_spool_rewind(&track->spool, &writer->error))
            return false;
        struct queue *queue = CTFP_PUSH(arena, queues, count);
        *queue = (struct queue){.track = track, .is_named = needs_name(writer, track)};
        read_turn(queue);
    }
    const char *text = writer->volumes->edition->text;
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
