/* An Ethernet PHY: frames on one side, and on the other a symbol in each cycle of its clock. */
#ifndef CTFP_BOARD_PHY_H
#define CTFP_BOARD_PHY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PREAMBLE_BYTES 8
#define LONGEST_FRAME  1514
#define FCS_BYTES      4
#define GAP_BYTES      12

/* With no preamble or FCS */
struct frame {
    size_t size;
    uint8_t bytes[LONGEST_FRAME];
};

struct phy_type {
    const char *name;
    uint8_t bits;
    uint64_t hz;
};

struct phy_line {
    uint8_t bytes[PREAMBLE_BYTES + LONGEST_FRAME + FCS_BYTES];
    size_t size, bit;
};

struct phy {
    const struct phy_type *type;
    struct phy_line in, out;
    size_t idle_bits;   /* since the link last sent */
    const char *breach; /* the first rule that it broke */
};

/* NULL gives the default. Returns NULL if there is none of that name, having said so. */
const struct phy_type *phy_type_find(const char *name);

/* Towards the link. A frame may begin once the PHY has stopped receiving. */
bool phy_is_receiving(const struct phy *phy);
void phy_begin_frame(struct phy *phy, const struct frame *frame);
bool phy_receive(struct phy *phy, uint8_t *rxd);

/* From the link. Returns whether a good frame has ended. */
bool phy_transmit(struct phy *phy, bool tx_en, uint8_t txd, struct frame *frame);

#endif
