/* Finds times that cut a reader's inputs into parts of about one size, from their indexes. */
#include <stdlib.h>

#include "input/summary.h"
#include "reader/reader.h"

/* A checkpoint, and the bytes from there to the next. */
struct mark {
    struct ctfp_moment moment;
    uint64_t bytes;
};

static int compare_marks(const void *left, const void *right)
{
    const struct ctfp_moment *a = left, *b = right;
    return a->in_cycles ? ctfp_compare_numbers(a->cycles, b->cycles)
                        : ctfp_time_compare(a->time, b->time);
}

static bool add_marks(ctfp_reader *reader, const struct ctfp_demux_spec *spec,
                      const struct ctfp_input_file *file, bool in_cycles, struct ctfp_buffer *marks)
{
    const struct ctfp_clock *clock = spec->keys[spec->share].stream->clock;
    if (!clock || !ctfp_index_file(file, spec->plan, &reader->settings))
        return true;
    struct ctfp_span span = ctfp_span_on(&reader->range, clock);
    for (size_t i = 0, count = ctfp_checkpoint_count(file->index); i < count; i++) {
        const struct ctfp_checkpoint *at = ctfp_checkpoint_at(file->index, i);
        struct mark mark = {{in_cycles, at->begin, ctfp_clock_time(clock, at->begin)},
                            (i + 1 < count ? at[1].offset : file->size) - at->offset};
        if (at->begin >= span.first && at->begin <= span.last &&
            !ctfp_buffer_append(marks, &mark, sizeof mark))
            return false;
    }
    return true;
}

/* A range leaves out streams with no clock, and has no order between cycles and times. */
static bool can_split(const ctfp_reader *reader)
{
    const struct ctfp_time_range *range = &reader->range;
    for (size_t i = 0; i < reader->catalog.count; i++)
        if (!reader->catalog.classes[i]->stream->clock)
            return false;
    return !range->has_begin || !range->has_end || range->begin.in_cycles == range->end.in_cycles;
}

static size_t choose_cuts(const struct mark *marks, size_t count, uint64_t least_bytes,
                          struct ctfp_moment *cuts, size_t most_cuts)
{
    uint64_t total = 0, passed = 0;
    for (size_t i = 0; i < count; i++)
        total += marks[i].bytes;
    uint64_t parts = CTFP_MIN(total / CTFP_MAX(least_bytes, 1), (uint64_t)most_cuts + 1);
    size_t cut_count = 0;
    for (size_t i = 1; i < count && cut_count + 1 < parts; i++) {
        passed += marks[i - 1].bytes;
        if (passed >= total / parts * (cut_count + 1) && compare_marks(&marks[i - 1], &marks[i]))
            cuts[cut_count++] = marks[i].moment;
    }
    return cut_count;
}

size_t ctfp_reader_split(ctfp_reader *reader, uint64_t least_bytes, struct ctfp_moment *cuts,
                         size_t most_cuts)
{
    ctfp_reader_seal(reader);
    if (reader->has_failed || !can_split(reader))
        return 0;
    bool in_cycles = reader->range.begin.in_cycles || reader->range.end.in_cycles, good = true;
    struct ctfp_buffer marks = {0};
    for (size_t i = 0; i < reader->inputs.spec_count; i++) {
        const struct ctfp_demux_spec *spec = &reader->inputs.specs[i];
        for (size_t k = 0; good && spec->keys && spec->share == 0 && k < spec->file_count; k++)
            good = add_marks(reader, spec, &spec->files[k], in_cycles, &marks);
    }
    reader->has_failed |= !good && !ctfp_fail_memory(&reader->error);
    size_t count = reader->has_failed ? 0 : CTFP_ITEM_COUNT(marks, struct mark);
    if (count)
        qsort(marks.data, count, sizeof(struct mark), compare_marks);
    count = choose_cuts(CTFP_ITEMS(marks, struct mark), count, least_bytes, cuts, most_cuts);
    ctfp_buffer_free(&marks);
    return count;
}
