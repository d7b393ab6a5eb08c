// A valid/ready queue between two unrelated clocks, either of which may stop. It holds
// 2^ADDRESS_BITS words and one more at its output. With 16 it moves a word in every cycle of the
// slower clock. Every output comes straight from a register.
//
// It is empty at power-up and has no reset, which could not reach a side whose clock has stopped.
// A writer in reset holds `in_valid` low, and a reader in reset may hold `out_ready` high to
// discard. So no order of resets can repeat, tear or invent a word.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_cross_fifo #(
    parameter WIDTH        = 8,  // bits in a word
    parameter ADDRESS_BITS = 4   // at least 1
) (
    input  wire             in_clk,
    input  wire [WIDTH-1:0] in_data,
    input  wire             in_valid,
    output wire             in_ready,

    input  wire             out_clk,
    output reg  [WIDTH-1:0] out_data,
    output reg              out_valid,
    input  wire             out_ready
);
    // A word is read no sooner than three edges after it was written. Timing constraints find the
    // memory by this name.
    (* no_rw_check *) reg [WIDTH-1:0] ctfp_crossing_words[0:(1<<ADDRESS_BITS)-1];

    wire [ADDRESS_BITS-1:0] in_address, out_address;
    wire [ADDRESS_BITS:0] in_gray, out_gray;
    wire out_stored;

    wire in_push = in_valid && in_ready;
    wire out_free = out_ready || !out_valid;
    wire out_fetch = out_stored && out_free;

    ctfp_cross_pointer #(.ADDRESS_BITS(ADDRESS_BITS), .WRITER(1)) writer (
        .clk(in_clk), .step(in_push), .may_step(in_ready), .address(in_address),
        .gray(in_gray), .other_gray(out_gray)
    );

    ctfp_cross_pointer #(.ADDRESS_BITS(ADDRESS_BITS), .WRITER(0)) reader (
        .clk(out_clk), .step(out_fetch), .may_step(out_stored), .address(out_address),
        .gray(out_gray), .other_gray(in_gray)
    );

    always @(posedge in_clk) if (in_push) ctfp_crossing_words[in_address] <= in_data;

    initial out_valid = 0;

    always @(posedge out_clk) begin
        if (out_fetch) out_data <= ctfp_crossing_words[out_address];
        if (out_free) out_valid <= out_stored;
    end
endmodule

`default_nettype wire
