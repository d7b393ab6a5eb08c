#include "binding/table.h"

#include "query/columns.h"

enum fixed_column {
    CYCLES,
    NS,
    RUN,
    INSTANCE,
    SALVAGED,
    FIXED_COLUMNS
};

static const struct ctfp_field fixed_fields[FIXED_COLUMNS] = {
    {.name = "cycles", .bits = 64},
    {.name = "ns", .bits = 64, .is_signed = true},
    {.name = "run", .bits = 32},
    {.name = "instance", .bits = 64},
    {.name = "salvaged",
     .bits = 1,
     .form = CTFP_FORM_BOOLEAN,
     .enumeration =
         &(const struct ctfp_enumeration){
             .ranges = {(struct ctfp_range[]){{0, 0, 0}, {1, 1, 1}}, .count = 2}}},
};

static bool has_column(const struct ctfp_arrow_table *table, size_t fixed)
{
    return fixed == INSTANCE ? table->has_instance : fixed != SALVAGED || table->has_salvaged;
}

static size_t find_column(const struct ctfp_arrow_table *table, const char *name)
{
    size_t index = 0;
    while (index < table->rows.child_count && strcmp(table->rows.children[index].name, name) != 0)
        index++;
    return index;
}

/* False if a column of that name has another type. */
static bool add_column(struct ctfp_arena *arena, struct ctfp_arrow_table *table, const char *name,
                       const struct ctfp_field *field, bool of_labels)
{
    struct ctfp_arrow_column *rows = &table->rows;
    struct ctfp_arrow_column column = ctfp_arrow_column_for(arena, name, field, of_labels);
    size_t index = find_column(table, name);
    if (index < rows->child_count)
        return ctfp_arrow_unite(arena, &rows->children[index], &column);
    *CTFP_PUSH(arena, rows->children, rows->child_count) = column;
    return true;
}

static bool may_have_instances(const ctfp_reader *reader)
{
    for (size_t i = 0; i < reader->inputs.spec_count; i++) {
        const struct ctfp_demux_spec *spec = &reader->inputs.specs[i];
        if (spec->keys ? spec->keys[spec->share].instance != 0
                       : spec->is_pipe && ctfp_may_interleave(spec->plan->model))
            return true;
    }
    return false;
}

struct ctfp_arrow_table *ctfp_arrow_table_new(struct ctfp_arena *arena, const ctfp_reader *reader,
                                              const char *name)
{
    struct ctfp_arrow_table *table = CTFP_NEW(arena, struct ctfp_arrow_table);
    *table = (struct ctfp_arrow_table){.name = name,
                                       .rows = {.name = "", .format = "+s"},
                                       .has_instance = may_have_instances(reader),
                                       .has_salvaged = reader->settings.salvage};
    for (size_t i = 0; i < FIXED_COLUMNS; i++)
        if (has_column(table, i))
            add_column(arena, table, fixed_fields[i].name, &fixed_fields[i], false);
    table->first_field = table->rows.child_count;
    return table;
}

/* The names of a field's column, and of that of its labels, which is NULL if it has none. */
struct names {
    const char *values, *labels;
};

static struct names names_of(struct ctfp_arena *arena, const struct ctfp_arrow_table *table,
                             const struct ctfp_column *field)
{
    bool is_taken = find_column(table, field->name) < table->first_field;
    const char *name = ctfp_arena_join(arena, is_taken ? "fields." : "", field->name, "");
    bool has_labels = ctfp_arrow_has_labels(field->path.field);
    return (struct names){name, has_labels ? ctfp_arena_join(arena, name, ".label", "") : NULL};
}

bool ctfp_arrow_table_widen(struct ctfp_arena *arena, struct ctfp_arrow_table *table,
                            const struct ctfp_event_class *class, struct ctfp_message *error)
{
    struct ctfp_columns fields = ctfp_columns_of(arena, class, 0);
    for (const struct ctfp_column *at = fields.items; fields.count--; at++) {
        struct names names = names_of(arena, table, at);
        if (!add_column(arena, table, names.values, at->path.field, false) ||
            (names.labels && !add_column(arena, table, names.labels, at->path.field, true))) {
            ctfp_fail(error, NULL, "the events named '%s' differ in the type of '%s'", class->name,
                      at->name);
            return ctfp_hint(error, "read their traces one at a time");
        }
    }
    return true;
}

struct ctfp_row_plan ctfp_plan_rows(struct ctfp_arena *arena, struct ctfp_arrow_table *table,
                                    const struct ctfp_event_class *class)
{
    struct ctfp_row_plan plan = {
        table, ctfp_arena_alloc(arena, table->rows.child_count, sizeof *plan.paths), true};
    struct ctfp_columns fields = ctfp_columns_of(arena, class, 0);
    for (const struct ctfp_column *at = fields.items; fields.count--; at++) {
        struct names names = names_of(arena, table, at);
        plan.paths[find_column(table, names.values)] = at->path;
        if (names.labels)
            plan.paths[find_column(table, names.labels)] = at->path;
        plan.has_only_words &= at->path.offset != CTFP_NO_INDEX &&
                               at->path.field->kind <= CTFP_FLOAT && at->path.field->bits <= 64;
    }
    return plan;
}

