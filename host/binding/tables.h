/* The tables that one reading fills. */
#ifndef CTFP_BINDING_TABLES_H
#define CTFP_BINDING_TABLES_H

#include "binding/table.h"

struct ctfp_tables {
    ctfp_reader *reader;
    ctfp_loss_handler *on_loss;
    void *context;

    struct ctfp_arena arena;
    const char *only; /* the one name that is wanted, or NULL */
    struct ctfp_arrow_table **items;
    size_t count;
    struct ctfp_row_plan *plans; /* by class index; NULL until all is planned */
    struct ctfp_consumer consumer;

    struct ctfp_second second;
    uint64_t unchecked_bits; /* of the events that were added since their sizes were looked at */
    bool has_ended;
    size_t flushed; /* tables, since then */
};

enum {
    CTFP_BITS_BETWEEN_CHECKS = 1 << 19
};

/* jobs.c */
struct ctfp_consumer ctfp_arrow_table_consumer(struct ctfp_tables *tables);

#endif
