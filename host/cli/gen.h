/* The options that `gen` and `insert` share. */
#ifndef CTFP_CLI_GEN_H
#define CTFP_CLI_GEN_H

#include "options.h"

struct gen_request {
    const char *command;
    struct ctfp_gen_options options;
    const char *folder, *flush;
};

/* Those of the probe itself, and --help. */
void add_probe_options(struct gen_request *request);

/* GO_ON, or the exit code after saying why. */
int check_gen_request(struct gen_request *request);

#endif
