#include "control_model.h"

#include <algorithm>

#include "Vcontrol_bench.h"

struct random_context : VerilatedContext {
    random_context()
    {
        static int seed = 0;
        randReset(2);
        randSeed(++seed);
    }
};

struct control_model {
    random_context verilator;
    Vcontrol_bench bench{&verilator};
};

control_model *control_model_new(void)
{
    return new control_model;
}

void control_model_free(control_model *model)
{
    delete model;
}

bool control_model_may_pause(const control_model *model)
{
    return model->bench.may_pause;
}

int control_model_cycle(control_model *model, const control_inputs *inputs)
{
    Vcontrol_bench &bench = model->bench;
    bench.rst = inputs->rst;
    bench.lean = inputs->lean;
    bench.fire = inputs->fire;
    std::copy_n(inputs->payload, 4, bench.payload.data());
    bench.time_in = inputs->time_in;
    bench.flush = inputs->flush;
    bench.trigger = inputs->trigger;
    bench.rx_data = inputs->rx_data;
    bench.rx_valid = inputs->rx_valid;
    bench.tx_ready = inputs->tx_ready;
    bench.clk = 0;
    bench.eval();
    const int offered = bench.tx_valid ? bench.tx_data : -1;
    bench.clk = 1;
    bench.eval();
    return offered;
}
