/*
 * What a bench leaves for hold-to-log.sh: a trace directory NAME, with metadata made to fit the
 * parameter set, and NAME.log with every event that was offered.
 */
#ifndef CTFP_TESTS_RECORDING_H
#define CTFP_TESTS_RECORDING_H

#include <stdio.h>

#include "probe_model.h"

struct recording {
    const struct probe_parameters *parameters;
    FILE *stream;
    FILE *log;
};

void recording_open(struct recording *recording, const char *name,
                    const struct probe_parameters *parameters);
void recording_log(struct recording *recording, uint64_t now, const struct probe_inputs *inputs);
void recording_close(struct recording *recording);

#endif
