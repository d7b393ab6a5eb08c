/* What surrounds the probe in NAME.v. A simulation leaves the probe out if it can, and otherwise
 * puts rtl/sim/ctfp_relay.v beside it. */
#include <inttypes.h>

#include "gen/body.h"
#include "gen/link/link.h"

void ctfp_gen_print_before_probe(struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page,
               "`ifdef CTFP_SINK\n"
               "    generate if (ctfp_is_paced%s) begin : ctfp_hardware\n"
               "`endif\n"
               "    wire ctfp_flush, ctfp_valid, ctfp_ready;\n",
               design->options.link ? "" : " || SINK_ONLY == 0");
}

static void print_pace(const struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    double rate = options->link ? ctfp_gen_link_of(options)->bytes_a_second(options) : 0;
    rate /= 1 + ctfp_gen_frame_bytes(options) / (double)options->packet_bytes;
    ctfp_print(page,
               "    wire ctfp_in_pace;\n"
               "    assign ctfp_ready = ctfp_tx_ready && ctfp_in_pace;\n"
               "    assign ctfp_tx_valid = ctfp_valid && ctfp_in_pace;\n\n"
               "`ifdef CTFP_SINK_PACED\n"
               "    ctfp_pace #(.NAME(\"%s\"), .CLOCK_HZ(64'd%" PRIu64
               "), .BYTES_A_SECOND(64'd%.0f), .TX_BYTES(%u)) ctfp_as_link (\n"
               "        .clk(clk), .passes(ctfp_valid && ctfp_ready), .is_ready(ctfp_in_pace)\n"
               "    );\n"
               "`else\n"
               "    assign ctfp_in_pace = 1'b1;\n"
               "`endif\n\n",
               options->name, options->clock_hz, rate, ctfp_gen_stream_bytes(options));
}

static void print_transit(const struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page, "    wire [31:0] ctfp_lost, ctfp_held;\n    wire [%zu:0] ctfp_holding;\n",
               design->point_count - 1);
    if (!design->crossing_count) {
        ctfp_print(page, "    assign {ctfp_lost, ctfp_held, ctfp_holding} = 0;\n\n");
        return;
    }
    ctfp_print(page,
               "\n    ctfp_transit #(\n"
               "        .SOURCES(%zu), .DOMAINS(%zu), .SOURCE_DOMAINS(ctfp_source_domains), "
               ".MISSED_BITS(%u)\n"
               "    ) ctfp_in_transit (\n"
               "        .domain_clk(ctfp_clocks), .domain_fire(ctfp_fire), .clk(clk),\n"
               "        .fire(ctfp_tracer.checked.core.local_fire), .has_host(ctfp_has_host),\n"
               "        .missed(ctfp_tracer.checked.core.several_clocks.domains.missed),\n"
               "        .lost(ctfp_lost), .held(ctfp_held), .holding(ctfp_holding)\n"
               "    );\n\n",
               design->point_count, design->crossing_count, ctfp_gen_missed_bits(design));
}

static void print_relay(const struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page,
               "    ctfp_relay #(\n"
               "        .SOURCES(%zu), .IDS(ctfp_ids), .WIDTHS(ctfp_widths), .PAYLOAD_BITS(%u),\n"
               "        .PACKET_BYTES(%" PRIu64
               "), .STRIDE(ctfp_stride), .PACED(ctfp_is_paced), .TX_BYTES(%u)\n"
               "    ) ctfp_to_sink (\n"
               "        .clk(clk), .rst(rst), .fire(ctfp_tracer.checked.core.local_fire[%zu:0]),\n"
               "        .payload(ctfp_tracer.checked.core.local_payload),\n"
               "        .lost(ctfp_lost), .held(ctfp_held), .holding(ctfp_holding),\n"
               "        .keep(ctfp_tracer.checked.core.pipeline.keep),\n"
               "        .dropped(64'd0 + ctfp_tracer.checked.core.pipeline.drop_counter.amount),\n"
               "        .tx_data(ctfp_tx_data), .tx_last(ctfp_tx_last), .tx_valid(ctfp_valid),\n"
               "        .tx_passes(ctfp_valid && ctfp_ready), .rx_valid(%s),\n"
               "        .flush(ctfp_flush), .has_host(ctfp_has_host)\n"
               "    );\n",
               design->point_count, (unsigned)CTFP_MAX(ctfp_gen_payload_bits(design), 1),
               design->options.packet_bytes, ctfp_gen_stream_bytes(&design->options),
               design->point_count - 1, design->options.no_control ? "1'b0" : "ctfp_rx_valid");
}

void ctfp_gen_print_after_probe(struct ctfp_design *design, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    ctfp_print(page, "\n`ifdef CTFP_SINK\n    // verilator lint_save\n"
                     "    // verilator lint_off WIDTH\n");
    print_pace(design, page);
    print_transit(design, page);
    print_relay(design, page);
    ctfp_print(page,
               "    end else begin : ctfp_no_hardware\n"
               "    assign {ctfp_tx_data, ctfp_tx_last, ctfp_tx_valid, ctfp_has_host} = 0;\n"
               "    wire ctfp_unused = &{ctfp_tx_ready, ctfp_tx_last%s%s};\n"
               "    end endgenerate\n"
               "    // verilator lint_restore\n"
               "`else\n"
               "    assign ctfp_flush = 1'b0;\n"
               "    assign ctfp_tx_valid = ctfp_valid;\n"
               "    assign ctfp_ready = ctfp_tx_ready;\n"
               "    wire ctfp_unused = &{ctfp_tx_last%s};\n"
               "`endif\n",
               options->no_control ? "" : ", ctfp_rx_data, ctfp_rx_valid",
               options->trigger_pin ? ", ctfp_trigger" : "",
               options->link ? "" : ", SINK_ONLY != 0");
}
