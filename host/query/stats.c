#include "query/stats.h"

#include <stdlib.h>

#include "query/columns.h"
#include "query/groups.h"

enum {
    MOST_ROWS = 256,
    LARGEST_PART = 512 << 10, /* about a hundred classes; there are dozens of parts at a time */
};

/* Mirrors a field, and leads its values to their statistics. */
struct route {
    struct ctfp_field_stats *stats; /* of a number or a text */
    struct route *children;
};

struct simple_route {
    struct ctfp_field_stats *stats;
    size_t offset;
    const struct ctfp_path *in_packet; /* if it is of the packet's context; else NULL */
};

struct ctfp_class_tally {
    struct ctfp_class_stats *stats; /* NULL until the class is met */
    /* Integers and texts at fixed places, which is most fields, are added a column at a time. */
    const uint64_t **rows;
    size_t row_count;
    uint64_t row_bits;
    struct simple_route *simple;
    size_t simple_count;
    struct ctfp_path *paths;
    struct route *routes;
    size_t route_count;
    bool needs_rows; /* some field is no column of a packed event */
};

static void make_tallies(void *context)
{
    struct ctfp_stats *stats = context;
    stats->tallies = ctfp_arena_alloc(&stats->arena, stats->catalog->count, sizeof *stats->tallies);
}

static void make_all(void *context)
{
    struct ctfp_stats *stats = context;
    const struct ctfp_catalog *catalog = stats->catalog;
    make_tallies(stats);
    stats->losses = ctfp_arena_alloc(&stats->arena, CTFP_LISTED_LOSSES, sizeof *stats->losses);
    struct ctfp_map seen = {0};
    for (size_t i = 0; i < catalog->count; i++)
        if (ctfp_map_add(&seen, &stats->arena, NULL, catalog->classes[i]->name, stats))
            stats->has_namesakes = true;
}

static struct ctfp_stats *new_stats(const struct ctfp_catalog *catalog, void (*build)(void *stats))
{
    struct ctfp_stats *stats = calloc(1, sizeof *stats);
    if (!stats)
        return NULL;
    stats->catalog = catalog;
    if (ctfp_arena_try(&stats->arena, build, stats))
        return stats;
    ctfp_stats_free(stats);
    return NULL;
}

struct ctfp_stats *ctfp_stats_new(const struct ctfp_catalog *catalog)
{
    return new_stats(catalog, make_all);
}

void ctfp_stats_free(struct ctfp_stats *stats)
{
    if (!stats)
        return;
    ctfp_coverage_free(&stats->coverage);
    ctfp_arena_free(&stats->arena);
    free(stats);
}

/* A namesake of another type gains a mark, so that their values are not mixed. */
static struct ctfp_field_stats *field_named(struct ctfp_stats *stats,
                                            struct ctfp_class_stats *class, const char *name,
                                            const struct ctfp_field *field)
{
    struct ctfp_field_stats *found;
    while ((found = ctfp_map_get(&stats->names, class, name)) &&
           !ctfp_field_stats_suit(found, field))
        name = ctfp_arena_join(&stats->arena, name, "'", "");
    if (found)
        return found;
    found = ctfp_field_stats_new(&stats->arena, name, field);
    stats->depends_on_order |= found->least_words != NULL;
    ctfp_map_add(&stats->names, &stats->arena, class, name, found);
    *CTFP_PUSH(&stats->arena, class->fields, class->field_count) = found;
    return found;
}

static struct route make_route(struct ctfp_stats *stats, struct ctfp_class_stats *class,
                               const char *name, const struct ctfp_field *field)
{
    if (field->kind != CTFP_STRUCT && field->kind != CTFP_VARIANT && field->kind != CTFP_ARRAY)
        return (struct route){.stats = field_named(stats, class, name, field)};
    struct route *children = ctfp_arena_alloc(&stats->arena, field->child_count, sizeof *children);
    for (size_t i = 0; i < field->child_count; i++) {
        const struct ctfp_field *child = &field->children[i];
        bool has_own_name = child->name && field->form != CTFP_FORM_OPTIONAL;
        if (child->role != CTFP_ROLE_PADDING)
            children[i] = make_route(
                stats, class,
                has_own_name ? ctfp_arena_join(&stats->arena, name, ".", child->name) : name,
                child);
    }
    return (struct route){.children = children};
}

