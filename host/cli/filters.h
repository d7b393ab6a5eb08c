/* The options that choose events. */
#ifndef CTFP_CLI_FILTERS_H
#define CTFP_CLI_FILTERS_H

#include "options.h"

struct filters {
    const char *const *events, *const *where;
    const char *const *pairs; /* each is two words: the option's name, and its value */
    size_t event_count, where_count, pair_words;
    bool has_begin, has_end, has_limit, has_last, has_context, has_within;
    struct ctfp_moment begin, end, within;
    const char *elf; /* whose symbols they may name */
    const char *const *addresses;
    size_t address_count;
    uint64_t run, limit, last, before, after;
};

/* Where whole packets are written, the options that count events are refused. */
void add_filter_options(struct filters *filters, bool may_count);
void add_pair_options(struct filters *filters);
void add_symbol_options(struct filters *filters);

bool has_filters(const struct filters *filters);

/* False leaves the reason in the reader. */
bool apply_filters(const struct filters *filters, ctfp_reader *reader, bool is_thorough);

#endif
