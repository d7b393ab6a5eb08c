// Takes the place of rtl/ctfp_counter.v, which the counter proof shows to be the same.
module ctfp_counter #(
    parameter WIDTH = 64
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             step,
    output reg  [WIDTH-1:0] count
);
    always @(posedge clk) count <= rst ? 0 : count + step;
endmodule
