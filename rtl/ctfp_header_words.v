// Gathers the bytes of a header or a reply into words of 64 bits. Each is a whole number of words,
// and ctfp_framer follows it with the four bytes of its CRC.
//
// For a reply, or a packet with no events, that CRC is final and goes into the queue as a last word.
// Any other packet is handed on to the stages that add its events and finish its CRC, while the next
// header is gathered.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_header_words #(
    parameter SIZE_BITS = 10  // as in ctfp_core
) (
    input wire clk,
    input wire rst,

    // From ctfp_framer
    input  wire [ 7:0] data,
    input  wire        last,
    input  wire        valid,
    output reg         ready,
    input  wire        replying,
    input  wire [26:0] framed_begin,

    // To a queue. Pushes are so far apart that `room` is up to date before a word's last byte.
    input  wire        room,
    output wire        push,
    output reg  [63:0] word,
    output wire        events_follow,
    output wire        is_trailer,

    // To ctfp_word_serializer, and `crc` to ctfp_word_crc, which takes it some cycles later
    output reg                  has_packet,
    output reg  [SIZE_BITS-1:0] event_bytes,
    output reg  [         26:0] packet_begin,
    input  wire                 packet_taken,
    output reg  [         31:0] crc,
    input  wire                 crc_taken
);
    localparam [3:0] HEADER_WORDS = 7, WORDS_TO_SIZE = 3;  // packet_size ends the third
    localparam [SIZE_BITS-1:0] OVERHEAD_BYTES = 60;

    reg [SIZE_BITS-1:0] size;
    reg [3:0] words;
    reg [2:0] lane;
    reg has_crc;
    reg is_empty;    // the packet has no events
    reg is_full;     // `word` has eight bytes of the header
    reg is_padding;  // zeros move the CRC down to the start of `word`
    reg is_whole;    // they have done so

    wire passes = valid && ready;
    wire fills = (passes || is_padding) && &lane;
    wire leaves = is_whole && (is_empty || !has_crc);

    always @(posedge clk) begin
        if (passes || is_padding) begin
            word          <= {is_padding ? 8'd0 : data, word[63:8]};
            {words, lane} <= {words, lane} + 1'b1;
        end
        if (is_full && words == WORDS_TO_SIZE) begin
            size     <= word[51+:SIZE_BITS] - OVERHEAD_BYTES;
            is_empty <= replying || word[51+:SIZE_BITS] == OVERHEAD_BYTES;
        end
        if (is_whole) words <= 0;

        is_full    <= fills && !is_padding;
        is_padding <= passes && last || is_padding && !fills;
        is_whole   <= is_padding && fills || is_whole && !leaves;
        ready      <= room && !(passes && last) && !is_padding && (!is_whole || leaves);
        if (rst) {words, lane, is_full, is_padding, is_whole, ready} <= 1;
    end

    assign push          = is_full || leaves && is_empty;
    assign events_follow = words == HEADER_WORDS && !is_empty;
    assign is_trailer    = is_whole;

    wire offers = leaves && !is_empty;

    always @(posedge clk) begin
        if (!has_crc) {event_bytes, packet_begin, crc} <= {size, framed_begin, ~word[31:0]};
        has_packet <= offers || has_packet && !packet_taken;
        has_crc    <= offers || has_crc && !crc_taken;
        if (rst) {has_packet, has_crc} <= 0;
    end

`ifdef CTFP_ASSERTIONS
    always @(posedge clk) if (!rst && push) assert (room);
`endif
endmodule

`default_nettype wire
