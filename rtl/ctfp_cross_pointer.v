// One end of ctfp_cross_fifo. It counts steps, shows the count to the other end in Gray code, and
// lets `step` be high only while `may_step` is: until it is level with the other end, or for the
// writer a whole lap ahead of it.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_cross_pointer #(
    parameter ADDRESS_BITS = 4,
    parameter WRITER       = 0
) (
    input wire clk,

    input  wire                    step,
    output reg                     may_step,
    output wire [ADDRESS_BITS-1:0] address,

    output reg  [ADDRESS_BITS:0] gray,
    input  wire [ADDRESS_BITS:0] other_gray  // in the other end's clock
);
    // Adding a lap to a Gray code inverts its top two bits.
    localparam [ADDRESS_BITS:0] LEAD = WRITER != 0 ? 3 << (ADDRESS_BITS - 1) : 0;

    // Kept a step ahead, so that no adder stands before the comparison. Both ends address by it.
    reg  [ADDRESS_BITS:0] next_count;
    wire [ADDRESS_BITS:0] next_gray = next_count ^ next_count >> 1;
    wire [ADDRESS_BITS:0] seen;

    ctfp_synchronizer #(.WIDTH(ADDRESS_BITS + 1)) other (.clk(clk), .in(other_gray), .out(seen));

    initial next_count = 1;
    initial gray = 0;
    initial may_step = WRITER != 0;

    always @(posedge clk)
        if (step) begin
            next_count <= next_count + 1'b1;
            gray       <= next_gray;
            may_step   <= next_gray != (seen ^ LEAD);
        end else begin
            may_step <= gray != (seen ^ LEAD);
        end

    assign address = next_count[ADDRESS_BITS-1:0];
endmodule

`default_nettype wire
