#include "query/selection.h"

void ctfp_selection_free(struct ctfp_selection *selection)
{
    ctfp_buffer_free(&selection->prefilter.tests);
    ctfp_buffer_free(&selection->matches.room);
    ctfp_buffer_free(&selection->needed.room);
}

static bool start(struct ctfp_selection *selection, size_t count)
{
    selection->is_exact = true;
    if (!ctfp_bitmap_start(&selection->matches, count) ||
        !ctfp_bitmap_start(&selection->needed, count))
        return false;
    if (!selection->filter->is_left_out)
        ctfp_bitmap_add_range(&selection->matches, 0, count);
    return true;
}

static void add_group(struct ctfp_bitmap *set, const struct ctfp_event_group *group)
{
    struct ctfp_bitmap local = *set;
    for (size_t i = 0, count = group->count; i < count; i++)
        ctfp_bitmap_add(&local, group->members[i]);
}

bool ctfp_select_packed(struct ctfp_selection *selection, struct ctfp_packed *packed,
                        bool wants_groups)
{
    const struct ctfp_filter *filter = selection->filter;
    bool goes_by_class = filter->is_left_out || selection->is_paired;
    bool has_groups = filter->is_left_out && !selection->is_paired &&
                      ctfp_prefilter_group(&selection->prefilter, filter, packed);
    if (!start(selection, packed->count) ||
        ((goes_by_class || wants_groups) && !has_groups && !ctfp_packed_group(packed)))
        return false;
    for (size_t i = 0; goes_by_class && i < packed->group_count; i++) {
        struct ctfp_event_group *group = &packed->groups[i];
        size_t index = group->shortcut->event->index;
        ctfp_packed_sort(packed);
        if (selection->is_paired && selection->is_paired[index])
            add_group(&selection->needed, group);
        if (!filter->is_left_out)
            continue;
        group->count = filter->is_left_out[index] ? 0 : group->count;
        for (size_t k = 0; k < filter->expression_count; k++)
            selection->is_exact &= ctfp_where_narrow(filter->expressions[k][index], packed, group,
                                                     selection->instance);
        add_group(&selection->matches, group);
    }
    return true;
}

bool ctfp_select_rows(struct ctfp_selection *selection, const struct ctfp_record *records,
                      size_t count)
{
    const struct ctfp_filter *filter = selection->filter;
    if (!start(selection, count))
        return false;
    selection->is_exact = filter->expression_count == 0;
    for (size_t i = 0; filter->is_left_out && i < count; i++)
        if (!filter->is_left_out[records[i].event->index])
            ctfp_bitmap_add(&selection->matches, i);
    for (size_t i = 0; selection->is_paired && i < count; i++)
        if (selection->is_paired[records[i].event->index])
            ctfp_bitmap_add(&selection->needed, i);
    return true;
}

/* There may be a match just outside either end as well. */
static void need_context(struct ctfp_selection *selection)
{
    size_t count = selection->matches.count;
    size_t before = (size_t)CTFP_MIN(selection->filter->before, count);
    size_t after = (size_t)CTFP_MIN(selection->filter->after, count);
    ctfp_bitmap_add_range(&selection->needed, 0, after);
    for (size_t done = after, at = 0; at <= count; at++) {
        at = ctfp_bitmap_next(&selection->matches, at);
        size_t end = CTFP_MIN(at + 1 + after, count);
        ctfp_bitmap_add_range(&selection->needed, CTFP_MAX(done, at - CTFP_MIN(at, before)), end);
        done = end;
    }
}

void ctfp_select_needed(struct ctfp_selection *selection, bool are_consumed, const uint32_t *ends,
                        size_t packet_count)
{
    const struct ctfp_filter *filter = selection->filter;
    const struct ctfp_bitmap *matches = &selection->matches;
    struct ctfp_bitmap *needed = &selection->needed;
    bool has_context = filter->before || filter->after;
    if (filter->shows_hidden || (!selection->is_alone && (has_context || selection->is_paired))) {
        ctfp_bitmap_add_range(needed, 0, needed->count);
    } else if (has_context) {
        need_context(selection);
    } else if (are_consumed) { /* their span of time */
        size_t first = ctfp_bitmap_next(matches, 0);
        ctfp_bitmap_add_range(needed, first, CTFP_MIN(first + 1, needed->count));
        ctfp_bitmap_add_last(needed, matches, matches->count, 1);
    } else if (filter->has_last && !filter->has_first && selection->is_exact) {
        ctfp_bitmap_add_last(needed, matches, matches->count, filter->last);
    } else {
        for (size_t i = 0; i <= matches->count / 64; i++)
            needed->words[i] |= matches->words[i];
    }

    /*
     * The last event keeps what follows it waiting in the merge. If reading may stop at any match,
     * each packet's does, so that the totals count the same packets however they were cut up.
     */
    bool may_stop = filter->has_first && !selection->is_alone;
    for (size_t i = may_stop ? 0 : packet_count - 1; i < packet_count; i++)
        if (ends[i])
            ctfp_bitmap_add(needed, ends[i] - 1);
}
