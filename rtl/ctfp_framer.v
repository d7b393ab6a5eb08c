// Sends the buffer's packets as bytes, one a clock with no pause between packets, and puts the
// CRC-32 in the last four bytes of each. It learns a packet's length from packet_size as that
// goes by. The whole pipeline moves in the cycles in which `out_ready` is high.
//
//   address -> word from the buffer -> byte -> byte or CRC
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_framer #(
    parameter WORD_ADDRESS_BITS = 9  // a packet has at most 2^WORD_ADDRESS_BITS words
) (
    input wire clk,
    input wire rst,

    // From the buffer
    input  wire                         available,
    output wire                         read,
    output wire [WORD_ADDRESS_BITS-1:0] read_address,
    input  wire [                 15:0] read_word,
    output wire                         free,

    output wire [7:0] out_data,
    output reg        out_last,
    output reg        out_valid,
    input  wire       out_ready
);
    localparam PACKET_SIZE_AT = 22;  // bytes into the packet

    reg [  WORD_ADDRESS_BITS:0] byte_address;
    reg [WORD_ADDRESS_BITS-1:0] last_content_word;  // stale, but far off, until packet_size is read
    reg [                  3:0] trailer_byte;       // which one byte_address is at, if any

    assign read         = out_ready && available;
    assign read_address = byte_address[WORD_ADDRESS_BITS:1];
    assign free         = out_ready && trailer_byte[3];

    always @(posedge clk) begin
        if (read) begin
            byte_address <= trailer_byte[3] ? 0 : byte_address + 1'b1;
            trailer_byte <= {trailer_byte[2:0], byte_address == {last_content_word, 1'b1}};
        end
        if (rst) {byte_address, trailer_byte} <= 0;
    end

    reg word_valid, word_is_size, word_in_trailer, word_last, high_half;
    reg [7:0] content;
    reg out_in_trailer;

    always @(posedge clk) begin
        if (out_ready) begin
            word_valid      <= available;
            word_is_size    <= byte_address == PACKET_SIZE_AT;
            word_in_trailer <= |trailer_byte;
            word_last       <= trailer_byte[3];
            high_half       <= byte_address[0];

            out_valid      <= word_valid;
            out_in_trailer <= word_in_trailer;
            out_last       <= word_last;
            content        <= high_half ? read_word[15:8] : read_word[7:0];
        end
        if (word_is_size) last_content_word <= read_word[4+:WORD_ADDRESS_BITS] - 3;
        if (rst) begin
            {word_valid, word_is_size, word_last, out_valid, out_last} <= 0;
            last_content_word <= {WORD_ADDRESS_BITS{1'b1}};
        end
    end

    // Fed its own low byte, the CRC shifts the next one down.
    reg  [31:0] crc;
    wire [31:0] next_crc;

    ctfp_crc32 step (.crc(crc), .data(out_in_trailer ? crc[7:0] : content), .next_crc(next_crc));

    always @(posedge clk) begin
        if (out_ready && out_valid) crc <= out_last ? ~32'd0 : next_crc;
        if (rst) crc <= ~32'd0;
    end

    assign out_data = out_in_trailer ? ~crc[7:0] : content;
endmodule

`default_nettype wire
