/* The field classes of final CTF 2 (section 5.3). */
#include "base/limits.h"
#include "ctf2/reader.h"

/* A null goes out by one structure, and so undoes the name before it. Gives the names left. */
static size_t reduce_path(struct ctf2_reader *r, const struct json *path, struct json **names,
                          struct ctfp_field **start)
{
    size_t count = 0;
    for (size_t i = 0; i < path->count; i++) {
        struct json *step = path->items[i];
        if (step->kind != JSON_NULL || i + 1 == path->count)
            names[count++] = ctfp_ctf2_expect(r, step, JSON_STRING);
        else if (count)
            count--;
        else if (*start && !(*start = ctfp_ctf2_structure_around(*start)) && !r->is_trial)
            ctfp_ctf2_fail(r, step->place, NULL, "there is no structure further out");
    }
    return count;
}

static void locate_key(struct ctf2_reader *r, struct json *location, struct ctfp_field *user)
{
    struct json *path = ctfp_ctf2_expect(r, ctfp_ctf2_require(r, location, "path"), JSON_ARRAY);
    struct json *origin = ctfp_ctf2_take(r, location, "origin");
    ctfp_ctf2_finish(r, location);
    if (path->count == 0)
        ctfp_ctf2_fail(r, path->place, NULL, "a path cannot be empty");

    struct ctfp_field *start = origin ? r->scopes[CTF2_CHOOSE(r, origin, ctf2_origins, 0)]
                                      : ctfp_ctf2_structure_around(user);
    struct json **names = ctfp_arena_alloc(&r->scratch, path->count, sizeof(struct json *));
    size_t count = reduce_path(r, path, names, &start);
    if (r->is_trial)
        return;
    if (origin && !start)
        ctfp_ctf2_fail(r, origin->place, NULL, "no '%s' comes before this field", origin->text);
    struct ctf2_found found = ctfp_ctf2_find(r, start, names, count, user);
    if (found.count == 0)
        ctfp_ctf2_refuse_path(r, start, names, count, path->place);
    ctfp_ctf2_set_key(r, user, &found, path->place);
}

static void read_fixed(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    ctfp_ctf2_set_width(r, field, ctfp_ctf2_require(r, type, "length"));
    field->big_endian =
        CTF2_CHOOSE(r, ctfp_ctf2_require(r, type, "byte-order"), ctf2_byte_orders, 0);
    field->is_reversed = CTF2_CHOOSE(r, ctfp_ctf2_take(r, type, "bit-order"), ctf2_bit_orders,
                                     field->big_endian) != field->big_endian;
    field->align = ctfp_ctf2_alignment(r, ctfp_ctf2_take(r, type, "alignment"), 1);
    if (!r->has_byte_order && !r->is_trial) {
        r->has_byte_order = true;
        r->model->big_endian = field->big_endian;
    }
}

static void build_bit_array(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_fixed(r, type, field);
    field->form = CTFP_FORM_BIT_ARRAY;
    field->base = 16;
    struct json *exponent = ctf2_own_attribute(r, type, "exponent-bits");
    if (!exponent)
        return;
    uint32_t most = CTFP_MIN(field->bits - 1, (uint32_t)CTFP_MAX_EXPONENT_BITS);
    field->exponent_bits = (uint8_t)ctfp_ctf2_unsigned(r, exponent, 1, most, 0);
    ctfp_ctf2_make_float(r, field, exponent->place);
}

static void build_bit_map(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_fixed(r, type, field);
    field->form = CTFP_FORM_BIT_MAP;
    field->base = 16;
    struct json *flags = ctfp_ctf2_require(r, type, "flags");
    ctfp_ctf2_set_labels(r, field, flags);
    if (!field->enumeration)
        ctfp_ctf2_fail(r, flags->place, NULL, "a bit map needs at least one flag");
}

static void build_boolean(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_fixed(r, type, field);
    ctfp_ctf2_make_boolean(field);
}

static void build_float(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    read_fixed(r, type, field);
    ctfp_ctf2_make_float(r, field, ctfp_ctf2_require(r, type, "length")->place);
}

static bool type_says(struct ctf2_reader *r, struct json *type, const char *word)
{
    return strstr(ctfp_ctf2_require(r, type, "type")->text, word);
}

