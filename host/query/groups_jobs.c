/* Reads the keys of a chunk's events in its job, as columns. The reader's thread counts them. */
#include <stdlib.h>

#include "base/bitmap.h"
#include "query/groups.h"

struct result {
    const struct ctfp_grouping_jobs *jobs;
    void *inner;
    struct ctfp_samples samples;
    struct ctfp_bitmap keyed; /* of the packed events */
};

static bool start(void *context, void **place)
{
    const struct ctfp_grouping_jobs *jobs = context;
    struct result *result = *place = *place ? *place : calloc(1, sizeof *result);
    if (!result)
        return false;
    result->jobs = jobs;
    result->samples.words.size = result->samples.ungrouped = 0;
    return jobs->inner->start(jobs->inner->context, &result->inner);
}

static void add_times(const struct ctfp_block *block, uint64_t *out, size_t stride)
{
    const struct ctfp_packed_event *events = block->packed->events;
    size_t class_index = block->shortcut->event->index;
    for (size_t i = 0, count = block->count; i < count; i++) {
        uint64_t *end = out + (block->members[i] + 1) * stride;
        end[-2] = events[block->members[i]].cycles;
        end[-1] = class_index;
    }
}

/* Each sample goes where it would if every event had one. */
static bool read_group(const struct ctfp_groups *groups, const struct ctfp_packed *packed,
                       const struct ctfp_event_group *group, uint64_t *out)
{
    struct ctfp_block block;
    for (size_t first = 0; first < group->count; first += block.count) {
        ctfp_block_start(&block, packed, group, first);
        if (!ctfp_key_columns(&groups->keys, &block, out, ctfp_sample_words(groups)))
            return false;
        if (groups->intervals)
            add_times(&block, out, ctfp_sample_words(groups));
    }
    return true;
}

static bool has_key(const struct ctfp_groups *groups, const struct ctfp_event_group *group)
{
    return groups->keys.parts[group->shortcut->event->index];
}

CTFP_INLINE void move_together(uint64_t *samples, size_t stride, const struct ctfp_bitmap *keyed)
{
    uint64_t *to = samples;
    for (size_t i = 0; i <= keyed->count / 64; i++)
        for (uint64_t word = keyed->words[i]; word; word &= word - 1, to += stride)
            memmove(to, samples + (i * 64 + (size_t)__builtin_ctzll(word)) * stride,
                    stride * sizeof *to);
}

static bool close_gaps(struct result *result, const struct ctfp_packed *packed, uint64_t *samples)
{
    const struct ctfp_groups *groups = result->jobs->groups;
    if (!ctfp_bitmap_start(&result->keyed, packed->count))
        return false;
    struct ctfp_bitmap keyed = result->keyed;
    for (const struct ctfp_event_group *group = packed->groups;
         group < packed->groups + packed->group_count; group++)
        for (size_t i = 0, count = has_key(groups, group) ? group->count : 0; i < count; i++)
            ctfp_bitmap_add(&keyed, group->members[i]);
    if (ctfp_sample_words(groups) == 2)
        move_together(samples, 2, &keyed);
    else
        move_together(samples, ctfp_sample_words(groups), &keyed);
    return true;
}

static bool add_packed(void *given, struct ctfp_packed *packed)
{
    struct result *result = given;
    const struct ctfp_groups *groups = result->jobs->groups;
    struct ctfp_samples *samples = &result->samples;
    size_t size = ctfp_sample_words(groups) * sizeof(uint64_t), count = 0;
    if (!ctfp_buffer_reserve(&samples->words, packed->count * size))
        return false;
    uint64_t *out =
        CTFP_ITEMS(samples->words, uint64_t) + CTFP_ITEM_COUNT(samples->words, uint64_t);
    ctfp_packed_sort(packed);
    for (const struct ctfp_event_group *group = packed->groups;
         group < packed->groups + packed->group_count; group++) {
        if (has_key(groups, group) && !read_group(groups, packed, group, out))
            return false;
        count += has_key(groups, group) ? group->count : 0;
        samples->ungrouped += has_key(groups, group) ? 0 : group->count;
        samples->stream = group->shortcut->event->stream;
    }
    samples->words.size += count * size;
    samples->origin = *packed->origin;
    return (count == packed->count || close_gaps(result, packed, out)) &&
           result->jobs->inner->add_packed(result->inner, packed);
}

static size_t size_of(const void *given)
{
    const struct result *result = given;
    const struct ctfp_consumer *inner = result->jobs->inner;
    return result->samples.words.size + (inner->size ? inner->size(result->inner) : 0);
}

static bool commit(void *context, void *given)
{
    const struct ctfp_grouping_jobs *jobs = context;
    struct result *result = given;
    ctfp_groups_add_samples(jobs->groups, &result->samples);
    return jobs->inner->commit(jobs->inner->context, result->inner);
}

static void release(void *given)
{
    struct result *result = given;
    if (result->inner)
        result->jobs->inner->release(result->inner);
    ctfp_buffer_free(&result->samples.words);
    ctfp_buffer_free(&result->keyed.room);
    free(result);
}

struct ctfp_consumer ctfp_grouping_consumer(struct ctfp_grouping_jobs *jobs)
{
    return (struct ctfp_consumer){.context = jobs,
                                  .needs_order = true,
                                  .start =
                                      jobs->inner->add_packed && !jobs->inner->keep ? start : NULL,
                                  .add_packed = add_packed,
                                  .add = ctfp_decline_rows,
                                  .commit = commit,
                                  .release = release,
                                  .size = size_of};
}
