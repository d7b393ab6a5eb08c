// ctfp_cross_fifo neither loses, repeats nor reorders, in any order of the two clocks' edges.
//
// What crosses changes one bit at a time. A flip-flop that goes metastable therefore ends with the
// old value or the new, and both are orders of edges that the solver tries.
`default_nettype none

module cross_fifo_proof #(
    parameter WIDTH        = 2,
    parameter ADDRESS_BITS = 2
) (
    input wire             in_clk,
    input wire [WIDTH-1:0] in_data,
    input wire             in_valid,
    input wire             out_clk,
    input wire             out_ready,
    input wire             follow
);
    localparam ROWS = 1 << ADDRESS_BITS;

    wire in_ready, out_valid;
    wire [WIDTH-1:0] out_data;

    ctfp_cross_fifo #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS)) \dut.fifo (
        .in_clk(in_clk), .in_data(in_data), .in_valid(in_valid), .in_ready(in_ready),
        .out_clk(out_clk), .out_data(out_data), .out_valid(out_valid), .out_ready(out_ready)
    );

    (* hierconn *) wire [ADDRESS_BITS:0] \dut.fifo.in_gray , \dut.fifo.out_gray ;

    wire enters = in_clk && in_valid && in_ready, leaves = out_clk && out_valid && out_ready;

    // The solver picks any one word to follow.
    reg [ADDRESS_BITS+1:0] words = 0, ahead;
    reg [WIDTH-1:0] followed;
    reg following = 1'b0, stalled = 1'b0;
    reg [2:0] waited = 0;  // edges of out_clk with words inside and none offered
    reg [ADDRESS_BITS:0] in_gray = 0, out_gray = 0;

    always @($global_clock) begin
        words    <= words + enters - leaves;
        stalled  <= out_valid && !leaves;
        waited   <= words != 0 && !out_valid ? waited + out_clk : 0;
        in_gray  <= \dut.fifo.in_gray ;
        out_gray <= \dut.fifo.out_gray ;
        if (!following) {following, followed, ahead} <= {enters && follow, in_data, words - leaves};
        else if (leaves) {following, ahead} <= {ahead != 0, ahead - 1'b1};
    end

    always @* begin
        offers_only_what_entered: assert (!out_valid || words != 0);
        offers_the_oldest: assert (!(following && ahead == 0 && out_valid) || out_data == followed);
        holds_steady: assert (!stalled || out_valid);
        offers_by_the_fourth_edge: assert (waited < 4 || out_valid);
        one_bit_crosses_out: assert ($onehot0(in_gray ^ \dut.fifo.in_gray ));
        one_bit_crosses_back: assert ($onehot0(out_gray ^ \dut.fifo.out_gray ));

        fills: cover (words == ROWS + 1);
        delivers_from_behind_others: cover (following && ahead == 0 && leaves && out_gray == 3);
    end

`ifndef CONTRACT_ONLY
    `include "cross_fifo.vh"

    wire [ADDRESS_BITS-1:0] place = read + 1 + ahead - out_valid;

    always @* begin
        assert (words == stored + out_valid);
        if (!out_valid) begin
            assert (waited < 1 || nearly_seen != 0);
            assert (waited < 2 || seen != 0);
            assert (waited < 3 || \dut.fifo.out_stored );
        end
        if (following) assert (ahead < words);
        if (following && ahead >= out_valid)
            assert (\dut.fifo.ctfp_crossing_words [WIDTH*place+:WIDTH] == followed);
    end
`endif
endmodule
