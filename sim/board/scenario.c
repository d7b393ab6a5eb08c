#include "scenario.h"

#include <string.h>

#include "say.h"
#include "ticks.h"

const struct scenario scenarios[] = {
    {"demo", "a job or two every 100 ms, in real time", 100 * TICKS_PER_MS, false},
    {"steady", "enough work to fill about half of the link", 0, true},
    {"overflow", "work without rest, more than any link but ft601 carries", SHIFT_TICKS, false},
    {"idle", "no events", 0, false},
    {0},
};

const struct scenario *scenario_find(const char *name)
{
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        if (strcmp(scenario->name, name) == 0)
            return scenario;
    refuse("the board has no scenario '%s'", name);
    return NULL;
}
