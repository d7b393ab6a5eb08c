/* The document's outline. Each event and packet is built as soon as it can be, and forgotten. */
#include "json/loader.h"

#include "base/json.h"
#include "base/limits.h"

enum {
    ROOT_DEPTH,
    MEMBER_DEPTH,
    PACKET_DEPTH,
    EVENT_DEPTH = 4,
    DEEPEST = CTFP_MAX_NESTING + 8, /* a scope lies some levels down */
    SNIFFED_BYTES = 4096,
};

static const struct ctfp_node *node_at(const struct ctfp_json_loader *loader, uint32_t node)
{
    return ctfp_node_at(&loader->tree, node);
}

static bool is_named(const struct ctfp_json_loader *loader, uint32_t node, const char *name)
{
    return ctfp_node_is_named(&loader->tree, node_at(loader, node), name);
}

static bool expect(struct ctfp_json_loader *loader, uint32_t node, enum ctfp_node_kind kind)
{
    return node_at(loader, node)->kind == kind ||
           ctfp_node_fail(&loader->tree, node, loader->error, "this must be an %s",
                          kind == CTFP_NODE_ARRAY ? "array" : "object");
}

static void index_classes(void *context)
{
    struct ctfp_json_loader *loader = context;
    for (size_t i = 0; i < loader->model->stream_count; i++)
        ctfp_index_classes(&loader->classes, &loader->arena, &loader->model->streams[i]);
}

static bool take_metadata(struct ctfp_json_loader *loader, uint32_t node)
{
    struct ctfp_buffer bytes = {0};
    if (!ctfp_bind_bytes(&loader->tree, node, &bytes, loader->error)) {
        ctfp_buffer_free(&bytes);
        return false;
    }
    const char *text = (const char *)bytes.data;
    size_t skip = strlen(CTFP_JSON_EXTERNAL);
    skip = strncmp(text, CTFP_JSON_EXTERNAL, skip) == 0 ? skip : 0;
    if (skip && (strchr(text, '/') || strlen(text) != bytes.size || bytes.size == skip))
        ctfp_node_fail(&loader->tree, node, loader->error,
                       "this must name a file in the same folder as the JSON");
    else
        loader->model =
            loader->load_metadata(loader->context, text + skip, bytes.size - skip, skip);
    ctfp_buffer_free(&bytes);
    return loader->model &&
           ctfp_binder_init(&loader->binder, &loader->tree, loader->model, loader->error) &&
           (ctfp_arena_try(&loader->arena, index_classes, loader) ||
            ctfp_fail_memory(loader->error));
}

/* `events` is 0 if the packet has none. */
static bool take_events(struct ctfp_json_loader *loader, uint32_t packet, uint32_t events)
{
    uint32_t first = events ? node_at(loader, events)->first : 0;
    if ((events && !expect(loader, events, CTFP_NODE_ARRAY)) ||
        (!loader->stream && !ctfp_json_open_packet(loader, packet, first)))
        return false;
    for (uint32_t event = first; event; event = node_at(loader, event)->next)
        if (!expect(loader, event, CTFP_NODE_OBJECT) || !ctfp_json_add_event(loader, event))
            return false;
    return true;
}

static bool take_packets(struct ctfp_json_loader *loader, uint32_t packets)
{
    if (!expect(loader, packets, CTFP_NODE_ARRAY))
        return false;
    for (uint32_t at = node_at(loader, packets)->first; at; at = node_at(loader, at)->next)
        if (!expect(loader, at, CTFP_NODE_OBJECT) ||
            !take_events(loader, at, ctfp_tree_member(&loader->tree, at, "events")) ||
            !ctfp_json_close_packet(loader, at))
            return false;
    return true;
}

static bool take_root(struct ctfp_json_loader *loader)
{
    const struct ctfp_tree *tree = &loader->tree;
    uint32_t packets = ctfp_tree_member(tree, 0, "packets");
    if (!ctfp_tree_member(tree, 0, "metadata") || !packets)
        return ctfp_node_fail(tree, 0, loader->error,
                              "JSON CTF is an object with \"metadata\" and \"packets\"");
    uint32_t losses = ctfp_tree_member(tree, 0, "losses");
    return (!losses || ctfp_bind_bytes(tree, losses, loader->losses, loader->error)) &&
           ctfp_check_used(tree, 0, "metadata, packets, losses", loader->error) &&
           take_packets(loader, packets);
}

