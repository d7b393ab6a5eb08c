#include "query/key.h"

enum {
    FORM_BITS = 2,
    MOST_DICTIONARY_BYTES = 32 << 20,
};

enum form {
    UNSIGNED,
    NEGATIVE,
    IN_DICTIONARY,
};

static uint32_t label_entry(const struct ctfp_key_part *part, const uint64_t *words)
{
    size_t label = ctfp_field_label(part->term->path.field, words, 0);
    return label == CTFP_NO_INDEX ? 0 : part->entries[label];
}

/* Of a part that has been evaluated. */
static enum form read_part(struct ctfp_keys *keys, const struct ctfp_key_part *parts, size_t index,
                           size_t room, uint64_t *word)
{
    const struct ctfp_term *term = parts[index].term;
    if (term->type == CTFP_TYPE_TEXT) {
        *word = ctfp_enter_text(&keys->dictionary, term->text, room);
    } else if (term->type == CTFP_TYPE_REAL) {
        *word = ctfp_enter_real(&keys->dictionary, term, room);
    } else if (term->kind == CTFP_TERM_NAME && term->path.field->form == CTFP_FORM_BOOLEAN) {
        *word = ctfp_enter_boolean(&keys->dictionary, term, room);
    } else if (parts[index].entries && (*word = label_entry(&parts[index], term->words))) {
        return IN_DICTIONARY;
    } else if (ctfp_significant_words(term) > 1) {
        *word = ctfp_enter_wide(&keys->dictionary, term, keys->integers[index], room);
    } else {
        *word = ctfp_term_word(term, 0);
        return term->is_negative ? NEGATIVE : UNSIGNED;
    }
    return IN_DICTIONARY;
}

size_t ctfp_key_find(struct ctfp_keys *keys, const struct ctfp_event *event,
                     struct ctfp_table *table)
{
    const struct ctfp_key_part *parts = keys->parts[event->class->index];
    for (size_t i = 0; i < keys->part_count; i++)
        if (!parts || !ctfp_where_evaluate(parts[i].term, event))
            return CTFP_NO_INDEX;
    uint64_t key[CTFP_MOST_KEY_WORDS], forms = 0;
    size_t room = table->count < table->most ? MOST_DICTIONARY_BYTES : 0;
    for (size_t i = 0; i < keys->part_count; i++) {
        enum form form = read_part(keys, parts, i, room, &key[i]);
        if (form == IN_DICTIONARY && key[i] == 0)
            return 0;
        forms |= (uint64_t)form << FORM_BITS * i;
    }
    key[keys->part_count] = forms;
    return ctfp_table_find(table, key);
}

/* Neighbours are often in one state, or at one address. */
static void label_column(const struct ctfp_key_part *part, size_t count, uint64_t *column,
                         uint64_t *forms)
{
    uint64_t value = ~column[0];
    uint32_t entry = 0;
    for (size_t i = 0; i < count; i++) {
        entry = column[i] == value ? entry : label_entry(part, &column[i]);
        value = column[i];
        column[i] = entry ? entry : value;
        forms[i] = entry ? IN_DICTIONARY : forms[i];
    }
}

static bool read_column(const struct ctfp_key_part *part, struct ctfp_block *block,
                        uint64_t *restrict column, uint64_t *restrict forms)
{
    size_t count = block->count;
    bool is_signed;
    if (part->term->kind == CTFP_TERM_TEXT) {
        for (size_t i = 0; i < count; i++)
            column[i] = *part->entries, forms[i] = IN_DICTIONARY;
        return true;
    }
    if (!ctfp_where_column(part->term, block, column, &is_signed))
        return false;
    for (size_t i = 0, sign = is_signed ? NEGATIVE : UNSIGNED; i < count; i++)
        forms[i] = column[i] >> 63 & sign;
    if (part->entries)
        label_column(part, count, column, forms);
    return true;
}

bool ctfp_key_columns(const struct ctfp_keys *keys, struct ctfp_block *block, uint64_t *out,
                      size_t stride)
{
    const struct ctfp_key_part *parts = keys->parts[block->shortcut->event->index];
    const uint32_t *members = block->members;
    for (size_t part = 0, last = keys->part_count, count = block->count; part < last; part++) {
        uint64_t column[CTFP_COLUMN_LENGTH], forms[CTFP_COLUMN_LENGTH];
        if (!read_column(&parts[part], block, column, forms))
            return false;
        for (size_t i = 0; i < count; i++) {
            uint64_t *key = out + members[i] * stride;
            key[part] = column[i];
            key[last] = part ? key[last] | forms[i] << FORM_BITS * part : forms[i];
        }
    }
    return true;
}

struct ctfp_key_value ctfp_key_value(const struct ctfp_keys *keys, const uint64_t *key, size_t part)
{
    static const struct ctfp_field negative = {
        .kind = CTFP_INTEGER, .bits = 64, .base = 10, .is_signed = true};
    uint64_t form = key[keys->part_count] >> FORM_BITS * part & ctfp_mask(FORM_BITS);
    if (form != IN_DICTIONARY)
        return (struct ctfp_key_value){form == NEGATIVE ? &negative : &keys->integers[part],
                                       &key[part]};
    return ctfp_dictionary_value(&keys->dictionary, (size_t)key[part]);
}
