/* Lays out the rows of a command's --help. The manual pages and completion read this layout. */
#include "options.h"

enum {
    HELP_COLUMN = 24,
    LINE_WIDTH = 92
};

void print_help_row(const struct option_spec *spec)
{
    if (!spec->help)
        return;
    if (!spec->usage) {
        puts(spec->help);
        return;
    }
    int column = printf("%*s%s", spec->usage[1] == '-' ? 6 : 2, "", spec->usage);
    bool starts_line = true;
    for (const char *word = spec->help; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (starts_line ? column + 2 > HELP_COLUMN : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
        starts_line = false;
    }
    putchar('\n');
}

const char *list_choices(const char *const *choices)
{
    static char text[CTFP_CAUSE_SIZE];
    text[0] = '\0';
    for (; *choices; choices++)
        if (**choices)
            ctfp_line_add(text, "%s%s", !*text ? "" : choices[1] ? ", " : " or ", *choices);
    return text;
}
