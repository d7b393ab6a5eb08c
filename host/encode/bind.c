#include "encode/bind.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/limits.h"
#include "encode/encoder.h"

/* The latest value of a field that gives a length or a tag. */
struct ctfp_bound_key {
    uint64_t value;
    const struct ctfp_field *field;
    size_t slot;         /* among the values, if it was left out and is not yet set */
    uint64_t generation; /* of those values; 0 once it is set */
};

/* A value, or the place where one is missing. */
struct source {
    uint32_t node;   /* 0 if it was not given */
    uint32_t holder; /* the nearest that was */
};

/* What a writer can work out. An event's id and time it cannot. */
static const uint32_t optional_roles =
    ~(CTFP_ROLE_BIT(CTFP_ROLE_EVENT_ID) | CTFP_ROLE_BIT(CTFP_ROLE_TIMESTAMP));

bool ctfp_binder_init(struct ctfp_binder *binder, const struct ctfp_tree *tree,
                      const struct ctfp_model *model, struct ctfp_message *error)
{
    *binder = (struct ctfp_binder){.tree = tree, .model = model, .generation = 1, .error = error};
    binder->keys = calloc((size_t)model->key_count + 1, sizeof *binder->keys);
    return (binder->keys && ctfp_buffer_reserve(&binder->values, 0)) || ctfp_fail_memory(error);
}

void ctfp_binder_free(struct ctfp_binder *binder)
{
    free(binder->keys);
    ctfp_buffer_free(&binder->values);
}

void ctfp_binder_restart(struct ctfp_binder *binder)
{
    binder->values.size = binder->steps = 0;
    binder->given_roles = 0;
    binder->generation++;
}

static const struct ctfp_node *node_at(const struct ctfp_binder *binder, uint32_t node)
{
    return ctfp_node_at(binder->tree, node);
}

static struct source child_of(struct source source, uint32_t child)
{
    return (struct source){child, child ? child : source.holder};
}

/* Zeroed. */
static uint64_t *add_values(struct ctfp_binder *binder, size_t count)
{
    struct ctfp_buffer *values = &binder->values;
    if (!ctfp_buffer_reserve(values, count * sizeof(uint64_t))) {
        ctfp_fail_memory(binder->error);
        return NULL;
    }
    values->size += count * sizeof(uint64_t);
    return memset(values->data + values->size - count * sizeof(uint64_t), 0,
                  count * sizeof(uint64_t));
}

static bool add_value(struct ctfp_binder *binder, uint64_t value)
{
    uint64_t *slot = add_values(binder, 1);
    if (slot)
        *slot = value;
    return slot;
}

static bool refuse(const struct ctfp_binder *binder, struct source source, const char *cause)
{
    return ctfp_node_fail(binder->tree, source.holder, binder->error, "%s", cause);
}

static bool may_be_missing(const struct ctfp_binder *binder, const struct ctfp_field *field,
                           struct source source)
{
    bool is_of_role =
        ctfp_field_roles(field) & optional_roles ||
        (field->parent && field->parent->kind == CTFP_ARRAY && ctfp_field_roles(field->parent));
    if (binder->fills_gaps || is_of_role)
        return true;
    char path[CTFP_CAUSE_SIZE] = "";
    ctfp_field_add_path(path, field);
    return ctfp_node_fail(binder->tree, source.holder, binder->error, "'%s' has no value", path);
}

static void note_roles(struct ctfp_binder *binder, const struct ctfp_field *field, uint32_t node,
                       uint64_t value)
{
    uint32_t roles = ctfp_field_roles(field);
    binder->given_roles |= roles;
    for (; roles; roles &= roles - 1) {
        binder->roles[__builtin_ctz(roles)] = value & ctfp_mask(field->bits);
        binder->role_nodes[__builtin_ctz(roles)] = node;
    }
}

/* Sizes and checksums are put right later, so they need not even fit. */
static bool is_worked_out(const struct ctfp_field *field)
{
    return ctfp_field_roles(field) &
           (CTFP_ROLE_BIT(CTFP_ROLE_PACKET_SIZE) | CTFP_ROLE_BIT(CTFP_ROLE_CONTENT_SIZE));
}

