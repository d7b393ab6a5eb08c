#include "action.h"

#include <signal.h>
#include <string.h>

#include "say.h"
#include "ticks.h"
#include "words.h"

#define MOST_BYTES (UINT64_C(1) << 62)

static bool take_nothing(const char *name, const char *value, struct action *action)
{
    (void)action;
    return *value == '\0' || refuse("%s takes no value, but has '%s'", name, value);
}

static bool take_time(const char *name, const char *value, struct action *action)
{
    action->amount = NEVER;
    return *value == '\0' || parse_time(name, value, &action->amount);
}

static bool take_count(const char *name, const char *value, struct action *action)
{
    action->amount = 1;
    return *value == '\0' || parse_number(name, value, 1, MOST_BYTES, &action->amount);
}

static bool take_scenario(const char *name, const char *value, struct action *action)
{
    (void)name;
    action->scenario = scenario_find(value);
    return action->scenario;
}

static bool take_idleness(const char *name, const char *value, struct action *action)
{
    return take_nothing(name, value, action) && take_scenario(name, "idle", action);
}

static bool take_signal(const char *name, const char *value, struct action *action)
{
    static const char *const names[] = {"INT", "TERM", "HUP", "KILL", NULL};
    static const uint64_t numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL};
    unsigned index = 0;
    bool known = parse_choice(name, value, names, &index);
    action->amount = numbers[index];
    return known;
}

static const struct {
    const char *name;
    enum action_kind kind;
    bool (*take)(const char *name, const char *value, struct action *action);
} actions[] = {
    {"stall", ACTION_STALL, take_time},        {"resume", ACTION_RESUME, take_nothing},
    {"corrupt", ACTION_CORRUPT, take_count},   {"lose", ACTION_LOSE, take_count},
    {"unplug", ACTION_UNPLUG, take_nothing},   {"reset", ACTION_RESET, take_nothing},
    {"trigger", ACTION_TRIGGER, take_nothing}, {"scenario", ACTION_SCENARIO, take_scenario},
    {"hang", ACTION_SCENARIO, take_idleness},  {"signal", ACTION_SIGNAL, take_signal},
    {"reorder", ACTION_REORDER, take_count},
};

bool action_parse(const char *text, struct action *action)
{
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        const char *value = value_after(text, actions[i].name);
        if (value) {
            *action = (struct action){.kind = actions[i].kind};
            return actions[i].take(actions[i].name, value, action);
        }
    }
    return refuse("there is no action '%s'", text);
}

bool cue_parse(const char *text, struct cue *cue)
{
    static const char start[] = "start+";
    const char *colon = strchr(text, ':');
    if (!colon)
        return refuse("--at takes MOMENT:ACTION, such as 20000:unplug, not '%s'", text);
    cue->after_start = g_str_has_prefix(text, start);
    if (cue->after_start)
        text += strlen(start);
    g_autofree char *count = g_strndup(text, (gsize)(colon - text));
    cue->measure = count[strspn(count, "0123456789")] ? MEASURE_TICKS : MEASURE_BYTES;
    bool counted = cue->measure == MEASURE_TICKS
                       ? parse_time("--at", count, &cue->count)
                       : parse_number("--at", count, 0, MOST_BYTES, &cue->count);
    return counted && action_parse(colon + 1, &cue->action);
}
