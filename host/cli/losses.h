/* Tells of losses: a line each for the first few, and then a summary. */
#ifndef CTFP_CLI_LOSSES_H
#define CTFP_CLI_LOSSES_H

#include "cli.h"

struct losses {
    bool in_cycles; /* rather than seconds */
    bool show_all;

    uint64_t count, damaged_places, unsized_gaps;
    uint64_t dropped_events, lost_packets, skipped_bytes, resets, steps_back;
    bool dropped_at_least;
};

/* Whether note_loss() is about to print, so that what precedes it should be flushed. */
bool will_show_loss(const struct losses *losses);
void note_loss(struct losses *losses, const struct ctfp_loss *loss);
void hear_of_loss(void *losses, const struct ctfp_loss *loss); /* the same, as a handler */

/* As "9 events dropped by the producer, 2 packets lost". */
void describe_losses(const struct losses *losses, char *text, size_t size);

/* Prints the summary, if it is needed, and gives the exit code. */
int finish_losses(const struct losses *losses, bool strict);

#endif
