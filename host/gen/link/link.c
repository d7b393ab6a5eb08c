/* The ports that follow the events': a byte stream, or those of a link. */
#include "gen/link/link.h"

static const struct ctfp_fixed_port stream_out[] = {
    {"ctfp_tx_data", "output", 8, "", "To the link: a byte passes while valid and ready are high"},
    {"ctfp_tx_valid", "output", 1, "", NULL},
    {"ctfp_tx_ready", "input", 1, "1'b1", NULL},
    {0},
};

static const struct ctfp_fixed_port stream_in[] = {
    {"ctfp_rx_data", "input", 8, "8'd0", "From the link: the host's commands"},
    {"ctfp_rx_valid", "input", 1, "1'b0", NULL},
    {0},
};

static const struct ctfp_fixed_port trigger[] = {
    {"ctfp_trigger", "input", 1, "1'b0", "From any clock: a trigger can wait for this to rise"},
    {0},
};

void ctfp_gen_add_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports,
                        const struct ctfp_fixed_port *group)
{
    for (; group->name; group++)
        *CTFP_PUSH(&design->arena, ports->items, ports->count) = *group;
}

static void add_stream_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports)
{
    ctfp_gen_add_ports(design, ports, stream_out);
    if (!design->options.no_control)
        ctfp_gen_add_ports(design, ports, stream_in);
}

static const struct ctfp_gen_link no_link = {.add_ports = add_stream_ports};

#define ROW(kind, name, has_baud, link, ...) [kind] = &(link),
static const struct ctfp_gen_link *const links[] = {&no_link, CTFP_LINKS(ROW)};

const struct ctfp_gen_link *ctfp_gen_link_of(const struct ctfp_gen_options *options)
{
    return links[options->link];
}

const char *ctfp_gen_check_link(const struct ctfp_gen_options *options)
{
    if (options->link && !ctfp_link_name(options->link))
        return "there is no such kind of link";
    if (options->link && options->clock_hz > INT32_MAX)
        return "with a link, the clock's frequency must be below 2^31";
    if (options->width && !ctfp_gen_link_of(options)->has_width)
        return "a width is set, but this link has only one";
    const char *fault = NULL;
    for (size_t i = 0; i < CTFP_COUNT(links) && !fault; i++)
        fault = links[i]->check ? links[i]->check(options) : NULL;
    return fault;
}

void ctfp_gen_settle_link(struct ctfp_design *design)
{
    const struct ctfp_gen_link *link = ctfp_gen_link_of(&design->options);
    if (link->settle)
        link->settle(design);
}

unsigned ctfp_gen_stream_bytes(const struct ctfp_gen_options *options)
{
    const struct ctfp_gen_link *link = ctfp_gen_link_of(options);
    return link->stream_bytes ? link->stream_bytes(options) : 1;
}

unsigned ctfp_gen_frame_bytes(const struct ctfp_gen_options *options)
{
    const struct ctfp_gen_link *link = ctfp_gen_link_of(options);
    return link->frame_bytes ? link->frame_bytes(options) : 0;
}

const struct ctfp_fixed_port *ctfp_gen_link_ports(struct ctfp_design *design, size_t *count)
{
    struct ctfp_fixed_ports ports = {0};
    ctfp_gen_link_of(&design->options)->add_ports(design, &ports);
    if (design->options.trigger_pin)
        ctfp_gen_add_ports(design, &ports, trigger);
    *count = ports.count;
    return ports.items;
}

static void print_stream(const struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page,
               "    wire [%u:0] ctfp_tx_data;\n"
               "    wire [7:0] ctfp_rx_data;\n"
               "    wire ctfp_tx_valid, ctfp_tx_ready, ctfp_rx_valid, ctfp_link_ready, "
               "ctfp_link_valid;\n"
               "%s\n"
               "`ifdef CTFP_SINK  // the file takes the link's place\n"
               "    localparam ctfp_linked = 1'b0;\n"
               "`else\n"
               "    localparam ctfp_linked = 1'b1;\n"
               "`endif\n"
               "    assign ctfp_tx_ready = ctfp_link_ready || !ctfp_linked;\n"
               "    assign ctfp_rx_valid = ctfp_link_valid && ctfp_linked;\n\n",
               8 * ctfp_gen_stream_bytes(&design->options) - 1,
               design->options.no_control
                   ? "    wire [8:0] ctfp_unused_commands = {ctfp_rx_data, ctfp_rx_valid};\n"
                   : "");
}

const char ctfp_gen_probe_side[] =
    "ctfp_link (\n"
    "`ifdef CTFP_SINK  // stopped, it costs the simulation nothing\n"
    "        .clk(1'b0),\n"
    "`else\n"
    "        .clk(clk),\n"
    "`endif\n"
    "        .rst(rst), .tx_data(ctfp_tx_data), .tx_valid(ctfp_tx_valid && ctfp_linked),\n"
    "        .tx_ready(ctfp_link_ready), .rx_data(ctfp_rx_data), .rx_valid(ctfp_link_valid),\n";

void ctfp_gen_print_link(const struct ctfp_design *design, struct ctfp_page *page)
{
    print_stream(design, page);
    ctfp_gen_link_of(&design->options)->print_instance(&design->options, page);
}

void ctfp_gen_report_link(const struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    const struct ctfp_gen_link *link = ctfp_gen_link_of(options);
    ctfp_print(page, "Link:       ctfprobe capture --link %s", ctfp_link_name(options->link));
    if (link->print_capture_options)
        link->print_capture_options(options, page);
    ctfp_print(page, "%s%s -o DIR\n", options->no_control ? " --listen-only" : "",
               design->rom.size ? "" : " -m METADATA");
}
