// ctfp_framer sends each packet's bytes in order, as many as its packet_size says and with no
// pause, and holds steady under back-pressure. The solver plays the buffer, and follows one word.
`default_nettype none

module framer_proof #(
    parameter WORD_ADDRESS_BITS = 9,
    parameter LEAST_WORDS       = 30
) (
    input wire clk, rst, available, out_ready,

    input wire [               15:0] any_word,
    input wire [WORD_ADDRESS_BITS:0] next_words
);
    localparam SIZE_WORD = 11, CRC_BYTES = 4;
    localparam COUNT_BITS = WORD_ADDRESS_BITS + 2;

    wire read, free, out_last, out_valid;
    wire [WORD_ADDRESS_BITS-1:0] read_address;
    wire [7:0] out_data;
    reg [15:0] read_word;

    ctfp_framer #(.WORD_ADDRESS_BITS(WORD_ADDRESS_BITS)) dut (
        .clk(clk), .rst(rst), .available(available), .read(read), .read_address(read_address),
        .read_word(read_word), .free(free),
        .out_data(out_data), .out_last(out_last), .out_valid(out_valid), .out_ready(out_ready)
    );

    (* anyconst *) reg [WORD_ADDRESS_BITS-1:0] place;
    (* anyconst *) reg [15:0] followed;

    // The buffer's side
    reg was_reset = 1'b0;
    reg [COUNT_BITS-1:0] bytes, reads;

    always @(posedge clk) begin
        if (read) reads <= reads + 1;
        if (read) read_word <= read_address == SIZE_WORD ? bytes << 3
                             : read_address == place ? followed : any_word;
        if (rst || free) {bytes, reads} <= {next_words, 1'b0, {COUNT_BITS{1'b0}}};
        if (rst) was_reset <= 1'b1;
    end

    always @* begin
        assume (next_words >= LEAST_WORDS && next_words <= 1 << WORD_ADDRESS_BITS);
        assume (place != SIZE_WORD);
        if (was_reset && reads != 0) assume (available);
    end

    // The link's side
    reg [COUNT_BITS-1:0] sent;
    reg [15:0] packet_size;
    reg [8:0] last_output;
    reg stalled;

    wire passes = out_valid && out_ready;
    wire [15:0] announced = packet_size >> 3;

    always @(posedge clk) begin
        if (passes) sent <= out_last ? 0 : sent + 1;
        if (passes && sent >> 1 == SIZE_WORD) packet_size[8*sent[0]+:8] <= out_data;
        {stalled, last_output} <= {out_valid && !out_ready, out_last, out_data};
        if (rst) {sent, stalled} <= 0;
    end

    wire knows_size = sent >> 1 > SIZE_WORD;
    wire is_content = !knows_size || sent + CRC_BYTES < announced;
    wire sends_it = out_valid && is_content && sent >> 1 == place;

    always @* if (was_reset) begin
        holds_steady: assert (!stalled || out_valid && {out_last, out_data} == last_output);
        never_pauses: assert (out_valid || sent == 0);
        ends_at_its_size: assert (!out_valid || out_last == (knows_size && sent + 1 == announced));
        sends_what_was_stored: assert (!sends_it || out_data == followed[8*sent[0]+:8]);
        frees_with_the_last_read: assert (free == (read && reads + 1 == bytes));

        ends_a_packet: cover (passes && out_last);
    end

`ifdef CONTRACT_ONLY
    // Examples are found sooner among fewer choices.
    always @* assume (available && next_words == LEAST_WORDS && (out_ready || reads < 4));
`else
    (* hierconn *) wire [WORD_ADDRESS_BITS:0] \dut.byte_address ;
    (* hierconn *) wire [WORD_ADDRESS_BITS-1:0] \dut.last_content_word ;
    (* hierconn *) wire [3:0] \dut.trailer_byte ;
    (* hierconn *) wire \dut.word_valid , \dut.word_is_size , \dut.word_in_trailer ;
    (* hierconn *) wire \dut.word_last , \dut.high_half ;

    // The place and the packet's size of the bytes in the two stages.
    reg [COUNT_BITS-1:0] word_at, word_bytes, out_bytes;

    always @(posedge clk)
        if (out_ready) {word_at, word_bytes, out_bytes} <= {reads, bytes, word_bytes};

    function is_size(input [COUNT_BITS-1:0] n);
        is_size = !n[0] && n >= 2 * LEAST_WORDS && n <= 2 << WORD_ADDRESS_BITS;
    endfunction

    // Whether byte `at` of `n` may come next after byte `last_at` of `last_n`.
    function follows(input [COUNT_BITS-1:0] at, n, last_at, last_n);
        follows = last_at + 1 == last_n ? at == 0 : at == last_at + 1 && n == last_n;
    endfunction

    wire [15:0] word_size = word_bytes << 3, out_size = out_bytes << 3;
    integer i;

    always @* if (was_reset) begin
        assert (is_size(bytes) && reads < bytes && \dut.byte_address == reads);
        for (i = 0; i < 4; i = i + 1) assert (\dut.trailer_byte [i] == (reads + 4 == bytes + i));
        assert (\dut.last_content_word + 3 >= LEAST_WORDS);
        if (reads > 2 * SIZE_WORD + 1) assert (2 * (\dut.last_content_word + 3) == bytes);

        assert (\dut.word_is_size == (\dut.word_valid && word_at == 2 * SIZE_WORD));
        if (\dut.word_valid ) begin
            assert (is_size(word_bytes) && word_at < word_bytes && \dut.high_half == word_at[0]);
            assert (follows(reads, bytes, word_at, word_bytes));
            assert (\dut.word_in_trailer == (word_at + CRC_BYTES >= word_bytes));
            assert (\dut.word_last == (word_at + 1 == word_bytes));
            if (word_at >> 1 == SIZE_WORD) assert (read_word == word_size);
            if (word_at >> 1 == place) assert (read_word == followed);
        end else assert (reads == 0 && (!out_valid || out_last));

        if (out_valid) begin
            assert (is_size(out_bytes) && sent < out_bytes);
            if (\dut.word_valid ) assert (follows(word_at, word_bytes, sent, out_bytes));
            if (sent >> 1 == SIZE_WORD) assert (out_data == out_size[8*sent[0]+:8]);
            if (sent > 2 * SIZE_WORD) assert (packet_size[7:0] == out_size[7:0]);
            if (knows_size) assert (packet_size == out_size);
        end else if (\dut.word_valid ) assert (word_at == 0);
    end
`endif
endmodule
