/* How hard the design works. */
#ifndef CTFP_BOARD_SCENARIO_H
#define CTFP_BOARD_SCENARIO_H

#include <stdint.h>

#include "link.h"

/* The design starts jobs during the first so many ticks of each period. */
#define SHIFT_TICKS 200

struct scenario {
    const char *name;
    const char *summary;
    uint64_t period[LINK_NONE]; /* for each link; 0 if it never works */
};

/* The default comes first, and an entry with no name ends the list. */
extern const struct scenario scenarios[];

/* Returns NULL if there is none of that name, having said so. */
const struct scenario *scenario_find(const char *name);

#endif
