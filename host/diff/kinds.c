/* Matches the events and fields of two traces by name, and lays out their records. */
#include "diff/kinds.h"

#include <fnmatch.h>

#include "query/columns.h"

const struct ctfp_field ctfp_instance_field = {.name = "$instance", .bits = 64, .base = 10};

struct planner {
    struct ctfp_kinds *kinds;
    struct ctfp_arena *arena;
    struct ctfp_map by_name;
    bool has_instances;
};

static bool has_several_instances(const ctfp_reader *reader)
{
    const struct ctfp_stream_key *first = NULL;
    for (size_t i = 0; i < reader->inputs.spec_count; i++) {
        const struct ctfp_demux_spec *spec = &reader->inputs.specs[i];
        const struct ctfp_stream_key *key = spec->keys ? &spec->keys[spec->share] : NULL;
        first = first ? first : key;
        if (key ? key->instance != first->instance
                : spec->is_pipe && ctfp_may_interleave(spec->plan->model))
            return true;
    }
    return false;
}

static struct ctfp_columns fields_of(struct planner *p, const struct ctfp_event_class *class)
{
    struct ctfp_columns fields = ctfp_columns_of(p->arena, class, 0);
    if (p->has_instances)
        *CTFP_PUSH(p->arena, fields.items, fields.count) = (struct ctfp_column){
            ctfp_instance_field.name, {&ctfp_instance_field, .offset = CTFP_NO_INDEX}};
    return fields;
}

/* Its count of fields if it has none such. */
static size_t find_field(const struct ctfp_kind_of_event *kind, const char *name)
{
    size_t index = 0;
    while (index < kind->field_count && strcmp(kind->fields[index].name, name) != 0)
        index++;
    return index;
}

static bool have_other_labels(const struct ctfp_enumeration *a, const struct ctfp_enumeration *b)
{
    if (!a || !b || a->ranges.count != b->ranges.count)
        return a && b;
    for (size_t i = 0; i < a->ranges.count; i++) {
        const struct ctfp_range *x = &a->ranges.items[i], *y = &b->ranges.items[i];
        if (x->low != y->low || x->high != y->high ||
            strcmp(a->labels[x->index], b->labels[y->index]) != 0)
            return true;
    }
    return false;
}

static void add_declaration(struct ctfp_kind_field *field, size_t side,
                            const struct ctfp_path *path)
{
    const struct ctfp_field *own = path->field;
    field->declared[side] = field->declared[side] ? field->declared[side] : own;
    field->narrowest = field->class_count++ ? CTFP_MIN(field->narrowest, own->bits) : own->bits;
    field->widest[own->is_signed] = CTFP_MAX(field->widest[own->is_signed], own->bits);
    field->has_labels |= have_other_labels(own->enumeration, field->enumeration);
    field->enumeration = field->enumeration ? field->enumeration : own->enumeration;
    field->is_text |= field->has_labels || path->offset == CTFP_NO_INDEX ||
                      own->kind != CTFP_INTEGER || own->form == CTFP_FORM_BOOLEAN;
}

static struct ctfp_kind_of_event *add_class(struct planner *p, size_t side,
                                            const struct ctfp_event_class *class)
{
    struct ctfp_kind_of_event *kind = ctfp_map_get(&p->by_name, NULL, class->name);
    if (!kind) {
        kind = CTFP_NEW(p->arena, struct ctfp_kind_of_event);
        *kind = (struct ctfp_kind_of_event){.name = class->name, .number = p->kinds->count};
        *CTFP_PUSH(p->arena, p->kinds->items, p->kinds->count) = kind;
        ctfp_map_add(&p->by_name, p->arena, NULL, class->name, kind);
    }
    kind->class_count++;
    struct ctfp_columns fields = fields_of(p, class);
    for (size_t i = 0; i < fields.count; i++) {
        size_t index = find_field(kind, fields.items[i].name);
        if (index == kind->field_count)
            CTFP_PUSH(p->arena, kind->fields, kind->field_count)->name = fields.items[i].name;
        add_declaration(&kind->fields[index], side, &fields.items[i].path);
    }
    return kind;
}

/* A structure's name stands for all that is in it. */
static bool fits(struct ctfp_arena *arena, const char *glob, const char *name)
{
    return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0 ||
           fnmatch(ctfp_arena_join(arena, glob, ".*", ""), name, 0) == 0;
}