static void build_integer(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    if (type_says(r, type, "variable"))
        ctfp_ctf2_make_leb128(field);
    else
        read_fixed(r, type, field);
    bool is_unsigned = type_says(r, type, "unsigned");
    field->is_signed = !is_unsigned || ctfp_ctf2_boolean(r, ctf2_own_attribute(r, type, "signed"));
    ctfp_ctf2_set_base(r, field, ctfp_ctf2_take(r, type, "preferred-display-base"));
    ctfp_ctf2_set_labels(r, field, ctfp_ctf2_take(r, type, "mappings"));
    if (is_unsigned)
        ctfp_ctf2_read_roles(r, type, field);
}

static void read_length(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    if (type_says(r, type, "dynamic"))
        locate_key(r, ctfp_ctf2_require(r, type, "length-field-location"), field);
    else
        field->length =
            ctfp_ctf2_unsigned(r, ctfp_ctf2_require(r, type, "length"), 0, UINT64_MAX, 0);
}

static void build_string(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    size_t encoding = CTF2_CHOOSE(r, ctfp_ctf2_take(r, type, "encoding"), ctf2_encodings, 0);
    field->kind = CTFP_STRING;
    field->encoding = (enum ctfp_encoding)(encoding / 2);
    field->big_endian = encoding % 2;
    field->align = 8;
    if (type_says(r, type, "null-terminated"))
        return;
    ctfp_ctf2_make_bytes(r, field, CTFP_TEXT);
    read_length(r, type, field);
}

static void build_blob(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    field->form = CTFP_FORM_BLOB;
    field->align = 8;
    field->media_type = ctfp_ctf2_string(r, ctfp_ctf2_take(r, type, "media-type"));
    ctfp_ctf2_make_bytes(r, field, CTFP_ARRAY);
    read_length(r, type, field);
    if (type_says(r, type, "static"))
        ctfp_ctf2_read_roles(r, type, field);
}

static void build_array(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    ctfp_ctf2_open(r, field, CTFP_ARRAY, 1);
    read_length(r, type, field);
    ctfp_ctf2_build(r, ctfp_ctf2_require(r, type, "element-field-class"),
                    ctfp_ctf2_add_child(r, field, NULL, field->place));
    uint32_t least = ctfp_ctf2_alignment(r, ctfp_ctf2_take(r, type, "minimum-alignment"), 1);
    field->align = CTFP_MAX(least, field->children->align);
}

static void build_structure(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    struct json *members =
        ctfp_ctf2_expect(r, ctfp_ctf2_take(r, type, "member-classes"), JSON_ARRAY);
    ctfp_ctf2_open(r, field, CTFP_STRUCT, members ? members->count : 0);
    field->align = ctfp_ctf2_alignment(r, ctfp_ctf2_take(r, type, "minimum-alignment"), 1);
    for (size_t i = 0; members && i < members->count; i++) {
        struct json *member = members->items[i];
        struct json *name = ctfp_ctf2_require(r, member, "name");
        struct ctfp_field *child =
            ctfp_ctf2_add_child(r, field, ctfp_ctf2_string(r, name), name->place);
        ctfp_ctf2_build(r, ctfp_ctf2_require(r, member, "field-class"), child);
        ctfp_ctf2_finish(r, member);
        field->align = CTFP_MAX(field->align, child->align);
    }
    if (field->parent)
        ctfp_field_join_pieces(field);
}

/* What they mean depends on the selector's sign, which an alias alone does not have. */
static void add_choices(struct ctf2_reader *r, struct ctfp_field *variant, struct json *set,
                        size_t index)
{
    if (r->is_trial)
        return;
    variant->choices.is_signed = variant->key->is_signed;
    ctfp_ctf2_add_ranges(r, set, index, &variant->choices);
}

/* The second child is taken for any value that the first is not. */
static void build_optional(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    ctfp_ctf2_open(r, field, CTFP_VARIANT, 2);
    field->form = CTFP_FORM_OPTIONAL;
    locate_key(r, ctfp_ctf2_require(r, type, "selector-field-location"), field);
    ctfp_ctf2_build(r, ctfp_ctf2_require(r, type, "field-class"),
                    ctfp_ctf2_add_child(r, field, "some", field->place));
    struct ctfp_field *none = ctfp_ctf2_add_child(r, field, "none", field->place);
    none->kind = CTFP_STRUCT;
    none->form = CTFP_FORM_NULL;

    struct ctfp_ranges *choices = &field->choices;
    struct json *set = ctfp_ctf2_take(r, type, "selector-field-ranges");
    if (r->is_trial)
        return;
    if (field->key->form != CTFP_FORM_BOOLEAN)
        add_choices(r, field, ctfp_ctf2_require(r, type, "selector-field-ranges"), 0);
    else if (set)
        ctfp_ctf2_fail(r, set->place, "remove them", "a boolean selector takes no ranges");
    else
        *CTFP_PUSH(&r->model->arena, choices->items, choices->count) =
            (struct ctfp_range){1, UINT64_MAX, 0};
    uint64_t lowest = (uint64_t)choices->is_signed << 63;
    *CTFP_PUSH(&r->model->arena, choices->items, choices->count) =
        (struct ctfp_range){lowest, lowest - 1, 1};
    ctfp_ranges_finish(choices);
}

