#include "options.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "base/spelling.h"

enum {
    MOST_ROWS = 160,
    FIRST_ROW_VALUE = 256 /* getopt_long() gives this plus the row for a long option */
};

struct row {
    struct option_spec spec;
    char letter[3], name[32]; /* with their dashes, or empty */
    int has_arg;
};

static struct {
    struct row rows[MOST_ROWS];
    size_t row_count;
    const char **lists[MOST_ROWS];
    size_t list_count, list_capacity;
} table;

static void read_usage(struct row *row, const char *usage)
{
    const char *name = strstr(usage, "--");
    int length = (int)strcspn(name, " [");
    snprintf(row->letter, sizeof row->letter, "%.*s", name == usage ? 0 : 2, usage);
    snprintf(row->name, sizeof row->name, "%.*s", length, name);
    row->has_arg = name[length] == '[' ? optional_argument
                   : name[length]      ? required_argument
                                       : no_argument;
}

void add_options(const struct option_spec *specs, size_t count)
{
    assert(table.row_count + count <= MOST_ROWS);
    for (size_t i = 0; i < count; i++) {
        struct row *row = &table.rows[table.row_count++];
        row->spec = specs[i];
        if (specs[i].usage)
            read_usage(row, specs[i].usage);
    }
}

void add_help_text(const char *text)
{
    add_options(&(struct option_spec){.help = text}, 1);
}

static int show_help(const struct argument *argument, void *target)
{
    (void)argument, (void)target;
    for (const struct row *row = table.rows; row < table.rows + table.row_count; row++)
        print_help_row(&row->spec);
    return finish_stdout(EXIT_DONE);
}

void add_help_option(void)
{
    add_options(&(struct option_spec){"-h, --help", "print this", .handler = show_help}, 1);
}

bool append_word(const char *const **list, size_t *count, const char *word)
{
    size_t i = 0;
    while (i < table.list_count && table.lists[i] != *list)
        i++;
    if (i == table.list_count && !(table.lists[i] = calloc(table.list_capacity, sizeof word)))
        return false;
    table.list_count += i == table.list_count;
    size_t length = 0;
    while (table.lists[i][length])
        length++;
    table.lists[i][length] = word;
    if (count)
        *count = length + 1;
    *list = table.lists[i];
    return true;
}

void free_options(void)
{
    while (table.list_count)
        free(table.lists[--table.list_count]);
}

bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return ctfp_is_digit(*text) && !*end && !errno && *number >= least && *number <= most;
}

int fail_value(const struct argument *argument, const char *wanted)
{
    return fail_usage(argument->command, "%s takes %s, not '%s'", argument->name, wanted,
                      argument->value);
}

static int apply(const struct row *row, const struct argument *argument)
{
    const struct option_spec *spec = &row->spec;
    const char *value = argument->value ? argument->value : "";
    unsigned choice = 0;
    while (spec->choices && spec->choices[choice] && strcmp(value, spec->choices[choice]) != 0)
        choice++;
    if (spec->choices && !spec->choices[choice])
        return fail_value(argument, list_choices(spec->choices));
    if (spec->number && !parse_number(value, 1, spec->most ? spec->most : UINT64_MAX, spec->number))
        return fail_value(argument, "a number from 1 up");
    if ((spec->lists_name &&
         !append_word(spec->list, spec->count, *row->letter ? row->letter : row->name)) ||
        (spec->list && !append_word(spec->list, spec->count, value)))
        return fail("out of memory");
    if (spec->flag)
        *spec->flag = true;
    if (spec->text)
        *spec->text = value;
    if (spec->choice)
        *spec->choice = choice;
    return spec->handler ? spec->handler(argument, spec->target) : GO_ON;
}

/* The row whose long name follows the word's dashes, up to any '='. */
static const struct row *find_long(const char *word)
{
    word += strspn(word, "-");
    size_t length = strcspn(word, "=");
    for (const struct row *row = table.rows; row < table.rows + table.row_count; row++)
        if (strlen(row->name) == length + 2 && strncmp(row->name + 2, word, length) == 0)
            return row;
    return NULL;
}

