// Sends a packet as words of 32 or 64 bits: its header, its events, and straight after their last
// byte its CRC, which may run on into one more word. A packet with no events has its CRC in the last
// word from the queue of headers. `last` has a bit for each byte.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_joiner #(
    parameter TX_BYTES = 8  // as in ctfp_probe: 4 or 8
) (
    input wire clk,
    input wire rst,

    input  wire [63:0] header,
    input  wire        events_follow,
    input  wire        is_trailer,
    input  wire        has_header,
    output wire        pop_header,

    input  wire [63:0] events,
    input  wire        events_end,
    input  wire        has_events,
    output wire        pop_events,

    input  wire [31:0] crc,
    input  wire [ 3:0] last_bytes,  // of the last word of events: 1 to 8
    input  wire        has_crc,
    output wire        pop_crc,

    output wire [8*TX_BYTES-1:0] data,
    output wire [  TX_BYTES-1:0] last,
    output wire                  valid,
    input  wire                  ready
);
    localparam HEADER = 0, EVENTS = 1, TRAILER = 2;  // a bit each

    reg [TRAILER:HEADER] state;

    // The CRC's bytes in the last word of events and the one after it
    wire [15:0] crc_lanes = 16'b1111 << last_bytes, last_lane = 16'b1000 << last_bytes;
    wire [63:0] turned = {crc, crc} << 8 * last_bytes[1:0];
    wire unused_low = &turned;

    wire at_end = state[EVENTS] && events_end;
    wire runs_on = last_lane[15:8] != 0;
    wire [7:0] lanes = at_end ? crc_lanes[7:0] : state[TRAILER] ? crc_lanes[15:8] : 8'd0;
    wire [7:0] ends = state[HEADER] ? {4'd0, is_trailer, 3'd0}
        : at_end ? last_lane[7:0] : state[TRAILER] ? last_lane[15:8] : 8'd0;
    reg [63:0] word;
    integer i;

    always @* begin
        word = {64{state[HEADER]}} & header | {64{state[EVENTS]}} & events;
        for (i = 0; i < 8; i = i + 1) if (lanes[i]) word[8*i+:8] = turned[32+8*(i%4)+:8];
    end

    // For 32 bits a word leaves in two halves, unless it holds nothing but CRC.
    reg in_high_half;

    wire is_used_up = TX_BYTES == 8 || in_high_half;
    wire events_valid = state[EVENTS] && has_events && (!events_end || has_crc);

    assign data       = in_high_half ? word[63-:8*TX_BYTES] : word[0+:8*TX_BYTES];
    assign last       = in_high_half ? ends[7-:TX_BYTES] : ends[0+:TX_BYTES];
    assign valid      = state[HEADER] && has_header || events_valid || state[TRAILER];
    assign pop_header = ready && state[HEADER] && has_header && (is_used_up || is_trailer);
    assign pop_events = ready && events_valid && is_used_up;
    assign pop_crc    = pop_events && events_end && !runs_on || ready && state[TRAILER];

    always @(posedge clk) begin
        if (valid && ready) in_high_half <= !is_used_up && ends[3:0] == 0;
        if (rst || TX_BYTES == 8) in_high_half <= 1'b0;

        if (pop_header && events_follow) state <= 1 << EVENTS;
        if (pop_events && events_end) state <= 1 << TRAILER;
        if (pop_crc || rst) state <= 1 << HEADER;
    end
endmodule

`default_nettype wire
