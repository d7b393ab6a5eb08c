#include "probe_model.h"

#include <algorithm>
#include <cstring>

#include "parameter_sets.h"

struct probe_model {
    VerilatedContext verilator;

    probe_model()
    {
        static int seed = 0;
        verilator.randReset(2);
        verilator.randSeed(++seed);
    }
    virtual ~probe_model() = default;
    virtual probe_outputs cycle(const probe_inputs &inputs) = 0;
};

template <class Bench> struct model_of : probe_model {
    Bench bench{&verilator};

    explicit model_of(probe_parameters &parameters)
    {
        bench.eval();
        parameters.sources = bench.sources;
        std::copy_n(&bench.widths[0], bench.sources, parameters.widths);
        std::copy_n(&bench.ids[0], bench.sources, parameters.ids);
        std::copy_n(&bench.depths[0], bench.sources, parameters.depths);
        parameters.pause = bench.pause;
        parameters.tx_bytes = bench.tx_bytes;
        parameters.depth = bench.depth;
        parameters.packet_bytes = bench.packet_bytes;
        parameters.packets = bench.packets;
        parameters.flush_ticks = bench.flush_ticks;
        parameters.stream_id = bench.stream_id;
        parameters.instance_id = bench.instance_id;
        parameters.external_time = bench.external_time;
    }

    probe_outputs cycle(const probe_inputs &inputs) override
    {
        bench.rst = inputs.rst;
        bench.fire = inputs.fire;
        std::copy_n(inputs.payload, PAYLOAD_WORDS, bench.payload.data());
        bench.time_in = inputs.time_in;
        bench.flush = inputs.flush;
        bench.tx_ready = inputs.tx_ready;
        bench.clk = 0;
        bench.eval();
        const probe_outputs outputs = {bench.tx_data, bench.tx_last, bench.tx_valid != 0};
        bench.clk = 1;
        bench.eval();
        return outputs;
    }
};

probe_model *probe_model_new(const char *set, probe_parameters *parameters)
{
#define TRY_SET(name)                                                                              \
    if (std::strcmp(set, #name) == 0)                                                              \
        return new model_of<V##name>(*parameters);
    PARAMETER_SETS(TRY_SET)
    return nullptr;
}

void probe_model_free(probe_model *model)
{
    delete model;
}

probe_outputs probe_model_cycle(probe_model *model, const probe_inputs *inputs)
{
    return model->cycle(*inputs);
}
