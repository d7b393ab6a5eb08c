/* The folders and streams of the output. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/page.h"
#include "framing/names.h"
#include "writer/writer.h"

static const char *key_of(ctfp_writer *writer, const char *trace, unsigned run)
{
    return ctfp_format(&writer->arena, "%s%u", trace, run);
}

struct ctfp_output_directory *ctfp_find_directory(ctfp_writer *writer, const char *trace,
                                                  unsigned run)
{
    return ctfp_map_get(&writer->directory_index, NULL, key_of(writer, trace, run));
}

static bool is_alike(const struct ctfp_output_metadata *a, const struct ctfp_output_metadata *b)
{
    return a == b || strcmp(a->text, b->text) == 0;
}

struct ctfp_output_directory *ctfp_directory_at(ctfp_writer *writer,
                                                const struct ctfp_output_metadata *metadata,
                                                const char *trace, unsigned run)
{
    if (!metadata)
        return NULL;
    if (ctfp_writes_json(writer) && writer->directories &&
        !is_alike(writer->directories->metadata, metadata)) {
        ctfp_fail(&writer->error, NULL, "JSON CTF holds one metadata, and the input has several");
        ctfp_hint(&writer->error, "convert each run by itself, with --run N");
        return NULL;
    }
    struct ctfp_output_directory *directory = ctfp_find_directory(writer, trace, run);
    if (directory && !is_alike(directory->metadata, metadata)) {
        ctfp_fail(&writer->error, NULL, "two inputs with different metadata would share a folder");
        return NULL;
    }
    if (directory) {
        directory->metadata = directory->metadata->model ? directory->metadata : metadata;
        return directory;
    }
    directory = CTFP_NEW(&writer->arena, struct ctfp_output_directory);
    *directory = (struct ctfp_output_directory){.next = writer->directories,
                                                .metadata = metadata,
                                                .trace = trace,
                                                .run = run,
                                                .unrecorded.arena = &writer->arena};
    ctfp_map_add(&writer->directory_index, &writer->arena, NULL, key_of(writer, trace, run),
                 directory);
    return writer->directories = directory;
}

static bool is_taken(const struct ctfp_output_directory *directory, const char *name)
{
    for (const struct ctfp_stream_file *file = directory->files; file; file = file->next)
        if (strcmp(file->name, name) == 0)
            return true;
    return strcmp(name, CTFP_METADATA_FILE) == 0;
}

static struct ctfp_stream_file *add_file(struct ctfp_arena *arena,
                                         struct ctfp_output_directory *directory, uint64_t id,
                                         uint64_t instance, const char *wanted)
{
    if (!wanted)
        wanted = instance ? ctfp_format(arena, "stream_%" PRIu64 "_%" PRIu64, id, instance)
                          : ctfp_format(arena, "stream_%" PRIu64, id);
    struct ctfp_stream_file *file = CTFP_NEW(arena, struct ctfp_stream_file);
    *file = (struct ctfp_stream_file){directory->files, wanted, id, instance, {0}};
    for (unsigned copy = 2; is_taken(directory, file->name); copy++)
        file->name = ctfp_format(arena, "%s-%u", wanted, copy);
    return directory->files = file;
}

static bool take_segment(void *context, const struct ctfp_segment *segment)
{
    struct ctfp_output_stream *output = context;
    ctfp_writer *writer = output->writer;
    struct ctfp_spool *spool = &output->file->spool;
    if (!spool->file && !ctfp_spool_create(spool, writer->folder, writer->path, &writer->error))
        return false;
    if (ctfp_writes_json(writer))
        return ctfp_spool_json(output, segment);
    return ctfp_spool_sealed(spool, &output->sealer, output->emitter.packer.stream, segment,
                             &writer->error);
}

struct ctfp_output_stream *ctfp_output_stream_new(ctfp_writer *writer,
                                                  struct ctfp_output_directory *directory,
                                                  const struct ctfp_stream_class *stream,
                                                  uint64_t instance, const char *name)
{
    const struct ctfp_output_metadata *metadata = directory->metadata;
    struct ctfp_stream_file *file = add_file(&writer->arena, directory, stream->id, instance, name);
    struct ctfp_output_stream *output = calloc(1, sizeof *output);
    if (!output) {
        ctfp_fail_memory(&writer->error);
        return NULL;
    }
    output->file = file;
    output->writer = writer;
    output->directory = directory;
    output->source = stream;
    output->next = writer->outputs;
    writer->outputs = output;

    const struct ctfp_stream_class *own =
        &metadata->model->streams[stream - stream->model->streams];
    struct ctfp_segment_handler handler = {take_segment, output};
    bool good = ctfp_emitter_init(&output->emitter, own, instance, handler, &writer->error) &&
                (!metadata->plan || ctfp_json_printer_init(&output->json, metadata->plan,
                                                           writer->out, &writer->error));
    ctfp_set_stream_schemes(output);
    return good ? output : NULL;
}

bool ctfp_output_stream_close(struct ctfp_output_stream *output)
{
    bool good = ctfp_finish_losses(output);
    ctfp_output_stream_free(output);
    return good;
}

void ctfp_output_stream_free(struct ctfp_output_stream *output)
{
    struct ctfp_output_stream **link = &output->writer->outputs;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    ctfp_emitter_free(&output->emitter);
    ctfp_sealer_free(&output->sealer);
    ctfp_json_printer_free(&output->json);
    ctfp_binder_free(&output->binder);
    ctfp_buffer_free(&output->head);
    ctfp_cursor_free(&output->cursor);
    free(output);
}
