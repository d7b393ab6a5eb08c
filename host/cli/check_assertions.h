/* ctfprobe check --never, --expect and --max-latency. */
#ifndef CTFP_CLI_CHECK_ASSERTIONS_H
#define CTFP_CLI_CHECK_ASSERTIONS_H

#include "reading.h"

struct assertions {
    const char *const *words; /* two for each expression: the option's name, and its value */
    size_t word_count;
    bool has_max_latency;
    struct ctfp_moment max_latency;
};

void add_assertion_options(struct assertions *assertions, struct filters *filters);

static inline bool has_assertions(const struct assertions *assertions)
{
    return assertions->word_count || assertions->has_max_latency;
}

/* Opens the inputs, and gives the exit code. */
int check_assertions(const struct assertions *assertions, struct reading *reading, char **paths,
                     int count);

#endif
