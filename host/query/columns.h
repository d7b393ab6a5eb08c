/* The fields of an event class as a flat list, for formats that are tables or signals. */
#ifndef CTFP_QUERY_COLUMNS_H
#define CTFP_QUERY_COLUMNS_H

#include "query/path.h"

struct ctfp_column {
    const char *name; /* "addr", "header.kind", "data[3]"; a context's start with "context." */
    struct ctfp_path path;
};

struct ctfp_columns {
    struct ctfp_column *items;
    size_t count;
};

/*
 * The payload's fields, then the contexts'. Structures and variants give a column for each of
 * their members. If `elements` is 0 an array is one column; else its first so many elements are,
 * and a class stops at about a thousand columns. Names are unique.
 */
struct ctfp_columns ctfp_columns_of(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                    unsigned elements);

#endif
