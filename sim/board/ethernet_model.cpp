#include "Vethernet_wiring.h"

#include "ethernet_model.h"

struct ethernet_model {
    VerilatedContext verilator;
    Vethernet_wiring wiring{&verilator};
};

ethernet_model *ethernet_model_new()
{
    return new ethernet_model;
}

void ethernet_model_free(ethernet_model *model)
{
    model->wiring.final();
    delete model;
}

ethernet_outputs ethernet_model_settle(ethernet_model *model, const ethernet_inputs *inputs)
{
    Vethernet_wiring &wiring = model->wiring;
    wiring.phy_bits = inputs->phy_bits;
    wiring.clk = inputs->clk;
    wiring.rst = inputs->rst;
    wiring.tx_data = inputs->tx_data;
    wiring.tx_last = inputs->tx_last;
    wiring.tx_valid = inputs->tx_valid;
    wiring.phy_clk = inputs->phy_clk;
    wiring.rxd = inputs->rxd;
    wiring.rx_dv = inputs->rx_dv;
    wiring.skipped = inputs->skipped;
    wiring.eval();
    return {wiring.tx_ready != 0, wiring.rx_data,     wiring.rx_valid != 0,    wiring.txd,
            wiring.tx_en != 0,    wiring.leased != 0, wiring.holds_packet != 0};
}
