// Counts steps in one clock for a reader in another. The count crosses in Gray code, so it arrives
// even if the last step is the last edge of `in_clk`.
//
// After a cycle with `out_take` high, `out_steps` has for one cycle the steps since the last take,
// which must be fewer than 2^BITS. A step can be taken at the fourth edge of `out_clk` after it.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_cross_tally #(
    parameter BITS = 9
) (
    input wire in_clk,
    input wire in_step,

    input  wire            out_clk,
    input  wire            out_take,
    output reg  [BITS-1:0] out_steps,
    output reg             out_any  // `out_steps` is not 0
);
    reg [BITS-1:0] in_next, in_gray;
    initial in_next = 1;
    initial in_gray = 0;

    always @(posedge in_clk)
        if (in_step) begin
            in_next <= in_next + 1'b1;
            in_gray <= in_next ^ in_next >> 1;
        end

    wire [BITS-1:0] out_gray;
    reg [BITS-1:0] out_count;
    reg [BITS-1:0] out_not_taken;  // inverted, so that subtracting it needs only an adder
    integer i;
    initial {out_count, out_steps, out_any} = 0;
    initial out_not_taken = ~0;

    ctfp_synchronizer #(.WIDTH(BITS)) count (.clk(out_clk), .in(in_gray), .out(out_gray));

    always @(posedge out_clk) begin
        for (i = 0; i < BITS; i = i + 1) out_count[i] <= ^(out_gray >> i);
        if (out_take) out_not_taken <= ~out_count;
        out_steps <= out_take ? out_count + out_not_taken + 1'b1 : 0;
        out_any   <= out_take && out_count != ~out_not_taken;
    end
endmodule

`default_nettype wire
