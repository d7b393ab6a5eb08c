/* The command line of `ctfprobe sim --board`. */
#ifndef CTFP_BOARD_OPTIONS_H
#define CTFP_BOARD_OPTIONS_H

#include "action.h"
#include "chip.h"
#include "faults.h"

#define MOST_NEIGHBOURS 7

/* The rate that the Verilated UART is built for. */
#define BUILT_BAUD 12000000

enum neighbour {
    NEIGHBOUR_PLAIN,
    NEIGHBOUR_TWIN,
    NEIGHBOUR_LOCKED,
    NEIGHBOUR_MUTE,
};

struct options {
    const struct link *link;
    const struct chip_type *chip;
    unsigned channel;
    const char *serial;
    const char *manufacturer;
    uint64_t baud;
    uint64_t tck_hz;
    const struct scenario *scenario;
    uint64_t seed;
    uint64_t uptime;
    struct faults faults;
    enum neighbour neighbours[MOST_NEIGHBOURS];
    unsigned neighbour_count;
    GArray *cues;
    char **command;
    bool help;
    uint64_t given; /* a bit for each long option */

    /* Each may be NULL. */
    const char *fpga;
    const char *phy;
    const char *canned_path;
    const char *log_path;
    const char *report_path;
    const char *message; /* of --tell */
};

/* Returns false on wrong usage, having said what is wrong. */
bool options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);

/* help.c */
void options_print_help(void);

#endif
