/* Turns events into records, in a job or on the reader's thread. */
#ifndef CTFP_DIFF_RECORDS_H
#define CTFP_DIFF_RECORDS_H

#include "diff/kinds.h"
#include "output/out.h"

/* Of one run, and on one clock. */
struct ctfp_records {
    struct ctfp_buffer words, cycles;
    const struct ctfp_clock *clock;
    unsigned run;
};

struct ctfp_record_maker {
    const struct ctfp_recipe *recipes;
    struct ctfp_buffer loads; /* packed_records.c has a way to each shortcut's record here */
    struct ctfp_out out;
};

/* Adds the events of the batch from `first` on. False if memory is short. */
bool ctfp_record_rows(struct ctfp_record_maker *maker, const struct ctfp_batch *batch, size_t first,
                      struct ctfp_records *records);

/* packed_records.c. False, with nothing added, if they must come as rows instead. */
bool ctfp_record_packed(struct ctfp_record_maker *maker, const struct ctfp_packed *packed,
                        struct ctfp_records *records);

/* values.c. No two values have one text. That of an integer has its labels only if asked. */
void ctfp_out_exact(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values,
                    bool with_labels);
void ctfp_out_labels(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values);
void ctfp_out_name(struct ctfp_out *out, const char *name);

#endif