static const struct row *find_letter(int letter)
{
    for (const struct row *row = table.rows; row < table.rows + table.row_count; row++)
        if (*row->letter && row->letter[1] == letter)
            return row;
    return NULL;
}

static int show_choices(const char *word)
{
    const struct row *row = strlen(word) == 2 ? find_letter(word[1]) : find_long(word);
    for (const char *const *choice = row ? row->spec.choices : NULL; choice && *choice; choice++)
        puts(*choice);
    return finish_stdout(EXIT_DONE);
}

/* Suggests the names that the word starts, or else the nearest. */
static int refuse_word(const char *command, const char *word)
{
    char typed[32], guesses[CTFP_CAUSE_SIZE] = "";
    const char *name = word + strspn(word, "-");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(name, "="), name);
    struct ctfp_spelling spelling = {.typed = typed};
    for (const struct row *row = table.rows; row < table.rows + table.row_count; row++) {
        if (!row->spec.usage)
            continue;
        ctfp_spelling_offer(&spelling, row->name + 2);
        if (*typed && strncmp(row->name + 2, typed, strlen(typed)) == 0)
            ctfp_line_add(guesses, "%s %s", *guesses ? " or" : "; did you mean", row->name);
    }
    if (!*guesses && spelling.best)
        ctfp_line_add(guesses, "; did you mean --%s", spelling.best);
    return fail_usage(command, "'%s' is not an option of %s%s%s", word, command, guesses,
                      *guesses ? "?" : "");
}

/* `word` is where getopt_long() found what it gave as `option`. */
static int take_option(char **argv, const char *word, int option)
{
    const char *command = argv[0];
    int name_length = (int)strcspn(word, "=");

    /* A new option would break a script's abbreviation, and -output would write to 'utput'. */
    bool is_long = word[1] == '-', has_long_name = find_long(word);
    if (is_long != has_long_name || (option == '?' && !is_long))
        return refuse_word(command, word);
    if (option == '?')
        return fail_usage(command, "'%.*s' takes no value", name_length, word);
    bool took_an_option =
        optarg && optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0 && find_long(optarg);
    if (option == ':' || took_an_option || (optarg && !*optarg))
        return fail_usage(command, "'%.*s' needs a value", name_length, word);

    const struct row *row = is_long ? find_long(word) : find_letter(option);
    return apply(
        row, &(struct argument){command, is_long ? row->name : row->letter, optarg, &row->spec});
}

/* The word in which getopt_long() will find its next option. */
static const char *coming_word(int argc, char **argv)
{
    for (int i = optind; i < argc; i++)
        if (argv[i][0] == '-' && argv[i][1])
            return argv[i];
    return "";
}

int parse_options(int argc, char **argv)
{
    static const char complete[] = "--complete=";
    if (argc == 2 && strncmp(argv[1], complete, strlen(complete)) == 0)
        return show_choices(argv[1] + strlen(complete));

    struct option longs[MOST_ROWS + 1] = {{0}}, *next_long = longs;
    char letters[2 * MOST_ROWS + 2] = ":", *next_letter = letters + 1;
    for (const struct row *row = table.rows; row < table.rows + table.row_count; row++) {
        if (*row->name)
            *next_long++ = (struct option){row->name + 2, row->has_arg, NULL,
                                           FIRST_ROW_VALUE + (int)(row - table.rows)};
        if (*row->letter)
            *next_letter++ = row->letter[1];
        if (*row->letter && row->has_arg)
            *next_letter++ = ':';
    }
    table.list_capacity = 2 * (size_t)argc; /* -Idir may make two words */

    int code = GO_ON;
    while (code == GO_ON) {
        const char *word = coming_word(argc, argv);
        optarg = NULL;
        int option = getopt_long(argc, argv, letters, longs, NULL);
        if (option == -1)
            break;
        code = take_option(argv, word, option);
    }
    return code;
}
