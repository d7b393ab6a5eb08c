/* NAME_pkg.vhd: the Verilog module as a component, and its labels. */
#include "gen/vhdl.h"

struct vhdl_port {
    const char *name, *mode, *type;
    const char *actual; /* in the instance to paste */
};

struct vhdl_ports {
    struct ctfp_design *design;
    struct vhdl_port *items;
    size_t count;
};

/* Mixed-language tools match Verilog's single bit with std_logic. */
static const char *type_of(struct ctfp_design *design, const struct ctfp_field *field,
                           uint32_t bits)
{
    if (bits == 1)
        return "std_logic";
    bool is_number =
        field && field->kind != CTFP_TEXT && field->kind != CTFP_FLOAT && field->bits == bits;
    return ctfp_format(&design->arena, "%s(%u downto 0)",
                       !is_number         ? "std_logic_vector"
                       : field->is_signed ? "signed"
                                          : "unsigned",
                       (unsigned)bits - 1);
}

static void add_input(struct vhdl_ports *ports, const char *name, const char *type)
{
    *CTFP_PUSH(&ports->design->arena, ports->items, ports->count) =
        (struct vhdl_port){name, "in", type, name};
}

static struct vhdl_port fixed_port(struct ctfp_design *design, const struct ctfp_fixed_port *fixed)
{
    struct vhdl_port port = {fixed->name, "inout", type_of(design, NULL, fixed->bits), fixed->name};
    if (strcmp(fixed->direction, "inout") != 0)
        port.mode = strcmp(fixed->direction, "input") == 0 ? "in" : "out";
    if (*fixed->in_simulation)
        port.actual = fixed->bits > 1                             ? "(others => '0')"
                      : strcmp(fixed->in_simulation, "1'b1") == 0 ? "'1'"
                                                                  : "'0'";
    else if (!design->options.link)
        port.actual = "open";
    return port;
}

static struct vhdl_ports list_ports(struct ctfp_design *design)
{
    struct vhdl_ports ports = {.design = design};
    add_input(&ports, "clk", "std_logic");
    add_input(&ports, "rst", "std_logic");
    for (size_t i = 0; i < design->events.domain_count; i++) {
        if (design->clockings[i].crossing)
            add_input(&ports, design->clockings[i].clock, "std_logic");
        add_input(&ports, design->clockings[i].reset, "std_logic");
    }
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_ports *outer = ctfp_gen_outer_ports(&design->points[i]);
        for (size_t k = 0; k < outer->count; k++)
            add_input(&ports, outer->items[k]->name,
                      type_of(design, outer->items[k]->field, outer->items[k]->bits));
    }
    size_t count;
    const struct ctfp_fixed_port *fixed = ctfp_gen_link_ports(design, &count);
    for (size_t i = 0; i < count; i++)
        *CTFP_PUSH(&design->arena, ports.items, ports.count) = fixed_port(design, &fixed[i]);
    return ports;
}

static int longest_name(const struct vhdl_ports *ports)
{
    size_t longest = 0;
    for (size_t i = 0; i < ports->count; i++)
        longest = CTFP_MAX(longest, strlen(ports->items[i].name));
    return (int)longest;
}

/* The generic and port clauses of the component and of the entity. */
static void print_interface(struct ctfp_design *design, struct ctfp_page *page, int indent)
{
    struct vhdl_ports ports = list_ports(design);
    int width = longest_name(&ports);
    ctfp_print(page, "%*sgeneric (INSTANCE_ID : integer := 0);\n%*sport (\n", indent, "", indent,
               "");
    for (size_t i = 0; i < ports.count; i++)
        ctfp_print(page, "%*s    %-*s : %-5s %s%s\n", indent, "", width, ports.items[i].name,
                   ports.items[i].mode, ports.items[i].type, i + 1 < ports.count ? ";" : "");
    ctfp_print(page, "%*s);\n", indent, "");
}

static struct ctfp_place place_of(const struct ctfp_tracepoint *point, const struct ctfp_port *port)
{
    return point->event->monitor ? point->event->monitor->place
           : port->field         ? port->field->place
                                 : point->event->class.place;
}

