// Sends packets and replies as bytes, one a clock with no pause between them, and ends each with
// its CRC-32. The whole pipeline moves in the cycles in which `ready` is high.
//
//   `at` -> a word of ctfp_headers or of the ring -> its byte -> that or the CRC
//
// Most of a header comes from ctfp_headers as it is. This adds the two sizes, which it works out
// from the one that is stored, and a reply's stream, tag and state.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_framer #(
    parameter SIZE_BITS    = 10,  // as in ctfp_core
    parameter HEADERS_ONLY = 0    // 1: leave out the events, for ctfp_wide_output to put in
) (
    input wire clk,
    input wire rst,

    // From ctfp_outlet. `done` comes four bytes before the end, in time for `available` to follow.
    input  wire        available,
    input  wire        reply_due,
    output reg         replying,
    output wire        done,
    input  wire [ 7:0] tag,
    input  wire [ 7:0] probe_state,

    output wire [ 5:0] header_position,
    input  wire [15:0] header_word,

    // To ctfp_serializer
    output wire        wants_event,
    output reg  [26:0] packet_begin,
    input  wire [ 7:0] event_data,

    output wire [7:0] out_data,
    output reg        out_last,
    output reg        out_valid,
    input  wire       ready
);
    // Bytes into a packet
    localparam [5:0] PACKET_SIZE_AT = 22, BEGIN_AT = 48;
    localparam [SIZE_BITS-1:0] HEADER_BYTES = 56, TRAILER_BYTES = 4;
    localparam [6:0] EVENTS_AT = HEADER_BYTES[6:0];
    // and into a reply
    localparam [6:0] STREAM_AT = 20, TAG_AT = 27, REPLY_CRC_AT = 96;

    localparam IDLE = 0, HEADER = 1, EVENTS = 2, TRAILER = 3, LAST = TRAILER + 3;  // a bit each

    reg [LAST:IDLE] state;
    reg [SIZE_BITS-1:0] at;
    reg [SIZE_BITS:0] size;  // each of the two in turn, in bytes; and then the last but one before the CRC

    wire [6:0] place = at[6:0];
    reg header_ends, last_is_counted;
    wire content_ends = replying || HEADERS_ONLY != 0 ? header_ends : last_is_counted;
    wire between = state[IDLE] || state[LAST];
    wire in_content = state[HEADER] || state[EVENTS];

    always @(posedge clk) begin
        if (ready) begin
            state[IDLE]         <= between && !available && !reply_due;
            state[HEADER]       <= between ? available || reply_due : state[HEADER] && !header_ends;
            state[EVENTS]       <= (state[EVENTS] || header_ends) && !content_ends;
            state[LAST:TRAILER] <= {state[LAST-1:TRAILER], content_ends};

            at <= between ? 0 : at + 1'b1;
            if (between) replying <= reply_due;

            // `size` is stale, but far off, until it has been read.
            header_ends     <= state[HEADER] && place == (replying ? REPLY_CRC_AT : EVENTS_AT) - 7'd2;
            last_is_counted <= in_content && at == size[SIZE_BITS-1:0];
        end
        if (rst) {header_ends, last_is_counted, state} <= 1 << IDLE;
    end

    assign header_position = place[6:1];
    assign wants_event     = state[EVENTS];
    assign done            = ready && state[TRAILER];

    // Which byte has been read, a bit each
    reg [3:0] is_size;  // of packet_size and content_size
    reg [4:0] is_begin;
    reg is_header, is_high, is_stream, is_tag, is_state;

    wire in_packet = state[HEADER] && !replying, in_reply = state[HEADER] && replying;

    always @(posedge clk) begin
        if (ready) begin
            {is_header, is_high} <= {state[HEADER], place[0]};
            is_size   <= {is_size[2:0], in_packet && place[5:0] == PACKET_SIZE_AT};
            is_begin  <= {is_begin[3:0], in_packet && place[5:0] == BEGIN_AT};
            is_stream <= in_reply && place == STREAM_AT;
            is_tag    <= in_reply && place == TAG_AT;
            is_state  <= is_tag;
        end
        if (rst) is_size <= 0;
    end

    // The stored size is in the word for four bytes, which is time for three sums.
    wire [SIZE_BITS-1:0] stored_bytes = header_word[3+:SIZE_BITS];
    wire [2:0] stored_bits = header_word[2:0];
    reg whole;  // the content ends on a byte
    wire [SIZE_BITS-1:0] beside = is_size[0] ? HEADER_BYTES + TRAILER_BYTES
        : is_size[3] ? HEADER_BYTES - 2 : whole ? HEADER_BYTES : HEADER_BYTES - 1;
    wire [15:0] size_word = {{12 - SIZE_BITS{1'b0}}, size, is_size[3] ? stored_bits : 3'd0};

    reg [7:0] header_byte, content;
    reg [1:0] valids, lasts, trailers;
    reg out_in_trailer;
    integer i;

    always @(posedge clk) begin
        if (ready) begin
            if (is_size[0] || is_size[2] || is_size[3])
                size <= {1'b0, stored_bytes} + {1'b0, beside};

            whole <= is_size[1] && stored_bits == 0;

            header_byte <= is_high ? header_word[15:8] : header_word[7:0];
            if (!is_header || is_size[0] || is_size[2]) header_byte <= 0;
            if (is_size[1] || is_size[3]) header_byte <= size_word[15:8];
            if (is_stream || is_tag || is_state)
                header_byte <= is_tag ? tag : is_state ? probe_state : 8'hFF;
            for (i = 0; i < 27; i = i + 1) if (is_begin[1+i/8]) packet_begin[i] <= header_byte[i%8];

            content <= header_byte | event_data | (is_size[1] || is_size[3] ? size_word[7:0] : 8'd0);

            {out_valid, valids}        <= {valids, !state[IDLE]};
            {out_last, lasts}          <= {lasts, state[LAST]};
            {out_in_trailer, trailers} <= {trailers, |state[LAST:TRAILER]};
        end
        if (rst) {size, out_valid, valids} <= {{SIZE_BITS + 1{1'b1}}, 3'd0};
    end

    // Fed its own low byte, the CRC shifts the next one down.
    reg  [31:0] crc;
    wire [31:0] next_crc;

    ctfp_crc32 step (.crc(crc), .data(out_in_trailer ? crc[7:0] : content), .next_crc(next_crc));

    always @(posedge clk) if (ready) crc <= out_last || !out_valid ? ~32'd0 : next_crc;

    assign out_data = out_in_trailer ? ~crc[7:0] : content;
endmodule

`default_nettype wire
