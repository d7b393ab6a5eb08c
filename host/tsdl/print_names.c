/*
 * In CTF 1.8 names carry meaning: a role is a field's name, and an option is chosen by the label
 * of its name. This gives each field the name, and each tag the labels, that say what the model
 * does.
 */
#include "base/ascii.h"
#include "tsdl/print.h"
#include "tsdl/tsdl.h"

static const struct role_name {
    const char *name;
    enum ctfp_role role;
    enum tsdl_scope_index scope;
} role_names[] = {
    {"magic", CTFP_ROLE_MAGIC, PRINT_PACKET_HEADER},
    {"uuid", CTFP_ROLE_UUID, PRINT_PACKET_HEADER},
    {"stream_id", CTFP_ROLE_STREAM_ID, PRINT_PACKET_HEADER},
    {"stream_instance_id", CTFP_ROLE_STREAM_INSTANCE, PRINT_PACKET_HEADER},
    {"packet_size", CTFP_ROLE_PACKET_SIZE, PRINT_PACKET_CONTEXT},
    {"content_size", CTFP_ROLE_CONTENT_SIZE, PRINT_PACKET_CONTEXT},
    {"timestamp_begin", CTFP_ROLE_PACKET_BEGIN, PRINT_PACKET_CONTEXT},
    {"timestamp_end", CTFP_ROLE_PACKET_END, PRINT_PACKET_CONTEXT},
    {"packet_seq_num", CTFP_ROLE_SEQUENCE, PRINT_PACKET_CONTEXT},
    {"events_discarded", CTFP_ROLE_DISCARDED, PRINT_PACKET_CONTEXT},
    {"id", CTFP_ROLE_EVENT_ID, PRINT_EVENT_HEADER},
    {"timestamp", CTFP_ROLE_TIMESTAMP, PRINT_EVENT_HEADER},
};

static const char *path_of(struct tsdl_printer *p, const struct ctfp_field *field)
{
    char *path = ctfp_arena_alloc(&p->arena, CTFP_CAUSE_SIZE, 1);
    ctfp_field_add_path(path, field);
    return path;
}

void ctfp_tsdl_warn(struct tsdl_printer *p, const struct ctfp_field *field, const char *change)
{
    const char *cause = ctfp_format(&p->arena, "in CTF 1.8, '%s' %s", path_of(p, field), change);
    if (!ctfp_map_add(&p->names, &p->arena, p->listener, cause, p))
        ctfp_tell(p->listener, CTFP_WARNING, ctfp_whole_file(field->place.file), NULL, "%s", cause);
}

_Noreturn void ctfp_tsdl_refuse(struct tsdl_printer *p, const struct ctfp_field *field,
                                const char *reason)
{
    ctfp_fail_at(p->error, field->place, "CTF 1.8 cannot express '%s': %s", path_of(p, field),
                 reason);
    ctfp_hint(p->error, "write it as CTF 2 or as JSON CTF");
    longjmp(*p->arena.escape, 1);
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static char *identifier(struct tsdl_printer *p, const char *wanted)
{
    char *name = ctfp_arena_text(&p->arena, wanted, strlen(wanted));
    for (char *at = name; *at; at++)
        if (!is_letter(*at) && !ctfp_is_digit(*at))
            *at = '_';
    bool is_free = (is_letter(*name) || *name == '_') && !ctfp_tsdl_is_keyword(name);
    return is_free ? name : ctfp_arena_join(&p->arena, "_", name, "");
}

const char *ctfp_tsdl_new_name(struct tsdl_printer *p, const void *owner, const char *wanted)
{
    const char *stem = identifier(p, wanted);
    const char *name = stem;
    for (unsigned copy = 2; ctfp_map_add(&p->names, &p->arena, owner, name, p); copy++)
        name = ctfp_format(&p->arena, "%s_%u", stem, copy);
    return name;
}

/* Readers drop a first underscore. */
static const char *declared(struct tsdl_printer *p, const char *name)
{
    return *name == '_' ? ctfp_arena_join(&p->arena, "_", name, "") : name;
}

/* Leaves out what the field cannot hold. */
static void add_range(struct tsdl_printer *p, struct ctfp_ranges *ranges,
                      const struct ctfp_field *field, struct ctfp_range range)
{
    uint64_t flip = (uint64_t)field->is_signed << 63;
    uint64_t most = ctfp_mask(CTFP_MIN(field->bits, 64) - field->is_signed);
    uint64_t low = CTFP_MAX(range.low ^ flip, (field->is_signed ? ~most : 0) ^ flip);
    uint64_t high = CTFP_MIN(range.high ^ flip, most ^ flip);
    if (low <= high)
        *CTFP_PUSH(&p->arena, ranges->items, ranges->count) =
            (struct ctfp_range){low ^ flip, high ^ flip, 0};
}

/* `count` sets of ranges, one for each index. */
static struct tsdl_label *sort_out(struct tsdl_printer *p, const struct ctfp_field *field,
                                   const struct ctfp_ranges *ranges, size_t count)
{
    struct tsdl_label *labels = ctfp_arena_alloc(&p->arena, count, sizeof *labels);
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->items[i].index != CTFP_NO_INDEX)
            add_range(p, &labels[ranges->items[i].index].ranges, field, ranges->items[i]);
    return labels;
}

