/* Finds the signal for each input of a monitor that has a prefix. */
#include <strings.h>

#include "base/ascii.h"
#include "base/limits.h"
#include "insert/insertion.h"

static const char *const usual_clocks[] = {"aclk", "pclk", "clk", "clock", NULL};

/* Those with an n are active low. */
static const char *const usual_resets[] = {"aresetn", "presetn", "resetn", "reset_n", "rstn",
                                           "rst_n",   "rst_ni",  "reset",  "rst",     NULL};

/* Such as s_axis_tdata, S_AXIS_DATA or s_axis_data_i for the prefix s_axis_ and the input data. */
static bool is_spelling_of(const char *name, const char *prefix, const char *input)
{
    if (strncasecmp(name, prefix, strlen(prefix)) != 0)
        return false;
    name += strlen(prefix);
    /* trst and tclk are JTAG's. */
    bool may_have_t =
        strstr(input, "rst") != input && !strstr(input, "reset") && strcmp(input, "clk") != 0;
    name += may_have_t && (*name | 0x20) == 't' && strncasecmp(name, input, strlen(input)) != 0;
    if (strncasecmp(name, input, strlen(input)) != 0)
        return false;
    name += strlen(input);
    return !*name || strcasecmp(name, "_i") == 0 || strcasecmp(name, "_o") == 0;
}

/* As Yosys spells it. */
static const char *prefix_path(struct ctfp_insertion *in, const struct ctfp_expression *prefix)
{
    struct ctfp_expression source = {ctfp_arena_join(in->arena, prefix->text, "x", ""),
                                     prefix->place, NULL};
    const struct ctfp_syntax *name = ctfp_gen_parse(in->design, &source).root;
    const char *path = ctfp_is_reference(name) ? ctfp_reference_path(in, name) : NULL;
    if (!path)
        ctfp_gen_fail(in->design, prefix->place, "such as \"soc.dma.m_axi_\"",
                      "a prefix must be the start of a signal's name");
    return ctfp_arena_text(in->arena, path, strlen(path) - 1);
}

/* The shortest spelling wins, and then the exact one. */
static struct ctfp_named_wire find_after(struct ctfp_insertion *in,
                                         const struct ctfp_monitor *monitor, const char *path,
                                         const char *input)
{
    struct ctfp_named_wire found =
        ctfp_find_wire(in->netlist, ctfp_arena_join(in->arena, path, input, ""));
    if (found.wire)
        return found;
    const char *prefix = ctfp_arena_text(in->arena, found.rest, strlen(found.rest) - strlen(input));
    const struct ctfp_module *module = found.instance->module;
    const struct ctfp_wire *rival = NULL;
    for (size_t i = 0; i < module->wire_count; i++) {
        struct ctfp_wire *wire = module->wires[i];
        if (!is_spelling_of(wire->name, prefix, input) ||
            (found.wire && strlen(wire->name) > strlen(found.wire->name)))
            continue;
        rival = found.wire && strlen(wire->name) == strlen(found.wire->name) ? found.wire : NULL;
        found.wire = wire;
    }
    if (rival)
        ctfp_gen_fail(in->design, monitor->prefix->place,
                      ctfp_format(in->arena, "choose one, as in '%s = \"%s%s\";'", input,
                                  found.instance->prefix, rival->name),
                      "both '%s' and '%s' could be the input '%s'", rival->name, found.wire->name,
                      input);
    return found;
}

static struct ctfp_named_wire find_signal(struct ctfp_insertion *in,
                                          const struct ctfp_monitor *monitor, const char *input)
{
    return find_after(in, monitor, prefix_path(in, monitor->prefix), input);
}

/* A bit with one of the names: with the prefix, or else in the bus's scope or module. */
static struct ctfp_named_wire find_usual(struct ctfp_insertion *in,
                                         const struct ctfp_monitor *monitor,
                                         const char *const *names, const char **name)
{
    const char *path = prefix_path(in, monitor->prefix);
    const char *dot = strrchr(path, '.');
    const char *starts[] = {path,
                            ctfp_arena_text(in->arena, path, dot ? (size_t)(dot + 1 - path) : 0),
                            ctfp_find_wire(in->netlist, path).instance->prefix};
    for (size_t i = 0; i < CTFP_COUNT(starts); i++) {
        for (size_t k = 0; (*name = names[k]); k++) {
            struct ctfp_named_wire found = find_after(in, monitor, starts[i], *name);
            if (found.wire && found.wire->width == 1)
                return found;
        }
    }
    return (struct ctfp_named_wire){0};
}

