#include "phy.h"

#include <string.h>
#include <zlib.h>

#include "say.h"
#include "words.h"

#define SHORTEST_FRAME    60
#define CRC_OF_GOOD_FRAME 0x2144DF1C

static const uint8_t preamble[PREAMBLE_BYTES] = {0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0x55, 0xD5};

const struct phy_type *phy_type_find(const char *name)
{
    static const struct phy_type types[] = {
        {"gmii", 8, 125000000}, {"mii", 4, 25000000}, {"rmii", 2, 50000000}};
    const char *const names[] = {types[0].name, types[1].name, types[2].name, NULL};
    unsigned index = 0;
    return !name || parse_choice("--phy", name, names, &index) ? &types[index] : NULL;
}

bool phy_is_receiving(const struct phy *phy)
{
    return phy->in.bit < 8 * (phy->in.size + GAP_BYTES);
}

void phy_begin_frame(struct phy *phy, const struct frame *frame)
{
    size_t size = MAX(frame->size, SHORTEST_FRAME);
    phy->in = (struct phy_line){.size = PREAMBLE_BYTES + size + FCS_BYTES};
    uint8_t *bytes = phy->in.bytes + PREAMBLE_BYTES;
    memcpy(phy->in.bytes, preamble, PREAMBLE_BYTES);
    memcpy(bytes, frame->bytes, frame->size);
    uint32_t fcs = GUINT32_TO_LE((uint32_t)crc32_z(0, bytes, size));
    memcpy(bytes + size, &fcs, FCS_BYTES);
}

bool phy_receive(struct phy *phy, uint8_t *rxd)
{
    struct phy_line *line = &phy->in;
    bool is_valid = line->bit < 8 * line->size;
    *rxd = (uint8_t)(is_valid ? line->bytes[line->bit / 8] >> line->bit % 8 : 0);
    line->bit += phy_is_receiving(phy) ? phy->type->bits : 0;
    return is_valid;
}

static const char *fault_of(const struct phy_line *line)
{
    size_t size = line->bit / 8;
    if (line->bit % 8 || size < PREAMBLE_BYTES + SHORTEST_FRAME + FCS_BYTES ||
        size > sizeof line->bytes)
        return "a frame has a wrong length";
    if (memcmp(line->bytes, preamble, PREAMBLE_BYTES) != 0)
        return "a preamble is wrong";
    return crc32_z(0, line->bytes + PREAMBLE_BYTES, size - PREAMBLE_BYTES) == CRC_OF_GOOD_FRAME
               ? NULL
               : "an FCS is wrong";
}

static void note_breach(struct phy *phy, const char *fault)
{
    phy->breach = phy->breach ? phy->breach : fault;
}

bool phy_transmit(struct phy *phy, bool tx_en, uint8_t txd, struct frame *frame)
{
    struct phy_line *line = &phy->out;
    if (tx_en && phy->idle_bits && phy->idle_bits / 8 < GAP_BYTES)
        note_breach(phy, "a gap between frames is too short");
    phy->idle_bits = tx_en ? 0 : phy->idle_bits + phy->type->bits;
    if (tx_en && line->bit / 8 < sizeof line->bytes)
        line->bytes[line->bit / 8] |= (uint8_t)(txd << line->bit % 8);
    line->bit += tx_en ? phy->type->bits : 0;
    if (tx_en || !line->bit)
        return false;

    const char *fault = fault_of(line);
    note_breach(phy, fault);
    frame->size = fault ? 0 : line->bit / 8 - PREAMBLE_BYTES - FCS_BYTES;
    memcpy(frame->bytes, line->bytes + PREAMBLE_BYTES, frame->size);
    *line = (struct phy_line){0};
    return !fault;
}
