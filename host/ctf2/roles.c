/* Gives fields the roles that the metadata names, and finds them again for a stream. */
#include "ctf2/reader.h"

static bool is_uuid(const struct ctfp_field *field)
{
    const struct ctfp_field *byte = field->children;
    return field->kind == CTFP_ARRAY && !field->key && field->length == CTFP_UUID_BYTES &&
           byte->kind == CTFP_INTEGER && byte->bits == 8 && !byte->is_reversed;
}

static bool comes_first(const struct ctfp_field *field)
{
    for (; field->parent; field = field->parent)
        if (field->parent->kind != CTFP_STRUCT || field != field->parent->children)
            return false;
    return true;
}

static void check_shape(struct ctf2_reader *r, const struct ctfp_field *field, enum ctfp_role role,
                        const struct json *name)
{
    if (role == CTFP_ROLE_UUID) {
        if (!is_uuid(field))
            ctfp_ctf2_fail(r, name->place, NULL, "a UUID is 16 bytes");
        return;
    }
    if (field->kind != CTFP_INTEGER || field->form != CTFP_FORM_PLAIN || field->bits > 64)
        ctfp_ctf2_fail(r, name->place, NULL, "'%s' needs an integer of up to 64 bits", name->text);
    if (role == CTFP_ROLE_MAGIC && field->bits != 32)
        ctfp_ctf2_fail(r, name->place, NULL, "the magic number has 32 bits");
    if (role == CTFP_ROLE_MAGIC && !comes_first(field))
        ctfp_ctf2_fail(r, name->place, "move it to the top of the packet header",
                       "the magic number must come first");
}

void ctfp_ctf2_give_role(struct ctf2_reader *r, struct ctfp_field *field, enum ctfp_role role,
                         const struct json *name)
{
    check_shape(r, field, role, name);
    if (field->role == CTFP_ROLE_NONE)
        field->role = role;
    else if (field->role != role)
        field->other_roles |= 1U << role;
}

/* The roles that it has whichever options are chosen. */
static uint32_t certain_roles(const struct ctfp_field *field)
{
    bool is_variant = field->kind == CTFP_VARIANT;
    uint32_t roles = is_variant ? UINT32_MAX : 0;
    for (size_t i = 0; i < field->child_count; i++) {
        uint32_t inner = certain_roles(&field->children[i]);
        roles = is_variant ? roles & inner : roles | inner;
    }
    bool may_be_empty = field->kind == CTFP_ARRAY && (field->key || !field->length);
    return ctfp_field_roles(field) | (may_be_empty ? 0 : roles);
}

/* The narrowest; but the parts of a packet's first time add up to the widest of them. */
static bool is_better(const struct ctfp_field *field, const struct ctfp_field *other,
                      enum ctfp_role role)
{
    return !other ||
           (role == CTFP_ROLE_PACKET_BEGIN ? field->bits > other->bits : field->bits < other->bits);
}

/* Returns whether the field is there only for a reader. */
static bool record(struct ctfp_field *field, const struct ctfp_field **roles)
{
    for (enum ctfp_role role = CTFP_ROLE_NONE; role < CTFP_ROLE_PADDING; role++)
        if (ctfp_field_roles(field) >> role & 1 && is_better(field, roles[role], role))
            roles[role] = field;
    size_t framing = 0;
    size_t padding = 0;
    for (size_t i = 0; i < field->child_count; i++) {
        framing += record(&field->children[i], roles);
        padding += field->children[i].role == CTFP_ROLE_PADDING;
    }
    field->holds_only_framing = field->parent && framing > padding && framing == field->child_count;
    return ctfp_is_framing(field);
}

void ctfp_ctf2_record_roles(struct ctf2_reader *r, struct ctfp_field *scope,
                            const struct ctfp_field **roles)
{
    static const enum ctfp_role needed[] = {CTFP_ROLE_UUID,         CTFP_ROLE_PACKET_SIZE,
                                            CTFP_ROLE_CONTENT_SIZE, CTFP_ROLE_SEQUENCE,
                                            CTFP_ROLE_DISCARDED,    CTFP_ROLE_PACKET_BEGIN};
    if (!scope)
        return;
    const struct ctfp_field *before[CTFP_ROLE_COUNT];
    memcpy(before, roles, sizeof before);
    record(scope, roles);
    uint32_t certain = certain_roles(scope);
    for (size_t i = 0; i < CTFP_COUNT(needed); i++)
        if (roles[needed[i]] && !before[needed[i]] && !(certain >> needed[i] & 1))
            ctfp_tell(r->listener, CTFP_WARNING, roles[needed[i]]->place,
                      "give every option a field with this role",
                      "a packet that lacks this field is read as if it held 0");
}
