/* Turns the plain packets that a writer has built into stored ones. */
#ifndef CTFP_SCHEME_SEALER_H
#define CTFP_SCHEME_SEALER_H

#include "decode/decoder.h"
#include "scheme/stored.h"

/* Set `schemes`, and leave the rest 0. */
struct ctfp_sealer {
    struct ctfp_schemes schemes; /* with no checksum here, each packet's own scheme is kept */
    struct ctfp_plan *plan;
    struct ctfp_decoder decoder;
    struct ctfp_buffer head, body;
    struct ctfp_buffer packet; /* the result */
};

void ctfp_sealer_free(struct ctfp_sealer *sealer);

/*
 * Of a whole packet, always of the same model. Its stream must have the fields for the schemes, and
 * its sizes room for ctfp_seal_growth() more bits. If it is to be compressed or encrypted, it loses
 * its padding, but for the place of a CRC trailer. False sets `error`.
 */
bool ctfp_seal(struct ctfp_sealer *sealer, const struct ctfp_model *model, struct ctfp_bytes plain,
               struct ctfp_message *error);

static inline uint64_t ctfp_seal_growth(struct ctfp_schemes schemes)
{
    return schemes.is_encrypted ? 8 * (CTFP_CIPHER_OVERHEAD + 1) : 0;
}

#endif