static bool bind_number(struct ctfp_binder *binder, const struct ctfp_field *field,
                        struct source source)
{
    size_t slot = CTFP_ITEM_COUNT(binder->values, uint64_t);
    uint64_t *words = add_values(binder, ctfp_words_for(field->bits));
    if (!words)
        return false;
    if (!source.node) {
        binder->keys[field->key_number] =
            (struct ctfp_bound_key){0, field, slot, binder->generation};
        bool may_be_length = field->key_number && !field->enumeration;
        return may_be_length || may_be_missing(binder, field, source);
    }
    if (field->kind == CTFP_FLOAT)
        return ctfp_bind_float(binder->tree, source.node, field, words, binder->error);
    if (!ctfp_bind_integer(binder->tree, source.node, field, words, binder->error))
        return is_worked_out(field) && node_at(binder, source.node)->kind == CTFP_NODE_INTEGER;
    binder->keys[field->key_number] = (struct ctfp_bound_key){.value = words[0], .field = field};
    note_roles(binder, field, source.node, words[0]);
    return true;
}

/* The length of an array or text, in `*length`. A key that was left out takes what is there. */
static bool settle_length(struct ctfp_binder *binder, const struct ctfp_field *field,
                          struct source source, uint64_t *length)
{
    struct ctfp_bound_key *key = field->key ? &binder->keys[field->key->key_number] : NULL;
    if (key && key->generation == binder->generation) {
        if (*length > ctfp_mask(key->field->bits - key->field->is_signed))
            return ctfp_node_fail(binder->tree, source.holder, binder->error,
                                  "its length, %" PRIu64 ", does not fit in '%s'", *length,
                                  key->field->name);
        key->value = CTFP_ITEMS(binder->values, uint64_t)[key->slot] = *length;
        key->generation = 0;
    }
    *length = key ? key->value : field->length;
    return true;
}

static bool refuse_length(const struct ctfp_binder *binder, const struct ctfp_field *field,
                          struct source source, uint64_t given, uint64_t wanted)
{
    const char *unit = field->kind == CTFP_TEXT ? "byte" : "element";
    if (!field->key)
        return ctfp_node_fail(binder->tree, source.holder, binder->error,
                              "this has %" PRIu64 " %s%s, and its field has %" PRIu64, given, unit,
                              CTFP_PLURAL(given), wanted);
    ctfp_node_fail(binder->tree, source.holder, binder->error,
                   "this has %" PRIu64 " %s%s, and '%s' says %" PRIu64, given, unit,
                   CTFP_PLURAL(given), field->key->name, wanted);
    return ctfp_hint(binder->error, "change '%s', or leave it out to have it worked out",
                     field->key->name);
}

static bool gather_bytes(const struct ctfp_tree *tree, const struct ctfp_node *node, uint8_t *bytes,
                         struct ctfp_message *error)
{
    static const struct ctfp_field byte = {.bits = 8}, signed_byte = {.bits = 8, .is_signed = true};
    memcpy(bytes, ctfp_node_data(tree, node), node->size);
    for (uint32_t at = node->first; at; at = ctfp_node_at(tree, at)->next) {
        uint64_t value;
        bool is_negative = ctfp_node_at(tree, at)->is_negative;
        if (!ctfp_bind_integer(tree, at, is_negative ? &signed_byte : &byte, &value, error))
            return false;
        *bytes++ = (uint8_t)value;
    }
    return true;
}

bool ctfp_bind_bytes(const struct ctfp_tree *tree, uint32_t at, struct ctfp_buffer *bytes,
                     struct ctfp_message *error)
{
    const struct ctfp_node *node = ctfp_node_at(tree, at);
    if (node->kind != CTFP_NODE_TEXT && node->kind != CTFP_NODE_BYTES &&
        node->kind != CTFP_NODE_ARRAY)
        return ctfp_node_fail(tree, at, error, "this must be a string, or an array of bytes");
    size_t size = node->size + (size_t)node->count;
    if (!ctfp_buffer_reserve(bytes, size + sizeof(uint64_t)))
        return ctfp_fail_memory(error);
    bytes->size += size;
    memset(bytes->data + bytes->size, 0, sizeof(uint64_t));
    return gather_bytes(tree, node, bytes->data + bytes->size - size, error);
}

/* It is copied into the values, so that they need nothing of the tree. */
static bool bind_text(struct ctfp_binder *binder, const struct ctfp_field *field,
                      struct source source)
{
    struct ctfp_buffer *values = &binder->values;
    size_t start = values->size;
    if (!add_values(binder, CTFP_TEXT_VALUES) ||
        !(source.node ? ctfp_bind_bytes(binder->tree, source.node, values, binder->error)
                      : may_be_missing(binder, field, source)))
        return false;
    struct ctfp_text text = {NULL, values->size - start - CTFP_TEXT_VALUES * sizeof(uint64_t)};
    memcpy(values->data + start, &text, sizeof text);
    values->size = (size_t)ctfp_align_up(values->size, sizeof(uint64_t));

