/* The options and the reader of every command that reads traces. */
#ifndef CTFP_CLI_READING_H
#define CTFP_CLI_READING_H

#include "filters.h"
#include "losses.h"

struct reading {
    const char *command;
    ctfp_reader *reader;
    const char *const *metadata;
    size_t metadata_count;
    const char *key;
    enum ctfp_saved_as saved_as;
    uint64_t threads;
    bool strict, salvages;
    bool wants_advice;
    uint64_t messages;
    struct losses losses;
    struct filters filters;
};

/*
 * The filters, the options of input, and the end of the help. A command that writes a trace takes
 * neither --salvage nor the filters that count events.
 */
void add_reading_options(struct reading *reading, bool only_reads);
void add_input_options(struct reading *reading, bool only_reads); /* those alone */

/* These give GO_ON, or the exit code after saying why. */
int start_reading(struct reading *reading, const char *command);
int check_inputs(const struct reading *reading, char **paths, int count); /* the usage alone */
int open_inputs(struct reading *reading, char **paths, int count);

/* Gives a reader the options and the inputs, but no filters. False leaves the reason in it. */
bool add_inputs(const struct reading *reading, ctfp_reader *reader, char **paths, int count);

/* Shows the reader's error. */
int fail_reading(const struct reading *reading);

void stop_reading(struct reading *reading);

#endif
