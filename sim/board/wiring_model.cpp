#include "Vwiring.h"

#include "wiring_model.h"

struct wiring_model {
    VerilatedContext verilator;
    Vwiring wiring{&verilator};
    bool clkout_rises = false;
};

wiring_model *wiring_model_new(enum mode mode, size_t word_bytes, const data_lines *lines)
{
    auto *model = new wiring_model;
    model->wiring.link = mode + (word_bytes == 2); /* the FT600 follows the FT601 */
    model->wiring.stuck_low = lines->stuck_low;
    model->wiring.stuck_high = lines->stuck_high;
    model->wiring.swapped = lines->swapped;
    return model;
}

void wiring_model_free(wiring_model *model)
{
    model->wiring.final();
    delete model;
}

wiring_outputs wiring_model_fall(wiring_model *model, const wiring_inputs *inputs)
{
    Vwiring &wiring = model->wiring;
    wiring.rst = inputs->rst;
    wiring.up_room = inputs->up_room;
    for (size_t i = 0; i < sizeof inputs->down_data; i++)
        wiring.down_data[i] = inputs->down_data[i];
    wiring.down_be = (1U << inputs->down_bytes) - 1;
    wiring.down_valid = inputs->down_valid;
    wiring.baud = inputs->baud;
    wiring.flow_control = inputs->flow_control;
    wiring.held_off = inputs->held_off;
    wiring.sync_clk = wiring.clkout = wiring.async_clk = wiring.uart_clk = 0;
    wiring.ft601_clk = wiring.ft600_clk = 0;
    wiring.eval();
    model->clkout_rises = inputs->clkout;
    return {wiring.tx_ready != 0,
            wiring.rx_data,
            wiring.rx_valid != 0,
            {wiring.up_data[0], wiring.up_data[1], wiring.up_data[2], wiring.up_data[3]},
            static_cast<size_t>(__builtin_popcount(wiring.up_be)),
            wiring.up_valid != 0,
            wiring.up_framing_error != 0,
            wiring.down_ready != 0,
            wiring.breached != 0};
}

void wiring_model_rise(wiring_model *model, demo_outputs probe)
{
    Vwiring &wiring = model->wiring;
    wiring.tx_data = probe.tx_data;
    wiring.tx_last = probe.tx_last;
    wiring.tx_valid = probe.tx_valid;
    wiring.sync_clk = wiring.link == MODE_SYNC_FIFO;
    wiring.async_clk = wiring.link == MODE_ASYNC_FIFO;
    wiring.uart_clk = wiring.link == MODE_UART;
    wiring.clkout = model->clkout_rises;
    wiring.ft601_clk = wiring.link == MODE_FT60X;
    wiring.ft600_clk = wiring.link > MODE_FT60X;
    wiring.eval();
}
