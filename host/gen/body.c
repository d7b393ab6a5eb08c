/* What is inside NAME.v: the monitors and the probe. Its own names start with ctfp_. */
#include <inttypes.h>

#include "gen/body.h"

static void print_wire(struct ctfp_design *design, struct ctfp_page *page, const char *name,
                       uint32_t bits)
{
    ctfp_print(page, "    wire %s%s%s;\n", ctfp_gen_range(design, bits), bits > 1 ? " " : "", name);
}

static void print_connections(struct ctfp_design *design, struct ctfp_page *page,
                              const struct ctfp_ports *ports)
{
    ctfp_print(page, ",\n        ");
    for (size_t i = 0; i < ports->count; i++)
        ctfp_gen_print_item(page, i == 0, 8,
                            ctfp_format(&design->arena, ".%s(%s)", ports->items[i]->local_name,
                                        ports->items[i]->name));
}

static void print_parameters(struct ctfp_design *design, struct ctfp_page *page,
                             const struct ctfp_monitor *monitor)
{
    if (!monitor->parameter_count)
        return;
    ctfp_print(page, "#(\n        ");
    for (size_t i = 0; i < monitor->parameter_count; i++) {
        const struct ctfp_monitor_parameter *parameter = &monitor->parameters[i];
        ctfp_gen_print_item(
            page, i == 0, 8,
            ctfp_format(&design->arena, ".%s%s(%s%" PRIu64 ")",
                        ctfp_gen_upper(design, parameter->name), parameter->is_width ? "_BITS" : "",
                        parameter->value > INT32_MAX ? "64'd" : "", parameter->value));
    }
    ctfp_print(page, "\n    ) ");
}

/* `first` is its first event, and the others follow. */
static void print_monitor(struct ctfp_design *design, struct ctfp_page *page,
                          const struct ctfp_tracepoint *first)
{
    const struct ctfp_monitor *monitor = first->event->monitor;
    const struct ctfp_tracepoint *end = first;
    for (; end < design->points + design->point_count && end->event->monitor == monitor; end++)
        for (size_t i = 0; i < end->ports.count; i++)
            print_wire(design, page, end->ports.items[i]->name, end->ports.items[i]->bits);

    if (monitor->omits_events)
        ctfp_print(page, "\n    // verilator lint_off PINMISSING");
    ctfp_print(page, "\n    %s ", monitor->module);
    print_parameters(design, page, monitor);
    ctfp_print(page, "ctfp_monitor_%s_%s (\n        .clk(%s), .rst(%s)", monitor->type,
               ctfp_gen_identifier(design, monitor->name),
               first->clocking ? first->clocking->clock : "clk",
               first->clocking ? first->clocking->reset : "rst");
    print_connections(design, page, &first->inputs);
    for (const struct ctfp_tracepoint *point = first; point < end; point++)
        print_connections(design, page, &point->ports);
    ctfp_print(page, "\n    );\n%s\n",
               monitor->omits_events ? "    // verilator lint_on PINMISSING\n" : "");
}

static void print_text(struct ctfp_design *design, struct ctfp_page *page,
                       const struct ctfp_port *port)
{
    print_wire(design, page, ctfp_gen_recorded(design, port), port->bits);
    ctfp_print(page,
               "    ctfp_text #(.LENGTH(%" PRIu64 "), .COUNT(%u)) ctfp_text_%s (\n"
               "        .strings(%s), .bytes(%s)\n"
               "    );\n\n",
               port->field->length, (unsigned)port->copies, port->name, port->name,
               ctfp_gen_recorded(design, port));
}

static void print_payload(struct ctfp_design *design, struct ctfp_page *page)
{
    uint32_t bits = ctfp_gen_payload_bits(design);
    ctfp_print(page, "    wire [%u:0] ctfp_payload = {", (unsigned)CTFP_MAX(bits, 1) - 1);

    const char *separator = "";
    for (size_t i = design->point_count; i--;) {
        const struct ctfp_tracepoint *point = &design->points[i];
        if (point->slice_count == 0)
            continue;
        ctfp_print(page, "%s\n        ", separator);
        ctfp_gen_print_fields(design, page, point, 12);
        separator = ",";
    }
    ctfp_print(page, "%s};\n\n", bits ? "\n    " : "1'b0");
}

