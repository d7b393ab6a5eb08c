// The probe's link over an FTDI chip's synchronous 245 FIFO. It moves a byte in every cycle of the
// slower of `clk` and the chip's CLKOUT, and waits for as long as CLKOUT is absent.
//
// `rst` only shuts the probe's side: bytes already taken still go out, and commands are dropped.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_link_sync_fifo #(
    // With 0 the outputs to the chip come a cycle early, and each must pass through a register on
    // `clkout` that powers up inactive. That is for an I/O cell that has to be placed by hand.
    parameter integer OUTPUT_REGISTERS = 1
) (
    input wire clk,
    input wire rst,

    input  wire [7:0] tx_data,
    input  wire       tx_valid,
    output wire       tx_ready,
    output wire [7:0] rx_data,
    output wire       rx_valid,

    input  wire       clkout,
    input  wire       txe_n,
    input  wire       rxf_n,
    output wire       wr_n,
    output wire       rd_n,
    output wire       oe_n,
    input  wire [7:0] data_in,
    output wire [7:0] data_out,
    output wire       data_drive  // put `data_out` on the pins
);
    wire [7:0] clkout_tx_data, clkout_rx_data;
    wire clkout_tx_valid, clkout_tx_ready, clkout_rx_valid, clkout_rx_room;
    wire tx_room, rx_stored;
    wire unused_held, unused_writing, unused_waiting;

    assign tx_ready = tx_room && !rst;
    assign rx_valid = rx_stored && !rst;

    ctfp_cross_fifo #(.WIDTH(8), .ADDRESS_BITS(4)) to_chip (
        .in_clk(clk), .in_data(tx_data), .in_valid(tx_valid && !rst), .in_ready(tx_room),
        .out_clk(clkout), .out_data(clkout_tx_data), .out_valid(clkout_tx_valid),
        .out_ready(clkout_tx_ready)
    );

    ctfp_cross_fifo #(.WIDTH(8), .ADDRESS_BITS(1)) from_chip (
        .in_clk(clkout), .in_data(clkout_rx_data), .in_valid(clkout_rx_valid),
        .in_ready(clkout_rx_room),
        .out_clk(clk), .out_data(rx_data), .out_valid(rx_stored), .out_ready(1'b1)
    );

    ctfp_sync_bus #(.OUTPUT_REGISTERS(OUTPUT_REGISTERS)) bus (
        .clk(clkout),
        .tx_data(clkout_tx_data), .tx_valid(clkout_tx_valid), .tx_ready(clkout_tx_ready),
        .rx_data(clkout_rx_data), .rx_valid(clkout_rx_valid), .rx_room(clkout_rx_room),
        .tx_held(unused_held), .tx_writing(unused_writing), .rx_waiting(unused_waiting),
        .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n), .rd_n(rd_n), .oe_n(oe_n),
        .data_in(data_in), .data_out(data_out), .data_drive(data_drive)
    );
endmodule

`default_nettype wire
