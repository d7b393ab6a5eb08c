#include "query/latency_groups.h"

#include <math.h>
#include <stdlib.h>

#include "query/groups.h"
#include "query/histogram.h"

enum {
    MOST_GROUPS = 1 << 16,
    MOST_BUCKETS = 1 << 19,
};

/* The words of a bucket's row. Its key has the group's row above the bucket's number. */
enum {
    KEY,
    COUNT,
    BUCKET_WORDS
};

static bool bind_side(struct ctfp_latency_groups *groups, const struct ctfp_pair *pair,
                      struct ctfp_arena *arena, struct ctfp_catalog side, const char *const *texts,
                      size_t count, struct ctfp_message *error)
{
    bool *is_left_out = ctfp_arena_alloc(arena, side.count, sizeof *is_left_out);
    for (size_t i = 0; i < side.count; i++)
        is_left_out[i] = !(groups->goes_by_end ? pair->roles[i].ends : pair->roles[i].starts);
    side.is_left_out = is_left_out;
    if (ctfp_keys_init(&groups->keys, arena, &side, texts, count, error))
        return true;
    ctfp_keys_free(&groups->keys);
    groups->keys = (struct ctfp_keys){0};
    return false;
}

bool ctfp_group_latencies(struct ctfp_pair *pair, struct ctfp_arena *arena,
                          const struct ctfp_catalog *catalog, const char *const *texts,
                          size_t count)
{
    struct ctfp_latency_groups *groups = pair->groups = CTFP_NEW(arena, struct ctfp_latency_groups);
    struct ctfp_message error;
    while (!bind_side(groups, pair, arena, *catalog, texts, count, &error)) {
        if (groups->goes_by_end || error.code == CTFP_NO_MEMORY) {
            pair->groups = NULL;
            return error.code != CTFP_NO_MEMORY;
        }
        groups->goes_by_end = true;
    }
    size_t key_words = ctfp_key_words(&groups->keys);
    return ctfp_table_init(&groups->table, key_words,
                           key_words + sizeof(struct ctfp_latency_group) / sizeof(uint64_t),
                           MOST_GROUPS) &&
           ctfp_table_init(&groups->buckets, COUNT, BUCKET_WORDS, MOST_BUCKETS);
}

void ctfp_latency_groups_free(struct ctfp_latency_groups *groups)
{
    if (!groups)
        return;
    ctfp_keys_free(&groups->keys);
    ctfp_table_free(&groups->table);
    ctfp_table_free(&groups->buckets);
    free(groups->ranking);
    free(groups->sorted);
}

uint32_t ctfp_latency_group_of(struct ctfp_latency_groups *groups, const struct ctfp_event *event)
{
    size_t row = ctfp_key_find(&groups->keys, event, &groups->table);
    return row == CTFP_NO_INDEX ? 0 : (uint32_t)row + 1;
}

void ctfp_latency_groups_add(struct ctfp_latency_groups *groups, uint32_t group, uint64_t latency)
{
    struct ctfp_latency_group *figures = ctfp_latency_group_at(groups, group - 1);
    figures->least = figures->count++ ? CTFP_MIN(figures->least, latency) : latency;
    figures->most = CTFP_MAX(figures->most, latency);
    figures->sum_high += __builtin_add_overflow(figures->sum_low, latency, &figures->sum_low);
    uint64_t key = (uint64_t)(group - 1) << 32 | ctfp_histogram_bucket(latency);
    uint32_t bucket = ctfp_table_find(&groups->buckets, &key);
    ctfp_table_row(&groups->buckets, bucket)[COUNT]++;
}

static int by_key(const void *one, const void *other)
{
    const uint64_t *a = one, *b = other;
    return (a[KEY] > b[KEY]) - (a[KEY] < b[KEY]);
}

bool ctfp_latency_groups_finish(struct ctfp_latency_groups *groups)
{
    const struct ctfp_table *buckets = &groups->buckets;
    if (!buckets->slots) /* it was never made whole */
        return false;
    size_t size = BUCKET_WORDS * sizeof(uint64_t);
    free(groups->ranking);
    free(groups->sorted);
    groups->ranking = ctfp_rank_rows(&groups->table, groups->table.key_words);
    groups->sorted = calloc(buckets->count + 1, size);
    if (!groups->ranking || !groups->sorted)
        return false;
    for (groups->count = 0; groups->count < groups->table.count &&
                            ctfp_latency_group_at(groups, groups->ranking[groups->count])->count;)
        groups->count++;
    qsort(memcpy(groups->sorted, ctfp_table_row(buckets, 1), buckets->count * size), buckets->count,
          size, by_key);
    for (size_t i = buckets->count; i--;)
        ctfp_latency_group_at(groups, (size_t)(groups->sorted[i * BUCKET_WORDS + KEY] >> 32))
            ->first_bucket = i;
    return !groups->keys.dictionary.has_failed && !groups->table.has_failed && !buckets->has_failed;
}

double ctfp_latency_group_mean(const struct ctfp_latency_group *group)
{
    double sum = ldexp((double)group->sum_high, 64) + (double)group->sum_low;
    return group->count ? sum / (double)group->count : NAN;
}

bool ctfp_latency_group_percentile(const struct ctfp_latency_groups *groups, size_t row,
                                   unsigned thousandths, uint64_t *latency)
{
    const struct ctfp_latency_group *group = ctfp_latency_group_at(groups, row);
    uint64_t rank = CTFP_MAX(ctfp_percentile_rank(group->count, thousandths), 1), seen = 0;
    for (size_t i = (size_t)group->first_bucket; i < groups->buckets.count; i++) {
        const uint64_t *bucket = groups->sorted + i * BUCKET_WORDS;
        if (bucket[KEY] >> 32 != row)
            break;
        if (seen < rank)
            *latency = CTFP_MIN(ctfp_histogram_top((uint32_t)bucket[KEY]), group->most);
        seen += bucket[COUNT];
    }
    return seen && seen == group->count;
}
