/* A job turns its chunk into rows of its own, which the reader's thread adds to the tables. */
#include <stdlib.h>

#include "binding/tables.h"

struct share {
    struct ctfp_arrow_column rows; /* with no format until it is needed */
    uint64_t visit;                /* the latest call of add_packed() that had a group for it */
};

struct result {
    const struct ctfp_tables *tables;
    struct ctfp_arena arena;
    const struct ctfp_arrow_table *wanted; /* for make_rows() */
    struct ctfp_second second;
    uint64_t visits;
    size_t size; /* about that of its rows */
    bool has_failed;
    struct share shares[];
};

static bool start(void *context, void **place)
{
    const struct ctfp_tables *tables = context;
    struct result *result = *place =
        *place ? *place : calloc(1, sizeof *result + tables->count * sizeof *result->shares);
    if (!result)
        return false;
    result->tables = tables;
    result->size = 0;
    result->has_failed = false;
    for (size_t i = 0; i < tables->count; i++)
        ctfp_arrow_clear(&result->shares[i].rows);
    return true;
}

static void make_rows(void *context)
{
    struct result *result = context;
    result->shares[result->wanted->index].rows =
        ctfp_arrow_column_like(&result->arena, &result->wanted->rows);
}

/* NULL if the plan's events are not wanted, or memory is short. */
static struct ctfp_arrow_column *rows_for(struct result *result, const struct ctfp_row_plan *plan)
{
    if (!plan->table)
        return NULL;
    struct ctfp_arrow_column *rows = &result->shares[plan->table->index].rows;
    result->wanted = plan->table;
    result->has_failed |= !rows->format && !ctfp_arena_try(&result->arena, make_rows, result);
    return result->has_failed ? NULL : rows;
}

static const struct ctfp_row_plan *plan_of(const struct result *result,
                                           const struct ctfp_event_group *group)
{
    return &result->tables->plans[group->shortcut->event->index];
}

/* Two groups of one table, as with two forms of header, would put its rows out of order. */
static bool can_go_by_groups(struct result *result, const struct ctfp_packed *packed)
{
    result->visits++;
    for (size_t i = 0; i < packed->group_count; i++) {
        const struct ctfp_row_plan *plan = plan_of(result, &packed->groups[i]);
        if (!plan->table || packed->groups[i].count == 0)
            continue;
        struct share *share = &result->shares[plan->table->index];
        if (!plan->has_only_words || share->visit == result->visits)
            return false;
        share->visit = result->visits;
    }
    return true;
}

static bool add_packed(void *context, struct ctfp_packed *packed)
{
    struct result *result = context;
    if (!can_go_by_groups(result, packed))
        return false;
    ctfp_packed_sort(packed);
    for (size_t i = 0; i < packed->group_count; i++) {
        const struct ctfp_event_group *group = &packed->groups[i];
        const struct ctfp_row_plan *plan = plan_of(result, group);
        struct ctfp_arrow_column *rows = rows_for(result, plan);
        result->has_failed |= rows && !ctfp_add_group(rows, plan, packed, group, &result->second);
        result->size += rows ? group->count * rows->child_count * sizeof(uint32_t) : 0;
    }
    return true;
}

static size_t add(void *context, const struct ctfp_batch *batch)
{
    struct result *result = context;
    for (size_t i = 0; i < batch->count; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        const struct ctfp_row_plan *plan = &result->tables->plans[event.class->index];
        struct ctfp_arrow_column *rows = rows_for(result, plan);
        result->has_failed |= rows && !ctfp_add_row(rows, plan, &event, &result->second);
        result->size += rows ? event.bits / 8 + rows->child_count * sizeof(uint32_t) : 0;
    }
    return result->has_failed ? SIZE_MAX : result->size;
}

static size_t size(const void *result)
{
    return ((const struct result *)result)->size;
}

static bool commit(void *context, void *given)
{
    struct ctfp_tables *tables = context;
    const struct result *result = given;
    tables->unchecked_bits = CTFP_BITS_BETWEEN_CHECKS;
    for (size_t i = 0; i < tables->count && !result->has_failed; i++) {
        const struct ctfp_arrow_column *more = &result->shares[i].rows;
        if (more->length && !ctfp_arrow_append(&tables->items[i]->rows, more)) {
            ctfp_arrow_clear(&tables->items[i]->rows);
            return false;
        }
    }
    return !result->has_failed;
}

static void release(void *context)
{
    struct result *result = context;
    for (size_t i = 0; i < result->tables->count; i++)
        ctfp_arrow_column_free(&result->shares[i].rows);
    ctfp_arena_free(&result->arena);
    free(result);
}

struct ctfp_consumer ctfp_arrow_table_consumer(struct ctfp_tables *tables)
{
    return (struct ctfp_consumer){tables, true,   start,   add_packed,
                                  add,    commit, release, .size = size};
}