    text = ctfp_text_load(CTFP_ITEMS(*values, uint64_t) + start / sizeof(uint64_t));
    uint64_t size = ctfp_text_encode(text, field->encoding, false, NULL);
    if (size == SIZE_MAX)
        return refuse(binder, source, "this field takes only Unicode text");
    if (field->kind == CTFP_STRING)
        return !memchr(text.bytes, 0, text.length) ||
               refuse(binder, source, "a string cannot hold a NUL");
    uint64_t room = size;
    return settle_length(binder, field, source, &room) &&
           (size <= room || refuse_length(binder, field, source, size, room));
}

static bool bind_field(struct ctfp_binder *binder, const struct ctfp_field *field,
                       struct source source);

/* A text stands for an array of its bytes. As in an array of characters, NULs fill it up. */
static bool bind_byte_array(struct ctfp_binder *binder, const struct ctfp_field *array,
                            struct source source, uint64_t length)
{
    const struct ctfp_node *node = node_at(binder, source.node);
    const uint8_t *bytes = ctfp_node_data(binder->tree, node);
    if (length && (array->children->kind != CTFP_INTEGER || array->children->bits != 8))
        return refuse(binder, source, "this must be an array");
    if (length > CTFP_MAX_EVENT_VALUES)
        return refuse(binder, source, "there are too many values");
    uint64_t *values = add_values(binder, (size_t)length);
    for (size_t i = 0; values && i < node->size; i++)
        values[i] = bytes[i];
    return values;
}

static bool bind_array(struct ctfp_binder *binder, const struct ctfp_field *array,
                       struct source source)
{
    const struct ctfp_node *node = node_at(binder, source.node);
    bool is_text = node->kind == CTFP_NODE_TEXT && array->children->is_character;
    bool is_bytes = source.node && (is_text || node->kind == CTFP_NODE_BYTES);
    if (source.node && !is_bytes && node->kind != CTFP_NODE_ARRAY)
        return refuse(binder, source, "this must be an array");
    if (!source.node && !may_be_missing(binder, array, source))
        return false;

    uint64_t given = !source.node ? 0 : is_bytes ? node->size : node->count;
    uint64_t length = given;
    if (!settle_length(binder, array, source, &length) ||
        (array->key && !add_value(binder, length)))
        return false;
    if (source.node && (is_text ? given > length : given != length))
        return refuse_length(binder, array, source, given, length);
    if (is_bytes)
        return bind_byte_array(binder, array, source, length);

    uint32_t element = source.node ? node->first : 0;
    for (uint64_t i = 0; i < length; i++, element = element ? node_at(binder, element)->next : 0)
        if (!bind_field(binder, array->children, child_of(source, element)))
            return false;
    return true;
}

static bool bind_uuid(struct ctfp_binder *binder)
{
    uint64_t *values = add_values(binder, CTFP_UUID_BYTES);
    for (size_t i = 0; values && i < CTFP_UUID_BYTES; i++)
        values[i] = binder->model->uuid[i];
    return values;
}

static bool check_uuid(struct ctfp_binder *binder, struct source source)
{
    const uint64_t *end =
        CTFP_ITEMS(binder->values, uint64_t) + CTFP_ITEM_COUNT(binder->values, uint64_t);
    for (size_t i = 0; i < CTFP_UUID_BYTES && binder->model->has_uuid; i++)
        if ((uint8_t)(end - CTFP_UUID_BYTES)[i] != binder->model->uuid[i])
            return refuse(binder, source, "this is not the metadata's UUID") ||
                   ctfp_hint(binder->error, "leave it out, and it is filled in");
    return true;
}

static bool bind_variant(struct ctfp_binder *binder, const struct ctfp_field *variant,
                         struct source source)
{
    struct ctfp_bound_key *key = &binder->keys[variant->key->key_number];
    if (key->generation == binder->generation && !may_be_missing(binder, key->field, source))
        return false;
    key->generation = 0;
    size_t option = ctfp_ranges_find(&variant->choices, key->value, 0);
    if (option == CTFP_NO_INDEX)
        return ctfp_node_fail(binder->tree, source.holder, binder->error,
                              "the variant has no option for this value of '%s'",
                              variant->key->name);
    return add_value(binder, option) && bind_field(binder, &variant->children[option], source);
}

