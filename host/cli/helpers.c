/*
 * The commands that hand over to programs of their own. `sim` needs Verilator and umockdev. `view`
 * needs libmicrohttpd, whose TLS libraries would double the time that every command takes to start.
 */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

struct helper {
    char program[16];
    const char *needs;
};

static const struct helper bench = {"ctfprobe-sim",
                                    "'sim' needs a build with Verilator (-DCTFP_SIM=ON)"};
static const struct helper board = {
    "ctfprobe-board", "'sim --board' needs a build with Verilator (-DCTFP_SIM=ON) and umockdev "
                      "(on Debian, libumockdev-dev and umockdev)"};
static const struct helper view = {"ctfprobe-view", "install ctfprobe again"};

static bool is_option(const char *word, const char *option)
{
    size_t length = strlen(option);
    return strncmp(word, option, length) == 0 && (word[length] == '\0' || word[length] == '=');
}

static const struct helper *choose(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (is_option(argv[i], "--board") || is_option(argv[i], "--tell"))
            return &board;
    return &bench;
}

static int hand_over(const struct helper *helper, char **argv)
{
    char path[PATH_MAX + sizeof CTFP_HELPERS + sizeof helper->program] = "";
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    char *slash = length > 0 ? strrchr(path, '/') : NULL;
    char *name = slash ? slash + 1 : path;

    /* Beside this program in a build, and in a folder of their own once installed. */
    static const char *const folders[] = {"", CTFP_HELPERS};
    for (size_t i = 0; i < CTFP_COUNT(folders); i++) {
        snprintf(name, sizeof path - (size_t)(name - path), "%s%s", folders[i], helper->program);
        execvp(path, argv);
        if (errno != ENOENT)
            return fail("%s: %s", path, strerror(errno));
    }
    return fail("%s is missing: %s", helper->program, helper->needs);
}

int hand_over_sim(int argc, char **argv)
{
    return hand_over(choose(argc, argv), argv);
}

int hand_over_view(int argc, char **argv)
{
    (void)argc;
    return hand_over(&view, argv);
}
