/* What a file holds, as far as its packets' headers show it. */
#ifndef CTFP_INPUT_SUMMARY_H
#define CTFP_INPUT_SUMMARY_H

#include "input/inputs.h"

enum {
    CTFP_MOST_LISTED_STREAMS = 64 /* of one file; further streams go with the first */
};

/* The first and the last packet of a stream. */
struct ctfp_ends {
    struct ctfp_header first, last;
    uint64_t first_fingerprint, last_fingerprints[CTFP_REMEMBERED];
    bool shares_pass; /* it is best read in one pass with the others that do */
};

struct ctfp_file_summary {
    struct ctfp_input_file file;
    size_t trace; /* among the reader's */
    bool is_pipe; /* so nothing else is known of it */
    bool is_rejects;
    bool is_stand_in; /* needed only if its folder has no other */
    bool has_reset, is_text;
    bool ends_blank; /* in zeros, as a crash leaves a file, or in 0xff, as flash is erased */
    enum ctfp_diagnosis diagnosis; /* if it has no stream */
    struct ctfp_ends *streams;     /* in the order in which they show */
    size_t stream_count;
};

/*
 * Fills in a summary that has its `file`. It reads only as far as it must, and the first packet
 * says enough if the file `is_captured`. `why` is as ctfp_diagnose() sets it. False sets the error.
 */
bool ctfp_summarize_file(struct ctfp_inputs *inputs, const struct ctfp_plan *plan, bool is_captured,
                         struct ctfp_file_summary *summary, struct ctfp_message *why);

/* Completes the file's index, which may be of the file before it grew. False if it has none. */
bool ctfp_index_file(const struct ctfp_input_file *file, const struct ctfp_plan *plan,
                     const struct ctfp_settings *settings);

/* NULL if the stream is not among them. */
struct ctfp_ends *ctfp_ends_of(struct ctfp_ends *streams, size_t count, struct ctfp_stream_key key);

/* Whether two files' names differ only in their digits, as those of a rotated stream do. */
bool ctfp_are_named_alike(const char *path, const char *other);

#endif
