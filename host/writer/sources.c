/* Gives the traces and streams of a reader their folders and names in the output. */
#include "base/ascii.h"
#include "reader/reader.h"
#include "writer/writer.h"

/* In full, with a slash at its end. A later run has that of the first; a pipe has none. */
static const char *home_of(ctfp_writer *writer, const struct ctfp_trace_files *trace)
{
    if (trace->is_pipe || trace->is_json)
        return NULL;
    return ctfp_arena_join(&writer->arena, trace->home, ctfp_ends_with(trace->home, "/") ? "" : "/",
                           "");
}

/* Several traces keep their paths, less the folders that all of them are in. */
static const char **name_traces(ctfp_writer *writer, const struct ctfp_inputs *inputs)
{
    const char **homes = ctfp_arena_alloc(&writer->arena, inputs->trace_count, sizeof *homes);
    const char *first = NULL;
    size_t common = 0;
    for (size_t i = 0; i < inputs->trace_count; i++) {
        const char *home = homes[i] = home_of(writer, &inputs->traces[i]);
        if (home && !first)
            common = strlen(first = home);
        while (home && common && (strncmp(home, first, common) != 0 || first[common - 1] != '/'))
            common--;
    }
    for (size_t i = 0; i < inputs->trace_count; i++)
        homes[i] = homes[i] ? homes[i] + common : "";
    return homes;
}

/* All that can be refused is refused now, before any reading. */
bool ctfp_prepare_traces(ctfp_writer *writer)
{
    const struct ctfp_inputs *inputs = &writer->reader->inputs;
    if (writer->place && ctfp_inputs_has_file(inputs, writer->place))
        return ctfp_fail(&writer->error, writer->path,
                         "this is one of the inputs, so it is not overwritten");
    if (writer->place && ctfp_inputs_has_file(inputs, writer->folder)) {
        ctfp_fail(&writer->error, writer->path,
                  "this is within the input, and would be read as part of it");
        return ctfp_hint(&writer->error, "put it beside the input");
    }
    writer->homes = name_traces(writer, inputs);
    for (size_t i = 0; i < inputs->trace_count; i++) {
        if (ctfp_writes_json(writer) && strcmp(writer->homes[i], writer->homes[0]) != 0) {
            ctfp_fail(&writer->error, NULL, "JSON CTF holds one trace, and the input has several");
            return ctfp_hint(&writer->error, "convert each by itself, such as '%s'",
                             inputs->traces[i].folder ? inputs->traces[i].folder
                                                      : inputs->traces[i].home);
        }
        const struct ctfp_model *model = inputs->traces[i].plan->model;
        if (!model->twin && !ctfp_output_metadata_of(writer, model))
            return false;
    }
    return true;
}

/* That of the trace's first run, which is made if nothing has been written to it. */
static struct ctfp_output_directory *first_directory(ctfp_writer *writer, size_t trace,
                                                     const char *home)
{
    const struct ctfp_model *model = writer->reader->inputs.traces[trace].plan->model;
    struct ctfp_output_directory *directory =
        ctfp_writes_json(writer) ? writer->directories : ctfp_find_directory(writer, home, 1);
    return directory ? directory
                     : ctfp_directory_at(writer, ctfp_output_metadata_of(writer, model), home, 1);
}

/* In one folder, two recordings of a probe could pass for one with a gap. */
static const char *home_of_spec(ctfp_writer *writer, const struct ctfp_demux_spec *spec)
{
    const char *home = writer->homes[spec->trace];
    if (!spec->copy || !spec->plan->model->is_probe || ctfp_writes_json(writer))
        return home;
    return ctfp_format(&writer->arena, "%srecording-%u/", home, spec->copy + 1);
}

bool ctfp_complete_traces(ctfp_writer *writer)
{
    const struct ctfp_inputs *inputs = &writer->reader->inputs;
    for (size_t i = 0; i < inputs->trace_count; i++) {
        struct ctfp_output_directory *directory = first_directory(writer, i, writer->homes[i]);
        if (!directory || !ctfp_inherit_losses(writer, directory, &inputs->traces[i]))
            return false;
    }
    for (const struct ctfp_demux_spec *spec = inputs->specs;
         spec < inputs->specs + inputs->spec_count; spec++)
        if (spec->copy && !first_directory(writer, spec->trace, home_of_spec(writer, spec)))
            return false;
    return true;
}

/* A file of one stream keeps its name, but for an ending that would no longer be true. */
static const char *name_after(ctfp_writer *writer, const char *file)
{
    static const char *const endings[] = {".gz", ".bz2", ".xz", ".zst", ".hex"};
    const char *name = ctfp_last_name(file);
    size_t length = strlen(name);
    for (size_t i = 0; i < CTFP_COUNT(endings); i++)
        if (ctfp_ends_with(name, endings[i]))
            length -= strlen(endings[i]);
    return ctfp_arena_text(&writer->arena, name, length);
}

static struct ctfp_output_stream *add_output(ctfp_writer *writer, const struct ctfp_stream *stream,
                                             unsigned run)
{
    const struct ctfp_demux_spec *spec = &stream->demux->spec;
    const struct ctfp_trace_files *trace = &writer->reader->inputs.traces[spec->trace];
    struct ctfp_output_directory *directory =
        ctfp_directory_at(writer, ctfp_output_metadata_of(writer, spec->plan->model),
                          home_of_spec(writer, spec), run);
    if (!directory)
        return NULL;
    bool is_alone =
        trace->folder && spec->key_count == 0 && ctfp_demux_stream(stream->demux, 0) == stream;
    const char *name = is_alone ? name_after(writer, spec->files->path) : trace->stream_name;
    struct ctfp_output_stream *output =
        ctfp_output_stream_new(writer, directory, stream->key.stream, stream->key.instance, name);
    if (!output || !ctfp_cursor_init(&output->cursor, spec->plan, &writer->error))
        return NULL;
    output->stream = stream;
    return output;
}

static struct ctfp_output_stream *find_output(const ctfp_writer *writer,
                                              const struct ctfp_stream *stream)
{
    struct ctfp_output_stream *output = writer->outputs;
    while (output && output->stream != stream)
        output = output->next;
    return output;
}

static bool is_in_use(const ctfp_writer *writer, const struct ctfp_output_metadata *metadata)
{
    const struct ctfp_output_stream *output = writer->outputs;
    while (output && output->directory->metadata != metadata)
        output = output->next;
    return output;
}

bool ctfp_leave_stream(ctfp_writer *writer, const struct ctfp_stream *stream)
{
    struct ctfp_output_stream *output = find_output(writer, stream);
    if (!output)
        return true;
    struct ctfp_spool *spool = &output->file->spool;
    const struct ctfp_output_metadata *metadata = output->directory->metadata;
    if (!ctfp_output_stream_close(output))
        return false;
    if (!is_in_use(writer, metadata))
        ctfp_output_metadata_leave(writer, metadata);
    return ctfp_spool_archive(spool, &writer->archive, writer->folder, &writer->error);
}

/* What a stream loses just before a reset is of the run that it leaves, whatever that one's number.
 */
struct ctfp_output_stream *ctfp_output_stream_for(ctfp_writer *writer,
                                                  const struct ctfp_stream *stream, unsigned run)
{
    bool is_left = run < stream->origin.run;
    run = writer->reader->wanted_run ? 1 : run;
    struct ctfp_output_stream *output = find_output(writer, stream);
    if (output && (output->directory->run == run || is_left))
        return output;
    return ctfp_leave_stream(writer, stream) ? add_output(writer, stream, run) : NULL;
}
