#include "command.h"

#include <errno.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "say.h"

/* As in a shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND  127
#define EXIT_SIGNALLED  128

bool command_prepare(struct command *command)
{
    static const int attended[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(attended); i++)
        sigaddset(&set, attended[i]);
    sigprocmask(SIG_BLOCK, &set, &command->first_mask);
    signal(SIGCHLD, SIG_DFL);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &command->first_pipe_action);
    command->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
    return command->signals >= 0 || say_errno("wait for", "signals");
}

static void append_to_variable(const char *name, const char *item)
{
    const char *old = g_getenv(name);
    g_autofree char *value = old && *old ? g_strconcat(old, ":", item, NULL) : g_strdup(item);
    g_setenv(name, value, true);
}

static bool give_up(unsigned long capability)
{
    return prctl(PR_CAPBSET_READ, capability) != 1 || prctl(PR_CAPBSET_DROP, capability) == 0;
}

/* Other threads existed at the fork, so this keeps to system calls until it has failed. */
static int become(const struct command *command, char **words, bool obey_permissions)
{
    /* The one signal that cannot be passed on by hand. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigaction(SIGPIPE, &command->first_pipe_action, NULL);
    sigprocmask(SIG_SETMASK, &command->first_mask, NULL);
    if (obey_permissions && geteuid() == 0 &&
        !(give_up(CAP_DAC_OVERRIDE) && give_up(CAP_DAC_READ_SEARCH))) {
        say_errno("make root obey", "a device's permissions");
        return EXIT_CANNOT_RUN;
    }
    execvp(words[0], words);
    int code = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    say_errno("run", words[0]);
    return code;
}

bool command_start(struct command *command, char **words, bool obey_permissions)
{
    append_to_variable("LD_PRELOAD", UMOCKDEV_PRELOAD);
    /* AddressSanitizer works behind that library, but would refuse to try. */
    append_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
    command->pid = fork();
    if (command->pid == 0)
        _exit(become(command, words, obey_permissions));
    return command->pid > 0 || say_errno("run", words[0]);
}

void command_attend(struct command *command)
{
    struct signalfd_siginfo caught;
    while (!command->ended && read(command->signals, &caught, sizeof caught) == sizeof caught) {
        /* A terminal sends its keys' signals to the command too, and two would mean impatience. */
        bool from_keys = caught.ssi_code == SI_KERNEL && caught.ssi_signo != SIGHUP;
        if (caught.ssi_signo == SIGCHLD)
            command->ended = waitpid(command->pid, &command->status, WNOHANG) == command->pid;
        else if (!from_keys)
            kill(command->pid, (int)caught.ssi_signo);
    }
}

int command_exit_code(const struct command *command)
{
    if (WIFEXITED(command->status))
        return WEXITSTATUS(command->status);
    /* A shell breaks off its script only if its own child dies of the signal. */
    if (WTERMSIG(command->status) == SIGINT) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, SIGINT);
        signal(SIGINT, SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &set, NULL);
        raise(SIGINT);
    }
    return EXIT_SIGNALLED + WTERMSIG(command->status);
}