static const uint64_t *follow_route(const struct route *route, const struct ctfp_field *field,
                                    const uint64_t *values)
{
    if (route->stats)
        return ctfp_field_stats_add(route->stats, values, 1);
    if (!route->children)
        return ctfp_field_skip(field, values);
    if (field->kind == CTFP_VARIANT)
        return follow_route(&route->children[*values], &field->children[*values], values + 1);
    uint64_t rounds = field->kind == CTFP_STRUCT ? 1 : field->key ? *values++ : field->length;
    if (field->kind == CTFP_ARRAY && route->children->stats)
        return ctfp_field_stats_add(route->children->stats, values, (size_t)rounds);
    for (; rounds; rounds--)
        for (size_t i = 0; i < field->child_count; i++)
            values = follow_route(&route->children[i], &field->children[i], values);
    return values;
}

struct meeting {
    struct ctfp_stats *stats;
    const struct ctfp_event_class *class;
};

static void meet_class(void *context)
{
    const struct meeting *meeting = context;
    struct ctfp_stats *stats = meeting->stats;
    struct ctfp_arena *arena = &stats->arena;
    struct ctfp_class_stats *fresh = CTFP_NEW(arena, struct ctfp_class_stats);
    fresh->name = meeting->class->name;
    fresh->stream = meeting->class->stream->id;
    struct ctfp_class_stats *known = ctfp_map_add(&stats->names, arena, NULL, fresh->name, fresh);
    stats->depends_on_order |= known != NULL;

    struct ctfp_columns columns =
        stats->skips_fields ? (struct ctfp_columns){0} : ctfp_columns_of(arena, meeting->class, 0);
    struct ctfp_class_tally tally = {
        .stats = known ? known : fresh,
        .rows = ctfp_arena_alloc(arena, MOST_ROWS, sizeof *tally.rows),
        .simple = ctfp_arena_alloc(arena, columns.count, sizeof *tally.simple),
        .paths = ctfp_arena_alloc(arena, columns.count, sizeof *tally.paths),
        .routes = ctfp_arena_alloc(arena, columns.count, sizeof *tally.routes),
    };
    for (size_t i = 0; i < columns.count; i++) {
        struct ctfp_path path = columns.items[i].path;
        const struct ctfp_field *field = path.field;
        struct route route = make_route(stats, tally.stats, columns.items[i].name, field);
        bool is_word = field->kind == CTFP_INTEGER && field->bits <= 64;
        bool is_fixed = path.offset != CTFP_NO_INDEX;
        tally.needs_rows |= !is_word || !is_fixed;
        if ((is_word || ctfp_is_text_field(field)) && is_fixed) {
            tally.simple[tally.simple_count++] =
                (struct simple_route){route.stats, path.offset, NULL};
        } else if (is_word && path.scope == CTFP_SCOPE_PACKET_CONTEXT) {
            tally.simple[tally.simple_count++] =
                (struct simple_route){route.stats, 0, &columns.items[i].path};
        } else {
            tally.paths[tally.route_count] = path;
            tally.routes[tally.route_count++] = route;
        }
    }
    stats->tallies[meeting->class->index] = tally;
}

/* NULL if memory is short. */
CTFP_INLINE struct ctfp_class_tally *tally_of(struct ctfp_stats *stats,
                                              const struct ctfp_event_class *class)
{
    struct ctfp_class_tally *tally = &stats->tallies[class->index];
    if (CTFP_UNLIKELY(!tally->rows) &&
        !ctfp_arena_try(&stats->arena, meet_class, &(struct meeting){stats, class}))
        return NULL;
    return tally;
}

/* The latest event's time is worked out only here, and not for each event. */
static void close_run(struct ctfp_stats *stats)
{
    if (!stats->has_time)
        return;
    stats->last.time = ctfp_clock_time(stats->last_clock, stats->last.cycles);
    ctfp_coverage_close_run(&stats->coverage);
}

