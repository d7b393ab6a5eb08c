/* The table of the links that a board can have. */
#ifndef CTFP_BOARD_LINK_H
#define CTFP_BOARD_LINK_H

#include <stdbool.h>
#include <stdint.h>

struct bus;
struct options;

/* What an FTDI channel's pins speak. */
enum mode {
    MODE_SYNC_FIFO,
    MODE_ASYNC_FIFO,
    MODE_UART,
    MODE_FT60X,
    MODE_NONE,
};

struct link {
    const char *name;
    enum mode mode;        /* MODE_NONE if it has no such chip, and so none of its faults */
    uint64_t steady_ticks; /* a shift of the design's work in so many fills about half of it */
    const char *options;   /* those that it takes of the ones that depend on the link */

    /* Returns NULL on failure, having said why. */
    struct adapter *(*open)(const struct options *options, struct bus *bus);

    /* What must come before the board has any thread. May be NULL. */
    bool (*prepare)(void);
};

/* An entry with no name ends the list. */
extern const struct link links[];

/* Returns NULL if there is none of that name, having said so. */
const struct link *link_find(const char *name);

/* Refuses a long option, named without its dashes, that only other links take. */
bool link_suits(const struct link *link, const char *name);

#endif
