#include "Vwide_demo.h"

#include "../demo_model_of.h"

demo_model *wide_demo_model_new(demo_listener *listener, void *context)
{
    return new demo_model_of<Vwide_demo>(listener, context);
}