/* `last` is the time of the last event of a batch. Time may fall between two batches. */
static void note_time(struct ctfp_stats *stats, const struct ctfp_event *event, uint64_t last)
{
    const struct ctfp_clock *clock = event->class->stream->clock;
    if (CTFP_UNLIKELY(event->origin->run != stats->last.run)) {
        close_run(stats);
        stats->last = ctfp_instant_of(event);
        stats->first = stats->has_time ? stats->first : stats->last;
        stats->has_time = true;
        stats->runs++;
    } else if (CTFP_UNLIKELY(clock == stats->last_clock && event->cycles < stats->last.cycles)) {
        struct ctfp_instant instant = ctfp_instant_of(event);
        if (instant.run == stats->first.run &&
            ctfp_time_compare(instant.time, stats->first.time) < 0)
            stats->first = instant;
        last = CTFP_MAX(last, stats->last.cycles);
    }
    stats->last.cycles = last;
    stats->last_clock = clock;
}

static void follow_routes(const struct ctfp_class_tally *tally, const struct ctfp_event *event)
{
    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    for (size_t i = 0; i < tally->route_count; i++) {
        const uint64_t *values = ctfp_path_follow_on(&tally->paths[i], event, &trail);
        if (values)
            follow_route(&tally->routes[i], tally->paths[i].field, values);
    }
}

/* The rows are all of the packet of `event`. */
static void add_rows(struct ctfp_class_tally *tally, const struct ctfp_event *event)
{
    for (const struct simple_route *route = tally->simple;
         route < tally->simple + tally->simple_count; route++) {
        uint64_t column[MOST_ROWS];
        size_t count = tally->row_count;
        if (route->in_packet) {
            const uint64_t *value = ctfp_path_follow(route->in_packet, event);
            count = value ? count : 0;
            for (size_t row = 0; row < count; row++)
                column[row] = *value;
        } else if (ctfp_is_text_field(route->stats->field)) {
            for (size_t row = 0; row < count; row++)
                column[row] = ctfp_text_load(tally->rows[row] + route->offset).length;
        } else {
            for (size_t row = 0; row < count; row++)
                column[row] = tally->rows[row][route->offset];
        }
        ctfp_field_stats_add_column(route->stats, column, count);
    }
    tally->stats->count += tally->row_count;
    tally->stats->bits += tally->row_bits;
    tally->row_count = tally->row_bits = 0;
}

/* Sorts up to MOST_ROWS events by class first, so that no branch hangs on their order. */
static bool add_some_fields(struct ctfp_stats *stats, const struct ctfp_batch *batch, size_t first,
                            size_t end)
{
    const struct ctfp_record *const records = batch->records;
    const uint64_t *const values = batch->values;
    struct ctfp_class_tally *met[MOST_ROWS];
    size_t met_count = 0;
    for (size_t i = first; i < end; i++) {
        struct ctfp_class_tally *tally = tally_of(stats, records[i].event);
        if (!tally)
            return false;
        size_t row = tally->row_count++;
        met[met_count] = tally;
        met_count += row == 0;
        tally->rows[row] = values + records[i].first_value;
        tally->row_bits += records[i].bits;
        if (CTFP_UNLIKELY(tally->route_count)) {
            struct ctfp_event event = ctfp_batch_event(batch, i);
            follow_routes(tally, &event);
        }
    }
    struct ctfp_event event = ctfp_batch_event(batch, first);
    for (size_t i = 0; i < met_count; i++)
        add_rows(met[i], &event);
    return true;
}

static bool add_fields(struct ctfp_stats *stats, const struct ctfp_batch *batch)
{
    stats->events += batch->count;
    for (size_t first = 0; first < batch->count; first += MOST_ROWS)
        if (!add_some_fields(stats, batch, first, CTFP_MIN(first + MOST_ROWS, batch->count)))
            return false;
    return true;
}

