/*
 * The language of --where. An expression is parsed once, and then bound to each event class.
 *
 * Integers have no fixed width, so nothing overflows. What an event lacks is absent, and so is
 * whatever is made of it, unless the other side of && or || settles the matter.
 */
#ifndef CTFP_QUERY_WHERE_H
#define CTFP_QUERY_WHERE_H

#include "decode/batch.h"
#include "query/catalog.h"

enum ctfp_term_kind {
    /* Leaves. */
    CTFP_TERM_INTEGER,
    CTFP_TERM_REAL,
    CTFP_TERM_TEXT,
    CTFP_TERM_NAME, /* a field, once it is bound */
    CTFP_TERM_CYCLES,
    CTFP_TERM_INSTANCE,
    CTFP_TERM_STREAM,
    CTFP_TERM_EVENT_NAME,
    /* Of `left` alone. */
    CTFP_TERM_NOT,
    CTFP_TERM_NEGATE,
    CTFP_TERM_INVERT,
    CTFP_TERM_HAS_LABEL, /* made by binding */
    /* Of both. */
    CTFP_TERM_OR,
    CTFP_TERM_AND,
    CTFP_TERM_EQUAL,
    CTFP_TERM_UNEQUAL,
    CTFP_TERM_LESS,
    CTFP_TERM_AT_MOST,
    CTFP_TERM_MORE,
    CTFP_TERM_AT_LEAST,
    CTFP_TERM_BIT_OR,
    CTFP_TERM_BIT_XOR,
    CTFP_TERM_BIT_AND,
    CTFP_TERM_SHIFT_LEFT,
    CTFP_TERM_SHIFT_RIGHT,
    CTFP_TERM_ADD,
    CTFP_TERM_SUBTRACT,
};

enum ctfp_term_type {
    CTFP_TYPE_INTEGER,
    CTFP_TYPE_REAL,
    CTFP_TYPE_TEXT
};

enum {
    CTFP_LONGEST_SHIFT = 4096
};

struct ctfp_term {
    enum ctfp_term_kind kind;
    enum ctfp_term_type type;
    struct ctfp_term *left, *right;

    /* Its value. An integer is its words, and then copies of its sign without end. */
    const uint64_t *words;
    size_t word_count;
    bool is_negative;
    double real; /* a field's is rounded to this, and is exact in `words` */
    struct ctfp_text text;

    /* As parsed. */
    struct ctfp_place place;
    unsigned depth;
    bool is_bracketed;
    const char *name;
    bool was_bound;    /* in some class */
    bool lacked_other; /* in some class, what stands beside it */
    const char *trouble;
    struct ctfp_spelling spelling;

    /* As bound. */
    struct ctfp_path path;
    size_t label;
    uint64_t *result;
};

/* These work within ctfp_arena_try(), and keep `text`. A failure sets `error`. */
struct ctfp_term *ctfp_where_parse(struct ctfp_arena *arena, const char *text,
                                   struct ctfp_message *error);

/*
 * One of several in the text of an option. It starts at `*at`, which it moves to the end of the
 * text or to one of the `stops`.
 */
struct ctfp_term *ctfp_where_parse_part(struct ctfp_arena *arena, const char *option,
                                        const char *text, size_t *at, const char *stops,
                                        struct ctfp_message *error);

/* Fills `bound`, by class index, for the classes that may appear: NULL if no such event can match.
 */
bool ctfp_where_bind(struct ctfp_arena *arena, struct ctfp_term *parsed,
                     const struct ctfp_catalog *catalog, struct ctfp_term **bound,
                     struct ctfp_message *error);

/* The same for a value of any type, where that is a condition. */
bool ctfp_where_bind_value(struct ctfp_arena *arena, struct ctfp_term *parsed,
                           const struct ctfp_catalog *catalog, struct ctfp_term **bound,
                           struct ctfp_message *error);

/* Leaves its value in the term. False if it is absent. */
bool ctfp_where_evaluate(struct ctfp_term *bound, const struct ctfp_event *event);

bool ctfp_where_holds(struct ctfp_term *bound, const struct ctfp_event *event);

/* The same, but a condition on $cycles counts as met. */
bool ctfp_where_holds_timeless(struct ctfp_term *bound, const struct ctfp_event *event);

/*
 * where_columns.c, for any thread. Takes out of a sorted group the events for which it does not
 * hold. False if it may have left some, since not every term can be had as a column.
 */
bool ctfp_where_narrow(const struct ctfp_term *bound, const struct ctfp_packed *packed,
                       struct ctfp_event_group *group, uint64_t instance);

/* Likewise, these fill a column: with its value, or with 1 where it holds. False if they cannot. */
bool ctfp_where_column(const struct ctfp_term *bound, struct ctfp_block *block, uint64_t *out,
                       bool *is_signed);
bool ctfp_where_test_column(const struct ctfp_term *bound, struct ctfp_block *block, uint64_t *out);

/* For a consumer of expressions, since only the reader's thread can work one out for a row. */
static inline size_t ctfp_decline_rows(void *result, const struct ctfp_batch *batch)
{
    (void)result, (void)batch;
    return SIZE_MAX;
}

/* exact.c. Below, at or above 0, as an integer is below, at or above a real that is finite. */
int ctfp_compare_exactly(const struct ctfp_term *integer, const struct ctfp_term *real);

static inline uint64_t ctfp_term_word(const struct ctfp_term *term, size_t index)
{
    return index < term->word_count ? term->words[index] : -(uint64_t)term->is_negative;
}

static inline bool ctfp_term_compares(const struct ctfp_term *term)
{
    return term->kind >= CTFP_TERM_EQUAL && term->kind <= CTFP_TERM_AT_LEAST;
}

#endif
