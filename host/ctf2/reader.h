/*
 * What the files of the CTF 2 front end share.
 *
 * json.c indexes the values of the text. final*.c and proposal*.c know one dialect each, and build
 * the model with the other files, which know neither. A mistake jumps straight out.
 */
#ifndef CTFP_CTF2_READER_H
#define CTFP_CTF2_READER_H

#include "base/json.h"
#include "base/map.h"
#include "base/page.h"
#include "ctf2/ctf2.h"
#include "ctf2/words.h"

enum json_kind {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
};

struct json {
    enum json_kind kind;
    bool is_true;
    bool was_taken;   /* of a property */
    const char *text; /* of a string or a number */
    struct ctfp_place place;
    struct json *name; /* of a property: a string */
    struct json **items;
    size_t count;
    const struct ctfp_enumeration *enumeration; /* made from it, for each use of an alias */
};

struct ctf2_stream {
    struct ctfp_stream_class class;
    struct ctfp_field *scopes[CTF2_SCOPE_COUNT];
};

struct ctf2_reader;

/* Fills in a field that has its name, place and parent, from a type that is no alias. */
typedef void ctf2_builder(struct ctf2_reader *r, struct json *type, struct ctfp_field *field);

struct ctf2_reader {
    struct ctfp_model *model;
    struct ctfp_arena scratch;
    const struct ctfp_listener *listener;
    struct ctfp_message *error;
    struct ctfp_json_parser parser; /* these two are here so that they can be freed after a jump */
    struct ctfp_tree tree;
    size_t value_count, field_count;

    /* Properties by object, members by field, and the three kinds of name below by their owners. */
    struct ctfp_map names;
    char aliases, clocks, ids;

    ctf2_builder *build;
    unsigned depth;
    bool is_trial; /* of an alias, where it is declared: nothing around it is known */
    enum ctf2_scope scope;
    struct ctfp_field *scopes[CTF2_SCOPE_COUNT];
    struct ctf2_stream *stream; /* whose scopes are being built; NULL for the packet header */

    bool has_trace_class;
    bool has_byte_order; /* in the model */
    struct ctf2_stream **streams;
    size_t stream_count;
};

static inline bool ctf2_is_proposal(const struct ctf2_reader *r)
{
    return r->model->dialect == CTFP_DIALECT_2_PROPOSAL;
}

/* json.c: adds the fragments of a text to an array. */
void ctfp_ctf2_parse_sequence(struct ctf2_reader *r, const struct ctfp_ctf2_text *text,
                              struct json *fragments);
void ctfp_ctf2_parse_array(struct ctf2_reader *r, const struct ctfp_ctf2_text *text,
                           struct json *fragments);

/* properties.c. `hint` may be NULL. */
_Noreturn void ctfp_ctf2_fail(struct ctf2_reader *r, struct ctfp_place place, const char *hint,
                              const char *format, ...) CTFP_PRINTF(4, 5);
const char *ctfp_ctf2_suggest(struct ctf2_reader *r, const char *word, const char *otherwise);

/* Gives `value`, which may be NULL. */
struct json *ctfp_ctf2_expect(struct ctf2_reader *r, struct json *value, enum json_kind kind);

/* NULL if `object` is NULL or no object, or lacks it. Only the second fails. */
struct json *ctfp_ctf2_take(struct ctf2_reader *r, struct json *object, const char *name);
struct json *ctfp_ctf2_require(struct ctf2_reader *r, struct json *object, const char *name);

/* Deals with the attributes and extensions, and then with any property that was not taken. */
void ctfp_ctf2_finish(struct ctf2_reader *r, struct json *object);

/* Each gives NULL, false or `otherwise` if `value` is NULL. */
const char *ctfp_ctf2_string(struct ctf2_reader *r, struct json *value);
bool ctfp_ctf2_boolean(struct ctf2_reader *r, struct json *value);
int64_t ctfp_ctf2_signed(struct ctf2_reader *r, struct json *value);
uint64_t ctfp_ctf2_unsigned(struct ctf2_reader *r, struct json *value, uint64_t least,
                            uint64_t most, uint64_t otherwise);

/* The index of a string among `words`, some of which may be NULL. */
size_t ctfp_ctf2_choose(struct ctf2_reader *r, struct json *value, const char *const *words,
                        size_t count, size_t otherwise);
#define CTF2_CHOOSE(r, value, words, otherwise)                                                    \
    ctfp_ctf2_choose(r, value, words, CTFP_COUNT(words), otherwise)

/* fields.c. A type is an object, or the name of an alias. */
void ctfp_ctf2_spend(struct ctf2_reader *r, size_t fields, struct ctfp_place place);
void ctfp_ctf2_declare_alias(struct ctf2_reader *r, struct json *name, struct json *type);
struct ctfp_field *ctfp_ctf2_build_scope(struct ctf2_reader *r, enum ctf2_scope scope,
                                         struct json *type);

/* Makes room for children. A member's name must be new, and an element has none. */
void ctfp_ctf2_open(struct ctf2_reader *r, struct ctfp_field *field, enum ctfp_field_kind kind,
                    size_t child_count);