/* To meet its classes can cost a part far more than its events do, so it is used again. */
static bool start_part(void *whole, void **result)
{
    struct ctfp_stats *part = *result;
    if (!part || part->depends_on_order || part->arena.size > LARGEST_PART) {
        ctfp_stats_free(part);
        *result = part = new_stats(((struct ctfp_stats *)whole)->catalog, make_tallies);
        if (part)
            part->skips_fields = ((struct ctfp_stats *)whole)->skips_fields;
        return part;
    }
    part->events = 0;
    for (size_t index = 0; index < part->catalog->count; index++) {
        struct ctfp_class_stats *class = part->tallies[index].stats;
        if (!class || class->count == 0)
            continue;
        class->count = class->bits = 0;
        for (size_t i = 0; i < class->field_count; i++)
            ctfp_field_stats_clear(class->fields[i]);
    }
    return true;
}

static void add_group(struct ctfp_class_tally *tally, const struct ctfp_packed *packed,
                      const struct ctfp_event_group *group)
{
    struct ctfp_block block;
    uint64_t column[CTFP_COLUMN_LENGTH];
    for (size_t first = 0; first < group->count; first += block.count) {
        ctfp_block_start(&block, packed, group, first);
        for (size_t i = 0; i < tally->simple_count; i++) {
            ctfp_block_column(&block, tally->simple[i].offset, column);
            ctfp_field_stats_add(tally->simple[i].stats, column, block.count);
        }
    }
    tally->stats->count += group->count;
    tally->stats->bits += ctfp_group_bits(packed, group);
}

static bool add_packed(void *result, struct ctfp_packed *packed)
{
    struct ctfp_stats *part = result;
    const struct ctfp_event_group *end = packed->groups + packed->group_count;
    for (const struct ctfp_event_group *group = packed->groups; group < end; group++) {
        const struct ctfp_class_tally *tally =
            group->count ? tally_of(part, group->shortcut->event) : NULL;
        if (group->count && (!tally || tally->needs_rows))
            return false;
    }
    if (part->depends_on_order || part->arena.size > LARGEST_PART)
        return false;
    ctfp_packed_sort(packed);
    for (const struct ctfp_event_group *group = packed->groups; group < end; group++) {
        if (group->count)
            add_group(&part->tallies[group->shortcut->event->index], packed, group);
        part->events += group->count;
    }
    return true;
}

static size_t add_rows_to_part(void *result, const struct ctfp_batch *batch)
{
    struct ctfp_stats *part = result;
    bool good =
        add_fields(part, batch) && !part->depends_on_order && part->arena.size <= LARGEST_PART;
    return good ? 0 : SIZE_MAX;
}

struct merging {
    struct ctfp_stats *whole;
    const struct ctfp_stats *part;
};

static void merge_part(void *context)
{
    const struct merging *merging = context;
    struct ctfp_stats *stats = merging->whole;
    stats->events += merging->part->events;
    for (size_t index = 0; index < stats->catalog->count; index++) {
        const struct ctfp_class_stats *from = merging->part->tallies[index].stats;
        if (!from || from->count == 0)
            continue;
        if (!stats->tallies[index].stats)
            meet_class(&(struct meeting){stats, stats->catalog->classes[index]});
        struct ctfp_class_stats *class = stats->tallies[index].stats;
        class->count += from->count;
        class->bits += from->bits;
        for (size_t i = 0; i < from->field_count; i++)
            ctfp_field_stats_merge(
                stats->has_namesakes
                    ? field_named(stats, class, from->fields[i]->name, from->fields[i]->field)
                    : class->fields[i],
                from->fields[i]);
    }
}

static bool commit_part(void *whole, void *part)
{
    return ctfp_arena_try(&((struct ctfp_stats *)whole)->arena, merge_part,
                          &(struct merging){whole, part});
}

static void release_part(void *part)
{
    ctfp_stats_free(part);
}

/* The fields of classes that count together are named in the order in which they are met. */
struct ctfp_consumer ctfp_stats_consumer(struct ctfp_stats *stats)
{
    return (struct ctfp_consumer){.context = stats,
                                  .needs_order = stats->has_namesakes,
                                  .start = start_part,
                                  .add_packed = add_packed,
                                  .add = add_rows_to_part,
                                  .commit = commit_part,
                                  .release = release_part};
}