static const struct ctfp_expression *named_input(const struct ctfp_monitor *monitor,
                                                 const char *input)
{
    for (size_t i = 0; i < monitor->named_input_count; i++)
        if (strcmp(monitor->named_inputs[i].name, input) == 0)
            return monitor->named_inputs[i].value;
    return NULL;
}

/* Of the signal that the file names for that input, or that the prefix leads to; else 0. */
static uint32_t width_of(struct ctfp_insertion *in, const struct ctfp_monitor *monitor,
                         const char *input)
{
    const struct ctfp_expression *named = named_input(monitor, input);
    const struct ctfp_wire *wire = named             ? ctfp_find_wire(in->netlist, named->text).wire
                                   : monitor->prefix ? find_signal(in, monitor, input).wire
                                                     : NULL;
    return wire && wire->width <= CTFP_MAX_NUMBER_BITS ? wire->width : 0;
}

/* How many buses lie side by side in the signals, going by one that has a bit for each; or 0. */
static uint32_t count_buses(struct ctfp_insertion *in, const struct ctfp_monitor *monitor)
{
    for (size_t i = 0; monitor->slice && i < monitor->inputs->child_count; i++) {
        const struct ctfp_field *input = &monitor->inputs->children[i];
        if (input->bits == 1 && !ctfp_ends_with(input->name, "resetn") &&
            !named_input(monitor, input->name) && width_of(in, monitor, input->name))
            return width_of(in, monitor, input->name);
    }
    return !monitor->slice;
}

void ctfp_insert_measure_buses(struct ctfp_insertion *in)
{
    struct ctfp_events *events = &in->design->events;
    struct ctfp_map *widths = CTFP_NEW(in->arena, struct ctfp_map);
    for (size_t i = 0; i < events->count; i++) {
        const struct ctfp_monitor *monitor = events->items[i].monitor;
        if (!monitor || (i && events->items[i - 1].monitor == monitor))
            continue;
        for (size_t k = 0; k < monitor->parameter_count; k++) {
            const struct ctfp_monitor_parameter *parameter = &monitor->parameters[k];
            if (!parameter->input || parameter->is_given)
                continue;
            uint32_t *bits = CTFP_NEW(in->arena, uint32_t);
            uint32_t buses = named_input(monitor, parameter->input) ? 1 : count_buses(in, monitor);
            *bits = buses ? width_of(in, monitor, parameter->input) / buses : 0;
            if (*bits)
                ctfp_map_add(widths, in->arena, widths,
                             ctfp_arena_join(in->arena, monitor->name, " ", parameter->name), bits);
        }
    }
    events->bus_widths = widths;
}

/* A wrong width would otherwise take bits of the wrong bus. */
static void check_slices(struct ctfp_insertion *in, const struct ctfp_connection *connection,
                         const struct ctfp_wire *wire)
{
    const struct ctfp_monitor *monitor = connection->monitor;
    uint32_t buses = count_buses(in, monitor);
    buses = buses ? buses : CTFP_MAX(wire->width / connection->bits, 1);
    if (wire->width != buses * connection->bits)
        ctfp_gen_fail(in->design, monitor->slice->place,
                      ctfp_insert_width_hint(in, connection, wire->width / buses),
                      "'%s' has %u bits, which is not %u for each of %u buses", wire->name,
                      (unsigned)wire->width, (unsigned)connection->bits, (unsigned)buses);
}

/* Those of the bus's later inputs that it lacks too, so that one edit can mend them all. */
static const char *also_missing(struct ctfp_insertion *in, const struct ctfp_connection *first)
{
    const struct ctfp_connection *end = in->design->connections + in->design->connection_count;
    const char *list = "";
    for (const struct ctfp_connection *at = first + 1; at < end; at++)
        if (at->is_by_prefix && at->monitor == first->monitor && !at->is_inverted &&
            !at->field->value && !find_signal(in, at->monitor, at->input).wire)
            list = ctfp_format(in->arena, "%s%s'%s'", list, *list ? ", " : ", nor for ", at->input);
    return list;
}

_Noreturn static void refuse_missing(struct ctfp_insertion *in,
                                     const struct ctfp_connection *connection, const char *path)
{
    size_t good_length;
    const char *name = ctfp_arena_join(in->arena, path, connection->input, "");
    ctfp_gen_fail(in->design, connection->monitor->prefix->place,
                  ctfp_format(in->arena, "give '%s = \"SIGNAL\";' or a constant; %s",
                              connection->input, ctfp_insert_nearest(in, name, &good_length)),
                  "the design has no signal '%s' for %s%s", name, connection->what,
                  also_missing(in, connection));
}

static const char *path_of(struct ctfp_insertion *in, struct ctfp_named_wire found)
{
    return ctfp_arena_join(in->arena, found.instance->prefix, found.wire->name, "");
}

