#include "encode/seal.h"

#include <libdeflate.h>

#include "encode/packer.h"
#include "scheme/packet.h"

static void add_trailer(uint8_t *packet, size_t size)
{
    uint32_t crc = libdeflate_crc32(0, packet, size - CTFP_TRAILER_BYTES);
    for (size_t i = 0; i < CTFP_TRAILER_BYTES; i++)
        packet[size - CTFP_TRAILER_BYTES + i] = (uint8_t)(crc >> 8 * i);
}

bool ctfp_spool_sealed(struct ctfp_spool *spool, struct ctfp_sealer *sealer,
                       const struct ctfp_stream_class *stream, const struct ctfp_segment *segment,
                       struct ctfp_message *error)
{
    uint8_t *data = segment->data;
    size_t size = segment->size;
    if (ctfp_has_schemes(stream) && ctfp_has_sizes(stream)) {
        if (!ctfp_seal(sealer, stream->model, (struct ctfp_bytes){data, size}, error))
            return false;
        data = sealer->packet.data;
        size = sealer->packet.size;
    }
    if (stream->model->has_crc_trailer)
        add_trailer(data, size);
    return ctfp_spool_write(spool, data, size, error);
}