static void add_label(struct tsdl_printer *p, struct tsdl_spelling *spelling, const char *name,
                      struct ctfp_ranges ranges)
{
    *CTFP_PUSH(&p->arena, spelling->labels, spelling->label_count) =
        (struct tsdl_label){name, ranges};
}

static void take_labels(struct tsdl_printer *p, const struct ctfp_field *field,
                        struct tsdl_spelling *spelling)
{
    const struct ctfp_enumeration *own = field->enumeration;
    if (field->form == CTFP_FORM_BIT_MAP || field->bits > 64) {
        ctfp_tsdl_warn(p, field, "is a plain number, without its labels");
        return;
    }
    const struct tsdl_label *labels = sort_out(p, field, &own->ranges, own->label_count);
    for (size_t i = 0; i < own->label_count; i++)
        if (labels[i].ranges.count)
            add_label(p, spelling, own->labels[i], labels[i].ranges);
}

struct tsdl_spelling *ctfp_tsdl_spelling(struct tsdl_printer *p, const struct ctfp_field *field)
{
    struct tsdl_spelling *spelling = ctfp_map_get(&p->spellings, field, "");
    if (!spelling) {
        spelling = CTFP_NEW(&p->arena, struct tsdl_spelling);
        ctfp_map_add(&p->spellings, &p->arena, field, "", spelling);
        if (field->enumeration)
            take_labels(p, field, spelling);
    }
    return spelling;
}

/* Whether each value of `part` is in `whole`. Its ranges may be cut up differently. */
static bool covers(const struct ctfp_ranges *whole, const struct ctfp_ranges *part)
{
    for (size_t i = 0; i < part->count; i++) {
        uint64_t at = part->items[i].low;
        for (size_t w = 0;; w++) {
            if (w == whole->count)
                return false;
            const struct ctfp_range *range = &whole->items[w];
            if (at - range->low > range->high - range->low)
                continue;
            if (part->items[i].high - at <= range->high - at)
                break;
            at = range->high + 1;
            w = SIZE_MAX;
        }
    }
    return true;
}

static bool are_same(const struct ctfp_ranges *a, const struct ctfp_ranges *b)
{
    return covers(a, b) && covers(b, a);
}

/* Whether a label would choose the option `name`: the one of that name, or less its underscore. */
static bool chooses(const char *label, const char *name)
{
    return strcmp(label, name) == 0 || (*name == '_' && strcmp(label, name + 1) == 0);
}

static bool is_misleading(const struct tsdl_spelling *tag, const char *name,
                          const struct ctfp_ranges *ranges)
{
    for (size_t i = 0; i < tag->label_count; i++)
        if (chooses(tag->labels[i].name, name) && !are_same(&tag->labels[i].ranges, ranges))
            return true;
    return false;
}

/* A label that the tag has already, if one is right for it; or else a new one. */
static const char *name_option(struct tsdl_printer *p, const struct ctfp_field *option,
                               const struct ctfp_ranges *ranges)
{
    const struct ctfp_field *variant = option->parent;
    struct tsdl_spelling *tag = ctfp_tsdl_spelling(p, variant->key);
    for (size_t i = 0; i < tag->label_count; i++) {
        const char *label = tag->labels[i].name;
        bool is_apt = variant->form == CTFP_FORM_OPTIONAL || chooses(option->name, label);
        if (is_apt && are_same(&tag->labels[i].ranges, ranges) &&
            strcmp(identifier(p, label), label) == 0 &&
            !ctfp_map_add(&p->names, &p->arena, variant, label, p))
            return label;
    }
    const char *name;
    do
        name = ctfp_tsdl_new_name(p, variant, declared(p, option->name));
    while (is_misleading(tag, name, ranges));
    for (size_t i = 0; i < tag->label_count; i++)
        if (strcmp(tag->labels[i].name, name) == 0)
            return name;
    if (ranges->count)
        add_label(p, tag, name, *ranges);
    if (ranges->count && ctfp_tsdl_spelling(p, variant->key)->scope > PRINT_EVENT_HEADER)
        ctfp_tsdl_warn(p, variant->key, "gains labels that name the options it chooses");
    return name;
}

