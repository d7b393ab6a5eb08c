/* The calls that build a trace from values. They gather a tree shaped as an event in JSON CTF. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "metadata/metadata.h"
#include "writer/writer.h"

enum {
    PACKET_BITS = 8 * 64 * 1024
};

static const char *const scope_names[] = {
    [CTFP_SCOPE_PACKET_CONTEXT] = "context",
    [CTFP_SCOPE_STREAM_CONTEXT] = "streamContext",
    [CTFP_SCOPE_EVENT_CONTEXT] = "eventContext",
    [CTFP_SCOPE_PAYLOAD] = "payload",
};

static bool has_metadata(ctfp_writer *writer)
{
    return writer->own_model ||
           ctfp_fail(&writer->error, NULL, "the writer has been given no metadata");
}

/* From the tree's "context", with 0 for whatever that lacks. */
static bool bind_head(struct ctfp_track *track)
{
    struct ctfp_binder *binder = &track->binder;
    const struct ctfp_stream_class *stream = track->emitter.packer.stream;
    binder->fills_gaps = true;
    bool good = ctfp_bind_head(binder, stream, 0);
    binder->fills_gaps = false;
    track->head.size = 0;
    if (good && !ctfp_buffer_append(&track->head, binder->values.data, binder->values.size))
        return ctfp_fail_memory(binder->error);
    track->emitter.head = CTFP_ITEMS(track->head, uint64_t);
    return good;
}

static bool make_track(ctfp_writer *writer)
{
    const struct ctfp_stream_class *stream = writer->stream;
    struct ctfp_track *track = writer->tracks;
    while (track && (track->source != stream ||
                     track->emitter.roles.values[CTFP_ROLE_STREAM_INSTANCE] != writer->instance))
        track = track->next;
    writer->current = track;
    if (track)
        return true;
    track = writer->current =
        ctfp_track_new(writer, writer->volumes, stream, writer->instance, NULL);
    if (!track)
        return false;
    track->emitter.packer.preferred_bits = PACKET_BITS;
    return ctfp_binder_init(&track->binder, &writer->tree, writer->editions->model,
                            &writer->error) &&
           bind_head(track);
}

static bool take_metadata(ctfp_writer *writer, const void *file)
{
    if (writer->editions)
        return ctfp_fail(&writer->error, NULL, "the writer has its metadata already");
    struct ctfp_model *model = ctfp_metadata_parse(file, 1, &writer->listener, &writer->error);
    writer->own_model = model;
    const struct ctfp_edition *edition = model ? ctfp_edition_of(writer, model) : NULL;
    if (!edition || !ctfp_volume_at(writer, edition, "", 1))
        return false;
    writer->stream = model->streams;
    for (size_t i = 0; i < edition->model->stream_count; i++)
        ctfp_index_classes(&writer->classes, &writer->arena, &edition->model->streams[i]);
    return ctfp_tree_add(&writer->tree, 0, "", 0, CTFP_NODE_OBJECT, NULL, 0) ||
           ctfp_fail_memory(&writer->error);
}

bool ctfp_writer_set_metadata(ctfp_writer *writer, const char *bytes, size_t size)
{
    return ctfp_writer_do(writer, take_metadata,
                          &(struct ctfp_tsdl_file){"metadata", (const uint8_t *)bytes, size});
}

struct value {
    const char *path;
    enum ctfp_node_kind kind;
    const void *data;
    size_t size;
    bool is_negative;
};

/* One step of a path: a name, or else an index. */
struct step {
    const char *name;
    size_t length;
    uint64_t index;
};

static uint32_t find_step(const struct ctfp_tree *tree, uint32_t parent, struct step step)
{
    const struct ctfp_node *above = ctfp_node_at(tree, parent);
    if (!step.name && step.index + 1 >= above->count)
        return step.index + 1 == above->count ? above->last : 0;
    uint32_t at = above->first;
    for (; at; at = ctfp_node_at(tree, at)->next) {
        const struct ctfp_node *node = ctfp_node_at(tree, at);
        const char *name = ctfp_node_name(tree, node);
        if (step.name ? strncmp(name, step.name, step.length) == 0 && !name[step.length]
                      : node->index == step.index)
            break;
    }
    return at;
}

static bool read_step(const char **path, struct step *step, bool is_first)
{
    const char *at = *path;
    *step = (struct step){0};
    if (*at == '[' && !is_first) {
        char *end;
        step->index = strtoull(at + 1, &end, 10);
        *path = end + 1;
        return ctfp_is_digit(at[1]) && *end == ']';
    }
    if (!is_first && *at++ != '.')
        return false;
    *step = (struct step){at, strcspn(at, ".["), 0};
    *path = at + step->length;
    return step->length;
}