/* Formats and filters need a name for each. */
static void name_options(struct ctf2_reader *r, struct ctfp_field *variant)
{
    for (size_t i = 0; i < variant->child_count; i++) {
        struct ctfp_field *option = &variant->children[i];
        if (option->name)
            continue;
        option->name = ctfp_format(&r->model->arena, "option_%zu", i);
        while (ctfp_map_get(&r->names, variant, option->name))
            option->name = ctfp_arena_join(&r->model->arena, option->name, "_", "");
    }
}

/* Ranges of one option may overlap, but no others. They are in the order of their starts. */
static void check_choices(struct ctf2_reader *r, const struct ctfp_field *variant)
{
    const struct ctfp_ranges *choices = &variant->choices;
    uint64_t flip = (uint64_t)choices->is_signed << 63;
    const struct ctfp_range *farthest = choices->items;
    for (size_t i = 1; i < choices->count; i++) {
        const struct ctfp_range *range = &choices->items[i];
        if (range->index != farthest->index && (range->low ^ flip) <= (farthest->high ^ flip))
            ctfp_ctf2_fail(r, variant->children[range->index].place, NULL,
                           "this option's ranges overlap those of '%.60s'",
                           variant->children[farthest->index].name);
        if ((range->high ^ flip) > (farthest->high ^ flip))
            farthest = range;
    }
}

static void build_variant(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    struct json *options = ctfp_ctf2_expect(r, ctfp_ctf2_require(r, type, "options"), JSON_ARRAY);
    if (options->count == 0)
        ctfp_ctf2_fail(r, options->place, NULL, "a variant needs at least one option");
    ctfp_ctf2_open(r, field, CTFP_VARIANT, options->count);
    locate_key(r, ctfp_ctf2_require(r, type, "selector-field-location"), field);
    for (size_t i = 0; i < options->count; i++) {
        struct json *option = options->items[i];
        add_choices(r, field, ctfp_ctf2_require(r, option, "selector-field-ranges"), i);
        const char *name = ctfp_ctf2_string(r, ctfp_ctf2_take(r, option, "name"));
        ctfp_ctf2_build(r, ctfp_ctf2_require(r, option, "field-class"),
                        ctfp_ctf2_add_child(r, field, name, option->place));
        ctfp_ctf2_finish(r, option);
    }
    name_options(r, field);
    ctfp_ranges_finish(&field->choices);
    check_choices(r, field);
}

void ctfp_ctf2_build_final(struct ctf2_reader *r, struct json *type, struct ctfp_field *field)
{
    static const struct {
        const char *name;
        ctf2_builder *build;
    } classes[] = {
        {"fixed-length-unsigned-integer", build_integer},
        {"fixed-length-signed-integer", build_integer},
        {"variable-length-unsigned-integer", build_integer},
        {"variable-length-signed-integer", build_integer},
        {"fixed-length-bit-array", build_bit_array},
        {"fixed-length-bit-map", build_bit_map},
        {"fixed-length-boolean", build_boolean},
        {"fixed-length-floating-point-number", build_float},
        {"null-terminated-string", build_string},
        {"static-length-string", build_string},
        {"dynamic-length-string", build_string},
        {"static-length-blob", build_blob},
        {"dynamic-length-blob", build_blob},
        {"static-length-array", build_array},
        {"dynamic-length-array", build_array},
        {"structure", build_structure},
        {"optional", build_optional},
        {"variant", build_variant},
    };
    const char *names[CTFP_COUNT(classes)];
    for (size_t i = 0; i < CTFP_COUNT(classes); i++)
        names[i] = classes[i].name;
    classes[CTF2_CHOOSE(r, ctfp_ctf2_require(r, type, "type"), names, 0)].build(r, type, field);
    ctfp_ctf2_read_own_attributes(r, type, field);
}
