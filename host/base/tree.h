/*
 * Values as a person gives them: by name, in any order, and not yet checked. The JSON parser and
 * the public writer both build such a tree.
 */
#ifndef CTFP_BASE_TREE_H
#define CTFP_BASE_TREE_H

#include "base/buffer.h"
#include "base/message.h"

enum ctfp_node_kind {
    CTFP_NODE_NULL,
    CTFP_NODE_BOOLEAN, /* an integer, 0 or 1 */
    CTFP_NODE_INTEGER, /* its data are the words of its magnitude, lowest first */
    CTFP_NODE_BITS,    /* its data are words too, but of the field itself */
    CTFP_NODE_REAL,    /* its data are a text for strtod() */
    CTFP_NODE_TEXT,
    CTFP_NODE_BYTES, /* a text, or an array */
    CTFP_NODE_OBJECT,
    CTFP_NODE_ARRAY,
};

/* Nodes are known by their number, since they move. The first is the root, so 0 is also none. */
struct ctfp_node {
    enum ctfp_node_kind kind;
    bool is_negative;
    bool is_used;
    uint32_t parent, first, last, next;
    uint32_t line, column;      /* 0 until it has been placed */
    uint32_t name_at, value_at; /* in its piece of JSON: where the token before each ends */
    uint32_t name_size;
    uint64_t index;          /* in its parent */
    uint64_t count;          /* of its children, even those that have been cut off */
    size_t name, data, size; /* within the tree's bytes; both are followed by a NUL */
};

struct ctfp_tree {
    struct ctfp_buffer nodes, bytes;
    const char *file;                  /* that it came from, or NULL */
    void (*place_nodes)(void *placer); /* gives them their lines; may be NULL */
    void *placer;
};

void ctfp_tree_free(struct ctfp_tree *tree);

static inline struct ctfp_node *ctfp_node_at(const struct ctfp_tree *tree, uint32_t node)
{
    return CTFP_ITEMS(tree->nodes, struct ctfp_node) + node;
}

static inline uint32_t ctfp_node_count(const struct ctfp_tree *tree)
{
    return (uint32_t)CTFP_ITEM_COUNT(tree->nodes, struct ctfp_node);
}

static inline const char *ctfp_node_name(const struct ctfp_tree *tree, const struct ctfp_node *node)
{
    return (const char *)tree->bytes.data + node->name;
}

/* Names are short, and mostly differ at once, so a call of strcmp() would cost more. */
static inline bool ctfp_node_is_named(const struct ctfp_tree *tree, const struct ctfp_node *node,
                                      const char *name)
{
    const char *own = ctfp_node_name(tree, node);
    for (; *own && *own == *name; own++)
        name++;
    return *own == *name;
}

/* Aligned for words. */
static inline const void *ctfp_node_data(const struct ctfp_tree *tree, const struct ctfp_node *node)
{
    return tree->bytes.data + node->data;
}

/* Adds the last child of `parent`, or the root to an empty tree. NULL if memory is short. */
struct ctfp_node *ctfp_tree_add(struct ctfp_tree *tree, uint32_t parent, const char *name,
                                size_t name_size, enum ctfp_node_kind kind, const void *data,
                                size_t size);

/* Takes off a node's children. They and theirs must be the latest nodes. */
void ctfp_tree_prune(struct ctfp_tree *tree, uint32_t node);

/* The member of an object, which it marks as used; or 0. */
uint32_t ctfp_tree_member(const struct ctfp_tree *tree, uint32_t object, const char *name);

/* Sets an error that starts with the node's path, and is at its line. Returns false. */
bool ctfp_node_fail(const struct ctfp_tree *tree, uint32_t node, struct ctfp_message *error,
                    const char *format, ...) CTFP_PRINTF(4, 5);

/* Fails at the first member of an object that has not been used. `known` lists the right names. */
bool ctfp_check_used(const struct ctfp_tree *tree, uint32_t object, const char *known,
                     struct ctfp_message *error);

#endif
