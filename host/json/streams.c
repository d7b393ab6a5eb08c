/* Deals packets to streams: by "file", or else by the stream's id, its instance and its CPU. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "json/loader.h"

enum {
    RUN_BITS = 29,
};

void ctfp_json_streams_free(struct ctfp_json_stream *streams)
{
    while (streams) {
        struct ctfp_json_stream *next = streams->next;
        ctfp_spool_close(&streams->spool);
        free(streams->name);
        free(streams);
        streams = next;
    }
}

bool ctfp_json_number(struct ctfp_json_loader *loader, uint32_t object, const char *name,
                      uint32_t bits, uint64_t *number)
{
    uint32_t node = ctfp_tree_member(&loader->tree, object, name);
    return !node || ctfp_bind_integer(&loader->tree, node, &(struct ctfp_field){.bits = bits},
                                      number, loader->error);
}

static const struct ctfp_node *find_cpu(const struct ctfp_tree *tree, uint32_t packet)
{
    static const char *const scopes[] = {"context", "header"};
    for (size_t i = 0; i < CTFP_COUNT(scopes); i++) {
        uint32_t scope = ctfp_tree_member(tree, packet, scopes[i]);
        uint32_t cpu = scope ? ctfp_tree_member(tree, scope, "cpu_id") : 0;
        cpu = cpu || !scope ? cpu : ctfp_tree_member(tree, scope, "_cpu_id");
        if (cpu && ctfp_node_at(tree, cpu)->kind == CTFP_NODE_INTEGER)
            return ctfp_node_at(tree, cpu);
    }
    return NULL;
}

static bool take_name(struct ctfp_json_loader *loader, uint32_t node, char name[NAME_MAX + 1])
{
    struct ctfp_buffer bytes = {0};
    bool good = ctfp_bind_bytes(&loader->tree, node, &bytes, loader->error);
    const char *text = (const char *)bytes.data;
    if (good &&
        (!*text || *text == '.' || strcspn(text, "/") != bytes.size || bytes.size > NAME_MAX))
        good = ctfp_node_fail(&loader->tree, node, loader->error,
                              "this must be a file's name, with no slash, and no dot at its start");
    if (good)
        memcpy(name, text, bytes.size + 1);
    ctfp_buffer_free(&bytes);
    return good;
}

static bool name_stream(struct ctfp_json_loader *loader, uint32_t packet,
                        const struct ctfp_stream_class *class, uint64_t number,
                        char name[NAME_MAX + 1])
{
    const struct ctfp_tree *tree = &loader->tree;
    uint32_t file = ctfp_tree_member(tree, packet, "file");
    if (file)
        return take_name(loader, file, name);
    bool may_have_several = ctfp_has_sizes(class) && !class->roles[CTFP_ROLE_STREAM_INSTANCE];
    const struct ctfp_node *cpu = may_have_several ? find_cpu(tree, packet) : NULL;
    if (cpu)
        memcpy(&number, ctfp_node_data(tree, cpu), sizeof number);
    int length = snprintf(name, NAME_MAX, "stream_%" PRIu64, class->id);
    if (number)
        snprintf(name + length, (size_t)(NAME_MAX - length), "_%" PRIu64, number);
    return true;
}

static bool spool_segment(void *context, const struct ctfp_segment *segment)
{
    struct ctfp_json_stream *stream = context;
    struct ctfp_message *error = stream->packer.encoder.error;
    return ctfp_spool_sealed(&stream->spool, &stream->sealer, stream->packer.stream, segment,
                             error);
}

static struct ctfp_json_stream *add_stream(struct ctfp_json_loader *loader,
                                           struct ctfp_json_stream **link,
                                           struct ctfp_json_stream like,
                                           const struct ctfp_stream_class *class)
{
    struct ctfp_json_stream *stream = malloc(sizeof *stream);
    if (stream) {
        *stream = like;
        stream->next = *link;
        stream->name = strdup(like.name);
        *link = stream;
    }
    const char *folder = ctfp_temporary_folder();
    bool good =
        ((stream && stream->name) || ctfp_fail_memory(loader->error)) &&
        ctfp_packer_init(&stream->packer, class,
                         (struct ctfp_segment_handler){spool_segment, stream}, loader->error) &&
        (ctfp_spool_create(&stream->spool, folder, folder, loader->error) ||
         ctfp_hint(loader->error, "JSON CTF is read by way of files in TMPDIR"));
    return good ? stream : NULL;
}

static bool rest(struct ctfp_json_loader *loader, struct ctfp_json_stream *stream)
{
    stream->is_resting = true;
    ctfp_packer_free(&stream->packer);
    ctfp_sealer_free(&stream->sealer);
    return ctfp_spool_archive(&stream->spool, loader->archive, ctfp_temporary_folder(),
                              loader->error);
}

static bool wake(struct ctfp_json_loader *loader, struct ctfp_json_stream *stream)
{
    struct ctfp_packer old = stream->packer;
    stream->is_resting = false;
    stream->has_woken = true;
    stream->sealer = (struct ctfp_sealer){0};
    bool good = ctfp_packer_init(&stream->packer, old.stream, old.handler, loader->error);
    stream->packer.encoder.clock = old.encoder.clock;
    return good && ctfp_spool_restore(&stream->spool, ctfp_temporary_folder(), loader->error);
}

/* A run that is left is most likely complete. If it was not, its streams stay awake from then on.
 */