static bool is_named(const struct ctfp_binder *binder, uint32_t node, const char *name)
{
    return ctfp_node_is_named(binder->tree, node_at(binder, node), name);
}

/* By the name that it was declared with, or else that it is shown with. `likely` is tried first. */
static uint32_t find_member(const struct ctfp_binder *binder, uint32_t object, uint32_t likely,
                            const struct ctfp_field *member)
{
    if (!object || member->role == CTFP_ROLE_PADDING)
        return 0;
    if (likely && is_named(binder, likely, ctfp_declared_name(member))) {
        ctfp_node_at(binder->tree, likely)->is_used = true;
        return likely;
    }
    uint32_t node = ctfp_tree_member(binder->tree, object, ctfp_declared_name(member));
    return node ? node : ctfp_tree_member(binder->tree, object, member->name);
}

/* A slip in a name is told before the value that is then missing. */
static bool check_names(const struct ctfp_binder *binder, const struct ctfp_field *structure,
                        uint32_t object)
{
    uint64_t found = 0;
    uint32_t likely = node_at(binder, object)->first;
    for (size_t i = 0; i < structure->child_count; i++) {
        uint32_t node = find_member(binder, object, likely, &structure->children[i]);
        likely = node ? node_at(binder, node)->next : likely;
        found += node != 0;
    }
    if (found == node_at(binder, object)->count)
        return true;
    char known[CTFP_CAUSE_SIZE] = "";
    for (size_t i = 0; i < structure->child_count; i++)
        if (structure->children[i].role != CTFP_ROLE_PADDING)
            ctfp_line_add(known, "%s%s", *known ? ", " : "", structure->children[i].name);
    return ctfp_check_used(binder->tree, object, known, binder->error);
}

static bool bind_members(struct ctfp_binder *binder, const struct ctfp_field *structure,
                         struct source source)
{
    const struct ctfp_node *node = node_at(binder, source.node);
    if (source.node && node->kind != CTFP_NODE_OBJECT &&
        (node->kind != CTFP_NODE_NULL || structure->child_count))
        return refuse(binder, source,
                      structure->form == CTFP_FORM_NULL ? "this must be null, as its tag says"
                                                        : "this must be an object");
    if (source.node && !check_names(binder, structure, source.node))
        return false;
    uint32_t likely = source.node ? node->first : 0;
    for (size_t i = 0; i < structure->child_count; i++) {
        uint32_t member = find_member(binder, source.node, likely, &structure->children[i]);
        likely = member ? node_at(binder, member)->next : likely;
        if (!bind_field(binder, &structure->children[i], child_of(source, member)))
            return false;
    }
    return true;
}

static bool bind_field(struct ctfp_binder *binder, const struct ctfp_field *field,
                       struct source source)
{
    if (++binder->steps > CTFP_MAX_EVENT_VALUES ||
        binder->values.size > CTFP_MAX_EVENT_VALUES * sizeof(uint64_t))
        return refuse(binder, source, "there are too many values");
    bool is_in_pieces = field->kind == CTFP_INTEGER && field->child_count && source.node &&
                        node_at(binder, source.node)->kind == CTFP_NODE_OBJECT;
    if (field->kind == CTFP_STRUCT || is_in_pieces)
        return bind_members(binder, field, source);
    if (field->role == CTFP_ROLE_UUID)
        return source.node ? bind_array(binder, field, source) && check_uuid(binder, source)
                           : bind_uuid(binder);
    if (field->kind == CTFP_ARRAY)
        return bind_array(binder, field, source);
    if (field->kind == CTFP_VARIANT)
        return bind_variant(binder, field, source);
    if (field->kind == CTFP_STRING || field->kind == CTFP_TEXT)
        return bind_text(binder, field, source);
    return bind_number(binder, field, source);
}

bool ctfp_bind_scope(struct ctfp_binder *binder, const struct ctfp_field *scope, uint32_t object,
                     const char *name)
{
    static const struct ctfp_field empty = {.kind = CTFP_STRUCT};
    uint32_t node = ctfp_tree_member(binder->tree, object, name);
    return bind_field(binder, scope ? scope : &empty, (struct source){node, node ? node : object});
}
