// The demo on a Digilent Nexys Video (XC7A200T-1SBG484C), over the synchronous FIFO behind its
// PROG port.
`default_nettype none

module nexys_video_sync_fifo (
    input wire clk,
    input wire button_n,  // resets the demo

    input  wire       clkout,
    input  wire       txe_n,
    input  wire       rxf_n,
    output wire       wr_n,
    output wire       rd_n,
    output wire       oe_n,
    output wire       siwu_n,
    inout  wire [7:0] data,
    input  wire       bus_is_spi  // the board has given the data lines another use
);
    localparam CLOCK_HZ = 100_000_000;

    wire rst, tx_valid, tx_ready, rx_valid;
    wire [7:0] tx_data, rx_data;

    demo_board #(.CLOCK_HZ(CLOCK_HZ), .BYTES_A_SECOND(40_000_000)) board (
        .clk(clk), .may_run(button_n), .rst(rst),
        .tx_data(tx_data), .tx_valid(tx_valid), .tx_ready(tx_ready),
        .rx_data(rx_data), .rx_valid(rx_valid)
    );

    wire chip_clk, next_wr_n, next_rd_n, next_oe_n, next_drive;
    wire [7:0] data_in, next_data, data_out, data_free;

    ctfp_link_sync_fifo #(.OUTPUT_REGISTERS(0)) link (
        .clk(clk), .rst(rst),
        .tx_data(tx_data), .tx_valid(tx_valid), .tx_ready(tx_ready),
        .rx_data(rx_data), .rx_valid(rx_valid),
        .clkout(chip_clk), .txe_n(txe_n), .rxf_n(rxf_n), .data_in(data_in),
        .wr_n(next_wr_n), .rd_n(next_rd_n), .oe_n(next_oe_n),
        .data_out(next_data), .data_drive(next_drive)
    );

    // All the pins are in one bank, which a regional buffer reaches sooner than a global one. An
    // MMCM would need a reset each time that CLKOUT came back.
    BUFR #(.BUFR_DIVIDE("BYPASS"), .SIM_DEVICE("7SERIES")) clkout_buffer (
        .I(clkout), .O(chip_clk), .CE(1'b1), .CLR(1'b0)
    );

    (* IOB = "TRUE" *) FDRE #(.INIT(1'b1)) output_register[10:0] (
        .C(chip_clk), .CE(1'b1), .R(1'b0),
        .D({next_wr_n, next_rd_n, next_oe_n, next_data}), .Q({wr_n, rd_n, oe_n, data_out})
    );

    // The preset frees the bus even if CLKOUT has stopped.
    (* IOB = "TRUE" *) FDPE #(.INIT(1'b1)) enable_register[7:0] (
        .C(chip_clk), .CE(1'b1), .PRE(bus_is_spi), .D(!next_drive), .Q(data_free)
    );

    IOBUF data_pin[7:0] (.IO(data), .I(data_out), .T(data_free), .O(data_in));

    assign siwu_n = 1'b1;
endmodule

`default_nettype wire