/* False if there is no time, or 64 bits cannot hold it. */
CTFP_INLINE bool find_ns(struct ctfp_second *second, const struct ctfp_clock *clock,
                         uint64_t cycles, uint64_t *ns)
{
    if (!clock)
        return false;
    struct ctfp_time time = ctfp_second_time(second, clock, cycles);
    int64_t sum;
    bool fits = !__builtin_mul_overflow(time.seconds, (int64_t)CTFP_NS_PER_SECOND, &sum) &&
                !__builtin_add_overflow(sum, time.nanoseconds, &sum);
    *ns = (uint64_t)sum;
    return fits;
}

/* The columns after the times, which are the same for all the events of a packet. */
static bool add_origin(struct ctfp_arrow_column *rows, const struct ctfp_arrow_table *table,
                       const struct ctfp_origin *origin, size_t count)
{
    const uint64_t values[FIXED_COLUMNS] = {[RUN] = origin->run,
                                            [INSTANCE] = origin->stream_instance,
                                            [SALVAGED] = origin->trust == CTFP_SALVAGED};
    struct ctfp_arrow_column *column = rows->children + RUN;
    uint64_t words[CTFP_COLUMN_LENGTH];
    for (size_t i = RUN; i < FIXED_COLUMNS; i++) {
        if (!has_column(table, i))
            continue;
        for (size_t k = 0; k < count; k++)
            words[k] = values[i];
        if (!ctfp_arrow_add_words(column++, &fixed_fields[i], words, count))
            return false;
    }
    rows->length += count;
    return true;
}

static bool add_time(struct ctfp_arrow_column *rows, const struct ctfp_clock *clock,
                     uint64_t cycles, struct ctfp_second *second)
{
    uint64_t ns;
    return ctfp_arrow_add(&rows->children[CYCLES], &fixed_fields[CYCLES], clock ? &cycles : NULL) &&
           ctfp_arrow_add(&rows->children[NS], &fixed_fields[NS],
                          find_ns(second, clock, cycles, &ns) ? &ns : NULL);
}

bool ctfp_add_row(struct ctfp_arrow_column *rows, const struct ctfp_row_plan *plan,
                  const struct ctfp_event *event, struct ctfp_second *second)
{
    bool good = add_time(rows, event->class->stream->clock, event->cycles, second) &&
                add_origin(rows, plan->table, event->origin, 1);
    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    for (size_t i = plan->table->first_field; good && i < rows->child_count; i++) {
        const struct ctfp_path *path = &plan->paths[i];
        good = ctfp_arrow_add(&rows->children[i], path->field,
                              path->field ? ctfp_path_follow_on(path, event, &trail) : NULL);
    }
    return good;
}

/* A block's times rise, so if its first and last fit, all do. */
static bool add_times(struct ctfp_arrow_column *rows, const struct ctfp_block *block,
                      struct ctfp_second *second)
{
    const struct ctfp_clock *clock = block->shortcut->event->stream->clock;
    size_t count = block->count;
    uint64_t cycles[CTFP_COLUMN_LENGTH], ns[CTFP_COLUMN_LENGTH], first, last;
    const struct ctfp_packed_event *events = block->packed->events;
    for (size_t i = 0; i < count; i++)
        cycles[i] = events[block->members[i]].cycles;
    if (!find_ns(second, clock, events[block->members[0]].cycles, &first) ||
        !find_ns(second, clock, events[block->members[count - 1]].cycles, &last)) {
        bool good = true;
        for (size_t i = 0; good && i < count; i++)
            good = add_time(rows, clock, cycles[i], second);
        return good;
    }
    uint64_t period = clock->ns_per_cycle;
    for (size_t i = 0; period && i < count; i++)
        ns[i] = first + (cycles[i] - cycles[0]) * period;
    for (size_t i = 0; !period && i < count; i++)
        find_ns(second, clock, cycles[i], &ns[i]);
    return ctfp_arrow_add_words(&rows->children[CYCLES], &fixed_fields[CYCLES], cycles, count) &&
           ctfp_arrow_add_words(&rows->children[NS], &fixed_fields[NS], ns, count);
}

bool ctfp_add_group(struct ctfp_arrow_column *rows, const struct ctfp_row_plan *plan,
                    const struct ctfp_packed *packed, const struct ctfp_event_group *group,
                    struct ctfp_second *second)
{
    bool good = true;
    struct ctfp_block block;
    uint64_t words[CTFP_COLUMN_LENGTH];
    for (size_t first = 0; good && first < group->count; first += block.count) {
        ctfp_block_start(&block, packed, group, first);
        good = add_times(rows, &block, second) &&
               add_origin(rows, plan->table, packed->origin, block.count);
        for (size_t i = plan->table->first_field; good && i < rows->child_count; i++) {
            const struct ctfp_path *path = &plan->paths[i];
            if (path->field)
                ctfp_block_column(&block, path->offset, words);
            good = ctfp_arrow_add_words(&rows->children[i], path->field, path->field ? words : NULL,
                                        block.count);
        }
    }
    return good;
}
