#include "input/inputs.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/limits.h"
#include "decode/twin.h"
#include "metadata/metadata.h"
#include "scheme/metadata.h"
#include "json/loader.h"

struct identity {
    dev_t device;
    ino_t inode;
};

void ctfp_inputs_free(struct ctfp_inputs *inputs)
{
    for (size_t i = 0; i < CTFP_ITEM_COUNT(inputs->plans, struct ctfp_plan *); i++) {
        struct ctfp_plan *plan = CTFP_ITEMS(inputs->plans, struct ctfp_plan *)[i];
        ctfp_model_free((struct ctfp_model *)plan->model);
        ctfp_plan_free(plan);
    }
    for (size_t i = 0; i < inputs->index_count; i++)
        ctfp_buffer_free(&inputs->indexes[i]->checkpoints);
    ctfp_json_streams_free(inputs->json_streams);
    ctfp_spool_close(&inputs->json_archive.spool);
    ctfp_key_free(inputs->key);
    ctfp_buffer_free(&inputs->arguments);
    ctfp_buffer_free(&inputs->json_losses);
    ctfp_buffer_free(&inputs->plans);
    ctfp_buffer_free(&inputs->classes);
    ctfp_buffer_free(&inputs->identities);
    ctfp_buffer_free(&inputs->latest.text);
    ctfp_arena_free(&inputs->arena);
}

static bool identify(const char *path, struct identity *identity)
{
    struct stat status;
    if ((strcmp(path, "-") == 0 ? fstat(0, &status) : stat(path, &status)) != 0)
        return false;
    *identity = (struct identity){status.st_dev, status.st_ino};
    return !S_ISCHR(status.st_mode); /* a terminal or /dev/null may well be used both ways */
}

/* Sets `at` to where it is, or would go. */
static bool find_identity(const struct ctfp_inputs *inputs, struct identity wanted, size_t *at)
{
    const struct identity *known = CTFP_ITEMS(inputs->identities, struct identity);
    *at = 0;
    for (size_t end = CTFP_ITEM_COUNT(inputs->identities, struct identity); *at < end;) {
        size_t middle = (*at + end) / 2;
        struct identity found = known[middle];
        if (found.device == wanted.device && found.inode == wanted.inode)
            return true;
        if (found.device != wanted.device ? found.device < wanted.device
                                          : found.inode < wanted.inode)
            *at = middle + 1;
        else
            end = middle;
    }
    return false;
}

bool ctfp_inputs_has_file(const struct ctfp_inputs *inputs, const char *path)
{
    struct identity identity;
    return identify(path, &identity) && find_identity(inputs, identity, &(size_t){0});
}

bool ctfp_inputs_claim(struct ctfp_inputs *inputs, const char *path)
{
    struct identity identity;
    size_t at;
    if (!identify(path, &identity))
        return true;
    if (find_identity(inputs, identity, &at))
        return false;
    size_t later = inputs->identities.size - at * sizeof identity;
    if (ctfp_buffer_append(&inputs->identities, &identity, sizeof identity)) {
        struct identity *place = CTFP_ITEMS(inputs->identities, struct identity) + at;
        memmove(place + 1, place, later);
        *place = identity;
    }
    return true;
}

/* Of a source that has been gathered whole. */
static bool undo_schemes(struct ctfp_source *source, const struct ctfp_key *key, size_t room,
                         struct ctfp_message *error)
{
    struct ctfp_bytes stored = {ctfp_source_bytes(source), ctfp_source_size(source)};
    struct ctfp_buffer plain = {0};
    bool good = ctfp_metadata_unwrap(source->name, stored, key, room, &plain, error);
    if (plain.data) {
        ctfp_buffer_free(&source->buffer);
        source->buffer = plain;
        source->taken = 0;
    }
    return good;
}

static struct ctfp_source *read_whole(const struct ctfp_inputs *inputs, const char *path,
                                      size_t *room)
{
    struct ctfp_message *error = inputs->error;
    if (ctfp_is_folder(path)) {
        ctfp_fail(error, path, "this is a folder, not metadata");
        ctfp_hint(error, "name the file in it, which is usually called 'metadata'");
        return NULL;
    }
    struct ctfp_source *source = ctfp_source_open(path, error);
    if (!source)
        return NULL;
    if (ctfp_undo_compression(&source, error) && ctfp_source_gather(source, *room + 1, error)) {
        if (source->damage) {
            ctfp_fail(error, path, "%s", source->damage);
        } else if (ctfp_source_size(source) > *room) {
            ctfp_fail(error, path, "the metadata is larger than the limit of %d MiB",
                      CTFP_MAX_METADATA_BYTES >> 20);
        } else if (undo_schemes(source, inputs->key, *room, error)) {
            *room -= CTFP_MIN(*room, ctfp_source_size(source));
            return source;
        }
    }
    ctfp_source_close(source);
    return NULL;
}

