// Stands in for rtl/ctfp_synchronizer.v. Each bit has a delay of its own, up to what the timing
// constraints allow at 1 GHz, so bits that leave together may arrive at different edges.
`timescale 1ps / 1ps

module ctfp_synchronizer #(
    parameter WIDTH = 1
) (
    input  wire             clk,
    input  wire [WIDTH-1:0] in,
    output reg  [WIDTH-1:0] out = 0
);
    reg [WIDTH-1:0] routed = 0, crossed = 0;

    genvar i;
    generate
        for (i = 0; i < WIDTH; i = i + 1) begin : path
            always @(in[i]) routed[i] <= #(1 + (WIDTH + i) * 379 % 950) in[i];
        end
    endgenerate

    always @(posedge clk) {out, crossed} <= {crossed, routed};
endmodule
