// Writes the packet header and context of metadata/probe.tsdl, a word a cycle. `word` is zero at
// rest.
//
// `start_open` writes timestamp_begin, the last field before the events. `start_close` rewinds the
// packer, writes all the other fields now that they are known, and pulses `commit`. That leaves
// the packer at timestamp_begin, ready for the next packet. Both times are `head_time`.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_header_writer #(
    parameter [159:0] SIGNATURE   = 0,  // the magic number and the UUID, first byte lowest
    parameter [  7:0] STREAM_ID   = 0,  // the stream class
    parameter [  7:0] INSTANCE_ID = 0   // tells probes of one stream class apart
) (
    input wire clk,
    input wire rst,

    input wire        start_open,
    input wire        start_close,
    input wire [63:0] head_time,
    input wire [63:0] discarded,
    input wire [15:0] content_size,

    output wire [15:0] word,
    output reg         rewind,
    output wire        ending,
    output reg         closing,  // until the buffer has seen the commit
    output reg         commit,
    output wire [47:0] packet_seq_num  // of the next packet to be closed
);
    localparam [11:0] TRAILER_WORDS = 2;
    localparam CLOSE_WORDS = 21;

    reg  [11:0] packet_words;
    wire [15:0] packet_size = {packet_words, 4'd0};

    always @(posedge clk)
        packet_words <= content_size[15:4] + TRAILER_WORDS + {11'd0, |content_size[3:0]};

    ctfp_counter #(.WIDTH(48)) packet_counter (
        .clk(clk), .rst(rst), .step(commit), .count(packet_seq_num)
    );

    wire [16*CLOSE_WORDS-1:0] fields = {
        discarded,
        packet_seq_num,
        content_size,
        packet_size,
        INSTANCE_ID,
        STREAM_ID,
        SIGNATURE,
        16'd0  // the step in which the packer rewinds
    };

    wire [CLOSE_WORDS-1:0] field_step;
    wire [            3:0] time_step;
    wire [15:0] field_word, time_word;

    ctfp_slicer #(.WORDS(CLOSE_WORDS)) field_slicer (
        .clk(clk), .rst(rst), .start(start_close), .value(fields),
        .step(field_step), .word(field_word)
    );

    ctfp_slicer #(.WORDS(4)) time_slicer (
        .clk(clk), .rst(rst), .start(start_open || field_step[CLOSE_WORDS-1]), .value(head_time),
        .step(time_step), .word(time_word)
    );

    assign word   = field_word | time_word;
    assign ending = time_step[2];

    reg last_word;

    always @(posedge clk) begin
        rewind    <= field_step[0];
        closing   <= rewind || closing && !commit;
        last_word <= time_step[3];
        commit    <= closing && last_word;
        if (rst) {rewind, closing, last_word, commit} <= 0;
    end

    wire [1:0] unused_time_step = time_step[1:0];
endmodule

`default_nettype wire
