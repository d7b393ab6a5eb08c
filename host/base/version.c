#include <ctfprobe/ctfprobe.h>

const char *ctfp_version(void)
{
    return CTFP_VERSION;
}
