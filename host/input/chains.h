/* Finds the files of one folder that continue each other, as those of a rotated stream do. */
#ifndef CTFP_INPUT_CHAINS_H
#define CTFP_INPUT_CHAINS_H

#include "base/ascii.h"
#include "input/summary.h"

/* A file, with the trace that it was found in. */
struct ctfp_found_file {
    const struct ctfp_file_summary *summary;
    const struct ctfp_trace_files *trace;
};

static inline const char *ctfp_found_name(const struct ctfp_found_file *found)
{
    return ctfp_last_name(found->summary->file.path);
}

struct ctfp_chain {
    struct ctfp_found_file head, tail; /* its first and last files */
    struct ctfp_input_file *files;
    size_t file_count;
    struct ctfp_ends *streams; /* each as its latest file has it */
    size_t stream_count;
    unsigned copy; /* how many other recordings of its streams come before it in the folder */
};

/* `chains` has room for one a file. Returns how many there are. It may reorder the files. */
size_t ctfp_chain_files(struct ctfp_arena *arena, struct ctfp_chain *chains,
                        struct ctfp_found_file *parts, size_t count);

/* For qsort(). */
int ctfp_chains_by_name(const void *left, const void *right);

/* Only an instance id shows that two files are of one stream, and only time gives their order. */
bool ctfp_may_be_rotated(const struct ctfp_stream_class *stream);

#endif
