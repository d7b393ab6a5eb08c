/* What gen tells its user: an instance to paste, and the budget. */
#include <inttypes.h>

#include "gen/sizes.h"

static void print_connection(struct ctfp_design *design, struct ctfp_page *page,
                             const struct ctfp_port *port)
{
    const char *connection = ctfp_format(&design->arena, ".%s(),", port->name);
    if (port->remark)
        ctfp_print(page, "        %-39s // %s\n", connection, port->remark);
    else if (port->bits > 1)
        ctfp_print(page, "        %-39s // %u bits\n", connection, (unsigned)port->bits);
    else
        ctfp_print(page, "        %s\n", connection);
}

static void print_instance(struct ctfp_design *design, struct ctfp_page *page)
{
    const char *name = design->options.name;
    ctfp_print(page,
               "An instance to paste and fill in. Its last ports %s.\n\n"
               "    %s %s%s (\n        .clk(clk),\n        .rst(rst),\n",
               design->options.link ? "are the link's" : "are set for a simulation", name,
               design->options.link ? "" : "#(.SINK_ONLY(1)) ",
               strcmp(name, "probe") == 0 ? "the_probe" : "probe");
    for (size_t i = 0; i < design->events.domain_count; i++) {
        if (design->clockings[i].crossing)
            ctfp_print(page, "        .%s(),\n", design->clockings[i].clock);
        ctfp_print(page, "        .%s(),\n", design->clockings[i].reset);
    }
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_ports *ports = ctfp_gen_outer_ports(&design->points[i]);
        for (size_t k = 0; k < ports->count; k++)
            print_connection(design, page, ports->items[k]);
    }
    size_t count;
    const struct ctfp_fixed_port *ports = ctfp_gen_link_ports(design, &count);
    for (size_t i = 0; i < count; i++)
        ctfp_print(page, "        .%s(%s),\n", ports[i].name, ports[i].in_simulation);
    ctfp_page_end_list(page);
    ctfp_print(page, "    );\n");
}

static void print_budget(struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    struct ctfp_sizes sizes = ctfp_gen_sizes(design);
    ctfp_gen_report_rates(design, &sizes, page);
    ctfp_gen_report_bursts(design, &sizes, page);
    ctfp_gen_report_crossings(design, page);
    ctfp_gen_report_cost(design, &sizes, page);
    if (options->trigger_bits)
        ctfp_print(page, "Triggers:   on the first %" PRIu64 " bits of an event's fields%s\n",
                   options->trigger_bits, options->trigger_pin ? ", and on ctfp_trigger" : "");
    if (options->link)
        ctfp_gen_report_link(design, page);
    ctfp_print(page, "UUID:       %s\n", ctfp_uuid_format(design->uuid).text);
}

void ctfp_gen_print_report(struct ctfp_design *design, struct ctfp_page *page)
{
    if (!design->connection_count && design->options.language == CTFP_LANGUAGE_VERILOG)
        print_instance(design, page);
    print_budget(design, page);
}
