#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli.h"

bool wants_color(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(refusal && *refusal) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

void put_printable(FILE *stream, const char *text)
{
    size_t size = strlen(text);
    char *shown = malloc(4 * size + 1);
    if (shown)
        ctfp_copy_printable(shown, 4 * size + 1, text, size);
    fputs(shown ? shown : "out of memory", stream);
    free(shown);
}

static void put_severity(FILE *stream, enum ctfp_severity severity)
{
    static const struct {
        const char *word, *color;
    } severities[] = {
        [CTFP_ERROR] = {"error", "1;31"},
        [CTFP_WARNING] = {"warning", "1;35"},
        [CTFP_NOTE] = {"note", "1;36"},
        [CTFP_ADVICE] = {"warning", "1;35"},
    };
    if (wants_color(STDERR_FILENO))
        fprintf(stream, "\033[%sm%s:\033[0m ", severities[severity].color,
                severities[severity].word);
    else
        fprintf(stream, "%s: ", severities[severity].word);
}

/* A place in a text is given as a compiler gives it, so that editors can go there. */
void put_message(FILE *stream, const ctfp_message *message)
{
    const char *file = ctfp_message_file(message);
    unsigned line = ctfp_message_line(message);
    unsigned column = ctfp_message_column(message);
    if (column)
        fprintf(stream, "%s:%u:%u: ", file, line, column);
    else if (line)
        fprintf(stream, "%s:%u: ", file, line);
    else
        fputs("ctfprobe: ", stream);
    put_severity(stream, ctfp_message_severity(message));
    if (!line && *file)
        fprintf(stream, "%s: ", file);
    fprintf(stream, "%s\n", ctfp_message_cause(message));

    unsigned caret;
    const char *excerpt = ctfp_message_excerpt(message, &caret);
    if (column && *excerpt)
        fprintf(stream, "%6u | %s\n%6s | %*s^\n", line, excerpt, "", (int)caret, "");
    if (*ctfp_message_hint(message))
        fprintf(stream, "  hint: %s\n", ctfp_message_hint(message));
}

void show_message(const ctfp_message *message)
{
    clear_progress();
    put_message(stderr, message);
}

void hear_message(void *context, const ctfp_message *message)
{
    (void)context;
    show_message(message);
}

CTFP_PRINTF(2, 0)
static void say(enum ctfp_severity severity, const char *format, va_list arguments)
{
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    clear_progress();
    fputs("ctfprobe: ", stderr);
    put_severity(stderr, severity);
    put_printable(stderr, text);
    fputc('\n', stderr);
}

int fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(CTFP_ERROR, format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(CTFP_WARNING, format, arguments);
    va_end(arguments);
}

int fail_usage(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(CTFP_ERROR, format, arguments);
    va_end(arguments);
    fprintf(stderr, "  hint: see 'ctfprobe %s%s--help'\n", command ? command : "",
            command ? " " : "");
    return EXIT_USAGE;
}

bool write_stdout(void *context, const char *bytes, size_t size)
{
    (void)context;
    return fwrite(bytes, 1, size, stdout) == size;
}

int finish_stdout(int code)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail("standard output: %s", strerror(errno));
    return code;
}