static struct ctfp_model *parse_files(struct ctfp_inputs *inputs, const char *const *paths,
                                      size_t count)
{
    struct ctfp_source **sources = calloc(count, sizeof(struct ctfp_source *));
    struct ctfp_tsdl_file *files = calloc(count, sizeof *files);
    size_t room = CTFP_MAX_METADATA_BYTES;
    size_t read = 0;
    if (!sources || !files)
        ctfp_fail_memory(inputs->error);
    for (; sources && files && read < count; read++) {
        struct ctfp_source *source = sources[read] = read_whole(inputs, paths[read], &room);
        if (!source)
            break;
        files[read] = (struct ctfp_tsdl_file){source->name, ctfp_source_bytes(source),
                                              ctfp_source_size(source)};
        ctfp_inputs_claim(inputs, paths[read]);
    }
    struct ctfp_model *model =
        read == count
            ? ctfp_metadata_parse(files, count, &inputs->settings->listener, inputs->error)
            : NULL;
    while (read)
        ctfp_source_close(sources[--read]);
    free(sources);
    free(files);
    return model;
}

static bool number_classes(struct ctfp_inputs *inputs, struct ctfp_model *model)
{
    for (size_t s = 0; s < model->stream_count; s++) {
        for (size_t e = 0; e < model->streams[s].event_count; e++) {
            struct ctfp_event_class *event = &model->streams[s].events[e];
            event->index = CTFP_ITEM_COUNT(inputs->classes, struct ctfp_event_class *);
            if (!ctfp_buffer_append(&inputs->classes, &event, sizeof(struct ctfp_event_class *)))
                return false;
        }
    }
    return true;
}

/* Takes both over. `plan` is NULL if memory was short. */
static const struct ctfp_plan *keep_plan(struct ctfp_inputs *inputs, struct ctfp_model *model,
                                         struct ctfp_plan *plan)
{
    if (!plan || !ctfp_buffer_append(&inputs->plans, &plan, sizeof(struct ctfp_plan *))) {
        ctfp_plan_free(plan);
        ctfp_model_free(model);
    } else if (number_classes(inputs, model)) {
        plan->key = inputs->key;
        return plan;
    }
    ctfp_fail_memory(inputs->error);
    return NULL;
}

const struct ctfp_plan *ctfp_inputs_adopt(struct ctfp_inputs *inputs, struct ctfp_model *model)
{
    return model ? keep_plan(inputs, model, ctfp_plan_new(model)) : NULL;
}

static const struct ctfp_plan *adopt_run(struct ctfp_inputs *inputs, struct ctfp_model *model)
{
    const struct ctfp_plan *base = inputs->latest.base;
    struct ctfp_plan *twin = model && base ? ctfp_twin_new(base, model) : NULL;
    if (!twin)
        return inputs->latest.base = ctfp_inputs_adopt(inputs, model);
    ctfp_model_free(model);
    return keep_plan(inputs, (struct ctfp_model *)twin->model, twin);
}

const struct ctfp_plan *ctfp_inputs_load(struct ctfp_inputs *inputs, const char *const *paths,
                                         size_t count)
{
    return ctfp_inputs_adopt(inputs, parse_files(inputs, paths, count));
}

const struct ctfp_plan *ctfp_inputs_load_run(struct ctfp_inputs *inputs, const char *path,
                                             const char *home)
{
    struct ctfp_source *source = read_whole(inputs, path, &(size_t){CTFP_MAX_METADATA_BYTES});
    if (!source)
        return NULL;
    struct ctfp_tsdl_file file = {source->name, ctfp_source_bytes(source),
                                  ctfp_source_size(source)};
    struct ctfp_buffer *text = &inputs->latest.text;
    if (inputs->latest.home != home || text->size != file.size ||
        memcmp(text->data, file.bytes, file.size) != 0) {
        if (inputs->latest.home != home)
            inputs->latest.base = NULL;
        inputs->latest.plan = adopt_run(
            inputs, ctfp_metadata_parse(&file, 1, &inputs->settings->listener, inputs->error));
        text->size = 0;
        inputs->latest.home =
            inputs->latest.plan && ctfp_buffer_append(text, file.bytes, file.size) ? home : NULL;
    }
    ctfp_source_close(source);
    return inputs->latest.plan;
}

bool ctfp_inputs_set_key(struct ctfp_inputs *inputs, const char *path)
{
    if (inputs->plans.size)
        return ctfp_fail(inputs->error, NULL, "the key must be set before metadata and inputs");
    ctfp_key_free(inputs->key);
    inputs->key = ctfp_key_load(path, inputs->error);
    ctfp_inputs_claim(inputs, path); /* so it is neither read as a stream nor overwritten */
    return inputs->key;
}

bool ctfp_inputs_set_metadata(struct ctfp_inputs *inputs, const char *const *paths, size_t count)
{
    inputs->given = count ? ctfp_inputs_load(inputs, paths, count) : NULL;
    return inputs->given || count == 0;
}
