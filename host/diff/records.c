#include "diff/records.h"

/* An absent field has no text. */
static bool add_texts(struct ctfp_out *out, const struct ctfp_recipe *recipe,
                      const struct ctfp_event *event, struct ctfp_buffer *words)
{
    static const uint64_t zero;
    size_t start = words->size + sizeof zero;
    ctfp_out_start(out, 0, ctfp_write_to_buffer, words);
    ctfp_out_bytes(out, (const char *)&zero, sizeof zero);
    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    for (size_t i = 0; i < recipe->kind->field_count; i++) {
        const struct ctfp_kind_field *field = &recipe->kind->fields[i];
        const struct ctfp_path *path = &recipe->paths[i];
        if (!field->is_text || field->is_ignored)
            continue;
        const uint64_t *values = path->field == &ctfp_instance_field
                                     ? &event->origin->stream_instance
                                 : path->field ? ctfp_path_follow_on(path, event, &trail)
                                               : NULL;
        if (values)
            ctfp_out_exact(out, path->field, values, field->has_labels);
        ctfp_out_bytes(out, "", 1);
    }
    ctfp_out_flush(out);
    if (out->error)
        return false;
    uint64_t size = words->size - start;
    memcpy(words->data + start - sizeof size, &size, sizeof size);
    return ctfp_buffer_append(words, &zero, (size_t)(-size % sizeof zero));
}

bool ctfp_record_rows(struct ctfp_record_maker *maker, const struct ctfp_batch *batch, size_t first,
                      struct ctfp_records *records)
{
    struct ctfp_buffer *words = &records->words;
    if (!ctfp_buffer_reserve(&records->cycles, batch->count * sizeof(uint64_t)))
        return false;
    uint64_t *cycles = (uint64_t *)(void *)(records->cycles.data + records->cycles.size);
    for (size_t i = first; i < batch->count; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        const struct ctfp_recipe *recipe = &maker->recipes[event.class->index];
        size_t size = recipe->kind->word_count * sizeof(uint64_t);
        if (size > words->capacity - words->size && !ctfp_buffer_reserve(words, size))
            return false;
        uint64_t *record = (uint64_t *)(void *)(words->data + words->size);
        words->size += size;
        record[0] = recipe->kind->number;
        for (size_t k = 1; k < recipe->kind->word_count; k++)
            record[k] = 0;
        const struct ctfp_record_piece *piece = recipe->pieces;
        for (size_t left = recipe->piece_count; left; left--, piece++)
            record[piece->word] |= (event.values[piece->value] >> piece->from & piece->mask)
                                   << piece->shift;
        if (recipe->kind->has_text && !add_texts(&maker->out, recipe, &event, words))
            return false;
        *cycles++ = event.cycles;
    }
    records->cycles.size += (batch->count - first) * sizeof(uint64_t);
    return true;
}
