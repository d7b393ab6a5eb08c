/* Packet schemes for what a packer has built, on its way to ctfp_spool_stretch(). */
#ifndef CTFP_ENCODE_SEAL_H
#define CTFP_ENCODE_SEAL_H

#include "encode/stretch.h"
#include "scheme/sealer.h"

/* Points `data` and `size` at the stored packet, if the stream has schemes. False sets `error`. */
bool ctfp_seal_stretch(struct ctfp_sealer *sealer, const struct ctfp_stream_class *stream,
                       struct ctfp_stretch *stretch, struct ctfp_message *error);

#endif
