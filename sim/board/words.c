#include "words.h"

#include <ctfprobe/query.h>
#include <inttypes.h>
#include <string.h>

#include "say.h"
#include "ticks.h"

/* Thirty years. Sums of such times are far from the end of 64 bits. */
#define LONGEST_SECONDS 1000000000

const char *value_after(const char *text, const char *name)
{
    if (!g_str_has_prefix(text, name))
        return NULL;
    const char *rest = text + strlen(name);
    if (*rest == '\0')
        return rest;
    return rest[0] == '=' && rest[1] != '\0' ? rest + 1 : NULL;
}

bool parse_number(const char *subject, const char *text, uint64_t least, uint64_t most,
                  uint64_t *number)
{
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &value, NULL))
        return refuse("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", subject,
                      least, most, text);
    *number = value;
    return true;
}

bool parse_time(const char *subject, const char *text, uint64_t *ticks)
{
    struct ctfp_moment moment = {0};
    if (!ctfp_moment_parse(text, &moment))
        return refuse("%s takes a time such as 1.5s, 20ms, 3us or 1200c, not '%s'", subject, text);
    uint64_t seconds =
        moment.in_cycles ? moment.cycles / TICKS_PER_S : (uint64_t)moment.time.seconds;
    if (seconds > LONGEST_SECONDS)
        return refuse("%s takes a time from 0s to %ds, not '%s'", subject, LONGEST_SECONDS, text);
    *ticks = moment.in_cycles ? moment.cycles
                              : seconds * TICKS_PER_S + moment.time.nanoseconds / NS_PER_TICK;
    return true;
}

bool parse_choice(const char *subject, const char *text, const char *const *choices,
                  unsigned *index)
{
    g_autoptr(GString) list = g_string_new("");
    for (unsigned i = 0; choices[i]; i++) {
        if (strcmp(text, choices[i]) == 0) {
            *index = i;
            return true;
        }
        if (i > 0)
            g_string_append(list, choices[i + 1] ? ", " : " or ");
        g_string_append(list, choices[i]);
    }
    return refuse("%s takes %s, not '%s'", subject, list->str, text);
}
