#include "view/slicing.h"

#include <stdlib.h>

enum {
    HEAVIEST_SLICE = 2048
};

/* The latest slice of a measure. */
struct ctfp_open_slice {
    uint64_t epoch;
    size_t index;
    uint64_t reach;
    uint64_t since, latest; /* the numbers of its first event and its last */
};

struct ctfp_slicing *ctfp_slicing_new(const struct ctfp_measures *measures, size_t class_count)
{
    struct ctfp_slicing *slicing = calloc(1, sizeof *slicing);
    struct ctfp_open_slice *open =
        calloc(CTFP_MEASURE_LANE + class_count + measures->field_count, sizeof *open);
    if (slicing && open) {
        *slicing = (struct ctfp_slicing){measures, class_count, .open = open, .epoch = 1};
        return slicing;
    }
    free(slicing);
    free(open);
    return NULL;
}

void ctfp_slicing_free(struct ctfp_slicing *slicing)
{
    if (!slicing)
        return;
    ctfp_buffer_free(&slicing->slices);
    ctfp_buffer_free(&slicing->chosen);
    free(slicing->open);
    free(slicing);
}

void ctfp_slicing_empty(struct ctfp_slicing *slicing)
{
    slicing->slices.size = 0;
    slicing->events = 0;
    slicing->epoch++;
}

static uint64_t reach_from(const struct ctfp_slicing *slicing, uint64_t tick)
{
    return slicing->measures->reach(slicing->measures->context, tick);
}

static void push(struct ctfp_slicing *slicing, const struct ctfp_slice *slice)
{
    slicing->has_failed |= !ctfp_buffer_append(&slicing->slices, slice, sizeof *slice);
}

/*
 * Slices that share a tick become one in a series. So that this does not chain them all, a slice
 * ends only between ticks; and the first tick, which those before may have too, stands alone.
 */
CTFP_INLINE void add(struct ctfp_slicing *slicing, size_t slot, struct ctfp_slice one)
{
    struct ctfp_open_slice *open = &slicing->open[slot];
    bool is_first = open->epoch != slicing->epoch;
    one.weight = (uint32_t)CTFP_MIN(slicing->events - (is_first ? 0 : open->latest), UINT32_MAX);
    open->latest = slicing->events;
    if (!is_first && !slicing->has_failed) {
        struct ctfp_slice *slice = CTFP_ITEMS(slicing->slices, struct ctfp_slice) + open->index;
        if (one.first == slice->last || (one.first > slice->last && one.first <= open->reach &&
                                         slicing->events - open->since < HEAVIEST_SLICE)) {
            ctfp_slice_join(slice, &one);
            return;
        }
    }
    *open = (struct ctfp_open_slice){
        slicing->epoch, CTFP_ITEM_COUNT(slicing->slices, struct ctfp_slice),
        is_first ? one.first : reach_from(slicing, one.first), slicing->events, slicing->events};
    push(slicing, &one);
}

void ctfp_slice_event(struct ctfp_slicing *slicing, const struct ctfp_event *event, uint64_t tick)
{
    const struct ctfp_measures *measures = slicing->measures;
    uint32_t lane = CTFP_MEASURE_LANE + (uint32_t)event->class->index;
    slicing->events++;
    if (measures->has_all)
        add(slicing, CTFP_MEASURE_ALL, ctfp_slice_of(CTFP_MEASURE_ALL, tick, 0));
    if (measures->has_lanes)
        add(slicing, lane, ctfp_slice_of(lane, tick, 0));
    if (measures->has_lanes && event->origin->trust != CTFP_INTACT)
        add(slicing, CTFP_MEASURE_DOUBTFUL, ctfp_slice_of(CTFP_MEASURE_DOUBTFUL, tick, 0));
    for (size_t i = 0; i < measures->field_count; i++) {
        const struct ctfp_plotted *plotted = &measures->fields[i];
        const uint64_t *words = plotted->class_index == event->class->index
                                    ? ctfp_path_follow(&plotted->path, event)
                                    : NULL;
        uint64_t value;
        if (words && ctfp_plotted_value(plotted->path.field, words, &value))
            add(slicing, CTFP_MEASURE_LANE + slicing->class_count + i,
                ctfp_slice_of(plotted->measure, tick, value));
    }
}

/* Some packed events, in order. With no indexes, they are all of them. */
struct members {
    const struct ctfp_packed *packed;
    const uint32_t *indexes;
    size_t count;
};

static size_t index_of(const struct members *members, size_t at)
{
    return members->indexes ? members->indexes[at] : at;
}

static uint64_t tick_of(const struct members *members, size_t at)
{
    return members->packed->events[index_of(members, at)].cycles;
}