/* Whatever comes before what it depends on stays in the tree, until its parent is complete. */
static bool on_value(void *context, uint32_t node, unsigned depth)
{
    struct ctfp_json_loader *loader = context;
    struct ctfp_tree *tree = &loader->tree;
    if (depth > EVENT_DEPTH)
        return true;
    uint32_t list = node_at(loader, node)->parent;
    uint32_t owner = node_at(loader, list)->parent;
    if (depth == ROOT_DEPTH)
        return take_root(loader);
    if (!loader->model)
        return depth != MEMBER_DEPTH || !is_named(loader, node, "metadata") ||
               take_metadata(loader, node);

    bool good = true;
    if (depth == PACKET_DEPTH && list == ctfp_tree_member(tree, 0, "packets"))
        good = take_packets(loader, list);
    else if (depth == EVENT_DEPTH && list == ctfp_tree_member(tree, owner, "events") &&
             node_at(loader, owner)->parent == ctfp_tree_member(tree, 0, "packets") &&
             (loader->stream ||
              (node_at(loader, node)->index == 0 && ctfp_json_can_open(loader, owner))))
        good = take_events(loader, owner, list);
    else
        return true;
    ctfp_tree_prune(tree, list);
    return good;
}

/* yajl reads a token anew with each piece of it, so a long one must come in few pieces. */
static bool parse_all(struct ctfp_json_parser *parser, struct ctfp_source *source)
{
    for (size_t size = 1; size; ctfp_source_take(source, size)) {
        if (!ctfp_source_gather(source, parser->carried_bytes + 1, parser->error))
            return false;
        size = ctfp_source_size(source);
        if (!size && source->damage)
            return ctfp_fail(parser->error, source->name, "%s", source->damage);
        if (!ctfp_json_feed(parser, ctfp_source_bytes(source), size, !size))
            return false;
    }
    return true;
}

bool ctfp_json_load(struct ctfp_json_loader *loader, struct ctfp_source *source)
{
    loader->tree.file = source->name;
    struct ctfp_json_parser parser = {&loader->tree, on_value, loader,
                                      loader->error, DEEPEST,  .is_strict = true};
    bool good = parse_all(&parser, source);
    ctfp_json_parser_free(&parser);
    for (struct ctfp_json_stream *stream = loader->streams; stream; stream = stream->next) {
        good =
            good && (stream->spool.is_archived || ctfp_spool_rewind(&stream->spool, loader->error));
        if (stream->is_resting)
            continue;
        ctfp_packer_free(&stream->packer);
        ctfp_sealer_free(&stream->sealer);
    }
    return good;
}

void ctfp_json_loader_free(struct ctfp_json_loader *loader)
{
    ctfp_binder_free(&loader->binder);
    ctfp_tree_free(&loader->tree);
    ctfp_arena_free(&loader->arena);
}

static bool skip_to(const char **text, const char *wanted)
{
    const char *at = *text + strspn(*text, " \t\r\n");
    bool is_there = strncmp(at, wanted, strlen(wanted)) == 0;
    *text = is_there ? at + strlen(wanted) : *text;
    return is_there;
}

bool ctfp_json_sniff(struct ctfp_source *source, struct ctfp_message *error, bool *is_json)
{
    *is_json = false;
    if (!ctfp_source_gather(source, 1, error))
        return false;
    static const char firsts[] = {'{', ' ', '\t', '\r', '\n', '\xef'};
    if (!ctfp_source_size(source) || !memchr(firsts, *ctfp_source_bytes(source), sizeof firsts))
        return true;
    if (!ctfp_source_gather(source, SNIFFED_BYTES, error))
        return false;
    char start[SNIFFED_BYTES + 1] = "";
    memcpy(start, ctfp_source_bytes(source),
           CTFP_MIN(ctfp_source_size(source), (size_t)SNIFFED_BYTES));
    const char *text = start;
    skip_to(&text, "\xef\xbb\xbf");
    ctfp_source_take(source, (size_t)(text - start));
    *is_json =
        skip_to(&text, "{") && (skip_to(&text, "\"metadata\"") || skip_to(&text, "\"packets\""));
    return true;
}
