/*
 * A command declares each of its options once, as a row of a table. Parsing and --help come from
 * the rows, and the manual pages and the shell's completion from those:
 *
 *     const struct option_spec options[] = {
 *         {.help = "Usage: ctfprobe greet [OPTION]...\n"},
 *         {"-n, --name NAME", "whom to greet", .text = &name},
 *         {"--loud", "in capitals", .flag = &is_loud},
 *     };
 *     ADD_OPTIONS(options);
 *     add_help_option();
 *     int code = parse_options(argc, argv);
 *
 * The table is global, as getopt's own state is.
 */
#ifndef CTFP_CLI_OPTIONS_H
#define CTFP_CLI_OPTIONS_H

#include "cli.h"

/* An option as it was given. `value` is NULL if it has none. */
struct argument {
    const char *command, *name, *value;
    const struct option_spec *spec;
};

/* Gives GO_ON, or the exit code after saying why. */
typedef int option_handler(const struct argument *argument, void *target);

struct option_spec {
    /* As "-e, --event GLOB", "--strict" or "--explain[=N]". If NULL, `help` is a line of text. */
    const char *usage;
    const char *help; /* is wrapped to fit; NULL hides the option */

    /* The only values, up to a NULL. An empty one just keeps its place. */
    const char *const *choices;

    /* What giving it does. A row may have several of these. */
    bool *flag;
    const char **text;
    unsigned *choice;         /* gets the place in `choices` */
    uint64_t *number;         /* from 1 up to `most`, if that is not 0 */
    const char *const **list; /* gets every value, and then a NULL */
    size_t *count;            /* gets their number, if it is not NULL */
    option_handler *handler;
    void *target;
    uint64_t most;
    unsigned bits;   /* for the handler */
    bool lists_name; /* the option's first name goes into the list before each value */
};

/* Rows show in the help in the order in which they are added. */
void add_options(const struct option_spec *specs, size_t count);
#define ADD_OPTIONS(specs) add_options(specs, CTFP_COUNT(specs))
void add_help_text(const char *text);
void add_help_option(void);

/*
 * GO_ON, with the operands from `optind` on, or the exit code after saying why. Names must be spelt
 * in full, and no value may be empty. `--complete=OPTION` prints an option's choices.
 */
int parse_options(int argc, char **argv);

/* For a list that rows may fill too. It lasts until free_options(). False if memory is short. */
bool append_word(const char *const **list, size_t *count, const char *word);
void free_options(void);

/* Says that the option takes what is `wanted`, and not its value. Gives the exit code. */
int fail_value(const struct argument *argument, const char *wanted);

/* Decimal, or hexadecimal after 0x, with nothing around it. */
bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number);

/* help.c */
void print_help_row(const struct option_spec *spec);
const char *list_choices(const char *const *choices); /* as "a, b or c", until the next call */

/* shared_options.c: what several commands take, so that it is spelt and refused alike. */
const char *const *link_choices(void); /* in the places of enum ctfp_link_kind */
void add_link_names(void);             /* a line of help: "LINK is ..." */
const char *const *event_format_choices(void);
void add_print_flag_options(unsigned *flags);
option_handler take_baud; /* into a uint32_t */
option_handler take_time; /* into a struct ctfp_moment */

#endif
