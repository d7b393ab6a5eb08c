// The links to FTDI's chips, each wired to the pins of its model of the chip. Only `link` gets the clocks.
`default_nettype none

module wiring (
    input wire [2:0] link,  // as in link.h, and then the FT600
    input wire       rst,
    input wire       sync_clk,
    input wire       clkout,
    input wire       async_clk,
    input wire       uart_clk,
    input wire       ft601_clk,  // for the chip too
    input wire       ft600_clk,

    // The probe's side
    input  wire [31:0] tx_data,
    input  wire [ 3:0] tx_last,
    input  wire        tx_valid,
    output wire        tx_ready,
    output wire [ 7:0] rx_data,
    output wire        rx_valid,

    // USB's side, as in ftdi_model.vh
    output wire [7:0] up_data[4],
    output wire [3:0] up_be,
    output wire       up_valid,
    output wire       up_framing_error,
    input  wire       up_room,
    input  wire [7:0] down_data[4],
    input  wire [3:0] down_be,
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
    localparam SYNC = 0, ASYNC = 1, UART = 2, FT601 = 3, FT600 = 4, LINKS = 5;

    function automatic [7:0] carried(input [7:0] data);
        carried = (^(data & swapped) ? data ^ swapped : data) & ~stuck_low | stuck_high;
    endfunction

    wire [7:0] rx_data_of[LINKS];
    wire [35:0] up_word_of[LINKS];  // with its byte enables on top
    wire tx_ready_of[LINKS], rx_valid_of[LINKS];
    wire up_valid_of[LINKS], down_ready_of[LINKS], breached_of[LINKS];

    assign {rx_data, tx_ready, rx_valid} = {rx_data_of[link], tx_ready_of[link], rx_valid_of[link]};
    assign {up_be, up_data[3], up_data[2], up_data[1], up_data[0]} = up_word_of[link];
    assign up_valid = up_valid_of[link];
    assign {down_ready, breached} = {down_ready_of[link], breached_of[link]};

`define PROBE_SIDE(n) .tx_ready(tx_ready_of[n]), .rx_data(rx_data_of[n]), .rx_valid(rx_valid_of[n])
`define USB_FLAGS(n) .awkward(1'b0), .breached(breached_of[n]), .up_valid(up_valid_of[n]), \
    .down_ready(down_ready_of[n])
`define PROBE_BYTES(n) `PROBE_SIDE(n), .tx_data(tx_data[7:0])
`define USB_SIDE(n) `USB_FLAGS(n), .up_data(up_word_of[n][7:0]), .down_data(down_data[0])
`define LINK_BUS .data_in(carried(chip_data)), .data_out(data_out), .data_drive(fpga_drives)
`define CHIP_BUS .fpga_data(carried(data_out)), .siwu_n(1'b1)

    for (genvar n = SYNC; n <= UART; n++) begin : bytes
        assign up_word_of[n][35:8] = {4'b0001, 24'd0};
    end

    if (1) begin : sync_fifo
        wire txe_n, rxf_n, wr_n, rd_n, oe_n, fpga_drives;
        wire [7:0] chip_data, data_out;

        ctfp_link_sync_fifo fpga (.clk(sync_clk), `PROBE_BYTES(SYNC), `LINK_BUS, .*);
        ftdi_sync_fifo chip (.clk(clkout), `USB_SIDE(SYNC), `CHIP_BUS, .*);
    end

    if (1) begin : async_fifo
        wire txe_n, rxf_n, wr_n, rd_n, fpga_drives;
        wire [7:0] chip_data, data_out;

        ctfp_link_async_fifo #(.CLOCK_HZ(CLOCK_HZ)) fpga (
            .clk(async_clk), `PROBE_BYTES(ASYNC), `LINK_BUS, .*
        );
        ftdi_async_fifo #(.CLOCK_HZ(CLOCK_HZ)) chip (
            .clk(async_clk), `USB_SIDE(ASYNC), `CHIP_BUS, .*
        );
    end

    // The host may change the rate in the middle of a frame, so a bad one is no breach.
    if (1) begin : uart
        wire to_chip, from_chip, rts_n;

        ctfp_link_uart #(.CLOCK_HZ(CLOCK_HZ), .BAUD(BAUD)) fpga (
            .clk(uart_clk), `PROBE_BYTES(UART), .txd(to_chip), .rxd(from_chip),
            .cts_n(rts_n || held_off), .*
        );
        ftdi_uart #(.CLOCK_HZ(CLOCK_HZ)) chip (
            .clk(uart_clk), `USB_SIDE(UART), .strict(1'b0), .rxd(to_chip), .txd(from_chip), .*
        );
    end

    // Simulated cycles are dear, so flushes may come far more often than on a board.
    for (genvar n = FT601; n <= FT600; n++) begin : ft60x
        localparam WIDTH = n == FT601 ? 32 : 16, LANES = WIDTH / 8;

        wire clk = n == FT601 ? ft601_clk : ft600_clk;
        wire txe_n, rxf_n, wr_n, rd_n, oe_n, fpga_drives;
        wire [WIDTH-1:0] chip_data, data_out, up_word;
        wire [LANES-1:0] chip_be, fpga_be, up_lanes;
        wire [31:0] down_word = {down_data[3], down_data[2], down_data[1], down_data[0]};

        assign up_word_of[n] = {4'(up_lanes), 32'(up_word)};

        ctfp_link_ft601 #(.WIDTH(WIDTH), .FLUSH_CYCLES(1500)) fpga (
            `PROBE_SIDE(n), .clkout(clk), .data_in({chip_data[WIDTH-1:8], carried(chip_data[7:0])}),
            .be_in(chip_be), .be_out(fpga_be), .data_drive(fpga_drives), .*
        );
        ftdi_ft60x #(.WIDTH(WIDTH)) chip (
            `USB_FLAGS(n), .up_data({up_lanes, up_word}),
            .down_data({down_be[LANES-1:0], down_word[WIDTH-1:0]}),
            .fpga_data({data_out[WIDTH-1:8], carried(data_out[7:0])}), .*
        );
    end
endmodule

`default_nettype wire
