// The probe's link over an FT601 or an FT600 in 245 FIFO mode. The probe needs TX_BYTES = 4. The
// link moves a word in every cycle that the chip accepts, and waits for as long as its CLK is absent.
//
// The chip ends a USB transfer when WR# rises within a USB packet. So words go out only in the
// bursts that ctfp_ft601_bursts has gathered, and commands are read only while WR# is high anyway.
// The zeros that fill a packet's last word go out too; the host skips them.
//
// `rst` only shuts the probe's side: words already taken still go out, and commands are dropped.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_link_ft601 #(
    parameter integer WIDTH            = 32,      // of the chip's bus: 16 for an FT600
    parameter integer FLUSH_CYCLES     = 50_000,  // of `clk`; see ctfp_ft601_bursts
    parameter integer OUTPUT_REGISTERS = 1        // see ctfp_link_sync_fifo
) (
    input wire clk,
    input wire rst,

    input  wire [31:0] tx_data,
    input  wire [ 3:0] tx_last,
    input  wire        tx_valid,
    output wire        tx_ready,
    output wire [ 7:0] rx_data,
    output wire        rx_valid,

    input  wire               clkout,  // the chip's CLK
    input  wire               txe_n,
    input  wire               rxf_n,
    output wire               wr_n,
    output wire               rd_n,
    output wire               oe_n,
    input  wire [  WIDTH-1:0] data_in,
    output wire [  WIDTH-1:0] data_out,
    input  wire [WIDTH/8-1:0] be_in,
    output wire [WIDTH/8-1:0] be_out,
    output wire               data_drive  // put `data_out` and `be_out` on the pins
);
    localparam LANES = WIDTH / 8;
    localparam [LANES-1:0] ALL_LANES = ~0, FIRST_LANE = 1;

    generate
        if (WIDTH != 16 && WIDTH != 32) begin : illegal_width
            ctfp_error_WIDTH_must_be_16_or_32 error ();
        end
        if (FLUSH_CYCLES < 1) begin : illegal_flush
            ctfp_error_FLUSH_CYCLES_must_be_at_least_1 error ();
        end
    endgenerate

    // From here on, all but the ends of the two crossings is in the chip's clock.
    wire [31:0] word;
    wire word_is_last, word_valid, word_ready, next_is_short, next_valid, next_ready;

    ctfp_ft601_bursts #(.FLUSH_CYCLES(FLUSH_CYCLES)) to_chip (
        .clk(clk), .rst(rst),
        .tx_data(tx_data), .tx_last(|tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready),
        .clkout(clkout),
        .word(word), .word_is_last(word_is_last), .word_valid(word_valid), .word_ready(word_ready),
        .burst_is_short(next_is_short), .burst_valid(next_valid), .burst_ready(next_ready)
    );

    // A word from the chip is handed on a byte at a time, lowest first.
    reg  [WIDTH-1:0] command;
    reg  [LANES-1:0] command_lanes;
    wire [WIDTH-1:0] read_data;
    wire [LANES-1:0] read_lanes;
    wire read_valid, read_waiting, byte_room, rx_stored;
    wire may_read = command_lanes == 0;

    initial command_lanes = 0;

    always @(posedge clkout)
        if (read_valid) {command, command_lanes} <= {read_data, read_lanes};
        else if (byte_room) {command, command_lanes} <= {command >> 8, command_lanes >> 1};

    ctfp_cross_fifo #(.WIDTH(8), .ADDRESS_BITS(1)) from_chip (
        .in_clk(clkout), .in_data(command[7:0]), .in_valid(command_lanes[0]), .in_ready(byte_room),
        .out_clk(clk), .out_data(rx_data), .out_valid(rx_stored), .out_ready(1'b1)
    );

    assign rx_valid = rx_stored && !rst;

    // One burst follows another with no gap, unless a command waits. WR# must also rise after a
    // part of a word, so the burst after a short one waits until the chip has taken that.
    reg sending, is_short, upper_half;
    wire bus_ready, bus_held, bus_writing;

    wire is_partial = is_short && word_is_last;
    wire word_is_done = WIDTH == 32 || upper_half || is_partial;
    wire bus_valid = sending && word_valid;
    wire burst_ends = word_valid && word_ready && word_is_last;

    wire [WIDTH-1:0] bus_data = upper_half ? word[31-:WIDTH] : word[WIDTH-1:0];

    assign word_ready = sending && bus_ready && word_is_done;
    assign next_ready = sending ? burst_ends && !is_short && !(read_waiting && may_read)
                                : !(is_short && bus_held);

    initial {sending, is_short, upper_half} = 0;

    always @(posedge clkout) begin
        if (bus_valid && bus_ready) upper_half <= !word_is_done;
        if (next_ready) {sending, is_short} <= {next_valid, next_valid && next_is_short};
        else if (burst_ends) sending <= 0;
    end

    ctfp_sync_bus #(.WIDTH(LANES + WIDTH), .OUTPUT_REGISTERS(OUTPUT_REGISTERS)) bus (
        .clk(clkout),
        .tx_data({is_partial ? FIRST_LANE : ALL_LANES, bus_data}), .tx_valid(bus_valid),
        .tx_ready(bus_ready), .tx_held(bus_held), .tx_writing(bus_writing),
        .rx_data({read_lanes, read_data}), .rx_valid(read_valid), .rx_waiting(read_waiting),
        .rx_room(may_read && !bus_writing),
        .txe_n(txe_n), .rxf_n(rxf_n), .wr_n(wr_n), .rd_n(rd_n), .oe_n(oe_n),
        .data_in({be_in, data_in}), .data_out({be_out, data_out}), .data_drive(data_drive)
    );
endmodule

`default_nettype wire