static bool take_value(ctfp_writer *writer, const void *argument)
{
    const struct value *value = argument;
    struct ctfp_tree *tree = &writer->tree;
    if (!has_metadata(writer))
        return false;
    const char *scope = scope_names[writer->scope];
    struct step step = {scope, strlen(scope), 0};
    const char *rest = value->path;
    for (uint32_t parent = 0, depth = 0;; depth++) {
        struct step next = {0};
        bool is_last = !*rest && depth;
        if (depth > CTFP_MAX_NESTING || (!is_last && !read_step(&rest, &next, depth == 0)))
            return ctfp_fail(&writer->error, NULL, "'%.100s' is not a path to a field",
                             value->path);
        enum ctfp_node_kind kind = is_last     ? value->kind
                                   : next.name ? CTFP_NODE_OBJECT
                                               : CTFP_NODE_ARRAY;
        uint32_t node = find_step(tree, parent, step);
        if (node && (is_last || ctfp_node_at(tree, node)->kind != kind))
            return ctfp_node_fail(tree, node, &writer->error, "this has a value already");
        if (!node && !step.name && step.index != ctfp_node_at(tree, parent)->count)
            return ctfp_node_fail(tree, parent, &writer->error,
                                  "element %" PRIu64 " is given before those that precede it",
                                  step.index);
        if (!node && !ctfp_tree_add(tree, parent, step.name, step.length, kind, value->data,
                                    is_last ? value->size : 0))
            return ctfp_fail_memory(&writer->error);
        parent = node ? node : ctfp_node_count(tree) - 1;
        step = next;
        if (is_last) {
            ctfp_node_at(tree, parent)->is_negative = value->is_negative;
            return true;
        }
    }
}

static bool set(ctfp_writer *writer, const char *path, enum ctfp_node_kind kind, const void *data,
                size_t size)
{
    return ctfp_writer_do(writer, take_value, &(struct value){path, kind, data, size, false});
}

bool ctfp_writer_unsigned(ctfp_writer *writer, const char *path, uint64_t value)
{
    return set(writer, path, CTFP_NODE_INTEGER, &value, sizeof value);
}

bool ctfp_writer_signed(ctfp_writer *writer, const char *path, int64_t value)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return ctfp_writer_do(
        writer, take_value,
        &(struct value){path, CTFP_NODE_INTEGER, &magnitude, sizeof magnitude, value < 0});
}

bool ctfp_writer_double(ctfp_writer *writer, const char *path, double value)
{
    char exact[48];
    return set(writer, path, CTFP_NODE_REAL, exact,
               (size_t)snprintf(exact, sizeof exact, "%a", value));
}

bool ctfp_writer_text(ctfp_writer *writer, const char *path, const char *text)
{
    return set(writer, path, CTFP_NODE_TEXT, text, strlen(text));
}

bool ctfp_writer_words(ctfp_writer *writer, const char *path, const uint64_t *words, size_t count)
{
    return set(writer, path, CTFP_NODE_BITS, words, count * sizeof *words);
}

bool ctfp_writer_bytes(ctfp_writer *writer, const char *path, const void *bytes, size_t size)
{
    return set(writer, path, CTFP_NODE_BYTES, bytes, size);
}

static bool take_scope(ctfp_writer *writer, const void *scope)
{
    writer->scope = *(const enum ctfp_scope *)scope;
    return writer->scope < CTFP_COUNT(scope_names) ||
           ctfp_fail(&writer->error, NULL, "there is no such scope");
}

bool ctfp_writer_scope(ctfp_writer *writer, enum ctfp_scope scope)
{
    return ctfp_writer_do(writer, take_scope, &scope);
}

static bool take_stream(ctfp_writer *writer, const void *argument)
{
    const uint64_t *ids = argument;
    if (!has_metadata(writer))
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
    if (!has_metadata(writer) || (!writer->current && !make_track(writer)))
        return false;
    struct ctfp_track *track = writer->current;
    struct ctfp_emitter *emitter = &track->emitter;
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
        if (!ctfp_emitter_close(emitter) || !bind_head(track))
            return false;
    }
    ctfp_binder_restart(&track->binder);
    if (!ctfp_bind_body(&track->binder, entry.class, 0))
        return false;
    entry.body = CTFP_ITEMS(track->binder.values, uint64_t);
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
    if (!has_metadata(writer) || (!writer->current && !make_track(writer)))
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

bool ctfp_writer_dropped(ctfp_writer *writer, uint64_t count)
{
    return ctfp_writer_do(writer, take_drops, &count);
}
