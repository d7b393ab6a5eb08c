/*
 * The field types and field paths of the CTF 2 proposal (layer 1).
 *
 * Where its text is unclear: a scope that is no structure is one field named `value`; an array or a
 * variant has only the alignment that it states; a union has the largest of its own and its
 * members'; and a union whose members end in different places is refused, or is damage if that
 * depends on the data.
 */
#include "ctf2/reader.h"

/* The text's own example gives one name with no array around it. */
static struct json **path_names(struct ctf2_reader *r, struct json **path, size_t *count)
{
    *count = 1;
    if ((*path)->kind == JSON_STRING)
        return path;
    *count = ctfp_ctf2_expect(r, *path, JSON_ARRAY)->count;
    for (size_t i = 0; i < *count; i++)
        ctfp_ctf2_expect(r, (*path)->items[i], JSON_STRING);
    return (*path)->items;
}

struct ctf2_found ctfp_ctf2_follow_absolute(struct ctf2_reader *r, struct json *path,
                                            const struct ctfp_field *user, enum ctf2_scope *scope)
{
    static const char *const scopes[] = {
        "trace-packet-header",
        "data-stream-packet-context",
        "data-stream-event-record-header",
        "data-stream-event-record-context",
        "event-record-context",
        "event-record-payload",
    };
    struct json *name = ctfp_ctf2_require(r, path, "scope");
    struct json *steps = ctfp_ctf2_require(r, path, "path");
    ctfp_ctf2_finish(r, path);
    *scope = (enum ctf2_scope)CTF2_CHOOSE(r, name, scopes, 0);
    struct ctfp_field *start = r->scopes[*scope];
    if (!start)
        ctfp_ctf2_fail(r, name->place, NULL, "no '%s' comes before this", name->text);
    /* A scope that is no structure has been put in one, which has no names in the map. */
    if (start->kind == CTFP_STRUCT && start->child_count == 1 &&
        !ctfp_map_get(&r->names, start, start->children->name))
        start = start->children;

    size_t count;
    struct json **names = path_names(r, &steps, &count);
    struct ctf2_found found = ctfp_ctf2_find(r, start, names, count, user);
    if (found.count == 0)
        ctfp_ctf2_refuse_path(r, start, names, count, steps->place);
    return found;
}

/* From the nearest structure or union in which it leads anywhere. */
static struct ctf2_found follow_relative(struct ctf2_reader *r, struct json *path,
                                         const struct ctfp_field *user)
{
    size_t count;
    struct json **names = path_names(r, &path, &count);
    struct ctfp_field *nearest = ctfp_ctf2_structure_around(user);
    for (struct ctfp_field *start = nearest; start; start = ctfp_ctf2_structure_around(start)) {
        struct ctf2_found found = ctfp_ctf2_find(r, start, names, count, user);
        if (found.count)
            return found;
        if (count && ctfp_map_get(&r->names, start, names[0]->text))
            nearest = start;
    }
    ctfp_ctf2_refuse_path(r, nearest, names, count, path->place);
}

static struct ctf2_found locate_key(struct ctf2_reader *r, struct json *path,
                                    struct ctfp_field *user)
{
    enum ctf2_scope scope;
    if (r->is_trial)
        return (struct ctf2_found){0};
    struct ctf2_found found = path->kind == JSON_OBJECT
                                  ? ctfp_ctf2_follow_absolute(r, path, user, &scope)
                                  : follow_relative(r, path, user);
    ctfp_ctf2_set_key(r, user, &found, path->place);
    return found;
}

static const char *kind_of(struct ctf2_reader *r, struct json *type)
{
    return ctfp_ctf2_string(r, ctfp_ctf2_require(r, type, "field-type"));
}

static void read_alignment(struct ctf2_reader *r, struct json *type, struct ctfp_field *field,
                           uint32_t least)
{
    field->align = ctfp_ctf2_alignment(r, ctfp_ctf2_take(r, type, "alignment"), least);
}

static void read_byte_order(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    enum {
        DEFAULT = 2
    };
    static const char *const orders[] = {"le", "be", [DEFAULT] = "default"};
    size_t order = CTF2_CHOOSE(r, ctfp_ctf2_take(r, type, "byte-order"), orders, DEFAULT);
    if (order == DEFAULT && !r->has_byte_order && !r->is_trial)
        ctfp_ctf2_fail(r, type->place,
                       "give it a 'byte-order', or the trace a 'default-byte-order'",
                       "this field has no byte order");
    field->big_endian = order == DEFAULT ? r->model->big_endian : order;
}

