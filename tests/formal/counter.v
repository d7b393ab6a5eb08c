// ctfp_counter is a plain counter in every cycle, so other proofs may put one in its place.
`default_nettype none

module counter_proof #(
    parameter WIDTH = 64
) (
    input wire clk,
    input wire rst,
    input wire step
);
    wire [WIDTH-1:0] count;

    ctfp_counter #(.WIDTH(WIDTH)) dut (.clk(clk), .rst(rst), .step(step), .count(count));

    reg was_reset = 1'b0;
    reg [WIDTH-1:0] steps;

    always @(posedge clk) begin
        if (rst) was_reset <= 1'b1;
        steps <= rst ? 0 : steps + step;
    end

    always @* if (was_reset) begin
        is_exact: assert (count == steps);
        carries: cover (count == 16);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire \dut.low_full ;

    always @* if (was_reset) assert (\dut.low_full == &count[3:0]);
`endif
endmodule
