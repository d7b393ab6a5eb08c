/* The handle behind <ctfprobe/reader.h>. */
#ifndef CTFP_TRACE_READER_H
#define CTFP_TRACE_READER_H

#include "trace/inputs.h"
#include "trace/merge.h"

struct ctfp_reader {
    struct ctfp_lane *burst; /* the only lane, whose decoded events need no merging; or NULL */
    struct ctfp_event event;
    const struct ctfp_loss *loss;

    struct ctfp_settings settings;
    unsigned wanted_run;
    struct ctfp_inputs inputs;
    struct ctfp_merge merge;
    struct ctfp_totals totals;

    bool has_failed;
    struct ctfp_message error;
};

#endif
