/* The command line of `ctfprobe sim`. */
#ifndef CTFP_SIM_OPTIONS_H
#define CTFP_SIM_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "scenario.h"

#define PROGRAM "ctfprobe sim"

struct options {
    const struct scenario *scenario;
    uint64_t seed;
    const char *directory;
    const char *log_path; /* may be NULL */
    bool force;
    bool help;
};

/* Returns false on wrong usage, having said what is wrong. */
bool options_parse(struct options *options, int argc, char **argv);

void options_print_help(void);

#endif
