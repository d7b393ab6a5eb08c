/* Numbers the values that do not fit in a word, from 1. Equal values get the same number. */
#ifndef CTFP_QUERY_DICTIONARY_H
#define CTFP_QUERY_DICTIONARY_H

#include "base/table.h"
#include "query/where.h"

struct ctfp_dictionary {
    struct ctfp_table table;
    size_t bytes; /* that its values take */
    struct ctfp_buffer scratch;
    bool has_failed; /* for want of memory */
};

/* An integer, a float, a boolean or a text, which is also what a label is. */
struct ctfp_key_value {
    const struct ctfp_field *field;
    const uint64_t *values;
};

/* On zeros. False if memory is short. Free it even so. */
bool ctfp_dictionary_init(struct ctfp_dictionary *dictionary);
void ctfp_dictionary_free(struct ctfp_dictionary *dictionary);

/*
 * These give a value's number, or 0 if it is new and would take `bytes` past `room`. A term must
 * have been evaluated. `field` says how to show an integer.
 */
uint32_t ctfp_enter_text(struct ctfp_dictionary *dictionary, struct ctfp_text text, size_t room);
uint32_t ctfp_enter_real(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                         size_t room);
uint32_t ctfp_enter_boolean(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                            size_t room);
uint32_t ctfp_enter_wide(struct ctfp_dictionary *dictionary, const struct ctfp_term *term,
                         struct ctfp_field field, size_t room);

struct ctfp_key_value ctfp_dictionary_value(const struct ctfp_dictionary *dictionary,
                                            size_t number);

/* The fewest words that hold an integer: with a sign bit only if it is negative. */
static inline size_t ctfp_significant_words(const struct ctfp_term *term)
{
    size_t count = term->word_count + 1;
    while (count > 1 && ctfp_term_word(term, count - 1) == -(uint64_t)term->is_negative &&
           (!term->is_negative || ctfp_term_word(term, count - 2) >> 63))
        count--;
    return count;
}

#endif