/* Each kind of number but a float has a twin of variable length, whose name starts with "var". */
static void read_bits(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    bool is_variable = strncmp(kind_of(r, type), "var", 3) == 0;
    if (is_variable) {
        ctfp_ctf2_make_leb128(field);
    } else {
        ctfp_ctf2_set_width(r, field, ctfp_ctf2_require(r, type, "size"));
        read_byte_order(r, type, field);
    }
    read_alignment(r, type, field, is_variable ? 8 : 1);
}

static void build_null(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    field->kind = CTFP_STRUCT;
    field->form = CTFP_FORM_NULL;
    read_alignment(r, type, field, 1);
}

static void build_bit_array(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_bits(r, type, field);
    field->form = CTFP_FORM_BIT_ARRAY;
    field->base = 16;
}

static void build_boolean(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_bits(r, type, field);
    ctfp_ctf2_make_boolean(field);
}

/* The text calls a variable-length enumeration both "varenum" and "varint". */
static void build_integer(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_bits(r, type, field);
    field->is_signed = ctfp_ctf2_boolean(r, ctfp_ctf2_take(r, type, "signed"));
    ctfp_ctf2_set_base(r, field, ctfp_ctf2_attribute(r, type, CTF2_PROPOSAL_NAMESPACE, "base"));
    if (strstr(kind_of(r, type), "enum"))
        ctfp_ctf2_set_labels(r, field, ctfp_ctf2_require(r, type, "members"));
    else if (field->is_leb128)
        ctfp_ctf2_set_labels(r, field, ctfp_ctf2_take(r, type, "members"));
}

static void build_float(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_bits(r, type, field);
    ctfp_ctf2_make_float(r, field, ctfp_ctf2_require(r, type, "size")->place);
}

static void build_string(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    field->kind = CTFP_STRING;
    read_alignment(r, type, field, 8);
}

/* Its own alignment is only what it states. Each element then has its own. */
static void build_array(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    const char *kind = kind_of(r, type);
    struct json *length = ctfp_ctf2_require(r, type, "length");
    field->kind = CTFP_ARRAY;
    read_alignment(r, type, field, 1);
    if (strstr(kind, "sequence"))
        locate_key(r, length, field);
    else
        field->length = ctfp_ctf2_unsigned(r, length, 0, UINT64_MAX, 0);

    if (strstr(kind, "text")) {
        field->big_endian = r->model->big_endian;
        ctfp_ctf2_make_bytes(r, field, CTFP_TEXT);
        return;
    }
    ctfp_ctf2_open(r, field, CTFP_ARRAY, 1);
    ctfp_ctf2_build(r, ctfp_ctf2_require(r, type, "element-field-type"),
                    ctfp_ctf2_add_child(r, field, NULL, field->place));
}

static ctf2_builder *find_builder(struct ctf2_reader *r, struct json *type, bool must_exist);

/* A union is how the proposal lets a later revision add a type, with a known one beside it. */
static bool is_passed_over(struct ctf2_reader *r, const struct ctfp_field *parent,
                           struct json *type)
{
    if (parent->form != CTFP_FORM_UNION || type->kind != JSON_OBJECT ||
        find_builder(r, type, false))
        return false;
    if (!r->is_trial)
        ctfp_tell(r->listener, CTFP_WARNING, type->place, NULL,
                  "this member of a union is left out, since its type '%.60s' is not known",
                  kind_of(r, type));
    return true;
}

static void read_children(struct ctf2_reader *r, struct json *list, struct ctfp_field *field,
                          enum ctfp_field_kind kind)
{
    size_t count = list ? ctfp_ctf2_expect(r, list, JSON_ARRAY)->count : 0;
    ctfp_ctf2_open(r, field, kind, count);
    for (size_t i = 0; i < count; i++) {
        struct json *name = ctfp_ctf2_require(r, list->items[i], "name");
        struct json *type = ctfp_ctf2_require(r, list->items[i], "field-type");
        ctfp_ctf2_finish(r, list->items[i]);
        if (is_passed_over(r, field, type))
            continue;
        struct ctfp_field *child =
            ctfp_ctf2_add_child(r, field, ctfp_ctf2_string(r, name), name->place);
        ctfp_ctf2_build(r, type, child);
        if (kind == CTFP_STRUCT)
            field->align = CTFP_MAX(field->align, child->align);
    }
}

static void build_struct(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_alignment(r, type, field, 1);
    read_children(r, ctfp_ctf2_take(r, type, "fields"), field, CTFP_STRUCT);
}