static void claim_ports(struct ctfp_design *design)
{
    static const char scope = 0;
    ctfp_gen_claim_vhdl(design, &scope, design->options.name, ctfp_whole_file(NULL));
    for (size_t i = 0; i < design->events.domain_count; i++) {
        const struct ctfp_clocking *clocking = &design->clockings[i];
        if (clocking->crossing)
            ctfp_gen_claim_vhdl(design, &scope, clocking->clock, clocking->domain->place);
        ctfp_gen_claim_vhdl(design, &scope, clocking->reset, clocking->domain->place);
    }
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_ports *ports = ctfp_gen_outer_ports(&design->points[i]);
        for (size_t k = 0; k < ports->count; k++)
            ctfp_gen_claim_vhdl(design, &scope, ports->items[k]->name,
                                place_of(&design->points[i], ports->items[k]));
    }
}

static void print_labels(struct ctfp_design *design, struct ctfp_page *page,
                         const struct ctfp_port *port, struct ctfp_place place)
{
    static const char scope = 0;
    unsigned bits = port->field->bits;
    char quote = bits == 1 ? '\'' : '"';
    ctfp_print(page, "\n");
    for (size_t i = 0; i < port->field->enumeration->label_count; i++) {
        const char *name = ctfp_gen_label_name(design, port, i);
        ctfp_gen_claim_vhdl(design, &scope, name, place);
        ctfp_print(page, "    constant %s : %s := %c", name, type_of(design, port->field, bits),
                   quote);
        for (unsigned bit = bits; bit--;)
            ctfp_print(page, "%d", (int)(ctfp_gen_label_value(port, i) >> bit & 1));
        ctfp_print(page, "%c;\n", quote);
    }
}

static void print_package(struct ctfp_design *design, struct ctfp_page *page)
{
    const char *name = design->options.name;
    ctfp_print(page,
               "-- The probe as a component, and the labels that its ports take, written by "
               "`ctfprobe gen`.\n"
               "-- For synthesis, add the Verilog files of %s.f. For simulation, add %s_sim.vhd "
               "instead.\n"
               "library ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;\n\n"
               "package %s_pkg is\n    component %s is\n",
               name, name, name, name);
    print_interface(design, page, 8);
    ctfp_print(page, "    end component;\n");
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_ports *ports = ctfp_gen_outer_ports(&design->points[i]);
        for (size_t k = 0; k < ports->count; k++)
            if (ports->items[k]->field && ports->items[k]->field->enumeration)
                print_labels(design, page, ports->items[k],
                             place_of(&design->points[i], ports->items[k]));
    }
    ctfp_print(page, "end package;\n");
}

static void print_entity(struct ctfp_design *design, struct ctfp_page *page)
{
    struct ctfp_page interface = {.arena = &design->arena};
    print_interface(design, &interface, 4);
    ctfp_gen_print_vhdl_entity(design, page, &interface);
}

static void print_instance(struct ctfp_design *design, struct ctfp_page *page)
{
    struct vhdl_ports ports = list_ports(design);
    int width = longest_name(&ports);
    ctfp_print(page,
               "An instance to paste and fill in, after 'use work.%s_pkg.all;'.\n\n"
               "    the_%s : %s port map (\n",
               design->options.name, design->options.name, design->options.name);
    for (size_t i = 0; i < ports.count; i++)
        ctfp_print(page, "        %-*s => %s%s\n", width, ports.items[i].name,
                   ports.items[i].actual, i + 1 < ports.count ? "," : "");
    ctfp_print(page, "    );\n");
}

/* A trace without a monitor's events would look whole, so there is no entity then. */
static bool can_simulate(struct ctfp_design *design)
{
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_monitor *monitor = design->points[i].event->monitor;
        if (monitor) {
            ctfp_tell(&design->listener, CTFP_WARNING, monitor->place,
                      "simulate the Verilog: with a mixed-language tool, or after 'ghdl --synth' "
                      "of GHDL 3.0 or later",
                      "a monitor is Verilog, so %s_sim.vhd is not written", design->options.name);
            return false;
        }
    }
    return true;
}

void ctfp_gen_add_vhdl(struct ctfp_design *design, struct ctfp_page *report)
{
    claim_ports(design);
    ctfp_gen_add_text(design, design->options.name, "_pkg.vhd", print_package);
    if (can_simulate(design))
        ctfp_gen_add_text(design, design->options.name, "_sim.vhd", print_entity);
    print_instance(design, report);
}
