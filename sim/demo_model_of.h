/* What lies behind demo_model.h, for each model that Verilator has made of demo_bench.sv. C++. */
#ifndef CTFP_SIM_DEMO_MODEL_OF_H
#define CTFP_SIM_DEMO_MODEL_OF_H

#include <svdpi.h>
#include <verilated.h>

#include "demo_model.h"

struct demo_model {
    /* Its address is the key under which the bench's scope holds its model. */
    static char key;

    demo_listener *listener = nullptr;
    void *context = nullptr;

    virtual ~demo_model() = default;
    virtual demo_outputs cycle(const demo_inputs &inputs) = 0;
};

template <class Bench> struct demo_model_of final : demo_model {
    VerilatedContext verilator;
    Bench bench{&verilator};

    demo_model_of(demo_listener *new_listener, void *new_context)
    {
        listener = new_listener;
        context = new_context;
        svPutUserData(svGetScopeFromName("TOP.demo_bench"), &key, static_cast<demo_model *>(this));
    }

    ~demo_model_of() override
    {
        /* A scope takes itself out of the thread's context, which another model may have moved. */
        Verilated::threadContextp(&verilator);
        bench.final();
    }

    demo_outputs cycle(const demo_inputs &inputs) override
    {
        bench.rst = inputs.rst;
        bench.seed = inputs.seed;
        bench.run = inputs.run;
        bench.now = inputs.now;
        bench.tx_ready = inputs.tx_ready;
        bench.rx_data = inputs.rx_data;
        bench.rx_valid = inputs.rx_valid;
        bench.trigger = inputs.trigger;
        bench.clk = 0;
        bench.eval();
        const demo_outputs outputs = {bench.idle != 0, bench.tx_data, bench.tx_last,
                                      bench.tx_valid != 0};
        bench.clk = 1;
        bench.eval();
        return outputs;
    }
};

#endif
