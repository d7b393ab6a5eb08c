/* Turns the plain packets that a writer has built into stored ones. */
#ifndef CTFP_SCHEME_SEALER_H
#define CTFP_SCHEME_SEALER_H

#include "decode/decoder.h"
#include "scheme/stored.h"

struct ctfp_sealer {
    struct ctfp_schemes schemes; /* with no checksum here, each packet's own scheme is kept */
    struct ctfp_decoder decoder;
    struct ctfp_buffer head, body;
    struct ctfp_buffer packet; /* the result */
};

/* False if memory is short. Free it either way. */
bool ctfp_sealer_init(struct ctfp_sealer *sealer, const struct ctfp_plan *plan,
                      struct ctfp_schemes schemes);
void ctfp_sealer_free(struct ctfp_sealer *sealer);

/*
 * The stream must have the fields for the schemes, and the sizes room for ctfp_seal_growth() more
 * bits. A wrapped packet loses its padding, but for the place of a CRC trailer. False sets `error`.
 */
bool ctfp_seal(struct ctfp_sealer *sealer, const uint8_t *plain, size_t size,
               struct ctfp_message *error);

static inline uint64_t ctfp_seal_growth(struct ctfp_schemes schemes)
{
    return schemes.is_encrypted ? 8 * (CTFP_CIPHER_OVERHEAD + 1) : 0;
}

#endif
