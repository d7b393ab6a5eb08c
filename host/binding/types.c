/* Which of Arrow's types each field has. */
#include "base/page.h"
#include "binding/column.h"

static void describe_number(struct ctfp_arena *arena, struct ctfp_arrow_column *column,
                            const struct ctfp_field *field)
{
    static const char *const formats[2][4] = {{"C", "S", "I", "L"}, {"c", "s", "i", "l"}};
    size_t size = field->bits > 32 ? 3 : field->bits > 16 ? 2 : field->bits > 8;
    column->format = formats[field->is_signed][size];
    column->width = (size_t)1 << size;
    if (field->form == CTFP_FORM_BOOLEAN) {
        column->format = "b";
        column->width = 0;
    } else if (field->kind == CTFP_FLOAT) {
        column->format = "g";
        column->width = sizeof(double);
    } else if (field->bits > 64) {
        column->width = (field->bits + 7) / 8;
        column->format = ctfp_format(arena, "w:%zu", column->width);
    }
}

static const struct ctfp_field *content_of(const struct ctfp_field *field)
{
    while (field->form == CTFP_FORM_OPTIONAL)
        field = field->children;
    return field;
}

bool ctfp_arrow_has_labels(const struct ctfp_field *field)
{
    field = content_of(field);
    return field->kind == CTFP_ARRAY ? ctfp_arrow_has_labels(field->children)
                                     : field->enumeration && field->form == CTFP_FORM_PLAIN;
}

static void add_labels(struct ctfp_arena *arena, struct ctfp_arrow_dictionary *dictionary,
                       const struct ctfp_enumeration *enumeration)
{
    for (size_t i = 0; i < dictionary->translation_count; i++)
        if (dictionary->translations[i].enumeration == enumeration)
            return;
    uint64_t *indexes = ctfp_arena_alloc(arena, enumeration->label_count, sizeof *indexes);
    for (size_t i = 0; i < enumeration->label_count; i++) {
        const char *label = enumeration->labels[i];
        const uint64_t *known = ctfp_map_add(&dictionary->indexes, arena, NULL, label, &indexes[i]);
        indexes[i] = known ? *known : dictionary->label_count;
        if (!known)
            *CTFP_PUSH(arena, dictionary->labels, dictionary->label_count) = label;
    }
    *CTFP_PUSH(arena, dictionary->translations, dictionary->translation_count) =
        (struct ctfp_translation){enumeration, indexes};
}

static void add_child(struct ctfp_arena *arena, struct ctfp_arrow_column *column, const char *name,
                      const struct ctfp_field *field, bool of_labels)
{
    struct ctfp_arrow_column child = ctfp_arrow_column_for(arena, name, field, of_labels);
    *CTFP_PUSH(arena, column->children, column->child_count) = child;
}

/* A variant is a structure whose other options are null. Parquet has no empty structure. */
static void describe_members(struct ctfp_arena *arena, struct ctfp_arrow_column *column,
                             const struct ctfp_field *field)
{
    for (size_t i = 0; i < field->child_count; i++) {
        const struct ctfp_field *member = &field->children[i];
        if (member->role == CTFP_ROLE_PADDING)
            continue;
        add_child(arena, column, member->name, member, false);
        if (ctfp_arrow_has_labels(member))
            add_child(arena, column, ctfp_arena_join(arena, member->name, ".label", ""), member,
                      true);
    }
    column->format = column->child_count ? "+s" : "n";
}

struct ctfp_arrow_column ctfp_arrow_column_for(struct ctfp_arena *arena, const char *name,
                                               const struct ctfp_field *field, bool of_labels)
{
    field = content_of(field);
    struct ctfp_arrow_column column = {.name = name, .format = "u"};
    if (field->kind == CTFP_ARRAY) {
        column.format = "+l";
        add_child(arena, &column, "item", field->children, of_labels);
    } else if (field->kind >= CTFP_STRUCT) {
        describe_members(arena, &column, field);
    } else if (of_labels) {
        column.format = "i";
        column.width = sizeof(int32_t);
        column.dictionary = CTFP_NEW(arena, struct ctfp_arrow_dictionary);
        add_labels(arena, column.dictionary, field->enumeration);
    } else if (field->bits) {
        describe_number(arena, &column, field);
    }
    return column;
}

bool ctfp_arrow_unite(struct ctfp_arena *arena, struct ctfp_arrow_column *column,
                      const struct ctfp_arrow_column *other)
{
    bool is_same = !strcmp(column->name, other->name) && !strcmp(column->format, other->format) &&
                   column->child_count == other->child_count &&
                   !column->dictionary == !other->dictionary;
    if (is_same && column->dictionary)
        add_labels(arena, column->dictionary, other->dictionary->translations->enumeration);
    for (size_t i = 0; is_same && i < column->child_count; i++)
        is_same = ctfp_arrow_unite(arena, &column->children[i], &other->children[i]);
    return is_same;
}

struct ctfp_arrow_column ctfp_arrow_column_like(struct ctfp_arena *arena,
                                                const struct ctfp_arrow_column *column)
{
    size_t count = column->child_count;
    struct ctfp_arrow_column *children = ctfp_arena_alloc(arena, count, sizeof *children);
    for (size_t i = 0; i < count; i++)
        children[i] = ctfp_arrow_column_like(arena, &column->children[i]);
    return (struct ctfp_arrow_column){column->name,       column->format, column->width,
                                      column->dictionary, children,       .child_count = count};
}
