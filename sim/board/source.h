/* What is behind the adapter: the simulated FPGA, or a file of canned bytes. */
#ifndef CTFP_BOARD_SOURCE_H
#define CTFP_BOARD_SOURCE_H

#include "adapter.h"

struct source {
    uint64_t now;    /* the board's ticks since the command began */
    uint64_t events; /* that the design has fired */

    /* The time at which it next has work: `now` or less if it has some. Until then `now` may leap.
     */
    uint64_t (*due)(const struct source *source);

    /* Works until that time, which is at most a slice away. */
    void (*run)(struct source *source, uint64_t until);

    /* For a reset, a trigger or a new scenario. */
    void (*act)(struct source *source, const struct action *action);

    /* Frees it. Returns false if something has gone wrong, having said what. */
    bool (*close)(struct source *source);
};

/* The `act` of any source of canned bytes */
void canned_act(struct source *source, const struct action *action);

/* Each returns NULL on failure, having said why. */
struct source *canned_open(const struct options *options, struct channel *channel);
struct source *fpga_open(const struct options *options, struct adapter *adapter);

#endif