struct ctfp_field *ctfp_ctf2_add_child(struct ctf2_reader *r, struct ctfp_field *parent,
                                       const char *name, struct ctfp_place place);
void ctfp_ctf2_build(struct ctf2_reader *r, struct json *type, struct ctfp_field *field);

uint32_t ctfp_ctf2_alignment(struct ctf2_reader *r, struct json *value, uint32_t least);
void ctfp_ctf2_set_width(struct ctf2_reader *r, struct ctfp_field *field, struct json *bits);
void ctfp_ctf2_set_base(struct ctf2_reader *r, struct ctfp_field *field, struct json *base);
void ctfp_ctf2_make_leb128(struct ctfp_field *field);
void ctfp_ctf2_make_boolean(struct ctfp_field *field);
void ctfp_ctf2_make_float(struct ctf2_reader *r, struct ctfp_field *field, struct ctfp_place place);
void ctfp_ctf2_make_bytes(struct ctf2_reader *r, struct ctfp_field *field,
                          enum ctfp_field_kind kind);

/* Adds the ranges in an array to `ranges`. Each dialect has its own way to write one. */
void ctfp_ctf2_add_ranges(struct ctf2_reader *r, struct json *set, size_t index,
                          struct ctfp_ranges *ranges);
void ctfp_ctf2_set_labels(struct ctf2_reader *r, struct ctfp_field *field, struct json *labels);

/* keys.c: the fields that a path may lead to, one for each way through the variants on it. */
struct ctf2_found {
    struct ctfp_field **fields;
    size_t count;
    bool may_be_absent;
};

/* `user` is the field that is being built, or NULL. `names` are strings. */
struct ctf2_found ctfp_ctf2_find(struct ctf2_reader *r, struct ctfp_field *start,
                                 struct json *const *names, size_t count,
                                 const struct ctfp_field *user);
_Noreturn void ctfp_ctf2_refuse_path(struct ctf2_reader *r, const struct ctfp_field *start,
                                     struct json *const *names, size_t count,
                                     struct ctfp_place place);
struct ctfp_field *ctfp_ctf2_structure_around(const struct ctfp_field *field);

/* Keeps only the integers in `found`, and makes them the key of `user`. */
void ctfp_ctf2_set_key(struct ctf2_reader *r, struct ctfp_field *user, struct ctf2_found *found,
                       struct ctfp_place place);

/* roles.c. `name` is the role as the metadata has it. */
void ctfp_ctf2_give_role(struct ctf2_reader *r, struct ctfp_field *field, enum ctfp_role role,
                         const struct json *name);
void ctfp_ctf2_record_roles(struct ctf2_reader *r, struct ctfp_field *scope,
                            const struct ctfp_field **roles);

/* classes.c. A stream or an event is open from its `add` to its `close`. */
void ctfp_ctf2_add_trace(struct ctf2_reader *r, struct json *fragment);
void ctfp_ctf2_close_trace(struct ctf2_reader *r);
void ctfp_ctf2_set_env(struct ctf2_reader *r, struct json *entries);
struct ctfp_clock *ctfp_ctf2_add_clock(struct ctf2_reader *r, struct json *id);
const struct ctfp_clock *ctfp_ctf2_find_clock(struct ctf2_reader *r, struct json *id);
struct ctfp_stream_class *ctfp_ctf2_add_stream(struct ctf2_reader *r, struct json *fragment);
void ctfp_ctf2_close_stream(struct ctf2_reader *r);
struct ctfp_event_class *ctfp_ctf2_add_event(struct ctf2_reader *r, struct json *fragment,
                                             struct json *stream_id, struct json *name);
void ctfp_ctf2_close_event(struct ctf2_reader *r, struct ctfp_event_class *event);
void ctfp_ctf2_close_model(struct ctf2_reader *r, struct ctfp_place start);

/* The dialects. Each reads an array of fragments, the first of which gives the version. */
void ctfp_ctf2_read_final(struct ctf2_reader *r, const struct json *fragments);
void ctfp_ctf2_read_proposal(struct ctf2_reader *r, const struct json *fragments);
ctf2_builder ctfp_ctf2_build_final, ctfp_ctf2_build_proposal;

/* An attribute of an object in a namespace; NULL if there is none. */
struct json *ctfp_ctf2_attribute(struct ctf2_reader *r, struct json *object, const char *space,
                                 const char *name);

static inline struct json *ctf2_own_attribute(struct ctf2_reader *r, struct json *object,
                                              const char *name)
{
    return ctfp_ctf2_attribute(r, object, CTF2_OWN_NAMESPACE, name);
}

/* final_roles.c */
ctf2_builder ctfp_ctf2_read_roles, ctfp_ctf2_read_own_attributes;

/* proposal_fields.c: the fields that an absolute path leads to. */
struct ctf2_found ctfp_ctf2_follow_absolute(struct ctf2_reader *r, struct json *path,
                                            const struct ctfp_field *user, enum ctf2_scope *scope);

#endif