static void name_options(struct tsdl_printer *p, const struct ctfp_field *variant)
{
    if (variant->key->bits > 64)
        ctfp_tsdl_refuse(p, variant, "its tag has more than 64 bits");
    struct ctfp_ranges choices = ctfp_ranges_flatten(&p->arena, &variant->choices);
    const struct tsdl_label *sets = sort_out(p, variant->key, &choices, variant->child_count);
    for (size_t i = 0; i < variant->child_count; i++)
        ctfp_tsdl_spelling(p, &variant->children[i])->name =
            name_option(p, &variant->children[i], &sets[i].ranges);
}

/* NULL if it has no role that a name gives. Sizes that are one field are the packet's. */
static const char *role_name(struct tsdl_printer *p, const struct ctfp_field *field,
                             enum tsdl_scope_index scope)
{
    uint32_t roles = ctfp_field_roles(field) & ~(1U << CTFP_ROLE_TIMESTAMP);
    if (roles & 1U << CTFP_ROLE_PACKET_SIZE)
        roles &= ~(1U << CTFP_ROLE_CONTENT_SIZE);
    for (size_t i = 0; i < CTFP_COUNT(role_names) && !field->is_shown; i++) {
        const struct role_name *entry = &role_names[i];
        if (!(roles & 1U << entry->role))
            continue;
        bool is_in_reach = scope == PRINT_EVENT_HEADER || !field->parent->parent;
        for (const struct ctfp_field *outer = field->parent; outer; outer = outer->parent)
            is_in_reach &= outer->kind != CTFP_ARRAY;
        if (roles != 1U << entry->role)
            ctfp_tsdl_refuse(p, field, "it has several roles");
        if (entry->scope != scope || !is_in_reach || field->parent->kind != CTFP_STRUCT)
            ctfp_tsdl_refuse(
                p, field,
                ctfp_format(&p->arena, "its role, '%s', cannot be in that place", entry->name));
        if (ctfp_map_add(&p->names, &p->arena, field->parent, entry->name, p))
            ctfp_tsdl_refuse(p, field, "another field beside it has the same role");
        return entry->name;
    }
    return NULL;
}

/* Whether a reader would give it a role that it does not have. */
static bool is_impostor(const struct ctfp_field *field, enum tsdl_scope_index scope)
{
    for (size_t i = 0; i < CTFP_COUNT(role_names); i++)
        if (role_names[i].scope == scope && strcmp(role_names[i].name, field->name) == 0)
            return !(ctfp_field_roles(field) & 1U << role_names[i].role) &&
                   (scope == PRINT_EVENT_HEADER || !field->parent->parent);
    return false;
}

static void name_member(struct tsdl_printer *p, const struct ctfp_field *member,
                        enum tsdl_scope_index scope)
{
    const char *wanted = !member->name ? "padding"
                         : is_impostor(member, scope)
                             ? ctfp_arena_join(&p->arena, member->name, "_field", "")
                             : member->name;
    const char *name = ctfp_tsdl_new_name(p, member->parent, declared(p, wanted));
    ctfp_tsdl_spelling(p, member)->name = name;
    bool is_shown = scope != PRINT_PACKET_HEADER && scope != PRINT_EVENT_HEADER;
    if (is_shown && (!member->name || strcmp(name + (*name == '_'), member->name) != 0))
        ctfp_tsdl_warn(p, member, ctfp_format(&p->arena, "is named '%s'", name + (*name == '_')));
}

void ctfp_tsdl_spell_scope(struct tsdl_printer *p, const struct ctfp_field *field,
                           enum tsdl_scope_index index)
{
    if (!field)
        return;
    ctfp_tsdl_spelling(p, field)->scope = index;
    if (field->kind == CTFP_VARIANT)
        name_options(p, field);
    for (size_t i = 0; i < field->child_count; i++) {
        const char *name = role_name(p, &field->children[i], index);
        if (name)
            ctfp_tsdl_spelling(p, &field->children[i])->name = name;
    }
    for (size_t i = 0; i < field->child_count; i++) {
        const struct ctfp_field *child = &field->children[i];
        bool has_members = field->kind == CTFP_STRUCT || field->kind == CTFP_INTEGER;
        bool is_only_alignment = !child->name && child->kind == CTFP_STRUCT;
        if (has_members && !is_only_alignment && !ctfp_tsdl_spelling(p, child)->name)
            name_member(p, child, index);
        ctfp_tsdl_spell_scope(p, child, index);
    }
}
