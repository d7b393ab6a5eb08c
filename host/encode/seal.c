/* The last step for a packet in binary: what is worked out from all its other bytes. */
#include <libdeflate.h>

#include "encode/spool.h"

enum {
    CRC_BYTES = 4
};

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
