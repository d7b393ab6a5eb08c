#include "base/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void ctfp_tree_free(struct ctfp_tree *tree)
{
    ctfp_buffer_free(&tree->nodes);
    ctfp_buffer_free(&tree->bytes);
}

/* With at least one NUL after them, up to the next word. */
static size_t add_bytes(struct ctfp_buffer *buffer, const void *bytes, size_t size)
{
    size_t start = buffer->size;
    size_t words = size / sizeof(uint64_t) + 1;
    memset(buffer->data + start + (words - 1) * sizeof(uint64_t), 0, sizeof(uint64_t));
    if (size)
        memcpy(buffer->data + start, bytes, size);
    buffer->size += words * sizeof(uint64_t);
    return start;
}

struct ctfp_node *ctfp_tree_add(struct ctfp_tree *tree, uint32_t parent, const char *name,
                                size_t name_size, enum ctfp_node_kind kind, const void *data,
                                size_t size)
{
    uint32_t number = ctfp_node_count(tree);
    if (number == UINT32_MAX || !ctfp_buffer_reserve(&tree->nodes, sizeof(struct ctfp_node)) ||
        !ctfp_buffer_reserve(&tree->bytes, name_size + size + 2 * sizeof(uint64_t)))
        return NULL;
    tree->nodes.size += sizeof(struct ctfp_node);
    struct ctfp_node *node = ctfp_node_at(tree, number);
    *node = (struct ctfp_node){
        .kind = kind, .parent = parent, .name_size = (uint32_t)name_size, .size = size};
    node->name = add_bytes(&tree->bytes, name, name_size);
    node->data = add_bytes(&tree->bytes, data, size);
    if (number) {
        struct ctfp_node *above = ctfp_node_at(tree, parent);
        *(above->first ? &ctfp_node_at(tree, above->last)->next : &above->first) = number;
        above->last = number;
        node->index = above->count++;
    }
    return node;
}

void ctfp_tree_prune(struct ctfp_tree *tree, uint32_t node)
{
    struct ctfp_node *above = ctfp_node_at(tree, node);
    if (!above->first)
        return;
    tree->bytes.size = ctfp_node_at(tree, above->first)->name;
    tree->nodes.size = above->first * sizeof(struct ctfp_node);
    above->first = above->last = 0;
}

uint32_t ctfp_tree_member(const struct ctfp_tree *tree, uint32_t object, const char *name)
{
    for (uint32_t at = ctfp_node_at(tree, object)->first; at; at = ctfp_node_at(tree, at)->next) {
        struct ctfp_node *member = ctfp_node_at(tree, at);
        if (ctfp_node_is_named(tree, member, name)) {
            member->is_used = true;
            return at;
        }
    }
    return 0;
}

static void add_path(char line[CTFP_CAUSE_SIZE], const struct ctfp_tree *tree, uint32_t number)
{
    const struct ctfp_node *node = ctfp_node_at(tree, number);
    if (!number)
        return;
    add_path(line, tree, node->parent);
    if (ctfp_node_at(tree, node->parent)->kind == CTFP_NODE_ARRAY)
        ctfp_line_add(line, "[%" PRIu64 "]", node->index);
    else
        ctfp_line_add(line, "%s%.60s", node->parent ? "." : "", ctfp_node_name(tree, node));
}

bool ctfp_node_fail(const struct ctfp_tree *tree, uint32_t node, struct ctfp_message *error,
                    const char *format, ...)
{
    char path[CTFP_CAUSE_SIZE] = "";
    char cause[CTFP_CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    add_path(path, tree, node);
    ctfp_fail(error, tree->file, "%.250s%s%s", path, *path ? ": " : "", cause);
    if (tree->place_nodes)
        tree->place_nodes(tree->placer);
    error->line = ctfp_node_at(tree, node)->line;
    error->column = ctfp_node_at(tree, node)->column;
    return false;
}

bool ctfp_check_used(const struct ctfp_tree *tree, uint32_t object, const char *known,
                     struct ctfp_message *error)
{
    for (uint32_t at = ctfp_node_at(tree, object)->first; at; at = ctfp_node_at(tree, at)->next) {
        const struct ctfp_node *member = ctfp_node_at(tree, at);
        if (member->is_used)
            continue;
        if (ctfp_tree_member(tree, object, ctfp_node_name(tree, member)) != at)
            return ctfp_node_fail(tree, at, error, "this is given twice");
        ctfp_node_fail(tree, at, error, "nothing here has this name");
        return *known && ctfp_hint(error, "the names here are %s", known);
    }
    return true;
}