/* A monitor that misses its bus's reset gives each later answer to the wrong request. */
static void connect_other_reset(struct ctfp_insertion *in, struct ctfp_connection *connection)
{
    static const char hint[] =
        "if that is not so, give 'reset = \"SIGNAL\";', which is active high";
    const struct ctfp_monitor *monitor = connection->monitor;
    const char *name;
    struct ctfp_named_wire found = find_usual(in, monitor, usual_resets, &name);
    if (!found.wire) {
        ctfp_tell(&in->design->listener, CTFP_NOTE, monitor->prefix->place, hint,
                  "the bus's reset is taken to be that of the monitor's domain or probe");
        return;
    }
    bool is_active_high = !strchr(name, 'n');
    ctfp_tell(&in->design->listener, CTFP_NOTE, monitor->prefix->place, hint,
              "the bus's reset is taken to be '%s%s'", is_active_high ? "" : "!",
              path_of(in, found));
    connection->is_inverted = is_active_high;
    ctfp_gen_set_bus_signal(in->design, connection, path_of(in, found));
}

static void connect(struct ctfp_insertion *in, struct ctfp_connection *connection,
                    struct ctfp_page *tied)
{
    const struct ctfp_monitor *monitor = connection->monitor;
    struct ctfp_named_wire found = find_signal(in, monitor, connection->input);
    bool is_reset = connection->is_inverted;
    const struct ctfp_expression *usual = connection->field->value;
    if (found.wire) {
        if (monitor->slice && !is_reset)
            check_slices(in, connection, found.wire);
        connection->is_inverted = false;
        ctfp_gen_set_bus_signal(in->design, connection, path_of(in, found));
    } else if (is_reset) {
        connect_other_reset(in, connection);
    } else if (usual) {
        ctfp_print(tied, "%s%s = %s", tied->text ? ", " : "", connection->input, usual->text);
        ctfp_gen_set_source(in->design, connection, usual);
    } else if (!in->uses_slang) { /* slang may yet find a member of a structure */
        refuse_missing(in, connection, prefix_path(in, monitor->prefix));
    }
}

static struct ctfp_origin_bit origin_of(struct ctfp_insertion *in, struct ctfp_named_wire found)
{
    return ctfp_netlist_origin(in->netlist, found.instance, (struct ctfp_bit){found.wire, 0});
}

/* Only a warning, since two nets may carry one clock, as they do around a buffer. */
static void check_clock(struct ctfp_insertion *in, const struct ctfp_monitor *monitor)
{
    const struct ctfp_domain *domain = monitor->domain;
    const char *clock =
        (domain && domain->clock ? domain->clock : in->design->events.probe->clock)->text;
    const char *name;
    struct ctfp_named_wire own = ctfp_find_wire(in->netlist, clock);
    struct ctfp_named_wire bus = find_usual(in, monitor, usual_clocks, &name);
    if (!own.wire || own.wire->width != 1 || own.wire->words || !bus.wire || bus.wire->words)
        return;
    struct ctfp_origin_bit a = origin_of(in, own);
    struct ctfp_origin_bit b = origin_of(in, bus);
    if (a.instance != b.instance || a.bit.wire != b.bit.wire || a.bit.index != b.bit.index)
        ctfp_tell(&in->design->listener, CTFP_WARNING, monitor->prefix->place,
                  ctfp_format(in->arena,
                              "if they differ, its events are wrong: put it in 'domain { name = "
                              "bus; clock = \"%s\"; freq = HZ; };'",
                              path_of(in, bus)),
                  "the bus seems to run on '%s', and its monitor runs on '%s'", path_of(in, bus),
                  clock);
}

static void connect_bus(struct ctfp_insertion *in, const struct ctfp_monitor *monitor)
{
    struct ctfp_page tied = {.arena = in->arena};
    check_clock(in, monitor);
    for (size_t i = 0; i < in->design->connection_count; i++) {
        struct ctfp_connection *connection = &in->design->connections[i];
        if (connection->is_by_prefix && connection->monitor == monitor)
            connect(in, connection, &tied);
    }
    if (tied.text)
        ctfp_tell(&in->design->listener, CTFP_NOTE, monitor->prefix->place, NULL,
                  "the inputs that the bus lacks are tied off: %s", tied.text);
}

void ctfp_insert_find_buses(struct ctfp_insertion *in)
{
    const struct ctfp_monitor *connected = NULL;
    for (size_t i = 0; i < in->design->connection_count; i++) {
        const struct ctfp_connection *connection = &in->design->connections[i];
        if (connection->is_by_prefix && connection->monitor != connected)
            connect_bus(in, connected = connection->monitor);
    }
}
