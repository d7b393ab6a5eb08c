// ctfp_skid neither loses, repeats nor reorders, and its output holds steady until it is taken.
`default_nettype none

module skid_proof #(
    parameter WIDTH = 9
) (
    input wire             clk,
    input wire             rst,
    input wire [WIDTH-1:0] in_data,
    input wire             in_valid,
    input wire             out_ready
);
    wire in_ready, out_valid;
    wire [WIDTH-1:0] out_data;

    ctfp_skid #(.WIDTH(WIDTH)) dut (
        .clk(clk), .rst(rst), .in_data(in_data), .in_valid(in_valid), .in_ready(in_ready),
        .out_data(out_data), .out_valid(out_valid), .out_ready(out_ready)
    );

    reg was_reset = 1'b0;
    always @(posedge clk) if (rst) was_reset <= 1'b1;

    // The words inside, oldest first.
    reg [WIDTH-1:0] first, second;
    reg [1:0] words;
    wire enters = in_valid && in_ready, leaves = out_valid && out_ready;

    always @(posedge clk) begin
        if (leaves) first <= second;
        if (enters && words == leaves) first <= in_data;
        else if (enters) second <= in_data;
        words <= rst ? 0 : words + enters - leaves;
    end

    always @* if (was_reset) begin
        holds_two_at_most: assert (words <= 2);
        offers_what_it_holds: assert (out_valid == (words != 0));
        offers_the_oldest: assert (!out_valid || out_data == first);
        takes_while_it_has_room: assert (in_ready == (words < 2));

        drains_when_full: cover (words == 2 && leaves);
        streams: cover (enters && leaves);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [WIDTH-1:0] \dut.parked ;

    always @* if (was_reset && words == 2) assert (\dut.parked == second);
`endif
endmodule
