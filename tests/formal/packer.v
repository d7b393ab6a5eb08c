// ctfp_packer keeps every bit. The solver picks any place in the packet, and the proof follows
// what the chunks put there and what the buffer holds there.
`default_nettype none

module packer_proof #(
    parameter WORD_ADDRESS_BITS = 9,
    parameter START             = 384,
    parameter FULL_WORDS        = 500
) (
    input wire        clk,
    input wire        rst,
    input wire        chunk_valid,
    input wire [15:0] chunk,
    input wire [ 4:0] chunk_bits,
    input wire        chunk_align,
    input wire        chunk_rewind,
    input wire        write_slot
);
    localparam POSITION_BITS = WORD_ADDRESS_BITS + 4;

    wire full, write, slot;
    wire [15:0] content_size, write_word;
    wire [WORD_ADDRESS_BITS-1:0] address;

    ctfp_packer #(
        .WORD_ADDRESS_BITS(WORD_ADDRESS_BITS), .START(START), .FULL_WORDS(FULL_WORDS)
    ) dut (
        .clk(clk), .rst(rst), .chunk_valid(chunk_valid), .chunk(chunk), .chunk_bits(chunk_bits),
        .chunk_align(chunk_align), .chunk_rewind(chunk_rewind), .full(full),
        .content_size(content_size), .write_slot(write_slot), .write(write),
        .write_address({slot, address}), .write_word(write_word)
    );

    reg was_reset = 1'b0;
    always @(posedge clk) if (rst) was_reset <= 1'b1;

    reg  [POSITION_BITS-1:0] position;
    wire [  POSITION_BITS:0] next = chunk_align ? position + 7 & ~7 : position + chunk_bits;

    // The sizes proof shows that the encoder keeps to these.
    always @* if (was_reset) begin
        assume (chunk_bits <= 16 && !next[POSITION_BITS]);
        if (chunk_valid) assume (chunk >> chunk_bits == 0);
        else assume (chunk_bits == 0 && !chunk_align && !chunk_rewind);
        if (chunk_align || chunk_rewind) assume (chunk_bits == 0 && chunk_align != chunk_rewind);
    end

    (* anyconst *) reg [POSITION_BITS-1:0] place;

    wire starts_in_its_word = place >> 4 == position >> 4;
    wire [3:0] index = place - position;

    // The rest of a chunk's word must be zeros, which is what pads a packet. Bits that spill into
    // the next word are due only with the next chunk, so a packet ends with an empty one.
    reg [2:0] expected, due;  // bit 0 is now, and the buffer is two cycles behind
    reg [1:0] slots;
    reg stored, rewound, was_full;
    reg [POSITION_BITS-1:0] size;

    always @(posedge clk) begin
        expected[2:1] <= expected[1:0];
        due[2:1]      <= due[1:0];
        slots         <= {slots[0], write_slot};
        if (chunk_valid && place >= position && (starts_in_its_word || place < next)) begin
            expected[0] <= chunk[index];
            due[0]      <= 1'b0;
        end
        if (chunk_valid && starts_in_its_word) due[0] <= 1'b1;
        if (write && address == place >> 4) stored <= write_word[place[3:0]];

        position <= chunk_rewind ? 0 : next;
        was_full <= position >= 16 * FULL_WORDS;
        if (chunk_rewind) {rewound, size} <= {1'b1, position};
        if (rst) {position, due, rewound} <= {START[POSITION_BITS-1:0], 4'd0};
    end

    always @* if (was_reset) begin
        keeps_every_bit: assert (!due[2] || stored == expected[2]);
        writes_to_the_slot: assert (!write || slot == slots[1]);
        counts_the_bits: assert (!rewound || content_size == size);
        knows_when_full: assert (!rewound || full == was_full);

        stores_a_spilt_one: cover (due == 3'b111 && stored && place == START + 17 && size[0]);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [POSITION_BITS-1:0] \dut.position ;
    (* hierconn *) wire [15:0] \dut.held ;

    wire pending = starts_in_its_word && place < position;
    reg [2:1] was_pending;

    always @(posedge clk) was_pending <= rst ? 0 : {was_pending[1], pending};

    always @* if (was_reset) begin
        assert (\dut.position == position);
        if (was_pending[2]) assert (\dut.held [place[3:0]] == expected[2]);
    end
`endif
endmodule