/* The slice that starts at that member, but for any values. */
static struct ctfp_slice next_slice(const struct ctfp_slicing *slicing,
                                    const struct members *members, size_t from, uint32_t measure)
{
    uint64_t first = tick_of(members, from);
    uint64_t reach = from ? reach_from(slicing, first) : first;
    size_t end = from + 1, beyond = members->count;
    if (tick_of(members, beyond - 1) <= reach)
        end = beyond;
    else if (tick_of(members, end) > reach)
        beyond = end;
    while (end < beyond) {
        size_t middle = (end + beyond) / 2;
        if (tick_of(members, middle) <= reach)
            end = middle + 1;
        else
            beyond = middle;
    }
    size_t until = end < members->count ? index_of(members, end) : members->packed->count;
    return (struct ctfp_slice){first, tick_of(members, end - 1), end - from, measure,
                               .weight = (uint32_t)(until - (from ? index_of(members, from) : 0))};
}

static void count_members(struct ctfp_slicing *slicing, const struct members *members,
                          uint32_t measure)
{
    for (size_t at = 0; at < members->count;) {
        struct ctfp_slice slice = next_slice(slicing, members, at, measure);
        push(slicing, &slice);
        at += slice.count;
    }
}

/* The values of a group's members, one after another. */
struct column {
    const struct ctfp_event_group *group;
    struct ctfp_block block;
    uint64_t values[CTFP_COLUMN_LENGTH];
};

static void measure_values(struct ctfp_slice *slice, const struct members *members, size_t from,
                           const struct ctfp_path *path, struct column *column)
{
    uint64_t flip = ctfp_sign_flip(path->field), low = UINT64_MAX, high = 0, value = 0;
    size_t low_at = from, high_at = from;
    for (size_t at = from, end = from + slice->count; at < end; at++) {
        if (at % CTFP_COLUMN_LENGTH == 0) {
            ctfp_block_start(&column->block, members->packed, column->group, at);
            ctfp_block_column(&column->block, path->offset, column->values);
        }
        value = column->values[at % CTFP_COLUMN_LENGTH] ^ flip;
        slice->earliest = at == from ? value : slice->earliest;
        low_at = value < low ? at : low_at;
        low = CTFP_MIN(low, value);
        high_at = value > high ? at : high_at;
        high = CTFP_MAX(high, value);
    }
    slice->low = low;
    slice->high = high;
    slice->latest = value;
    slice->low_at = tick_of(members, low_at);
    slice->high_at = tick_of(members, high_at);
}

static void plot_group(struct ctfp_slicing *slicing, const struct members *members,
                       const struct ctfp_event_group *group, const struct ctfp_plotted *plotted)
{
    struct column column;
    column.group = group;
    for (size_t at = 0; at < members->count;) {
        struct ctfp_slice slice = next_slice(slicing, members, at, plotted->measure);
        measure_values(&slice, members, at, &plotted->path, &column);
        push(slicing, &slice);
        at += slice.count;
    }
}

/* The members of all the groups, which a filter may have thinned. */
static struct members all_members(struct ctfp_slicing *slicing, const struct ctfp_packed *packed)
{
    struct members all = {.packed = packed};
    for (size_t i = 0; i < packed->group_count; i++)
        all.count += packed->groups[i].count;
    if (all.count == packed->count || all.count == 0)
        return all;
    if (!ctfp_buffer_reserve(&slicing->chosen, packed->count * (sizeof(uint32_t) + 1))) {
        slicing->has_failed = true;
        return (struct members){.packed = packed};
    }
    uint32_t *indexes = CTFP_ITEMS(slicing->chosen, uint32_t);
    uint8_t *is_chosen = memset(indexes + packed->count, 0, packed->count);
    for (size_t i = 0; i < packed->group_count; i++)
        for (size_t k = 0; k < packed->groups[i].count; k++)
            is_chosen[packed->groups[i].members[k]] = 1;
    for (uint32_t i = 0, count = 0; i < packed->count; count += is_chosen[i++])
        indexes[count] = i;
    all.indexes = indexes;
    return all;
}

bool ctfp_slice_packed(struct ctfp_slicing *slicing, struct ctfp_packed *packed)
{
    const struct ctfp_measures *measures = slicing->measures;
    const struct ctfp_plotted *fields = measures->fields;
    for (size_t i = 0; i < measures->field_count; i++)
        if (fields[i].path.offset == CTFP_NO_INDEX || !ctfp_is_plain_integer(fields[i].path.field))
            return false;
    ctfp_packed_sort(packed);
    if (measures->has_all) {
        struct members all = all_members(slicing, packed);
        count_members(slicing, &all, CTFP_MEASURE_ALL);
    }
    for (size_t i = 0; i < packed->group_count; i++) {
        const struct ctfp_event_group *group = &packed->groups[i];
        struct members members = {packed, group->members, group->count};
        size_t class_index = group->shortcut->event->index;
        if (measures->has_lanes)
            count_members(slicing, &members, CTFP_MEASURE_LANE + (uint32_t)class_index);
        for (size_t k = 0; k < measures->field_count; k++)
            if (fields[k].class_index == class_index)
                plot_group(slicing, &members, group, &fields[k]);
    }
    return true;
}
