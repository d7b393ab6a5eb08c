#include "scenario.h"

#include <string.h>

#include "say.h"
#include "ticks.h"

#define ON_EVERY_LINK(period) period, period, period

/* A shift makes about 250 bytes. */
const struct scenario scenarios[] = {
    {"demo", "a job or two every 100 ms, in real time", {ON_EVERY_LINK(100 * TICKS_PER_MS)}},
    {"steady",
     "enough work to fill about half of the link",
     {[LINK_SYNC_FIFO] = 12 * TICKS_PER_US,
      [LINK_ASYNC_FIFO] = 64 * TICKS_PER_US,
      [LINK_UART] = 420 * TICKS_PER_US}},
    {"overflow", "work without rest, more than any link carries", {ON_EVERY_LINK(SHIFT_TICKS)}},
    {"idle", "no events", {ON_EVERY_LINK(0)}},
    {NULL, NULL, {0}},
};

const struct scenario *scenario_find(const char *name)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        if (strcmp(scenario->name, name) == 0)
            return scenario;
    refuse("the board has no scenario '%s'", name);
    return NULL;
}
