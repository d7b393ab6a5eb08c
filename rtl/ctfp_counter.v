// A wide counter that does not limit the clock. `count` goes up by one after each cycle in which
// `step` is high, and is exact in every cycle.
//
// Only the low four bits move often. Each 16-bit segment above them has the 15 steps until the
// next carry in which to learn whether that carry will reach it.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_counter #(
    parameter WIDTH = 64  // bits in the count; more than 4
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             step,
    output wire [WIDTH-1:0] count
);
    localparam LOW_BITS = 4;
    localparam SEGMENT_BITS = 16;
    localparam SEGMENTS = (WIDTH - LOW_BITS + SEGMENT_BITS - 1) / SEGMENT_BITS;

    reg [LOW_BITS-1:0] low;
    reg                low_full;  // low is all ones

    always @(posedge clk)
        if (rst) begin
            low      <= 0;
            low_full <= 1'b0;
        end else if (step) begin
            low      <= low + 1'b1;
            low_full <= low == {{LOW_BITS - 1{1'b1}}, 1'b0};
        end

    assign count[LOW_BITS-1:0] = low;

    wire [SEGMENTS-1:0] reached;  // by the next carry out of low
    assign reached[0] = 1'b1;

    genvar s;
    generate
        for (s = 0; s < SEGMENTS; s = s + 1) begin : segment
            localparam FIRST = LOW_BITS + s * SEGMENT_BITS;
            localparam BITS = WIDTH - FIRST < SEGMENT_BITS ? WIDTH - FIRST : SEGMENT_BITS;

            reg [BITS-1:0] value;
            always @(posedge clk)
                if (rst) value <= 0;
                else if (step && low_full && reached[s]) value <= value + 1'b1;
            assign count[FIRST+:BITS] = value;

            if (s + 1 < SEGMENTS) begin : lookahead
                reg passes_carry;
                always @(posedge clk) passes_carry <= reached[s] && &value;
                assign reached[s+1] = passes_carry;
            end
        end
    endgenerate
endmodule

`default_nettype wire
