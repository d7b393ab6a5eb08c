// Writes one source's event after a pulse on `start`, a word a cycle: the header, a step of
// padding if the payload is byte-aligned, and the payload. `spare` is the number of high bits in
// `word` that are not part of the event. All outputs are zero at rest.
//
// The header is `struct ctfprobe_event_header` in metadata/probe.tsdl. Its timestamp is left as
// zeros for ctfp_encoder to fill in, once for all sources.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_event_writer #(
    parameter [31:0] ID           = 0,  // of the event class
    parameter        EXTENDED     = 0,  // 1: the extended header; 0: the compact one
    parameter        WIDTH        = 1,  // of the payload; may be 0
    parameter        BYTE_ALIGNED = 0   // 1: the payload starts on a byte boundary
) (
    input wire                               clk,
    input wire                               rst,
    input wire                               start,
    input wire [(WIDTH > 0 ? WIDTH : 1)-1:0] payload,

    output wire [15:0] word,
    output reg  [ 4:0] spare,
    output reg         align,
    output wire        ending
);
    localparam HEADER_BITS = EXTENDED ? 5 + 32 + 64 : 5 + 27;
    localparam [36:0] HEADER_ID = EXTENDED ? {ID, 5'd31} : {5'd0, ID};

    localparam HEADER_WORDS = (HEADER_BITS + 15) / 16;
    localparam PAYLOAD_AT = HEADER_WORDS + (BYTE_ALIGNED ? 1 : 0);
    localparam WORDS = PAYLOAD_AT + (WIDTH + 15) / 16;
    localparam integer HEADER_SPARE = 16 * HEADER_WORDS - HEADER_BITS;
    localparam integer PAYLOAD_SPARE = 16 * (WORDS - PAYLOAD_AT) - WIDTH;

    wire [16*WORDS-1:0] value;
    wire [   WORDS-1:0] step;

    localparam [127:0] PREFIX = {91'd0, HEADER_ID};
    assign value[16*PAYLOAD_AT-1:0] = PREFIX[16*PAYLOAD_AT-1:0];

    generate
        if (WIDTH > 0) begin : with_payload
            assign value[16*WORDS-1:16*PAYLOAD_AT] = {{PAYLOAD_SPARE{1'b0}}, payload};
        end else begin : without_payload
            wire unused_payload = payload;
        end
    endgenerate

    ctfp_slicer #(.WORDS(WORDS)) slicer (
        .clk(clk), .rst(rst), .start(start), .value(value), .step(step), .word(word)
    );

    wire padding = BYTE_ALIGNED && step[PAYLOAD_AT-1];

    always @(posedge clk) begin
        align <= padding;
        spare <= (step[HEADER_WORDS-1] ? HEADER_SPARE[4:0] : 5'd0)
               | (padding ? 5'd16 : 5'd0)
               | (step[WORDS-1] ? PAYLOAD_SPARE[4:0] : 5'd0);
        if (rst) align <= 1'b0;
    end

    assign ending = step[WORDS-2];
endmodule

`default_nettype wire