bool ctfp_stats_batch(struct ctfp_stats *stats, const struct ctfp_batch *batch)
{
    if (!batch->is_consumed && !add_fields(stats, batch))
        return false;
    stats->salvaged_events += batch->origin.trust == CTFP_SALVAGED ? batch->count : 0;

    struct ctfp_event event = ctfp_batch_event(batch, 0);
    if (event.class->stream->clock) {
        note_time(stats, &event, batch->records[batch->count - 1].cycles);
        return ctfp_coverage_batch(&stats->coverage, batch);
    }
    return true;
}

bool ctfp_stats_event(struct ctfp_stats *stats, const struct ctfp_event *event)
{
    struct ctfp_record record;
    struct ctfp_batch batch = ctfp_batch_of(event, &record);
    return ctfp_stats_batch(stats, &batch);
}

static void keep_loss_text(void *context)
{
    struct ctfp_stats *stats = context;
    struct ctfp_loss *loss = &stats->losses[stats->loss_count];
    loss->cause = ctfp_arena_text(&stats->arena, loss->cause, strlen(loss->cause));
    loss->file = ctfp_arena_text(&stats->arena, loss->file, strlen(loss->file));
}

static void add(uint64_t *total, uint64_t more)
{
    *total += CTFP_MIN(more, UINT64_MAX - *total);
}

bool ctfp_stats_loss(struct ctfp_stats *stats, const struct ctfp_loss *loss)
{
    if (stats->loss_count < CTFP_LISTED_LOSSES) {
        stats->losses[stats->loss_count] = *loss;
        if (!ctfp_arena_try(&stats->arena, keep_loss_text, stats))
            return false;
    }
    stats->loss_count++;
    stats->damaged_places += loss->is_damage;
    add(&stats->dropped_events, loss->events);
    stats->dropped_at_least |= loss->at_least;
    add(&stats->lost_packets, loss->packets);
    add(&stats->skipped_bytes, loss->bytes);
    return loss->run != stats->last.run || ctfp_coverage_loss(&stats->coverage, loss);
}

static void list_classes(void *context)
{
    struct ctfp_stats *stats = context;
    for (size_t i = 0; i < stats->catalog->count; i++) {
        struct ctfp_class_stats *class = stats->tallies[i].stats;
        if (class && !ctfp_map_add(&stats->names, &stats->arena, stats, class->name, class))
            *CTFP_PUSH(&stats->arena, stats->classes, stats->class_count) = class;
    }
}

static double rate_of(uint64_t count, double seconds)
{
    return seconds > 0 ? (double)count / seconds : NAN;
}

/* Time from which all is lost would pass for time in which nothing happened. */
static void find_rates(struct ctfp_stats *stats)
{
    double seconds = stats->coverage.seconds, sum = 0;
    for (size_t i = 0; i < stats->class_count; i++) {
        struct ctfp_class_stats *class = stats->classes[i];
        double lost = ctfp_coverage_lost(&stats->coverage, class->stream);
        /* What is left of a span that is all lost is only rounding. */
        class->per_second = rate_of(class->count, lost < seconds * (1 - 1e-9) ? seconds - lost : 0);
        stats->lost_seconds = fmax(stats->lost_seconds, lost);
        sum += class->per_second;
    }
    stats->per_second = stats->lost_seconds > 0 ? sum : rate_of(stats->events, seconds);
}

bool ctfp_stats_finish(struct ctfp_stats *stats)
{
    close_run(stats);
    for (size_t i = 0; i < stats->catalog->pair_count; i++)
        if (!ctfp_latency_settle(stats->catalog->pairs[i]->latency))
            return false;
    if ((stats->catalog->groups && !ctfp_groups_finish(stats->catalog->groups)) ||
        !ctfp_arena_try(&stats->arena, list_classes, stats))
        return false;
    find_rates(stats);
    return true;
}