enum column {
    FIRE,
    IDS,
    WIDTHS,
    GROUPS,
    DEPTHS,
    SOURCE_DOMAINS,
};

static const char *cell(struct ctfp_design *design, const struct ctfp_tracepoint *point,
                        enum column column)
{
    switch (column) {
    case FIRE:
        return ctfp_gen_strobe(design, point);
    case SOURCE_DOMAINS:
        return ctfp_format(&design->arena, "8'd%zu", ctfp_gen_crossing_of(point));
    case IDS:
        return ctfp_format(&design->arena, "32'd%" PRIu64, point->event->class.id);
    case DEPTHS:
        return ctfp_format(&design->arena, "16'd%u", (unsigned)point->event->depth);
    case WIDTHS:
        return ctfp_format(&design->arena, "16'd%u", (unsigned)point->bits);
    default:
        return ctfp_format(&design->arena, "16'd%zu", point->group);
    }
}

static void print_list(struct ctfp_design *design, struct ctfp_page *page, const char *kind,
                       size_t bits_each, const char *name, enum column column)
{
    size_t count = design->point_count;
    ctfp_print(page, "    %s [%zu:0] %s = {", kind, count * bits_each - 1, name);
    for (size_t i = count; i--;)
        ctfp_gen_print_item(page, i + 1 == count, 8, cell(design, &design->points[i], column));
    ctfp_print(page, "};\n");
}

static void print_constants(struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page, "    // Each list runs from the last event of the file down to the first.\n");
    print_list(design, page, "localparam", 32, "ctfp_ids", IDS);
    print_list(design, page, "localparam", 16, "ctfp_widths", WIDTHS);
    ctfp_print(page, "    localparam [127:0] ctfp_uuid = 128'h%s;\n\n",
               ctfp_gen_identifier(design, ctfp_uuid_format(design->uuid).text));
}

static void print_probe_constants(struct ctfp_design *design, struct ctfp_page *page)
{
    print_list(design, page, "localparam", 16, "ctfp_groups", GROUPS);
    print_list(design, page, "localparam", 16, "ctfp_queue_depths", DEPTHS);
    if (design->rom.size) {
        ctfp_gen_print_rom(page, &design->rom);
        ctfp_print(page, "\n");
    }
}

static void print_crossings(struct ctfp_design *design, struct ctfp_page *page)
{
    size_t count = design->crossing_count;
    print_list(design, page, "localparam", 8, "ctfp_source_domains", SOURCE_DOMAINS);
    ctfp_print(page, "    localparam [%zu:0] ctfp_depths = {", 16 * count - 1);
    for (size_t i = design->events.domain_count; i--;)
        if (design->clockings[i].crossing)
            ctfp_gen_print_item(
                page, design->clockings[i].crossing == count, 8,
                ctfp_format(&design->arena, "16'd%" PRIu64, design->clockings[i].depth));
    ctfp_print(page, "};\n    wire [%zu:0] ctfp_clocks = {", count - 1);
    for (size_t i = design->events.domain_count; i--;)
        if (design->clockings[i].crossing)
            ctfp_gen_print_item(page, design->clockings[i].crossing == count, 8,
                                design->clockings[i].clock);
    ctfp_print(page, "};\n\n");
}

static void print_layout(const struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page,
               "        .SOURCES(%zu), .IDS(ctfp_ids), .WIDTHS(ctfp_widths),\n"
               "        .PACKET_BYTES(%" PRIu64 "), .FLUSH_TICKS(%" PRIu64
               "), .UUID(ctfp_uuid), .INSTANCE_ID(INSTANCE_ID),\n",
               design->point_count, design->options.packet_bytes, design->options.flush_cycles);
}

