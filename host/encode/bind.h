/* Fits a tree of values to the fields of a scope. Whatever does not fit is an error at its node. */
#ifndef CTFP_ENCODE_BIND_H
#define CTFP_ENCODE_BIND_H

#include "base/map.h"
#include "base/tree.h"
#include "model/model.h"

/* numbers.c. Each writes all the words of the field's value, or fails at the node. */
bool ctfp_bind_integer(const struct ctfp_tree *tree, uint32_t node, const struct ctfp_field *field,
                       uint64_t *words, struct ctfp_message *error);
bool ctfp_bind_float(const struct ctfp_tree *tree, uint32_t node, const struct ctfp_field *field,
                     uint64_t *words, struct ctfp_message *error);

/* Adds a string or an array of bytes to `bytes`, with a word of NULs past its new size. */
bool ctfp_bind_bytes(const struct ctfp_tree *tree, uint32_t at, struct ctfp_buffer *bytes,
                     struct ctfp_message *error);

/* Gathers the values of scopes, one after another, as model/field.h lays them out. */
struct ctfp_binder {
    const struct ctfp_tree *tree;
    const struct ctfp_model *model;
    struct ctfp_buffer values;
    struct ctfp_bound_key *keys; /* by key number */
    uint64_t generation;         /* of the values */
    size_t steps;

    bool fills_gaps; /* any field may be left out, and is then 0 or empty */

    /* The fields with roles that were given. Those left out are 0, for the caller to replace. */
    uint32_t given_roles;
    uint64_t roles[CTFP_ROLE_COUNT];
    uint32_t role_nodes[CTFP_ROLE_COUNT];

    struct ctfp_message *error;
};

static inline bool ctfp_is_given(const struct ctfp_binder *binder, enum ctfp_role role)
{
    return binder->given_roles >> role & 1;
}

static inline uint64_t ctfp_given_role(const struct ctfp_binder *binder, enum ctfp_role role,
                                       uint64_t otherwise)
{
    return ctfp_is_given(binder, role) ? binder->roles[role] : otherwise;
}

/* All of these set `error` when they fail. Free it even then. */
bool ctfp_binder_init(struct ctfp_binder *binder, const struct ctfp_tree *tree,
                      const struct ctfp_model *model, struct ctfp_message *error);
void ctfp_binder_free(struct ctfp_binder *binder);

/* Forgets the values and roles, but not the keys: a later scope may need those. */
void ctfp_binder_restart(struct ctfp_binder *binder);

/* The member `name` of `object`, which may be missing if `scope` is NULL or needs no values. */
bool ctfp_bind_scope(struct ctfp_binder *binder, const struct ctfp_field *scope, uint32_t object,
                     const char *name);

/* scopes.c. A packet's header and context, afresh; and all of an event but its header. */
bool ctfp_bind_head(struct ctfp_binder *binder, const struct ctfp_stream_class *stream,
                    uint32_t packet);
bool ctfp_bind_body(struct ctfp_binder *binder, const struct ctfp_event_class *class,
                    uint32_t event);

/* Finds a stream's event classes by name. NULL sets `error`. */
void ctfp_index_classes(struct ctfp_map *index, struct ctfp_arena *arena,
                        const struct ctfp_stream_class *stream);
const struct ctfp_event_class *ctfp_class_named(const struct ctfp_map *index,
                                                const struct ctfp_stream_class *stream,
                                                const char *name, struct ctfp_message *error);

#endif
