#include "demo_model.h"

#include "Vdemo_bench.h"
#include "Vdemo_bench__Dpi.h"

struct demo_model {
    VerilatedContext verilator;
    Vdemo_bench bench{&verilator};
    demo_listener *listener = nullptr;
    void *context = nullptr;
};

static char model_key;

void demo_log(unsigned long long cycle, const char *text)
{
    auto *model = static_cast<demo_model *>(svGetUserData(svGetScope(), &model_key));
    model->listener(model->context, cycle, text);
}

demo_model *demo_model_new(demo_listener *listener, void *context)
{
    auto *model = new demo_model;
    model->listener = listener;
    model->context = context;
    svPutUserData(svGetScopeFromName("TOP.demo_bench"), &model_key, model);
    return model;
}

void demo_model_free(demo_model *model)
{
    model->bench.final();
    delete model;
}

demo_outputs demo_model_cycle(demo_model *model, const demo_inputs *inputs)
{
    Vdemo_bench &bench = model->bench;
    bench.rst = inputs->rst;
    bench.seed = inputs->seed;
    bench.run = inputs->run;
    bench.now = inputs->now;
    bench.tx_ready = inputs->tx_ready;
    bench.clk = 0;
    bench.eval();
    const demo_outputs outputs = {bench.idle != 0, bench.tx_data, bench.tx_valid != 0};
    bench.clk = 1;
    bench.eval();
    return outputs;
}
