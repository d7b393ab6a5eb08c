// Puts frames together, a byte at each `step`: an answer if one is due, or else a slot's packet. It
// pads them to 60 bytes, and leaves time for the FCS and a gap of 12.
//
//   `at` -> its entry in ctfp_ethernet_headers -> the memories -> one byte -> that or the checksum
//           1                                     2               3
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_builder #(
    parameter [47:0] MAC_ADDRESS = 0,
    parameter [31:0] IP_ADDRESS  = 0,
    parameter [15:0] UDP_PORT    = 0
) (
    input wire clk,
    input wire step,

    // With ctfp_ethernet_frames
    input  wire       answer_due,
    input  wire [1:0] answer_kind,
    input  wire [7:0] answer_last,
    output reg        answering,
    output reg        answered,
    output wire [7:0] frame_address,
    input  wire [7:0] frame_data,

    // With ctfp_ethernet_slots
    input  wire       slot_due,
    input  wire [9:0] slot_last,
    output reg        slot_sent,
    output wire [9:0] slot_address,
    input  wire [7:0] slot_data,

    // To ctfp_ethernet_tx
    output reg [7:0] data,
    output reg       valid,
    output reg       preamble
);
    localparam [1:0] PACKET = 3;  // as in ctfp_ethernet_headers
    localparam [11:0] PREAMBLE_AT = -12'd50, FRAME_AT = -12'd42, LAST_OF_SHORTEST = 17;
    // `rest` counts from here to 15. With a step to stop and one to start, frames are 16 apart.
    localparam [3:0] REST_FROM = 2;
    localparam [10:0] UDP_HEADER_BYTES = 8, IP_HEADER_BYTES = 20;

    reg [11:0] at;  // the offset less 42, so it is negative in the headers
    reg [9:0] last;
    reg [10:0] ip_length, udp_length;
    reg [3:0] rest;
    reg [1:0] kind;
    reg sending, in_preamble;

    // At stage 1. The body is all from the 42nd byte on, and is spent after the byte at `last`.
    reg is_last, is_spent, is_60th, is_long_enough, in_body;
    reg [7:0] body_address;

    reg [3:1] valids, preambles;
    initial {rest, sending, in_preamble, answering, answered, slot_sent} = 0;
    initial {valids, preambles, is_spent, is_long_enough, valid, preamble} = 0;

    wire ends = is_spent && is_long_enough;

    always @(posedge clk) begin
        last       <= answering ? {2'd0, answer_last} : slot_last;
        udp_length <= {1'b0, last} + UDP_HEADER_BYTES + 11'd1;
        ip_length  <= {1'b0, last} + UDP_HEADER_BYTES + IP_HEADER_BYTES + 11'd1;
        answered   <= step && sending && ends && answering;
        slot_sent  <= step && sending && ends && !answering;

        if (step) begin
            sending <= sending ? !ends : &rest && (answer_due || slot_due);
            rest    <= sending ? REST_FROM : rest + {3'd0, !(&rest)};
            at      <= sending ? at + 1'b1 : PREAMBLE_AT;
            if (!sending) {answering, kind} <= {answer_due, answer_due ? answer_kind : PACKET};
            in_preamble <= !sending || in_preamble && at[2:0] != FRAME_AT[2:0] - 3'd1;

            {in_body, body_address} <= {!at[11], at[7:0]};
            is_last        <= !at[11] && at[9:0] == last;
            is_60th        <= !at[11] && at[4:0] == LAST_OF_SHORTEST[4:0];
            is_spent       <= sending && in_body && (is_spent || is_last);
            is_long_enough <= sending && in_body && (is_long_enough || is_60th);

            {valid, valids}       <= {valids[3:2], valids[1] && !ends, sending && !ends};
            {preamble, preambles} <= {preambles, in_preamble};
        end
    end

    wire is_copy, is_length, is_sum;
    wire [7:0] value;

    ctfp_ethernet_headers #(
        .MAC_ADDRESS(MAC_ADDRESS), .IP_ADDRESS(IP_ADDRESS), .UDP_PORT(UDP_PORT)
    ) headers (
        .clk(clk), .step(step), .kind(kind), .place(at[5:0]),
        .is_copy(is_copy), .is_length(is_length), .is_sum(is_sum), .value(value)
    );

    assign frame_address = in_body ? body_address : value;
    assign slot_address  = at[9:0];

    reg [7:0] constant, length, chosen;
    reg takes_frame, takes_slot, takes_constant, takes_length;
    reg [3:2] sums;
    wire [7:0] sum;
    wire [10:0] either_length = value[1] ? udp_length : ip_length;

    ctfp_ethernet_sum checksum (
        .clk(clk), .step(step), .clear(!valids[3]), .data(preambles[3] ? chosen : 8'd0), .turn(sum)
    );

    always @(posedge clk)
        if (step) begin
            constant       <= value;
            length         <= value[0] ? either_length[7:0] : {5'd0, either_length[10:8]};
            takes_frame    <= in_body ? answering : is_copy;
            takes_slot     <= in_body && !answering && !is_spent;
            takes_constant <= !in_body && !is_copy && !is_length;
            takes_length   <= !in_body && is_length;
            sums           <= {sums[2], !in_body && is_sum};

            chosen <= frame_data & {8{takes_frame}} | slot_data & {8{takes_slot}}
                    | constant & {8{takes_constant}} | length & {8{takes_length}};

            // A ping's checksum is adjusted, and a packet's is made afresh.
            data <= preambles[3] ? {!preambles[2], 7'h55} : sums[3] ? sum ^ {8{!answering}} : chosen;
        end
endmodule

`default_nettype wire
