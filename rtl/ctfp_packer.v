// Appends a chunk of 0 to 16 bits to the packet in every cycle, and writes the packet to the
// buffer as 16-bit words. The bits of `chunk` above `chunk_bits` must be zero.
//
// Two kinds of empty chunk move the position. `chunk_align` pads to a byte. `chunk_rewind` writes
// out the last part-filled word, leaves the position in `content_size`, and goes back to bit 0.
//
//   chunk -> rotate by 0..3 -> rotate by 0, 4, 8, 12 -> merge with the held bits -> word
//
// Rotated, a chunk's bits at and above the position belong to the current word, and those below
// it to the next. A word is written again for each chunk that adds to it.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_packer #(
    parameter WORD_ADDRESS_BITS = 9,   // a packet has room for 2^WORD_ADDRESS_BITS words
    parameter SLOT_BITS         = 1,   // the buffer has 2^SLOT_BITS packets
    parameter START             = 0,   // the position after reset, in bits
    parameter FULL_WORDS        = 256  // `full`: the packet has at least this many whole words
) (
    input wire clk,
    input wire rst,

    // From the encoder
    input  wire        chunk_valid,
    input  wire [15:0] chunk,
    input  wire [ 4:0] chunk_bits,
    input  wire        chunk_align,
    input  wire        chunk_rewind,
    output reg         full,
    output reg  [15:0] content_size,

    // To the buffer
    input  wire [                  SLOT_BITS-1:0] write_slot,
    output reg                                    write,
    output reg  [SLOT_BITS+WORD_ADDRESS_BITS-1:0] write_address,
    output wire [                           15:0] write_word
);
    localparam POSITION_BITS = WORD_ADDRESS_BITS + 4;

    function [15:0] rotate(input [15:0] bits, input [3:0] by);
        integer i;
        begin
            rotate = bits;
            for (i = 0; i < 4; i = i + 1)
                if (by[i]) rotate = rotate << (1 << i) | rotate >> (16 - (1 << i));
        end
    endfunction

    reg  [    POSITION_BITS-1:0] position;
    wire [WORD_ADDRESS_BITS-1:0] words = position[POSITION_BITS-1:4];
    wire [                  4:0] advance = chunk_align ? {2'd0, -position[2:0]} : chunk_bits;

    always @(posedge clk) begin
        position <= chunk_rewind ? 0 : position + {{POSITION_BITS - 5{1'b0}}, advance};
        full     <= words >= FULL_WORDS[WORD_ADDRESS_BITS-1:0];
        if (chunk_rewind) content_size <= {{16 - POSITION_BITS{1'b0}}, position};
        if (rst) position <= START[POSITION_BITS-1:0];
    end

    reg                                   turning;
    reg [                           15:0] half_turned;
    reg [                            3:0] offset;
    reg [SLOT_BITS+WORD_ADDRESS_BITS-1:0] address;

    always @(posedge clk) begin
        turning     <= chunk_valid && !rst;
        half_turned <= rotate(chunk, {2'd0, position[1:0]});
        offset      <= position[3:0];
        address     <= {write_slot, words};
    end

    reg [15:0] turned;
    reg [15:0] below;   // the bits of the word that earlier chunks filled
    reg        spills;  // this chunk completes the word
    reg [15:0] held;

    always @(posedge clk) begin
        write         <= turning && !rst;
        write_address <= address;
        turned        <= rotate(half_turned, {offset[3:2], 2'd0});
        below         <= ~(16'hFFFF << offset);
        spills        <= address[0] != words[0];
        held          <= spills ? turned & below : write_word;
    end

    assign write_word = held & below | turned & ~below;
endmodule

`default_nettype wire
