#include "query/path.h"

#include <stdlib.h>

#include "base/limits.h"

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

static size_t fixed_offset(const struct ctfp_event_class *class, const struct ctfp_path *path)
{
    /* A far field is cheaper to walk to for each event than every such field is to count here. */
    enum {
        FARTHEST_MEMBER = 256
    };
    uint64_t offset = 0;
    if (path->scope == CTFP_SCOPE_PACKET_CONTEXT)
        return CTFP_NO_INDEX;
    for (enum ctfp_scope scope = CTFP_SCOPE_STREAM_CONTEXT; scope < path->scope; scope++)
        if (ctfp_scope_of(class, scope) && !count_values(ctfp_scope_of(class, scope), 1, &offset))
            return CTFP_NO_INDEX;

    for (const struct ctfp_hop *hop = path->hops; hop < path->hops + path->hop_count; hop++) {
        const struct ctfp_field *parent = hop->field->parent;
        if (parent->key || hop->field - parent->children > FARTHEST_MEMBER ||
            !count_values(hop->field, hop->index, &(uint64_t){0}))
            return CTFP_NO_INDEX;
        count_values(hop->field, hop->index, &offset);
        for (const struct ctfp_field *before = parent->children; before < hop->field; before++)
            if (!count_values(before, 1, &offset))
                return CTFP_NO_INDEX;
    }
    return offset <= CTFP_MAX_EVENT_VALUES ? (size_t)offset : CTFP_NO_INDEX;
}

struct ctfp_path ctfp_path_make(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                enum ctfp_scope scope, const struct ctfp_hop *hops, size_t count)
{
    struct ctfp_path path = {
        .field = hops[count - 1].field,
        .scope = scope,
        .hops = memcpy(ctfp_arena_alloc(arena, count, sizeof *hops), hops, count * sizeof *hops),
        .hop_count = count,
    };
    path.offset = fixed_offset(class, &path);
    return path;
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
            return ctfp_path_make(arena, class, (enum ctfp_scope)scope, hops, count);
    }
    return (struct ctfp_path){0};
}

static const uint64_t *take_hop(const struct ctfp_hop *hop, const uint64_t *values)
{
    const struct ctfp_field *parent = hop->field->parent;
    if (parent->kind == CTFP_VARIANT)
        return &parent->children[*values] == hop->field ? values + 1 : NULL;
    if (parent->key && hop->index >= *values++)
        return NULL;
    for (uint64_t i = 0; i < hop->index; i++)
        values = ctfp_field_skip(hop->field, values);
    for (const struct ctfp_field *before = parent->children; before < hop->field; before++)
        values = ctfp_field_skip(before, values);
    return values;
}

const uint64_t *ctfp_path_walk(const struct ctfp_path *path, const struct ctfp_event *event)
{
    const uint64_t *values = ctfp_scope_values(event, path->scope);
    for (size_t i = 0; values && i < path->hop_count; i++)
        values = take_hop(&path->hops[i], values);
    return values;
}
