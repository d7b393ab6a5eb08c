/* The groups, as <ctfprobe/statistics.h> has them. Both work within ctfp_arena_try(). */
#ifndef CTFP_BINDING_GROUPS_H
#define CTFP_BINDING_GROUPS_H

#include <ctfprobe/statistics.h>

#include "query/catalog.h"

const struct ctfp_grouping_figures *ctfp_show_groups(struct ctfp_arena *arena,
                                                     const struct ctfp_groups *groups);
void ctfp_show_latency_groups(struct ctfp_arena *arena, const struct ctfp_latency_groups *groups,
                              struct ctfp_pair_figures *pair);

#endif
