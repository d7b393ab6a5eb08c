/* What the commands share. Of the library they use only the public API and base/. */
#ifndef CTFP_CLI_CLI_H
#define CTFP_CLI_CLI_H

#include <ctfprobe/ctfprobe.h>
#include <getopt.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/message.h"

enum exit_code {
    GO_ON = -1, /* in place of one */
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_DAMAGED = 3,
};

/* Each takes the arguments from its own name on. */
int command_decode(int argc, char **argv);
int command_view(int argc, char **argv);
int command_stats(int argc, char **argv);
int command_check(int argc, char **argv);
int command_diff(int argc, char **argv);
int command_convert(int argc, char **argv);
int command_capture(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_insert(int argc, char **argv);
int command_gen(int argc, char **argv);
int command_rom(int argc, char **argv);
int hand_over_sim(int argc, char **argv);
int hand_over_view(int argc, char **argv);

/* gen.c: `check` for an events file. `write_layout` is NULL unless a layout is wanted. */
int check_events_file(const char *path, ctfp_write_handler *write_layout);
ctfp_gen *start_gen(void);     /* NULL, after saying so, if memory is short */
int finish_gen(ctfp_gen *gen); /* shows any error, frees it, and gives the exit code */

/* messages.c: all that goes to standard error. */
bool wants_color(int descriptor);

/* Copies text that came from outside, with control characters escaped. */
void put_printable(FILE *stream, const char *text);

void show_message(const ctfp_message *message);
ctfp_message_handler hear_message; /* shows each, and needs no context */

/* The same text, for showing later. Any thread may call this. */
void put_message(FILE *stream, const ctfp_message *message);

/* These return their exit code. `command` may be NULL. */
int fail(const char *format, ...) CTFP_PRINTF(1, 2);
int fail_usage(const char *command, const char *format, ...) CTFP_PRINTF(2, 3);
void warn(const char *format, ...) CTFP_PRINTF(1, 2);

/* progress.c: a line on standard error, if that is a terminal and the work is long. */
void watch_progress(ctfp_reader *reader);
void clear_progress(void);

/* A ctfp_write_handler, with no context. */
bool write_stdout(void *context, const char *bytes, size_t size);

/* Checks that all of standard output was written. */
int finish_stdout(int code);

#endif
