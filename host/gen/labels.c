/* NAME.vh: a constant for each label that can be put on a port. */
#include <inttypes.h>

#include "gen/design.h"

/* A label may have several ranges: this is the start of the first. */
static uint64_t value_of(const struct ctfp_ranges *ranges, size_t label)
{
    const struct ctfp_range *range = ranges->items;
    while (range->index != label)
        range++;
    return range->low;
}

static void print_port(struct ctfp_design *design, struct ctfp_page *page,
                       const struct ctfp_port *port, struct ctfp_place place)
{
    const struct ctfp_enumeration *enumeration = port->field->enumeration;
    unsigned bits = port->field->bits;
    size_t longest = 0;
    for (size_t i = 0; i < enumeration->label_count; i++)
        longest = CTFP_MAX(longest, strlen(enumeration->labels[i]));

    ctfp_print(page, "\n");
    for (size_t i = 0; i < enumeration->label_count; i++) {
        const char *label = ctfp_gen_identifier(design, enumeration->labels[i]);
        const char *name =
            ctfp_arena_join(&design->arena, ctfp_gen_upper(design, port->name), "_", label);
        ctfp_gen_claim(design, name, place);
        ctfp_print(page, "localparam [%u:0] %s%*s = %u'h%" PRIx64 ";\n", bits - 1, name,
                   (int)(longest - strlen(label)), "", bits,
                   value_of(&enumeration->ranges, i) & ctfp_mask(bits));
    }
}

void ctfp_gen_print_labels(struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page,
               "// The labels that the ports of %s take, written by `ctfprobe gen`.\n"
               "// Include this file within each module that needs them.\n"
               "// verilator lint_off UNUSED\n",
               design->options.name);
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_monitor *monitor = design->points[i].event->monitor;
        const struct ctfp_ports *ports = ctfp_gen_outer_ports(&design->points[i]);
        for (size_t k = 0; k < ports->count; k++) {
            const struct ctfp_field *field = ports->items[k]->field;
            if (field && field->enumeration)
                print_port(design, page, ports->items[k], monitor ? monitor->place : field->place);
        }
    }
    ctfp_print(page, "\n// verilator lint_on UNUSED\n");
}