static void print_comparators(const struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page, "        .COMPARATORS(%" PRIu64 "), .FIELD_STARTS(512'h",
               design->options.comparators);
    for (size_t bit = design->options.trigger_bits; bit; bit -= 4) {
        const bool *starts = &design->field_starts[bit - 4];
        ctfp_print(page, "%x", starts[3] * 8U + starts[2] * 4U + starts[1] * 2U + starts[0]);
    }
    ctfp_print(page, "),\n");
}

static void print_control(const struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    ctfp_print(page, "        .CONTROL(1), .TRIGGER_BITS(%" PRIu64 "), .TRIGGER_PIN(%d),\n",
               options->trigger_bits, options->trigger_pin);
    if (options->trigger_bits)
        print_comparators(design, page);
    if (design->rom.size)
        ctfp_print(page,
                   "        .METADATA_BYTES(ctfp_metadata_bytes), .METADATA(ctfp_metadata),\n");
    if (options->flight_recorder)
        ctfp_print(page, "`ifndef CTFP_SINK  // a file has room for everything\n"
                         "        .FLIGHT_RECORDER(1),\n"
                         "`endif\n");
}

static void print_probe(const struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    ctfp_print(page, "    ctfp_probe #(\n");
    print_layout(design, page);
    if (!options->no_control)
        print_control(design, page);
    if (design->crossing_count)
        ctfp_print(page,
                   "        .DOMAINS(%zu), .SOURCE_DOMAINS(ctfp_source_domains), "
                   ".CROSSING_DEPTHS(ctfp_depths),\n",
                   design->crossing_count);
    ctfp_print(page,
               "        .GROUPS(ctfp_groups), .DEPTHS(ctfp_queue_depths), .DEPTH(%" PRIu64
               "), .PACKETS(%" PRIu64 "),\n"
               "        .TX_BYTES(%u)\n"
               "    ) ctfp_tracer (\n",
               options->depth, options->packets, ctfp_gen_stream_bytes(options));
    ctfp_print(page,
               "        .clk(clk), .rst(rst), .fire(ctfp_fire), .payload(ctfp_payload), "
               ".flush(ctfp_flush),\n"
               "        .tx_data(ctfp_tx_data), .tx_last(ctfp_tx_last), .tx_valid(ctfp_valid),\n"
               "        .tx_ready(ctfp_ready), .rx_valid(%s), .rx_data(%s),\n"
               "        .trigger(%s), .time_in(64'd0), .domain_clk(%s)\n    );\n",
               options->no_control ? "1'b0" : "ctfp_rx_valid",
               options->no_control ? "8'd0" : "ctfp_rx_data",
               options->trigger_pin ? "ctfp_trigger" : "1'b0",
               design->crossing_count ? "ctfp_clocks" : "1'b0");
}

void ctfp_gen_print_body(struct ctfp_design *design, struct ctfp_page *page)
{
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_tracepoint *point = &design->points[i];
        if (point->inputs.count)
            print_monitor(design, page, point);
        for (size_t k = 0; k < point->ports.count; k++)
            if (ctfp_gen_is_text(point->ports.items[k]))
                print_text(design, page, point->ports.items[k]);
    }
    print_constants(design, page);
    ctfp_print(page, "    wire [%u:0] ctfp_tx_last;\n",
               ctfp_gen_stream_bytes(&design->options) - 1);
    if (design->options.link)
        ctfp_gen_print_link(design, page);
    ctfp_gen_print_sink(design, page);
    ctfp_gen_print_before_probe(design, page);
    print_probe_constants(design, page);
    print_list(design, page, "wire", 1, "ctfp_fire", FIRE);
    print_payload(design, page);
    if (design->crossing_count)
        print_crossings(design, page);
    print_probe(design, page);
    ctfp_gen_print_after_probe(design, page);
}
