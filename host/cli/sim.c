/* ctfprobe sim: hands over to a program of its own, for the sake of Verilator and umockdev. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

struct simulator {
    char program[16];
    const char *needs;
};

static const struct simulator bench = {"ctfprobe-sim",
                                       "'sim' needs a build with Verilator (-DCTFP_SIM=ON)"};
static const struct simulator board = {
    "ctfprobe-board", "'sim --board' needs a build with Verilator (-DCTFP_SIM=ON) and umockdev "
                      "(on Debian, libumockdev-dev and umockdev)"};

static bool is_option(const char *word, const char *option)
{
    size_t length = strlen(option);
    return strncmp(word, option, length) == 0 && (word[length] == '\0' || word[length] == '=');
}

static const struct simulator *choose(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (is_option(argv[i], "--board") || is_option(argv[i], "--tell"))
            return &board;
    return &bench;
}

int command_sim(int argc, char **argv)
{
    const struct simulator *simulator = choose(argc, argv);
    char path[PATH_MAX + sizeof CTFP_HELPERS + sizeof simulator->program] = "";
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    char *slash = length > 0 ? strrchr(path, '/') : NULL;
    char *name = slash ? slash + 1 : path;

    /* Beside this program in a build, and in a folder of their own once installed. */
    static const char *const folders[] = {"", CTFP_HELPERS};
    for (size_t i = 0; i < CTFP_COUNT(folders); i++) {
        snprintf(name, sizeof path - (size_t)(name - path), "%s%s", folders[i], simulator->program);
        execvp(path, argv);
        if (errno != ENOENT)
            return fail("%s: %s", path, strerror(errno));
    }
    return fail("%s is missing: %s", simulator->program, simulator->needs);
}
