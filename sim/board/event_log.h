/* The bench's own log of events, in a file for each run of the probe. */
#ifndef CTFP_BOARD_EVENT_LOG_H
#define CTFP_BOARD_EVENT_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct event_log {
    const char *first_path; /* NULL for no log */
    unsigned runs;
    char *path;
    FILE *file;
    bool failed; /* and it has said why */
};

/* Goes on in the next file: the first path, then that with .2, .3 and so on. */
void event_log_begin_run(struct event_log *log);

void event_log_write(struct event_log *log, uint64_t cycle, const char *text);
void event_log_close(struct event_log *log);

#endif
