// An FTDI chip's UART: eight data bits, no parity, one stop bit. The chip has a clock of its own:
// `clk` only samples, and may be the FPGA's. `baud` may change at any time, and need not be the
// FPGA's rate: the bytes are then as wrong as a real chip's. ftdi_model.vh describes the USB side.
//
// With `strict`, a bad frame is a breach, as is sending on after RTS# has risen. With `awkward` it
// raises RTS# with no need, and leaves gaps of any length between its own frames.
`default_nettype none

module ftdi_uart #(
    parameter [31:0] CLOCK_HZ = 48_000_000,
    parameter [31:0] SEED     = 1
) (
    input  wire        clk,
    input  wire [31:0] baud,
    input  wire        flow_control,  // RTS# follows `up_room`; otherwise it stays low
    input  wire        strict,
    input  wire        awkward,
    output reg         breached,

    output reg  [7:0] up_data,
    output reg        up_valid,
    output reg        up_framing_error,  // with `up_valid`: the stop bit was low
    input  wire       up_room,
    input  wire [7:0] down_data,
    input  wire       down_valid,
    output wire       down_ready,

    // Named from the chip's side.
    input  wire rxd,
    output wire txd,
    output reg  rts_n
);
    `include "ftdi_model.vh"

    localparam FRAMES_AFTER_RTS = 1;

    // A bit is CLOCK_HZ of phase.
    wire [31:0] step = baud < CLOCK_HZ / 2 ? baud : CLOCK_HZ / 2;

    reg  [31:0] random;
    reg         sulks;
    initial random = SEED;
    initial {sulks, rts_n} = 0;

    always @(posedge clk) begin
        random <= xorshift(random);
        if (random[5:0] == 0) sulks <= awkward && !sulks;
        rts_n <= flow_control && (!up_room || sulks);
    end

    // Receiving. `heard` is how far into bit `bit_number` this sample lies, at the least.
    reg [31:0] heard;
    reg [ 3:0] bit_number;
    reg [ 1:0] late_frames;
    reg receiving, was_rxd;
    initial {late_frames, receiving, breached, up_valid} = 0;
    initial was_rxd = 1;

    wire starts = !receiving && was_rxd && !rxd;
    wire middle = receiving && heard <= CLOCK_HZ / 2 && heard + step > CLOCK_HZ / 2;
    wire in_eye = receiving && heard > CLOCK_HZ / 10 * 3 && heard < CLOCK_HZ / 10 * 7;

    always @(posedge clk) begin
        was_rxd  <= rxd;
        up_valid <= 0;
        if (starts) {receiving, bit_number, heard} <= {1'b1, 4'd0, step};
        else if (receiving && heard + step < CLOCK_HZ) heard <= heard + step;
        else if (receiving) {bit_number, heard} <= {bit_number + 1'b1, heard + step - CLOCK_HZ};

        if (middle) begin
            if (bit_number == 9) {receiving, up_valid, up_framing_error} <= {2'b01, !rxd};
            else if (bit_number == 0) receiving <= !rxd;
            else up_data <= {rxd, up_data[7:1]};
        end

        if (!rts_n) late_frames <= 0;
        else if (starts) late_frames <= late_frames + 1'b1;
    end

    always @(posedge clk)
        if (strict) begin
            rule(^rxd !== 1'bx, "RXD is unknown");
            rule(!in_eye || rxd == was_rxd, "RXD changes in the middle of a bit");
            rule(!middle || bit_number != 0 || !rxd, "a start bit is too short");
            rule(!middle || bit_number != 9 || rxd, "a stop bit is low");
            rule(late_frames <= FRAMES_AFTER_RTS, "frames go on after RTS# has risen");
        end

    // Sending. The phase runs on from frame to frame, so the mean rate is exact.
    reg [31:0] sent;
    reg [ 9:0] frame;
    initial {sent, frame} = 0;

    wire bit_ends = sent + step >= CLOCK_HZ;

    assign txd = frame == 0 || frame[0];
    assign down_ready = (frame == 0 || frame == 1 && bit_ends) && !(awkward && random[8]);

    always @(posedge clk) begin
        if (frame != 0) sent <= bit_ends ? sent + step - CLOCK_HZ : sent + step;
        if (down_valid && down_ready) frame <= {1'b1, down_data, 1'b0};
        else if (bit_ends) frame <= frame >> 1;
    end
endmodule

`default_nettype wire
