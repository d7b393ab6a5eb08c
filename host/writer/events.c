/* The calls that build a trace from the values that values.c has gathered. */
#include <inttypes.h>

#include "metadata/metadata.h"
#include "writer/writer.h"

enum {
    PACKET_BITS = 8 * 64 * 1024
};

bool ctfp_writer_has_metadata(ctfp_writer *writer)
{
    return writer->own_model ||
           ctfp_fail(&writer->error, NULL, "the writer has been given no metadata");
}

/* From the tree's "context", with 0 for whatever that lacks. */
static bool bind_head(struct ctfp_output_stream *output)
{
    struct ctfp_binder *binder = &output->binder;
    const struct ctfp_stream_class *stream = output->emitter.packer.stream;
    binder->fills_gaps = true;
    bool good = ctfp_bind_head(binder, stream, 0);
    binder->fills_gaps = false;
    output->head.size = 0;
    if (good && !ctfp_buffer_append(&output->head, binder->values.data, binder->values.size))
        return ctfp_fail_memory(binder->error);
    output->emitter.head = CTFP_ITEMS(output->head, uint64_t);
    return good;
}

static bool make_output(ctfp_writer *writer)
{
    const struct ctfp_stream_class *stream = writer->stream;
    struct ctfp_output_stream *output = writer->outputs;
    while (output && (output->source != stream ||
                      output->emitter.roles.values[CTFP_ROLE_STREAM_INSTANCE] != writer->instance))
        output = output->next;
    writer->current = output;
    if (output)
        return true;
    output = writer->current =
        ctfp_output_stream_new(writer, writer->directories, stream, writer->instance, NULL);
    if (!output)
        return false;
    output->emitter.packer.preferred_bits = PACKET_BITS;
    return ctfp_binder_init(&output->binder, &writer->tree, writer->metadata_list->model,
                            &writer->error) &&
           bind_head(output);
}

static bool take_metadata(ctfp_writer *writer, const void *file)
{
    if (writer->metadata_list)
        return ctfp_fail(&writer->error, NULL, "the writer has its metadata already");
    struct ctfp_model *model = ctfp_metadata_parse(file, 1, &writer->listener, &writer->error);
    writer->own_model = model;
    const struct ctfp_output_metadata *metadata =
        model ? ctfp_output_metadata_of(writer, model) : NULL;
    if (!metadata || !ctfp_directory_at(writer, metadata, "", 1))
        return false;
    writer->stream = model->streams;
    for (size_t i = 0; i < metadata->model->stream_count; i++)
        ctfp_index_classes(&writer->classes, &writer->arena, &metadata->model->streams[i]);
    return ctfp_tree_add(&writer->tree, 0, "", 0, CTFP_NODE_OBJECT, NULL, 0) ||
           ctfp_fail_memory(&writer->error);
}

bool ctfp_writer_set_metadata(ctfp_writer *writer, const char *bytes, size_t size)
{
    return ctfp_writer_do(writer, take_metadata,
                          &(struct ctfp_tsdl_file){"metadata", (const uint8_t *)bytes, size});
}

static bool take_stream(ctfp_writer *writer, const void *argument)
{
    const uint64_t *ids = argument;
    if (!ctfp_writer_has_metadata(writer))
        return false;
    writer->stream = ctfp_model_stream(writer->own_model, ids[0]);
    writer->instance = ids[1];
    writer->current = NULL;
    if (!writer->stream)
        return ctfp_fail(&writer->error, NULL, "the metadata has no stream %" PRIu64, ids[0]);
    uint64_t mask = ctfp_role_mask(writer->stream, CTFP_ROLE_STREAM_INSTANCE);
    return !mask || ids[1] <= mask ||
           ctfp_fail(&writer->error, NULL, "instance %" PRIu64 " does not fit in the packet header",
                     ids[1]);
}

bool ctfp_writer_stream(ctfp_writer *writer, uint64_t id, uint64_t instance)
{
    return ctfp_writer_do(writer, take_stream, (const uint64_t[]){id, instance});
}

struct firing {
    const char *name;
    uint64_t cycles;
};

static bool take_event(ctfp_writer *writer, const void *argument)
{
    const struct firing *firing = argument;
    struct ctfp_tree *tree = &writer->tree;
    if (!ctfp_writer_has_metadata(writer) || (!writer->current && !make_output(writer)))
        return false;
    struct ctfp_output_stream *output = writer->current;
    struct ctfp_emitter *emitter = &output->emitter;
    const struct ctfp_stream_class *stream = emitter->packer.stream;
    struct ctfp_entry entry = {
        ctfp_class_named(&writer->classes, stream, firing->name, &writer->error),
        stream->clock ? firing->cycles : 0, NULL, NULL};
    if (!entry.class)
        return false;
    if (entry.cycles < emitter->packer.encoder.clock)
        return ctfp_fail(&writer->error, NULL,
                         "'%s' is at cycle %" PRIu64 ", and its stream has reached %" PRIu64,
                         entry.class->name, entry.cycles, emitter->packer.encoder.clock);
    if (ctfp_tree_member(tree, 0, "context")) {
        if (emitter->has_started && !ctfp_has_sizes(stream))
            return ctfp_fail(&writer->error, NULL,
                             "a stream whose packets have no size has only one");
        if (!ctfp_emitter_close(emitter) || !bind_head(output))
            return false;
    }
    ctfp_binder_restart(&output->binder);
    if (!ctfp_bind_body(&output->binder, entry.class, 0))
        return false;
    entry.body = CTFP_ITEMS(output->binder.values, uint64_t);
    ctfp_tree_prune(tree, 0);
    writer->scope = CTFP_SCOPE_PAYLOAD;
    return ctfp_emitter_add(emitter, &entry);
}

bool ctfp_writer_event(ctfp_writer *writer, const char *name, uint64_t cycles)
{
    return ctfp_writer_do(writer, take_event, &(struct firing){name, cycles});
}

static bool take_drops(ctfp_writer *writer, const void *argument)
{
    uint64_t count = *(const uint64_t *)argument;
    if (!ctfp_writer_has_metadata(writer) || (!writer->current && !make_output(writer)))
        return false;
    struct ctfp_emitter *emitter = &writer->current->emitter;
    if (count == 0)
        return true;
    if (ctfp_has_sizes(emitter->packer.stream) && !ctfp_emitter_close(emitter))
        return false;
    struct ctfp_loss_edge begin = {.known = true, .cycles = emitter->packer.encoder.clock};
    return ctfp_emitter_lose(emitter, 0, count, begin, (struct ctfp_loss_edge){0}) ||
           ctfp_fail(&writer->error, NULL,
                     "the packet context has no 'events_discarded' that can count %" PRIu64 " more",
                     count);
}

bool ctfp_writer_discarded(ctfp_writer *writer, uint64_t count)
{
    return ctfp_writer_do(writer, take_drops, &count);
}