static void build_union(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    struct json *members = ctfp_ctf2_require(r, type, "fields");
    field->form = CTFP_FORM_UNION;
    read_alignment(r, type, field, 1);
    read_children(r, members, field, CTFP_STRUCT);
    if (field->child_count == 0)
        ctfp_ctf2_fail(r, members->place, NULL, "a union needs at least one field of a known type");

    /* Where a size depends on the data, the decoder checks. */
    uint64_t bits = CTFP_VARIABLE_SIZE;
    for (size_t i = 0; i < field->child_count && !r->is_trial; i++) {
        uint64_t own = ctfp_field_end(&field->children[i], 0);
        if (own != bits && own != CTFP_VARIABLE_SIZE && bits != CTFP_VARIABLE_SIZE)
            ctfp_ctf2_fail(r, field->children[i].place, NULL,
                           "the fields of a union must be of one size");
        bits = CTFP_MIN(bits, own);
    }
}

static struct ctfp_ranges match_choices(struct ctf2_reader *r, const struct ctfp_field *variant,
                                        const struct ctfp_field *tag, struct ctfp_place place)
{
    const struct ctfp_enumeration *labels = tag->enumeration;
    if (!labels)
        ctfp_ctf2_fail(r, place, "its labels name the choices", "a tag must be an enumeration");
    ctfp_ctf2_spend(r, labels->ranges.count + labels->label_count, place);
    for (size_t i = 0; i < labels->label_count; i++)
        ctfp_map_add(&r->names, &r->scratch, labels, labels->labels[i], (void *)tag);
    for (size_t i = 0; i < variant->child_count; i++)
        if (!ctfp_map_get(&r->names, labels, variant->children[i].name))
            ctfp_ctf2_fail(
                r, variant->children[i].place,
                ctfp_ctf2_suggest(r, ctfp_map_nearest(&r->names, labels, variant->children[i].name),
                                  NULL),
                "the tag has no label '%.60s'", variant->children[i].name);

    struct ctfp_ranges choices = {.is_signed = tag->is_signed};
    for (size_t i = 0; i < labels->ranges.count; i++) {
        struct ctfp_range range = labels->ranges.items[i];
        const struct ctfp_field *choice =
            ctfp_map_get(&r->names, variant, labels->labels[range.index]);
        if (choice)
            *CTFP_PUSH(&r->model->arena, choices.items, choices.count) =
                (struct ctfp_range){range.low, range.high, (size_t)(choice - variant->children)};
    }
    ctfp_ranges_finish(&choices);
    return choices;
}

static bool are_same(const struct ctfp_ranges *a, const struct ctfp_ranges *b)
{
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static void build_variant(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    struct json *path = ctfp_ctf2_require(r, type, "tag");
    struct json *choices = ctfp_ctf2_require(r, type, "choices");
    field->kind = CTFP_VARIANT;
    read_alignment(r, type, field, 1);
    struct ctf2_found tags = locate_key(r, path, field);
    read_children(r, choices, field, CTFP_VARIANT);
    if (field->child_count == 0)
        ctfp_ctf2_fail(r, choices->place, NULL, "a variant needs at least one choice");
    for (size_t i = 0; i < tags.count; i++) {
        struct ctfp_ranges matched = match_choices(r, field, tags.fields[i], path->place);
        if (i && !are_same(&matched, &field->choices))
            ctfp_ctf2_fail(r, path->place, NULL,
                           "this leads to tags whose labels have different values, which is not "
                           "supported");
        field->choices = matched;
    }
}

/* One of the text's examples has "integer" for "int". */
static ctf2_builder *find_builder(struct ctf2_reader *r, struct json *type, bool must_exist)
{
    static const struct {
        const char *name;
        ctf2_builder *build;
    } types[] = {
        {"int", build_integer},        {"integer", build_integer},       {"varint", build_integer},
        {"enum", build_integer},       {"varenum", build_integer},       {"null", build_null},
        {"bitarray", build_bit_array}, {"varbitarray", build_bit_array}, {"bool", build_boolean},
        {"varbool", build_boolean},    {"float", build_float},           {"string", build_string},
        {"array", build_array},        {"textarray", build_array},       {"sequence", build_array},
        {"textsequence", build_array}, {"struct", build_struct},         {"union", build_union},
        {"variant", build_variant},
    };
    const char *kind = kind_of(r, type);
    const char *names[CTFP_COUNT(types)];
    for (size_t i = 0; i < CTFP_COUNT(types); i++) {
        names[i] = types[i].name;
        if (strcmp(kind, names[i]) == 0)
            return types[i].build;
    }
    if (must_exist)
        CTF2_CHOOSE(r, ctfp_ctf2_require(r, type, "field-type"), names, 0);
    return NULL;
}

void ctfp_ctf2_build_proposal(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    find_builder(r, type, true)(r, type, field);
}
