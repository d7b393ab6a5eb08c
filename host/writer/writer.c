#include "writer/writer.h"

#include <stdlib.h>

ctfp_writer *ctfp_writer_new(void)
{
    ctfp_writer *writer = calloc(1, sizeof *writer);
    if (writer)
        writer->scope = CTFP_SCOPE_PAYLOAD;
    return writer;
}

void ctfp_writer_free(ctfp_writer *writer)
{
    if (!writer)
        return;
    ctfp_stop_copying(writer);
    while (writer->outputs)
        ctfp_output_stream_free(writer->outputs);
    for (const struct ctfp_output_directory *directory = writer->directories; directory;
         directory = directory->next)
        for (struct ctfp_stream_file *file = directory->files; file; file = file->next)
            ctfp_spool_close(&file->spool);
    ctfp_spool_close(&writer->archive.spool);
    for (struct ctfp_output_metadata *metadata = writer->metadata_list; metadata;
         metadata = metadata->next) {
        ctfp_plan_free(metadata->plan);
        ctfp_model_free(metadata->translation);
        ctfp_buffer_free(&metadata->packets);
    }
    ctfp_key_free(writer->key);
    ctfp_spool_close(&writer->document);
    ctfp_tree_free(&writer->tree);
    ctfp_model_free(writer->own_model);
    ctfp_arena_free(&writer->arena);
    free(writer);
}

void ctfp_writer_on_message(ctfp_writer *writer, ctfp_message_handler *handler, void *context)
{
    writer->listener = (struct ctfp_listener){handler, context};
}

const ctfp_message *ctfp_writer_error(const ctfp_writer *writer)
{
    return writer->has_failed ? &writer->error : NULL;
}

struct attempt {
    ctfp_writer *writer;
    bool (*step)(ctfp_writer *writer, const void *argument);
    const void *argument;
};

static void run_step(void *context)
{
    const struct attempt *attempt = context;
    attempt->writer->has_failed = !attempt->step(attempt->writer, attempt->argument);
}

static bool attempt(struct attempt attempt)
{
    ctfp_writer *writer = attempt.writer;
    if (!writer->has_failed && !ctfp_arena_try(&writer->arena, run_step, &attempt))
        writer->has_failed = !ctfp_fail_memory(&writer->error);
    return !writer->has_failed;
}

bool ctfp_writer_do(ctfp_writer *writer, bool (*step)(ctfp_writer *writer, const void *argument),
                    const void *argument)
{
    if (!writer->has_failed && (!writer->path || writer->is_finished))
        writer->has_failed = !ctfp_fail(&writer->error, NULL, "the writer is not open");
    return attempt((struct attempt){writer, step, argument});
}

struct opening {
    const char *path;
    enum ctfp_write_form form;
};

static bool open_output(ctfp_writer *writer, const void *argument)
{
    const struct opening *opening = argument;
    if (writer->path)
        return ctfp_fail(&writer->error, NULL, "a writer writes only one trace");
    if (opening->form > CTFP_WRITE_JSON_EXTERNAL)
        return ctfp_fail(&writer->error, NULL, "this version cannot write that form");
    writer->path = ctfp_arena_text(&writer->arena, opening->path, strlen(opening->path));
    writer->form = opening->form;
    if (ctfp_writes_json(writer))
        writer->out = CTFP_NEW(&writer->arena, struct ctfp_out);
    return ctfp_reserve_place(writer);
}

bool ctfp_writer_open(ctfp_writer *writer, const char *path, enum ctfp_write_form form)
{
    return attempt((struct attempt){writer, open_output, &(struct opening){path, form}});
}

static bool finish(ctfp_writer *writer, const void *argument)
{
    (void)argument;
    if (writer->reader && ctfp_reader_error(writer->reader)) {
        writer->error = *ctfp_reader_error(writer->reader);
        return false;
    }
    if (writer->reader && !ctfp_complete_traces(writer))
        return false;
    if (!writer->directories)
        return ctfp_fail(&writer->error, NULL, "the writer has been given no metadata");
    if (ctfp_node_count(&writer->tree) > 1)
        return ctfp_fail(&writer->error, NULL, "values have been given, and no event after them");
    ctfp_stop_copying(writer);
    while (writer->outputs)
        if (!ctfp_output_stream_close(writer->outputs))
            return false;
    writer->is_finished = true;
    return ctfp_writes_json(writer) ? ctfp_finish_document(writer) : ctfp_finish_folder(writer);
}

bool ctfp_writer_finish(ctfp_writer *writer)
{
    if (writer->reader)
        ctfp_writer_copy_all(writer, NULL, NULL, NULL);
    return ctfp_writer_do(writer, finish, NULL);
}