static bool ignore(struct planner *p, const char *glob, struct ctfp_message *error)
{
    struct ctfp_spelling spelling = {.typed = glob};
    bool fits_any = false;
    for (size_t i = 0; i < p->kinds->count; i++) {
        struct ctfp_kind_of_event *kind = p->kinds->items[i];
        for (size_t k = 0; k < kind->field_count; k++) {
            const char *name = kind->fields[k].name;
            const char *full = ctfp_arena_join(p->arena, kind->name, ".", name);
            if (fits(p->arena, glob, name) || (strchr(glob, '.') && fits(p->arena, glob, full)))
                kind->fields[k].is_ignored = fits_any = true;
            ctfp_spelling_offer(&spelling, strchr(glob, '.') ? full : name);
        }
    }
    if (fits_any)
        return true;
    ctfp_fail(error, NULL, "no event that is compared has a field '%s'", glob);
    return spelling.best && ctfp_hint(error, "did you mean '%s'?", spelling.best);
}

/* An ignored field keeps its room, so that its neighbours lie as they do in a packet. */
static void lay_out(struct ctfp_kind_of_event *kind, unsigned position)
{
    for (size_t i = 0; i < kind->field_count; i++) {
        struct ctfp_kind_field *field = &kind->fields[i];
        /* Beside a signed integer, an unsigned one needs a bit more. */
        field->bits = CTFP_MAX(field->widest[true], field->widest[false] + !!field->widest[true]);
        field->is_text |= field->class_count < kind->class_count ||
                          field->bits > CTFP_WIDEST_PACKED ||
                          ctfp_words_for(field->bits) != ctfp_words_for(field->narrowest);
        kind->has_text |= field->is_text && !field->is_ignored;
        field->position = position;
        position += field->is_text ? 0 : field->bits;
    }
    kind->word_count = (position + CTFP_RECORD_BITS - 1) / CTFP_RECORD_BITS;
}

static void cut_into_pieces(struct ctfp_arena *arena, struct ctfp_recipe *recipe,
                            const struct ctfp_kind_field *field, size_t offset)
{
    for (unsigned done = 0, bits; done < field->bits; done += bits) {
        unsigned position = field->position + done, shift = position % CTFP_RECORD_BITS;
        bits = CTFP_MIN(CTFP_MIN(field->bits - done, 64 - done % 64), CTFP_RECORD_BITS - shift);
        *CTFP_PUSH(arena, recipe->pieces, recipe->piece_count) =
            (struct ctfp_record_piece){ctfp_mask(bits), (uint32_t)offset + done / 64,
                                       position / CTFP_RECORD_BITS, done % 64, (uint8_t)shift};
    }
}

static void write_recipe(struct planner *p, struct ctfp_recipe *recipe,
                         const struct ctfp_event_class *class)
{
    const struct ctfp_kind_of_event *kind = recipe->kind;
    recipe->paths = ctfp_arena_alloc(p->arena, kind->field_count, sizeof *recipe->paths);
    struct ctfp_columns fields = fields_of(p, class);
    for (size_t i = 0; i < fields.count; i++) {
        size_t index = find_field(kind, fields.items[i].name);
        recipe->paths[index] = fields.items[i].path;
        if (!kind->fields[index].is_text && !kind->fields[index].is_ignored)
            cut_into_pieces(p->arena, recipe, &kind->fields[index], fields.items[i].path.offset);
    }
}

bool ctfp_plan_kinds(struct ctfp_kinds *kinds, struct ctfp_arena *arena,
                     ctfp_reader *const readers[CTFP_SIDES],
                     const struct ctfp_diff_options *options, struct ctfp_message *error)
{
    struct planner p = {kinds, arena,
                        .has_instances =
                            has_several_instances(readers[0]) || has_several_instances(readers[1])};
    for (size_t side = 0; side < CTFP_SIDES; side++) {
        const struct ctfp_catalog *catalog = &readers[side]->catalog;
        kinds->recipes[side] = ctfp_arena_alloc(arena, catalog->count, sizeof(struct ctfp_recipe));
        for (size_t i = 0; i < catalog->count; i++)
            if (ctfp_may_appear(catalog, i))
                kinds->recipes[side][i].kind = add_class(&p, side, catalog->classes[i]);
    }
    for (size_t i = 0; i < options->ignore_count; i++)
        if (!ignore(&p, options->ignore[i], error))
            return false;

    kinds->number_bits = 1;
    while (kinds->count >> kinds->number_bits)
        kinds->number_bits++;
    for (size_t i = 0; i < kinds->count; i++)
        lay_out(kinds->items[i], kinds->number_bits);
    for (size_t side = 0; side < CTFP_SIDES; side++)
        for (size_t i = 0; i < readers[side]->catalog.count; i++)
            if (kinds->recipes[side][i].kind)
                write_recipe(&p, &kinds->recipes[side][i], readers[side]->catalog.classes[i]);
    return true;
}
