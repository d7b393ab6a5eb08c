#include "Vdemo_bench.h"
#include "Vdemo_bench__Dpi.h"

#include "demo_model_of.h"

char demo_model::key;

void demo_log(unsigned long long cycle, const char *text)
{
    auto *model = static_cast<demo_model *>(svGetUserData(svGetScope(), &demo_model::key));
    model->listener(model->context, cycle, text);
}

demo_model *demo_model_new(demo_listener *listener, void *context)
{
    return new demo_model_of<Vdemo_bench>(listener, context);
}

void demo_model_free(demo_model *model)
{
    delete model;
}

demo_outputs demo_model_cycle(demo_model *model, const demo_inputs *inputs)
{
    return model->cycle(*inputs);
}
