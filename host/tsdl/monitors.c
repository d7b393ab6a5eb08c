/*
 * A `monitor` block of an events file. It is replaced by the events in that monitor's own file,
 * which is read with the block's choices in place of its defaults: see docs/monitors.md.
 */
#include "tsdl/parser.h"

static const char *add_to_list(struct tsdl_parser *p, const char *list, const char *word)
{
    return list ? ctfp_tsdl_format(p, "%s, %s", list, word) : word;
}

/* TYPE for a file named ctfp_TYPE.tsdl; else NULL. */
static const char *type_of(struct tsdl_parser *p, const char *file)
{
    const char *dot = strrchr(file, '.');
    size_t prefix = strlen("ctfp_");
    if (strncmp(file, "ctfp_", prefix) != 0 || strcmp(dot, ".tsdl") != 0)
        return NULL;
    return ctfp_arena_text(&p->scratch, file + prefix, (size_t)(dot - file) - prefix);
}

static const struct ctfp_tsdl_file *find_file(struct tsdl_parser *p,
                                              const struct tsdl_value *wanted)
{
    const char *list = NULL;
    for (size_t i = 0; i < p->events->library_count; i++) {
        const char *type = type_of(p, p->events->library[i].name);
        if (type && strcmp(type, wanted->text) == 0)
            return &p->events->library[i];
        if (type)
            list = add_to_list(p, list, type);
    }
    ctfp_tsdl_fail(p, wanted->place, ctfp_tsdl_format(p, "the types are %s", list),
                   "there is no monitor of type '%s'", wanted->text);
}

/* Declares NAME_t, and NAME_lanes_t with a bit for each of its bytes. Gives its width. */
static uint32_t choose_type(struct tsdl_parser *p, const char *name, const struct tsdl_value *value)
{
    if (!value->type || value->type->shape.kind != CTFP_INTEGER)
        ctfp_tsdl_fail(p, value->place, ctfp_tsdl_format(p, "write '%s := hex16_t;', say", name),
                       "'%s' takes the type of an integer or an enumeration", name);
    uint32_t bits = value->type->shape.bits;
    ctfp_tsdl_define(p, ctfp_tsdl_format(p, "%s_t", name), value->place, value->type);
    ctfp_tsdl_define(p, ctfp_tsdl_format(p, "%s_lanes_t", name), value->place,
                     ctfp_tsdl_plain_integer(p, (bits + 7) / 8, 16, value->place));
    return bits;
}

static uint64_t bound(struct tsdl_parser *p, struct tsdl_block *defaults, const char *name,
                      const char *which, uint64_t otherwise)
{
    const struct tsdl_value *value =
        ctfp_tsdl_take(p, defaults, ctfp_tsdl_format(p, "%s.%s", name, which));
    return value ? value->magnitude : otherwise;
}

/* The default says whether a parameter is a type, a number or a truth. */
static uint64_t choose(struct tsdl_parser *p, struct tsdl_block *defaults,
                       const struct tsdl_attribute *standard, const struct tsdl_value *value)
{
    const char *name = standard->name;
    const char *what = ctfp_tsdl_format(p, "'%s'", name);
    if (standard->value.kind == VALUE_TYPE)
        return choose_type(p, name, value);
    if (standard->value.kind != VALUE_NUMBER)
        return ctfp_tsdl_boolean(p, value, what);
    return ctfp_tsdl_unsigned(p, value, what, bound(p, defaults, name, "least", 0),
                              bound(p, defaults, name, "most", UINT64_MAX));
}

static void take_parameters(struct tsdl_parser *p, struct ctfp_monitor *monitor,
                            struct tsdl_block *defaults, struct tsdl_block *choices)
{
    const char *list = NULL;
    for (size_t i = 0; i < defaults->count; i++) {
        const struct tsdl_attribute *standard = &defaults->attributes[i];
        if (standard->taken)
            continue; /* a bound of the one before */
        const struct tsdl_value *chosen = ctfp_tsdl_take(p, choices, standard->name);
        uint64_t value = choose(p, defaults, standard, chosen ? chosen : &standard->value);
        *CTFP_PUSH(&p->model->arena, monitor->parameters, monitor->parameter_count) =
            (struct ctfp_monitor_parameter){standard->name, standard->value.type, value};
        list = add_to_list(p, list, standard->name);
    }
    for (size_t i = 0; i < choices->count; i++)
        if (!choices->attributes[i].taken)
            ctfp_tsdl_fail(p, choices->attributes[i].place, ctfp_tsdl_format(p, "it has %s", list),
                           "'%s' is no parameter of the %s monitor", choices->attributes[i].name,
                           monitor->type);
}

static void read_monitor_file(struct tsdl_parser *p, struct ctfp_monitor *monitor,
                              struct tsdl_block *choices)
{
    static const char *const blocks[] = {"parameters", "event", NULL};
    ctfp_tsdl_open(p);
    while (p->token.kind != TOKEN_END) {
        struct tsdl_block *block = ctfp_tsdl_top_level(p, blocks);
        if (block && strcmp(block->name, "event") == 0)
            ctfp_tsdl_add_event(p, block, monitor);
        else if (block)
            take_parameters(p, monitor, block, choices);
    }
    struct tsdl_value inputs = {.kind = VALUE_TYPE, .place = monitor->place};
    inputs.type = ctfp_tsdl_named_type(p, "struct inputs", monitor->place);
    monitor->inputs = ctfp_tsdl_payload(p, &inputs);
    ctfp_tsdl_close_scope(p);
}

void ctfp_tsdl_add_monitor(struct tsdl_parser *p, struct tsdl_block *block)
{
    struct ctfp_monitor *monitor = CTFP_NEW(&p->model->arena, struct ctfp_monitor);
    const struct tsdl_value *name = ctfp_tsdl_require(p, block, "name", "cpu");
    const struct tsdl_value *type = ctfp_tsdl_require(p, block, "type", "wishbone");
    monitor->name = ctfp_tsdl_name(p, name, "a monitor's name");
    monitor->type = ctfp_tsdl_name(p, type, "a monitor's type");
    monitor->place = name->place;
    monitor->domain = ctfp_tsdl_take_domain(p, block);

    /* Its file starts with no scope, so the user's type names do not reach into it. */
    struct tsdl_parser outer = *p;
    p->files = find_file(p, type);
    p->scope = NULL;
    read_monitor_file(p, monitor, block);
    p->scope = outer.scope;
    p->lexer = outer.lexer;
    p->previous = outer.previous;
    p->token = outer.token;
    p->next = outer.next;
}
