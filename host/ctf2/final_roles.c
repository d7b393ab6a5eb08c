/* What a field of final CTF 2 means: its roles, and the attributes in our own namespace. */
#include "ctf2/reader.h"

static void use_stream_clock(struct ctf2_reader *r, struct ctfp_field *field,
                             const struct json *name)
{
    field->clock = r->stream ? r->stream->class.clock : NULL;
    if (!field->clock)
        ctfp_ctf2_fail(r, name->place, "give the data stream class a 'default-clock-class-id'",
                       "there is no clock for this timestamp");
}

static void read_role(struct ctf2_reader *r, struct json *name, struct ctfp_field *field)
{
    enum ctfp_role role = (enum ctfp_role)CTF2_CHOOSE(r, name, ctf2_roles, 0);
    if (r->is_trial)
        return;
    if (role == CTFP_ROLE_TIMESTAMP && r->scope == CTF2_PACKET_CONTEXT)
        role = CTFP_ROLE_PACKET_BEGIN;
    if (ctf2_scope_of(role) != r->scope)
        ctfp_ctf2_fail(r, name->place, NULL, "this role belongs in the %s, not the %s",
                       ctf2_origins[ctf2_scope_of(role)], ctf2_origins[r->scope]);
    if (role == CTFP_ROLE_UUID && !r->model->has_uuid)
        ctfp_ctf2_fail(r, name->place, NULL, "this role needs a 'uuid' in the preamble");
    if (CTF2_TIME_ROLES >> role & 1)
        use_stream_clock(r, field, name);
    ctfp_ctf2_give_role(r, field, role, name);
}

void ctfp_ctf2_read_roles(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    struct json *roles = ctfp_ctf2_expect(r, ctfp_ctf2_take(r, type, "roles"), JSON_ARRAY);
    for (size_t i = 0; roles && i < roles->count; i++)
        read_role(r, roles->items[i], field);
}

static void read_own_form(struct ctf2_reader *r, struct json *name, struct ctfp_field *field)
{
    enum ctfp_form form = (enum ctfp_form)CTF2_CHOOSE(r, name, ctf2_own_forms, 0);
    bool is_bare = field->form == CTFP_FORM_PLAIN && field->role == CTFP_ROLE_NONE &&
                   !field->child_count && !field->enumeration && !field->is_signed;
    if (!is_bare || field->kind != (form == CTFP_FORM_NULL ? CTFP_STRUCT : CTFP_INTEGER))
        ctfp_ctf2_fail(r, name->place, NULL, "this field cannot have that form");
    field->form = form;
    if (form == CTFP_FORM_BOOLEAN)
        ctfp_ctf2_make_boolean(field);
}

static void read_own_role(struct ctf2_reader *r, struct json *name, struct ctfp_field *field)
{
    enum ctfp_role role = (enum ctfp_role)CTF2_CHOOSE(r, name, ctf2_own_roles, 0);
    bool is_bare = field->parent && field->parent->kind == CTFP_STRUCT && !field->child_count &&
                   field->kind != CTFP_STRING && field->role == CTFP_ROLE_NONE;
    if (r->is_trial)
        return;
    if (role == CTFP_ROLE_PADDING && is_bare) {
        field->role = role;
        field->name = NULL;
        return;
    }
    if (role == CTFP_ROLE_PADDING || field->role == CTFP_ROLE_PADDING ||
        (role != CTFP_ROLE_TIMESTAMP && r->scope > CTF2_PACKET_CONTEXT))
        ctfp_ctf2_fail(r, name->place, NULL, "this field cannot have that role");
    if (role == CTFP_ROLE_TIMESTAMP)
        use_stream_clock(r, field, name);
    ctfp_ctf2_give_role(r, field, role, name);
}

/* What ctfp_ctf2_write() kept of another dialect. */
void ctfp_ctf2_read_own_attributes(struct ctf2_reader *r, struct json *type,
                                   struct ctfp_field *field)
{
    struct json *form = ctf2_own_attribute(r, type, "form");
    struct json *clock = ctf2_own_attribute(r, type, "clock");
    struct json *roles = ctfp_ctf2_expect(r, ctf2_own_attribute(r, type, "roles"), JSON_ARRAY);
    if (form)
        read_own_form(r, form, field);
    if (clock && !field->clock && field->kind == CTFP_INTEGER)
        field->clock = ctfp_ctf2_find_clock(r, clock);
    for (size_t i = 0; roles && i < CTFP_MIN(roles->count, (size_t)CTFP_ROLE_COUNT); i++)
        read_own_role(r, roles->items[i], field);
    field->is_shown = field->name && ctfp_ctf2_boolean(r, ctf2_own_attribute(r, type, "shown"));
}