static bool enter_run(struct ctfp_json_loader *loader, unsigned run)
{
    struct ctfp_json_stream **link = loader->run ? loader->run_link : &loader->streams;
    for (struct ctfp_json_stream *stream = *link; stream && stream->run == loader->run;
         stream = stream->next)
        if (!stream->is_resting && !stream->has_woken && !rest(loader, stream))
            return false;
    link = run > loader->run ? link : &loader->streams;
    while (*link && (*link)->run < run)
        link = &(*link)->next;
    loader->run = run;
    loader->run_link = link;
    return true;
}

struct ctfp_json_stream *ctfp_json_stream_of(struct ctfp_json_loader *loader, uint32_t packet,
                                             const struct ctfp_stream_class *class)
{
    const struct ctfp_binder *binder = &loader->binder;
    const struct ctfp_tree *tree = &loader->tree;
    uint64_t instance = ctfp_given_role(binder, CTFP_ROLE_STREAM_INSTANCE, 0);
    uint64_t run = 1;
    char name[NAME_MAX + 1];
    if (!ctfp_json_number(loader, packet, "run", RUN_BITS, &run) ||
        (!run && !ctfp_node_fail(tree, packet, loader->error, "runs are counted from 1")) ||
        !name_stream(loader, packet, class, instance, name) ||
        (run != loader->run && !enter_run(loader, (unsigned)run)))
        return NULL;

    struct ctfp_json_stream **link = loader->run_link;
    while (*link && (*link)->run == run && strcmp((*link)->name, name) < 0)
        link = &(*link)->next;
    struct ctfp_json_stream *stream = *link;
    if (!stream || stream->run != run || strcmp(stream->name, name) != 0) {
        struct ctfp_json_stream like = {
            .name = name, .run = (unsigned)run, .instance = instance, .last_event = UINT64_MAX};
        return add_stream(loader, link, like, class);
    }
    if (stream->packer.stream != class || stream->instance != instance) {
        ctfp_node_fail(tree, packet, loader->error, "the file '%s' has another stream already",
                       name);
    } else if (!ctfp_has_sizes(class)) {
        ctfp_node_fail(tree, packet, loader->error,
                       "a stream whose packets have no size has only one, and this is its second");
        ctfp_hint(loader->error, "join their events, or give this packet a \"file\" of its own");
    } else if (!stream->is_resting || wake(loader, stream)) {
        return stream;
    }
    return NULL;
}
