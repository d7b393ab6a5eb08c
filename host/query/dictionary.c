#include "query/dictionary.h"

#include <math.h>
#include <stdlib.h>

/* The words of a row. Its key is the hash of an identity, and how many others had that hash before
 * it. */
enum {
    HASH,
    RIVALS,
    ENTRY,
    ROW_WORDS,
};

/* What tells a value from the others of its kind. */
struct identity {
    enum {
        TEXT,
        BOOLEAN,
        DOUBLE,
        WIDE_FLOAT,
        WIDE_UNSIGNED,
        WIDE_NEGATIVE
    } kind;
    const void *bytes;
    size_t size;
};

struct entry {
    struct ctfp_field field;
    struct identity identity;
    uint64_t values[]; /* and then the identity's bytes */
};

static const struct ctfp_field text_field = {.kind = CTFP_STRING};

static struct entry *entry_at(const struct ctfp_dictionary *dictionary, size_t number)
{
    void *entry;
    memcpy(&entry, ctfp_table_row(&dictionary->table, number) + ENTRY, sizeof entry);
    return entry;
}

bool ctfp_dictionary_init(struct ctfp_dictionary *dictionary)
{
    return ctfp_table_init(&dictionary->table, ENTRY, ROW_WORDS, INT32_MAX);
}

struct ctfp_key_value ctfp_dictionary_value(const struct ctfp_dictionary *dictionary, size_t number)
{
    const struct entry *entry = entry_at(dictionary, number);
    return (struct ctfp_key_value){&entry->field, entry->values};
}

void ctfp_dictionary_free(struct ctfp_dictionary *dictionary)
{
    for (size_t number = 1; number <= dictionary->table.count; number++)
        free(entry_at(dictionary, number));
    ctfp_table_free(&dictionary->table);
    ctfp_buffer_free(&dictionary->scratch);
}

/* 0 if it is not there. `key` is then where it would go. */
static uint32_t look_up(const struct ctfp_dictionary *dictionary, struct identity identity,
                        uint64_t *key)
{
    key[HASH] = ctfp_mix_bytes(identity.kind, identity.bytes, identity.size);
    for (key[RIVALS] = 0;; key[RIVALS]++) {
        uint32_t number = ctfp_table_get(&dictionary->table, key);
        const struct identity *known = number ? &entry_at(dictionary, number)->identity : NULL;
        if (!known || (known->kind == identity.kind && known->size == identity.size &&
                       memcmp(known->bytes, identity.bytes, identity.size) == 0))
            return number;
    }
}

/* Its number in the dictionary; 0 if it is new and there is no `room` for it. */
static uint32_t enter(struct ctfp_dictionary *dictionary, struct identity identity,
                      struct ctfp_key_value value, size_t room)
{
    uint64_t key[ENTRY];
    uint32_t number = look_up(dictionary, identity, key);
    size_t words = identity.kind == TEXT ? CTFP_TEXT_VALUES : ctfp_words_for(value.field->bits);
    size_t size = sizeof(struct entry) + words * sizeof(uint64_t) + identity.size;
    if (number || dictionary->bytes + size > room)
        return number;
    struct entry *entry = malloc(size);
    number = entry ? ctfp_table_find(&dictionary->table, key) : 0;
    if (!number) {
        free(entry);
        dictionary->has_failed = true;
        return 0;
    }
    identity.bytes = memcpy(entry->values + words, identity.bytes, identity.size);
    entry->field = *value.field;
    entry->identity = identity;
    if (identity.kind == TEXT)
        memcpy(entry->values, &(struct ctfp_text){identity.bytes, identity.size},
               sizeof(struct ctfp_text));
    else
        memcpy(entry->values, value.values, words * sizeof(uint64_t));
    memcpy(ctfp_table_row(&dictionary->table, number) + ENTRY, &entry, sizeof(void *));
    dictionary->bytes += size;
    return number;
}

uint32_t ctfp_enter_text(struct ctfp_dictionary *dictionary, struct ctfp_text text, size_t room)
{
    return enter(dictionary, (struct identity){TEXT, text.bytes, text.length},
                 (struct ctfp_key_value){&text_field, NULL}, room);
}

/* All NaNs are one value, and so are both zeros. */
uint32_t ctfp_enter_real(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                         size_t room)
{
    static const struct ctfp_field plain = {.kind = CTFP_FLOAT, .bits = 64, .exponent_bits = 11};
    uint64_t bits;
    memcpy(&bits, &term->real, sizeof bits);
    struct ctfp_key_value value = {&plain, &bits};
    if (term->kind == CTFP_TERM_NAME)
        value = (struct ctfp_key_value){term->path.field, term->words};
    const struct ctfp_field *field = value.field;
    double real = isnan(term->real) ? NAN : term->real == 0 ? 0 : term->real;
    if (isnan(real) || (field->exponent_bits <= 11 && field->bits - field->exponent_bits <= 53))
        return enter(dictionary, (struct identity){DOUBLE, &real, sizeof real}, value, room);
    size_t size = ctfp_words_for(field->bits) * sizeof(uint64_t);
    return enter(dictionary, (struct identity){WIDE_FLOAT, value.values, size}, value, room);
}

uint32_t ctfp_enter_wide(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                         struct ctfp_field field, size_t room)
{
    size_t count = ctfp_significant_words(term);
    if (!ctfp_buffer_reserve(&dictionary->scratch, count * sizeof(uint64_t))) {
        dictionary->has_failed = true;
        return 0;
    }
    uint64_t *words = CTFP_ITEMS(dictionary->scratch, uint64_t);
    for (size_t i = 0; i < count; i++)
        words[i] = ctfp_term_word(term, i);
    field.bits = (uint32_t)count * 64;
    field.is_signed = term->is_negative;
    field.base = term->is_negative ? 10 : field.base;
    struct identity identity = {term->is_negative ? WIDE_NEGATIVE : WIDE_UNSIGNED, words,
                                count * sizeof *words};
    return enter(dictionary, identity, (struct ctfp_key_value){&field, words}, room);
}

uint32_t ctfp_enter_boolean(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                            size_t room)
{
    struct ctfp_field truth = *term->path.field;
    truth.bits = 1;
    return enter(dictionary, (struct identity){BOOLEAN, term->words, sizeof *term->words},
                 (struct ctfp_key_value){&truth, term->words}, room);
}
