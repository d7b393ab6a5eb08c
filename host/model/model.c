#include "model/model.h"

#include <stdlib.h>

struct ctfp_model *ctfp_model_new(void)
{
    return calloc(1, sizeof(struct ctfp_model));
}

void ctfp_model_free(struct ctfp_model *model)
{
    if (model)
        ctfp_arena_free(&model->arena);
    free(model);
}

/* See docs/wire-format.md. */
bool ctfp_model_announce(struct ctfp_model *model, const struct ctfp_env_entry *entry,
                         struct ctfp_place place, struct ctfp_message *error)
{
    if (strcmp(entry->name, "packet_trailer") == 0) {
        if (!entry->text || strcmp(entry->text, "crc32") != 0)
            return ctfp_fail_at(error, place, "packets with this trailer cannot be checked") ||
                   ctfp_hint(error, "this version of ctfprobe knows only \"crc32\"");
        model->has_crc_trailer = true;
    } else if (strcmp(entry->name, "ctfprobe_wire_format") == 0) {
        if (entry->text || entry->number < 1)
            return ctfp_fail_at(error, place, "the wire format must be a number, from 1");
        if (entry->number > CTFP_WIRE_FORMAT)
            return ctfp_fail_at(error, place, "this wire format is newer than format %d",
                                CTFP_WIRE_FORMAT) ||
                   ctfp_hint(error, "use a later version of ctfprobe");
        model->is_probe = true;
        model->wire_format = (unsigned)entry->number;
    }
    return true;
}

const struct ctfp_env_entry *ctfp_model_env(const struct ctfp_model *model, const char *name)
{
    for (size_t i = 0; i < model->env_count; i++)
        if (strcmp(model->env[i].name, name) == 0)
            return &model->env[i];
    return NULL;
}

static int compare_id(const uint64_t *wanted, uint64_t id)
{
    return (*wanted > id) - (*wanted < id);
}

static int with_stream_id(const void *wanted, const void *stream)
{
    return compare_id(wanted, ((const struct ctfp_stream_class *)stream)->id);
}

static int with_event_id(const void *wanted, const void *event)
{
    return compare_id(wanted, ((const struct ctfp_event_class *)event)->id);
}

const struct ctfp_stream_class *ctfp_model_stream(const struct ctfp_model *model, uint64_t id)
{
    return bsearch(&id, model->streams, model->stream_count, sizeof *model->streams,
                   with_stream_id);
}

const struct ctfp_event_class *ctfp_stream_event(const struct ctfp_stream_class *stream,
                                                 uint64_t id)
{
    if (stream->event_count == 0)
        return NULL;
    if (id < stream->event_count && stream->events[id].id == id)
        return &stream->events[id];
    return bsearch(&id, stream->events, stream->event_count, sizeof *stream->events, with_event_id);
}
