/*
 * Finds the field that holds a length, a selector or a tag.
 *
 * A path names only members of structures. It goes through an array to the element that is being
 * decoded, and through a variant to whichever option was chosen. So it may lead to several fields,
 * of which at most one is in any event; they then share one key number.
 */
#include "ctf2/reader.h"

struct search {
    struct ctf2_reader *reader;
    struct json *const *end; /* of the names */
    const struct ctfp_field *user;
    struct ctf2_found found;
};

static bool is_being_built(const struct search *s, const struct ctfp_field *field)
{
    const struct ctfp_field *outer = s->user;
    while (outer && outer != field)
        outer = outer->parent;
    return outer;
}

/* Only fields built so far have names in the map, so a later one is never found. */
static void visit(struct search *s, struct ctfp_field *field, struct json *const *name)
{
    struct ctf2_reader *r = s->reader;
    if (!field || field == s->user)
        return;
    if (field->kind != CTFP_STRUCT && is_being_built(s, field)) {
        visit(s, &field->children[field->child_count - 1], name);
    } else if (field->kind == CTFP_VARIANT) {
        s->found.may_be_absent = true;
        ctfp_ctf2_spend(r, field->child_count, field->place);
        for (size_t i = 0; i < field->child_count; i++)
            visit(s, &field->children[i], name);
    } else if (name == s->end) {
        *CTFP_PUSH(&r->scratch, s->found.fields, s->found.count) = field;
    } else if (field->kind == CTFP_STRUCT) {
        visit(s, ctfp_map_get(&r->names, field, (*name)->text), name + 1);
    }
}

struct ctf2_found ctfp_ctf2_find(struct ctf2_reader *r, struct ctfp_field *start,
                                 struct json *const *names, size_t count,
                                 const struct ctfp_field *user)
{
    struct search search = {r, count ? names + count : names, user, {0}};
    visit(&search, start, names);
    return search.found;
}

/* Blames the first name that leads nowhere. */
void ctfp_ctf2_refuse_path(struct ctf2_reader *r, const struct ctfp_field *start,
                           struct json *const *names, size_t count, struct ctfp_place place)
{
    static const char rule[] =
        "a path leads to an earlier field, and into an array only from within";
    for (size_t i = 0; start && start->kind == CTFP_STRUCT && i < count; i++) {
        const struct ctfp_field *member = ctfp_map_get(&r->names, start, names[i]->text);
        if (!member)
            ctfp_ctf2_fail(
                r, names[i]->place,
                ctfp_ctf2_suggest(r, ctfp_map_nearest(&r->names, start, names[i]->text), rule),
                "there is no earlier field named '%.60s' here", names[i]->text);
        start = member;
    }
    ctfp_ctf2_fail(r, place, rule, "this path leads to no field");
}

struct ctfp_field *ctfp_ctf2_structure_around(const struct ctfp_field *field)
{
    do
        field = field->parent;
    while (field && field->kind != CTFP_STRUCT);
    return (struct ctfp_field *)field;
}

static void check_key(struct ctf2_reader *r, const struct ctfp_field *user,
                      const struct ctfp_field *key, struct ctfp_place place)
{
    bool is_length = user->kind != CTFP_VARIANT;
    bool takes_boolean = user->form == CTFP_FORM_OPTIONAL;
    if (key->form != CTFP_FORM_PLAIN && !(key->form == CTFP_FORM_BOOLEAN && takes_boolean))
        ctfp_ctf2_fail(r, place, NULL, "this must lead to an integer%s",
                       takes_boolean ? " or a boolean" : "");
    if (is_length && key->is_signed && !ctf2_is_proposal(r))
        ctfp_ctf2_fail(r, place, NULL, "a length must be unsigned");
    if (key->bits > 64)
        ctfp_ctf2_fail(r, place, NULL, "a length or selector is limited to 64 bits");
    if (key->form != user->key->form || key->is_signed != user->key->is_signed)
        ctfp_ctf2_fail(r, place, "make them all signed, all unsigned or all boolean",
                       "this leads to fields of different kinds");
}

void ctfp_ctf2_set_key(struct ctf2_reader *r, struct ctfp_field *user, struct ctf2_found *found,
                       struct ctfp_place place)
{
    size_t count = 0;
    for (size_t i = 0; i < found->count; i++)
        if (found->fields[i]->kind == CTFP_INTEGER && !found->fields[i]->child_count &&
            found->fields[i]->role != CTFP_ROLE_PADDING)
            found->fields[count++] = found->fields[i];
    found->count = count;
    if (count == 0)
        ctfp_ctf2_fail(r, place, NULL, "this must lead to an integer");

    user->key = found->fields[0];
    uint32_t number = user->key->key_number;
    if (!number) {
        number = r->model->key_count + 1;
        r->model->key_count += 2; /* a later use may find that it can be absent */
    }
    for (size_t i = 0; i < count; i++) {
        check_key(r, user, found->fields[i], place);
        found->fields[i]->key_number = number;
        found->fields[i]->key_may_be_absent |= found->may_be_absent;
    }
}
