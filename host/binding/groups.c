#include "binding/groups.h"

#include "query/groups.h"
#include "query/latency_groups.h"

struct latency_group {
    struct ctfp_latency_figures shown;
    const struct ctfp_latency_groups *groups;
    size_t row;
};

static const ctfp_value *show_key(struct ctfp_arena *arena, const struct ctfp_keys *keys,
                                  const struct ctfp_table *table, size_t row)
{
    ctfp_value *key = row ? ctfp_arena_alloc(arena, keys->part_count, sizeof *key) : NULL;
    size_t size = ctfp_key_words(keys) * sizeof(uint64_t);
    const uint64_t *words =
        memcpy(ctfp_arena_alloc(arena, 1, size), ctfp_table_row(table, row), size);
    for (size_t i = 0; key && i < keys->part_count; i++) {
        struct ctfp_key_value value = ctfp_key_value(keys, words, i);
        key[i] = ctfp_make_value(value.field, value.values);
    }
    return key;
}

static const struct ctfp_group_figures *show_group(struct ctfp_arena *arena,
                                                   const struct ctfp_groups *groups, size_t row)
{
    struct ctfp_group group = ctfp_group_read(groups, row);
    struct ctfp_group_figures *shown = CTFP_NEW(arena, struct ctfp_group_figures);
    *shown = (struct ctfp_group_figures){show_key(arena, &groups->keys, &groups->table, row),
                                         group.count, group.time, group.time_apart};
    return shown;
}

const struct ctfp_grouping_figures *ctfp_show_groups(struct ctfp_arena *arena,
                                                     const struct ctfp_groups *groups)
{
    const struct ctfp_group_figures **list =
        ctfp_arena_alloc(arena, groups->table.count + 1, sizeof(void *));
    for (size_t i = 0; i < groups->table.count; i++)
        list[i] = show_group(arena, groups, groups->ranking[i]);
    const struct ctfp_apart_figures *apart = memcpy(
        ctfp_arena_alloc(arena, 1, sizeof groups->apart), groups->apart, sizeof groups->apart);
    struct ctfp_grouping_figures *shown = CTFP_NEW(arena, struct ctfp_grouping_figures);
    *shown = (struct ctfp_grouping_figures){
        .expressions = groups->keys.texts,
        .groups = list,
        .others = show_group(arena, groups, 0),
        .ungrouped_events = groups->ungrouped,
        .units_per_second = groups->intervals ? ctfp_groups_units_per_second(groups) : 0,
        .across_losses = &apart[CTFP_APART_LOSS],
        .before_resets = &apart[CTFP_APART_RESET],
        .at_end = &apart[CTFP_APART_END],
    };
    return shown;
}

static const struct ctfp_latency_figures *
show_latencies(struct ctfp_arena *arena, const struct ctfp_latency_groups *groups, size_t row)
{
    const struct ctfp_latency_group *figures = ctfp_latency_group_at(groups, row);
    struct latency_group *group = CTFP_NEW(arena, struct latency_group);
    *group =
        (struct latency_group){{show_key(arena, &groups->keys, &groups->table, row), figures->count,
                                figures->least, figures->most, ctfp_latency_group_mean(figures)},
                               groups,
                               row};
    return &group->shown;
}

void ctfp_show_latency_groups(struct ctfp_arena *arena, const struct ctfp_latency_groups *groups,
                              struct ctfp_pair_figures *pair)
{
    const struct ctfp_latency_figures **list =
        ctfp_arena_alloc(arena, groups->count + 1, sizeof(void *));
    for (size_t i = 0; i < groups->count; i++)
        list[i] = show_latencies(arena, groups, groups->ranking[i]);
    pair->groups = list;
    pair->other_groups = show_latencies(arena, groups, 0);
}

bool ctfp_latency_percentile(const struct ctfp_latency_figures *group, unsigned thousandths,
                             uint64_t *latency)
{
    const struct latency_group *own = (const struct latency_group *)group;
    return ctfp_latency_group_percentile(own->groups, own->row, CTFP_MIN(thousandths, 1000),
                                         latency);
}
