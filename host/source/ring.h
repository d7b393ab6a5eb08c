/*
 * A transform for the dump of a ring buffer: it gives the bytes from the oldest on, and round.
 *
 * A file is a ring if its packets go back once, and its last leads on to its first. A step back to
 * packet 0 is a reset, unless unused memory comes before it. Packets with no numbers must meet in
 * time, to within the length of a packet.
 */
#ifndef CTFP_SOURCE_RING_H
#define CTFP_SOURCE_RING_H

#include "source/source.h"

/* Takes over `again`, which is a second source of the same dump. False sets `error`. */
bool ctfp_undo_ring(struct ctfp_source **source, struct ctfp_source *again, uint64_t start,
                    struct ctfp_message *error);

#endif
