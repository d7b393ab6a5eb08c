/* The last step for a packet in binary: what is worked out from all its other bytes. */
#include "encode/seal.h"

#include <libdeflate.h>

#include "encode/packer.h"
#include "encode/spool.h"
#include "scheme/packet.h"

enum {
    CRC_BYTES = 4
};

bool ctfp_seal_stretch(struct ctfp_sealer *sealer, const struct ctfp_stream_class *stream,
                       struct ctfp_stretch *stretch, struct ctfp_message *error)
{
    if (!ctfp_has_schemes(stream) || !ctfp_has_sizes(stream))
        return true;
    if (!ctfp_seal(sealer, stream->model, (struct ctfp_bytes){stretch->data, stretch->size}, error))
        return false;
    stretch->data = sealer->packet.data;
    stretch->size = sealer->packet.size;
    return true;
}

static void add_trailer(uint8_t *packet, size_t size)
{
    uint32_t crc = libdeflate_crc32(0, packet, size - CRC_BYTES);
    for (size_t i = 0; i < CRC_BYTES; i++)
        packet[size - CRC_BYTES + i] = (uint8_t)(crc >> 8 * i);
}

bool ctfp_spool_stretch(struct ctfp_spool *spool, const struct ctfp_model *model,
                        const struct ctfp_stretch *stretch, struct ctfp_message *error)
{
    if (model->has_crc_trailer)
        add_trailer(stretch->data, stretch->size);
    return ctfp_spool_write(spool, stretch->data, stretch->size, error);
}
