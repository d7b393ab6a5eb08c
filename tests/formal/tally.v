// ctfp_cross_tally reports every step once, in any order of the two clocks' edges, and needs no
// edge of `in_clk` to do so.
`default_nettype none

module tally_proof #(
    parameter BITS = 9
) (
    input wire in_clk,
    input wire in_step,
    input wire out_clk,
    input wire out_take
);
    wire [BITS-1:0] out_steps;
    wire out_any;

    ctfp_cross_tally #(.BITS(BITS)) dut (
        .in_clk(in_clk), .in_step(in_step),
        .out_clk(out_clk), .out_take(out_take), .out_steps(out_steps), .out_any(out_any)
    );

    (* hierconn *) wire [BITS-1:0] \dut.in_gray ;

    // The steps now, as each of the last three edges of out_clk found them, and as last taken.
    reg [BITS-1:0] steps = 0, first = 0, second = 0, third = 0, taken = 0, reported = 0, gray = 0;

    always @(posedge in_clk) steps <= steps + in_step;
    always @($global_clock) gray <= \dut.in_gray ;

    always @(posedge out_clk) begin
        {third, second, first} <= {second, first, steps};
        if (out_take) taken <= third;
        reported <= reported + out_steps;
    end

    wire [BITS-1:0] told = reported + out_steps;

    always @* begin
        reports_each_step_once: assert (told == taken);
        says_when_there_are_any: assert (out_any == (out_steps != 0));
        one_bit_crosses: assert ($onehot0(gray ^ \dut.in_gray ));

        reports_several: cover (out_steps == 3);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [BITS-1:0] \dut.in_next , \dut.count.ctfp_crossed , \dut.out_gray ;
    (* hierconn *) wire [BITS-1:0] \dut.out_count , \dut.out_not_taken ;

    wire [BITS-1:0] next = steps + 1'b1;

    always @* begin
        assert (\dut.in_next == next && \dut.in_gray == (steps ^ steps >> 1));
        assert (\dut.count.ctfp_crossed == (first ^ first >> 1));
        assert (\dut.out_gray == (second ^ second >> 1));
        assert (\dut.out_count == third && \dut.out_not_taken == ~taken);
    end
`endif
endmodule
