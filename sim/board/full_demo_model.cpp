#include "Vfull_demo.h"

#include "../demo_model_of.h"

demo_model *full_demo_model_new(demo_listener *listener, void *context)
{
    return new demo_model_of<Vfull_demo>(listener, context);
}
