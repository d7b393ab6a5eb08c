// The three links, each wired to the pins of its model of the chip. Only `link` gets the clocks.
`default_nettype none

module wiring (
    input wire [1:0] link,  // as in link.h
    input wire       rst,
    input wire       sync_clk,
    input wire       clkout,
    input wire       async_clk,
    input wire       uart_clk,

    // The probe's side
    input  wire [7:0] tx_data,
    input  wire       tx_valid,
    output wire       tx_ready,
    output wire [7:0] rx_data,
    output wire       rx_valid,

    // USB's side, as in ftdi_model.vh
    output wire [7:0] up_data,
    output wire       up_valid,
    output wire       up_framing_error,
    input  wire       up_room,
    input  wire [7:0] down_data,
    input  wire       down_valid,
    output wire       down_ready,
    output wire       breached,

    // The FIFOs' data lines, a bit each, as in faults.h
    input wire [7:0] stuck_low,
    input wire [7:0] stuck_high,
    input wire [7:0] swapped,

    // The UART
    input wire [31:0] baud,
    input wire        flow_control,
    input wire        held_off       // CTS# is high whatever room the chip has
);
    localparam CLOCK_HZ = 100_000_000, BAUD = 12_000_000;
    localparam SYNC = 0, ASYNC = 1, UART = 2;

    function automatic [7:0] carried(input [7:0] data);
        carried = (^(data & swapped) ? data ^ swapped : data) & ~stuck_low | stuck_high;
    endfunction

    wire [7:0] rx_data_of[3], up_data_of[3];
    wire tx_ready_of[3], rx_valid_of[3], up_valid_of[3], down_ready_of[3], breached_of[3];

    assign {rx_data, tx_ready, rx_valid} = {rx_data_of[link], tx_ready_of[link], rx_valid_of[link]};
    assign {up_data, up_valid} = {up_data_of[link], up_valid_of[link]};
    assign {down_ready, breached} = {down_ready_of[link], breached_of[link]};

`define PROBE_SIDE(n) .tx_ready(tx_ready_of[n]), .rx_data(rx_data_of[n]), .rx_valid(rx_valid_of[n])
`define USB_SIDE(n) .awkward(1'b0), .breached(breached_of[n]), .up_data(up_data_of[n]), \
    .up_valid(up_valid_of[n]), .down_ready(down_ready_of[n])
`define LINK_BUS .data_in(carried(chip_data)), .data_out(data_out), .data_drive(fpga_drives)
`define CHIP_BUS .fpga_data(carried(data_out)), .siwu_n(1'b1)

    if (1) begin : sync_fifo
        wire txe_n, rxf_n, wr_n, rd_n, oe_n, fpga_drives;
        wire [7:0] chip_data, data_out;

        ctfp_link_sync_fifo fpga (.clk(sync_clk), `PROBE_SIDE(SYNC), `LINK_BUS, .*);
        ftdi_sync_fifo chip (.clk(clkout), `USB_SIDE(SYNC), `CHIP_BUS, .*);
    end

    if (1) begin : async_fifo
        wire txe_n, rxf_n, wr_n, rd_n, fpga_drives;
        wire [7:0] chip_data, data_out;

        ctfp_link_async_fifo #(.CLOCK_HZ(CLOCK_HZ)) fpga (
            .clk(async_clk), `PROBE_SIDE(ASYNC), `LINK_BUS, .*
        );
        ftdi_async_fifo #(.CLOCK_HZ(CLOCK_HZ)) chip (
            .clk(async_clk), `USB_SIDE(ASYNC), `CHIP_BUS, .*
        );
    end

    // The host may change the rate in the middle of a frame, so a bad one is no breach.
    if (1) begin : uart
        wire to_chip, from_chip, rts_n;

        ctfp_link_uart #(.CLOCK_HZ(CLOCK_HZ), .BAUD(BAUD)) fpga (
            .clk(uart_clk), `PROBE_SIDE(UART), .txd(to_chip), .rxd(from_chip),
            .cts_n(rts_n || held_off), .*
        );
        ftdi_uart #(.CLOCK_HZ(CLOCK_HZ)) chip (
            .clk(uart_clk), `USB_SIDE(UART), .strict(1'b0), .rxd(to_chip), .txd(from_chip), .*
        );
    end
endmodule

`default_nettype wire
