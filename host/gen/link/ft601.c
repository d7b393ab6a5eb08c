/* An FT601, or with a width of 16 an FT600, in 245 FIFO mode. */
#include <inttypes.h>

#include "gen/link/link.h"

enum {
    WORD_BYTES = 4,
    WORDS_A_SECOND = 90000000, /* of the chip's 100 million cycles, as ft60x-rs measured */
    FLUSHES_A_SECOND = 2000,
};

static unsigned bus_bits(const struct ctfp_gen_options *options)
{
    return options->width ? (unsigned)options->width : 32;
}

static const char *check(const struct ctfp_gen_options *options)
{
    return options->link == CTFP_LINK_FT601 && bus_bits(options) != 16 && bus_bits(options) != 32
               ? "the width must be 32 for an FT601, or 16 for an FT600"
               : NULL;
}

static void add_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports)
{
    unsigned bits = bus_bits(&design->options);
    const struct ctfp_fixed_port pins[] = {
        {"ctfp_data", "inout", bits, "", "To the chip's pins of these names. Tie its SIWU_N high."},
        {"ctfp_be", "inout", bits / 8, "", NULL},
        {"ctfp_txe_n", "input", 1, "", NULL},
        {"ctfp_rxf_n", "input", 1, "", NULL},
        {"ctfp_wr_n", "output", 1, "", NULL},
        {"ctfp_rd_n", "output", 1, "", NULL},
        {"ctfp_oe_n", "output", 1, "", NULL},
        {"ctfp_clkout", "input", 1, "", "From its CLK"},
        {0},
    };
    ctfp_gen_add_ports(design, ports, pins);
}

static void print_instance(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    unsigned bits = bus_bits(options);
    ctfp_print(page,
               "    wire [%u:0] ctfp_data_out;\n"
               "    wire [%u:0] ctfp_be_out;\n"
               "    wire ctfp_data_drive;\n"
               "    assign ctfp_data = ctfp_data_drive ? ctfp_data_out : %u'bz;\n"
               "    assign ctfp_be = ctfp_data_drive ? ctfp_be_out : %u'bz;\n\n",
               bits - 1, bits / 8 - 1, bits, bits / 8);
    ctfp_print(page,
               "    ctfp_link_ft601 #(.WIDTH(%u), .FLUSH_CYCLES(%" PRIu64 ")) %s"
               "        .tx_last(ctfp_tx_last), .clkout(ctfp_clkout), .txe_n(ctfp_txe_n), "
               ".rxf_n(ctfp_rxf_n),\n"
               "        .wr_n(ctfp_wr_n), .rd_n(ctfp_rd_n), .oe_n(ctfp_oe_n), "
               ".data_drive(ctfp_data_drive),\n"
               "        .data_in(ctfp_data), .data_out(ctfp_data_out), .be_in(ctfp_be), "
               ".be_out(ctfp_be_out)\n"
               "    );\n\n",
               bits, CTFP_MAX(options->clock_hz / FLUSHES_A_SECOND, 1), ctfp_gen_probe_side);
}

static double rate(const struct ctfp_gen_options *options)
{
    return CTFP_MIN((double)options->clock_hz * WORD_BYTES,
                    (double)WORDS_A_SECOND * bus_bits(options) / 8);
}

static unsigned stream_bytes(const struct ctfp_gen_options *options)
{
    (void)options;
    return WORD_BYTES;
}

static unsigned upper_lane_cells(const struct ctfp_gen_options *options)
{
    return bus_bits(options) == 32 ? 85 : 0;
}

static void print_width(const struct ctfp_gen_options *options, struct ctfp_page *page)
{
    ctfp_print(page, " %u bits", bus_bits(options));
}

const struct ctfp_gen_link ctfp_gen_ft601 = {
    .logic_cells = 454,
    .block_rams = 5,
    .crosses_clocks = true,
    .has_width = true,
    .add_ports = add_ports,
    .print_instance = print_instance,
    .bytes_a_second = rate,
    .stream_bytes = stream_bytes,
    .more_cells = upper_lane_cells,
    .check = check,
    .print_setting = print_width,
};
