/* ctfprobe sim: hands over to the simulator, which is a program of its own for Verilator's sake. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static const char simulator[] = "ctfprobe-sim";

int command_sim(int argc, char **argv)
{
    (void)argc;
    char path[PATH_MAX + sizeof simulator] = "";
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    char *slash = length > 0 ? strrchr(path, '/') : NULL;
    memcpy(slash ? slash + 1 : path, simulator, sizeof simulator);
    execvp(path, argv);
    if (errno == ENOENT)
        return fail("%s is missing: 'sim' needs a build with Verilator (-DCTFP_SIM=ON)", path);
    return fail("%s: %s", path, strerror(errno));
}
