// Watches for an event whose payload matches a value under a mask, or for the pin. While `armed`,
// it counts the cycles with a match, and `hit` is high for the last one that it was to wait for.
//
//   `fire`, `row` -> candidates, and which pieces differ -> matched, and so `hit`
//
// So `hit` comes two cycles after its inputs. Settings are written from `argument`, and arming
// uses up the count.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_trigger #(
    parameter                  SOURCES  = 1,
    parameter [16*SOURCES-1:0] WIDTHS   = 1,
    parameter [32*SOURCES-1:0] OFFSETS  = 0,  // where each source's bits lie in `row`
    parameter                  ROW_BITS = 1,
    parameter                  BITS     = 32  // of a payload that can be matched: a multiple of 32
) (
    input wire clk,
    input wire rst,

    // Settings
    input wire               write,
    input wire [        5:0] setting,  // the low bits of the command's operation
    input wire [       31:0] argument,
    input wire [  SOURCES:0] named,    // the sources whose id `argument` is; above them, the pin
    output reg [  SOURCES:0] chosen,

    input  wire [   SOURCES:0] fire,
    input  wire [ROW_BITS-1:0] row,
    input  wire                armed,
    output wire                hit
);
    localparam [5:0] EVENT = 0, COUNT = 1, VALUE = 32, MASK = 48;
    localparam PIECE_BITS = 16;  // compared in one cycle
    localparam PIECES = BITS / PIECE_BITS;

    reg [SOURCES:0] candidates;
    reg [BITS-1:0] value, mask;
    integer w;

    always @(posedge clk) begin
        // An event may have the id that stands for the pin.
        if (write && setting == EVENT)
            chosen <= {named[SOURCES], named[SOURCES-1:0] & {SOURCES{!named[SOURCES]}}};
        for (w = 0; w < BITS / 32; w = w + 1) begin
            if (write && setting == VALUE + w[5:0]) value[32*w+:32] <= argument;
            if (write && setting == MASK + w[5:0]) mask[32*w+:32] <= argument;
        end
        if (rst) {chosen, mask} <= 0;
    end

    wire [SOURCES:0] fits;
    assign fits[SOURCES] = 1'b1;

    genvar s;
    generate
        for (s = 0; s < SOURCES; s = s + 1) begin : source
            localparam integer WIDTH = {16'd0, WIDTHS[16*s+:16]};
            localparam integer SEEN = WIDTH < BITS ? WIDTH : BITS;

            if (SEEN > 0) begin : compared
                wire [SEEN-1:0] payload = row[OFFSETS[32*s+:32]+:SEEN];
                wire [BITS-1:0] wrong =
                    {{BITS - SEEN{1'b0}}, (payload ^ value[SEEN-1:0]) & mask[SEEN-1:0]};
                reg [PIECES-1:0] differs;
                integer p;

                always @(posedge clk)
                    for (p = 0; p < PIECES; p = p + 1)
                        differs[p] <= |wrong[PIECE_BITS*p+:PIECE_BITS];
                assign fits[s] = differs == 0;
            end else begin : empty
                assign fits[s] = 1'b1;
            end
        end
    endgenerate

    wire unused_bits = &{row, value, mask};  // beyond the payloads, or beyond BITS

    // The matches to let pass. Only the low bits move often, so the rest may take their time.
    reg [ 3:0] few;
    reg [31:4] many;
    reg matched, no_many, borrow, due;

    wire counts = matched && armed;
    wire loads = write && setting == COUNT;

    always @(posedge clk) begin
        candidates <= fire & chosen;
        matched    <= |(candidates & fits);

        if (loads || counts) few <= loads ? argument[3:0] : few - 1'b1;
        if (loads || borrow) many <= borrow ? many + {28{borrow}} : argument[31:4];
        borrow  <= counts && few == 0;
        no_many <= many == 0;
        due     <= no_many && few == {3'd0, counts};
        if (rst) {few, many, borrow} <= 0;
    end

    assign hit = counts && due;
endmodule

`default_nettype wire
