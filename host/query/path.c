#include "query/path.h"

#include <stdlib.h>

/* Adds `times` the number of a field's values. False if that number is not fixed. */
static bool count_values(const struct ctfp_field *field, uint64_t times, uint64_t *count)
{
    if (times > CTFP_MAX_EVENT_VALUES || *count > CTFP_MAX_EVENT_VALUES)
        return false;
    switch (field->kind) {
    case CTFP_STRUCT:
        for (size_t i = 0; i < field->child_count; i++)
            if (!count_values(&field->children[i], times, count))
                return false;
        return true;
    case CTFP_ARRAY:
        return !field->key && field->length <= CTFP_MAX_EVENT_VALUES &&
               count_values(field->children, times * field->length, count);
    case CTFP_VARIANT:
        return false;
    default:
        *count += times * (field->bits ? ctfp_words_for(field->bits) : CTFP_TEXT_VALUES);
        return field->bits || !ctfp_text_is_copied(field);
    }
}

size_t ctfp_offset_after(const struct ctfp_field *field, uint64_t times, size_t offset)
{
    uint64_t count = offset;
    bool is_fixed =
        offset != CTFP_NO_INDEX && (!field || !times || count_values(field, times, &count));
    return is_fixed && count <= CTFP_MAX_EVENT_VALUES ? (size_t)count : CTFP_NO_INDEX;
}

size_t ctfp_scope_offset(const struct ctfp_event_class *class, enum ctfp_scope scope)
{
    size_t offset = scope == CTFP_SCOPE_PACKET_CONTEXT ? CTFP_NO_INDEX : 0;
    for (enum ctfp_scope before = CTFP_SCOPE_STREAM_CONTEXT; before < scope; before++)
        offset = ctfp_offset_after(ctfp_scope_of(class, before), 1, offset);
    return offset;
}

size_t ctfp_hops_offset(const struct ctfp_hop *hops, size_t count, size_t offset)
{
    for (const struct ctfp_hop *hop = hops; hop < hops + count; hop++) {
        const struct ctfp_field *parent = hop->field->parent;
        offset = parent->key ? CTFP_NO_INDEX : ctfp_offset_after(hop->field, hop->index, offset);
        for (const struct ctfp_field *before = parent->children; before < hop->field; before++)
            offset = ctfp_offset_after(before, 1, offset);
    }
    return offset;
}

struct ctfp_path ctfp_path_make(struct ctfp_arena *arena, enum ctfp_scope scope,
                                const struct ctfp_hop *hops, size_t count, size_t offset)
{
    return (struct ctfp_path){
        .field = hops[count - 1].field,
        .scope = scope,
        .hops = memcpy(ctfp_arena_alloc(arena, count, sizeof *hops), hops, count * sizeof *hops),
        .hop_count = count,
        .offset = offset,
    };
}

/* The one with the longest name that `name` starts with, since a name may itself hold a dot. */
static const struct ctfp_field *find_member(const struct ctfp_field *compound, const char *name,
                                            struct ctfp_spelling *spelling)
{
    const struct ctfp_field *found = NULL;
    bool has_members = compound->kind == CTFP_STRUCT || compound->kind == CTFP_VARIANT;
    for (size_t i = 0; has_members && i < compound->child_count; i++) {
        const struct ctfp_field *member = &compound->children[i];
        if (ctfp_is_framing(member))
            continue;
        size_t length = strlen(member->name);
        if (strncmp(member->name, name, length) == 0 && strchr(".[", name[length]))
            found = found && strlen(found->name) > length ? found : member;
    }
    for (size_t i = 0; has_members && !found && i < compound->child_count; i++)
        if (spelling && strcmp(name, spelling->typed) == 0 &&
            !ctfp_is_framing(&compound->children[i]))
            ctfp_spelling_offer(spelling, compound->children[i].name);
    return found;
}

/* The number of hops, or 0. */
static size_t find_hops(const struct ctfp_field *field, const char *name, struct ctfp_hop *hops,
                        struct ctfp_spelling *spelling)
{
    size_t count = 0;
    for (; field && (*name || field->form == CTFP_FORM_OPTIONAL) && count <= CTFP_MAX_NESTING;
         field = hops[count++].field) {
        if (field->form == CTFP_FORM_OPTIONAL) {
            hops[count] = (struct ctfp_hop){field->children, 0};
        } else if (*name == '[') {
            char *end;
            uint64_t index = strtoull(name + 1, &end, 10);
            if (field->kind != CTFP_ARRAY || end == name + 1 || *end != ']' ||
                (!field->key && index >= field->length))
                return 0;
            hops[count] = (struct ctfp_hop){field->children, index};
            name = end + 1;
        } else {
            name += count && *name == '.';
            hops[count] = (struct ctfp_hop){find_member(field, name, spelling), 0};
            name += hops[count].field ? strlen(hops[count].field->name) : 0;
        }
    }
    return field && !*name ? count : 0;
}

struct ctfp_path ctfp_path_find(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                const char *name, struct ctfp_spelling *spelling)
{
    struct ctfp_hop hops[CTFP_MAX_NESTING + 1];
    for (int scope = CTFP_SCOPE_PAYLOAD; scope >= 0; scope--) {
        size_t count =
            find_hops(ctfp_scope_of(class, (enum ctfp_scope)scope), name, hops, spelling);
        if (count)
            return ctfp_path_make(
                arena, (enum ctfp_scope)scope, hops, count,
                ctfp_hops_offset(hops, count, ctfp_scope_offset(class, (enum ctfp_scope)scope)));
    }
    return (struct ctfp_path){0};
}

/* From the values of a structure, an array or a variant; or from `last`, if that is on the way. */
static const uint64_t *take_hop(const struct ctfp_hop *hop, const uint64_t *values,
                                const struct ctfp_trail_step *last)
{
    const struct ctfp_field *parent = hop->field->parent;
    if (parent->kind == CTFP_VARIANT)
        return &parent->children[*values] == hop->field ? values + 1 : NULL;
    if (parent->key && hop->index >= *values++)
        return NULL;
    struct ctfp_trail_step at = {{parent->children, 0}, values};
    if (last && last->hop.field->parent == parent && last->hop.field <= hop->field &&
        last->hop.index <= hop->index)
        at = *last;
    for (; at.hop.index < hop->index; at.hop.index++)
        at.values = ctfp_field_skip(hop->field, at.values);
    for (; at.hop.field < hop->field; at.hop.field++)
        at.values = ctfp_field_skip(at.hop.field, at.values);
    return at.values;
}

const uint64_t *ctfp_path_walk(const struct ctfp_path *path, const struct ctfp_event *event,
                               struct ctfp_trail *trail)
{
    if (!trail->scopes[path->scope])
        trail->scopes[path->scope] = ctfp_scope_values(event, path->scope);
    const uint64_t *values = trail->scopes[path->scope];
    for (size_t i = 0; values && i < path->hop_count; i++) {
        const struct ctfp_hop *hop = &path->hops[i];
        struct ctfp_trail_step *last = i < trail->depth ? &trail->steps[i] : NULL;
        values = take_hop(hop, values, last);
        if (!values || (last && last->hop.field == hop->field && last->hop.index == hop->index))
            continue;
        trail->steps[i] = (struct ctfp_trail_step){*hop, values};
        trail->depth = i + 1;
    }
    return values;
}
