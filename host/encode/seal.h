/* The last step for a packet in binary: what is worked out from all its other bytes. */
#ifndef CTFP_ENCODE_SEAL_H
#define CTFP_ENCODE_SEAL_H

#include "encode/segment.h"
#include "encode/spool.h"
#include "scheme/sealer.h"

/* Writes it with the stream's schemes and trailer, if it has any. False sets `error`. */
bool ctfp_spool_sealed(struct ctfp_spool *spool, struct ctfp_sealer *sealer,
                       const struct ctfp_stream_class *stream, const struct ctfp_segment *segment,
                       struct ctfp_message *error);

#endif
