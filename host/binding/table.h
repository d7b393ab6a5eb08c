/* The table of one event's name: which columns it has, and events as their rows. */
#ifndef CTFP_BINDING_TABLE_H
#define CTFP_BINDING_TABLE_H

#include "binding/column.h"
#include "reader/reader.h"

struct ctfp_arrow_table {
    const char *name;
    size_t index; /* among those that are read together */
    struct ctfp_arrow_column rows;
    bool has_instance, has_salvaged;
    size_t first_field; /* among the columns */
    bool is_given;      /* at least one array of it */
};

/* Where the events of one class go. */
struct ctfp_row_plan {
    struct ctfp_arrow_table *table; /* NULL if they are not wanted */
    struct ctfp_path *paths;        /* for each column */
    bool has_only_words;            /* each of its columns is one word, at a fixed offset */
};

/* These three are for use within ctfp_arena_try(). */
struct ctfp_arrow_table *ctfp_arrow_table_new(struct ctfp_arena *arena, const ctfp_reader *reader,
                                              const char *name);

/* Adds the columns that the class needs. False sets `error`: one is there with another type. */
bool ctfp_arrow_table_widen(struct ctfp_arena *arena, struct ctfp_arrow_table *table,
                            const struct ctfp_event_class *class, struct ctfp_message *error);

/* Once the table has all its columns. */
struct ctfp_row_plan ctfp_plan_rows(struct ctfp_arena *arena, struct ctfp_arrow_table *table,
                                    const struct ctfp_event_class *class);

/* `rows` are the table's, or like them. These return false if memory is short. */
bool ctfp_add_row(struct ctfp_arrow_column *rows, const struct ctfp_row_plan *plan,
                  const struct ctfp_event *event, struct ctfp_second *second);

/* For a plan that has only words, and a group that is sorted. */
bool ctfp_add_group(struct ctfp_arrow_column *rows, const struct ctfp_row_plan *plan,
                    const struct ctfp_packed *packed, const struct ctfp_event_group *group,
                    struct ctfp_second *second);

#endif
