#include <string.h>

#include "base/spelling.h"
#include "options.h"

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"decode", "print the events of a trace or a dump", command_decode},
    {"view", "show a trace of any size in the browser, also while it grows", hand_over_view},
    {"stats", "summarise counts, fields, latencies and losses", command_stats},
    {"check", "validate metadata and data, and count the events", command_check},
    {"diff", "find where two traces first differ", command_diff},
    {"convert", "cut, clean or translate a trace", command_convert},
    {"capture", "record a probe's events from a board, a socket or a pipe", command_capture},
    {"devices", "list the FTDI devices that are attached", command_devices},
    {"insert", "put a probe into a design, whose sources stay as they are", command_insert},
    {"gen", "write a probe and its metadata from a list of events", command_gen},
    {"rom", "turn hand-written metadata into a probe's ROM", command_rom},
    {"sim", "simulate the demo design, for a trace or as a virtual board", hand_over_sim},
};

static void print_help(FILE *stream)
{
    fputs("Usage: ctfprobe COMMAND [OPTION]...\n"
          "Tracepoints for FPGAs, in the Common Trace Format.\n\n",
          stream);
    for (size_t i = 0; i < CTFP_COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\nTry it:\n"
          "  ctfprobe sim -o trace && ctfprobe decode trace\n\n"
          "'ctfprobe COMMAND --help' says more, and 'ctfprobe --version' gives the version.\n",
          stream);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < CTFP_COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

static int refuse_command(const char *word)
{
    if (word[0] == '-')
        return fail_usage(NULL, "a command must come before '%s'", word);
    struct ctfp_spelling spelling = {.typed = word};
    for (size_t i = 0; i < CTFP_COUNT(commands); i++)
        ctfp_spelling_offer(&spelling, commands[i].name);
    for (size_t i = 0; i < CTFP_COUNT(commands); i++)
        if (strlen(word) > 2 && strncmp(word, commands[i].name, strlen(word)) == 0)
            spelling.best = commands[i].name;
    if (spelling.best)
        return fail_usage(NULL, "'%s' is not a command; did you mean %s?", word, spelling.best);
    return fail_usage(NULL, "'%s' is not a command", word);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("ctfprobe %s\n", ctfp_version());
        return finish_stdout(EXIT_DONE);
    }
    if (asks_for_help(argv[1]) && argc == 2) {
        print_help(stdout);
        return finish_stdout(EXIT_DONE);
    }
    char help_option[] = "--help";
    if (asks_for_help(argv[1])) {
        argv[1] = argv[2];
        argv[2] = help_option;
    }
    const struct command *command = find_command(argv[1]);
    int code = command ? command->run(argc - 1, argv + 1) : refuse_command(argv[1]);
    free_options();
    return code;
}
