/* The Verilated Ethernet link, for C. */
#ifndef CTFP_BOARD_ETHERNET_MODEL_H
#define CTFP_BOARD_ETHERNET_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MOST_SKIPPED ((1U << 28) - 1)

/* These have the ports of ethernet_wiring.sv. */
struct ethernet_inputs {
    uint8_t phy_bits;
    bool clk, rst;
    uint8_t tx_data;
    bool tx_last, tx_valid;
    bool phy_clk;
    uint8_t rxd;
    bool rx_dv;
    uint32_t skipped;
};

struct ethernet_outputs {
    bool tx_ready;
    uint8_t rx_data;
    bool rx_valid;
    uint8_t txd;
    bool tx_en, leased, holds_packet;
};

struct ethernet_model *ethernet_model_new(void);
void ethernet_model_free(struct ethernet_model *model);
struct ethernet_outputs ethernet_model_settle(struct ethernet_model *model,
                                              const struct ethernet_inputs *inputs);

#ifdef __cplusplus
}
#endif

#endif
