#include "say.h"

#include <errno.h>
#include <stdio.h>

G_GNUC_PRINTF(1, 0) static void print(const char *format, va_list arguments, const char *advice)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    for (char *letter = text; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = '?';
    fprintf(stderr, "ctfprobe sim: %s\n%s", text, advice);
}

bool say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(format, arguments, "");
    va_end(arguments);
    return false;
}

bool say_errno(const char *action, const char *subject)
{
    return say("cannot %s %s: %s", action, subject, g_strerror(errno));
}

bool refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(format, arguments, "Try 'ctfprobe sim --board --help'.\n");
    va_end(arguments);
    return false;
}
