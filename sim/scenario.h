/* What the design and its link go through in one simulation. */
#ifndef CTFP_SIM_SCENARIO_H
#define CTFP_SIM_SCENARIO_H

#include "simulation.h"

struct scenario {
    const char *name;
    const char *summary;
    void (*play)(struct simulation *sim);
};

/* The default comes first, and an entry with no name ends the list. */
extern const struct scenario scenarios[];

/* Returns NULL if there is none of that name. */
const struct scenario *scenario_find(const char *name);

#endif
