/* The command that runs with the board attached. */
#ifndef CTFP_BOARD_COMMAND_H
#define CTFP_BOARD_COMMAND_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

struct command {
    pid_t pid;
    int signals; /* readable when command_attend() has work */
    bool ended;
    int status; /* as waitpid() gives it */
    sigset_t first_mask;
    struct sigaction first_pipe_action;
};

/* Comes before any thread is made, since threads inherit the signals that it blocks. */
bool command_prepare(struct command *command);

/* `obey_permissions` takes from root the power to open any file. */
bool command_start(struct command *command, char **words, bool obey_permissions);

/* Passes on signals, and notes whether the command has ended. */
void command_attend(struct command *command);

/* Returns the exit code that a shell would show, or dies of the Ctrl-C that the command died of. */
int command_exit_code(const struct command *command);

#endif
