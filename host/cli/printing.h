/* Reads the inputs into a printer, for the commands that have a format. */
#ifndef CTFP_CLI_PRINTING_H
#define CTFP_CLI_PRINTING_H

#include "reading.h"

struct printing {
    struct reading reading;
    const char *format;
    bool has_format; /* from -f */
    bool is_summary;
    const char *const *keys; /* by which a summary groups events */
    size_t key_count;
    enum ctfp_weight weight;
    unsigned flags;
    const char *path; /* of the output; NULL or "-" for standard output */
};

/* Takes what is left of the arguments as the inputs. Gives the exit code. */
int print_inputs(struct printing *printing, int argc, char **argv);

#endif
