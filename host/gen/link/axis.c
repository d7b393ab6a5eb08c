/* AXI4-Stream, for a transport of the user's own. */
#include "gen/link/link.h"

static unsigned stream_bytes(const struct ctfp_gen_options *options)
{
    return options->width ? (unsigned)options->width / 8 : 1;
}

static const char *check(const struct ctfp_gen_options *options)
{
    uint64_t width = options->link == CTFP_LINK_AXIS ? options->width : 0;
    return width && width != 8 && width != 32 && width != 64
               ? "the stream's width must be 8, 32 or 64 bits"
               : NULL;
}

static void add_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports)
{
    unsigned bytes = stream_bytes(&design->options);
    const struct ctfp_fixed_port packets[] = {
        {"ctfp_m_axis_tdata", "output", 8 * bytes, "",
         "To your transport: a packet a frame, in clk"},
        {"ctfp_m_axis_tkeep", "output", bytes, "", NULL},
        {"ctfp_m_axis_tlast", "output", 1, "", NULL},
        {"ctfp_m_axis_tvalid", "output", 1, "", NULL},
        {"ctfp_m_axis_tready", "input", 1, "", NULL},
        {0},
    };
    const struct ctfp_fixed_port commands[] = {
        {"ctfp_s_axis_tdata", "input", 8 * bytes, "", "From it: the host's commands"},
        {"ctfp_s_axis_tkeep", "input", bytes, "", NULL},
        {"ctfp_s_axis_tvalid", "input", 1, "", NULL},
        {"ctfp_s_axis_tready", "output", 1, "", NULL},
        {0},
    };
    ctfp_gen_add_ports(design, ports, packets);
    if (!design->options.no_control)
        ctfp_gen_add_ports(design, ports, commands);
}

static void print_instance(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    unsigned bytes = stream_bytes(options);
    if (options->no_control)
        ctfp_print(page, "    wire ctfp_unused_ready;\n");
    ctfp_print(page,
               "    ctfp_link_axis #(.BYTES(%u)) %s"
               "        .tx_last(ctfp_tx_last),\n"
               "        .m_axis_tdata(ctfp_m_axis_tdata), .m_axis_tkeep(ctfp_m_axis_tkeep),\n"
               "        .m_axis_tlast(ctfp_m_axis_tlast), .m_axis_tvalid(ctfp_m_axis_tvalid),\n"
               "        .m_axis_tready(ctfp_m_axis_tready),\n",
               bytes, ctfp_gen_probe_side);
    if (options->no_control)
        ctfp_print(page,
                   "        .s_axis_tdata(%u'd0), .s_axis_tkeep(%u'd0),\n"
                   "        .s_axis_tvalid(1'b0), .s_axis_tready(ctfp_unused_ready)\n",
                   8 * bytes, bytes);
    else
        ctfp_print(
            page,
            "        .s_axis_tdata(ctfp_s_axis_tdata), .s_axis_tkeep(ctfp_s_axis_tkeep),\n"
            "        .s_axis_tvalid(ctfp_s_axis_tvalid), .s_axis_tready(ctfp_s_axis_tready)\n");
    ctfp_print(page, "    );\n\n");
}

static double rate(const struct ctfp_gen_options *options)
{
    return (double)options->clock_hz * stream_bytes(options);
}

static unsigned lane_cells(const struct ctfp_gen_options *options)
{
    return (options->no_control ? 20 : 24) * stream_bytes(options);
}

static void print_width(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    ctfp_print(page, " %u bits", 8 * stream_bytes(options));
}

static void print_capture_options(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    (void)options;
    ctfp_print(page, " -d SOCKET");
}

const struct ctfp_gen_link ctfp_gen_axis = {
    .logic_cells = 10,
    .has_width = true,
    .add_ports = add_ports,
    .print_instance = print_instance,
    .bytes_a_second = rate,
    .stream_bytes = stream_bytes,
    .more_cells = lane_cells,
    .check = check,
    .print_setting = print_width,
    .print_capture_options = print_capture_options,
};
