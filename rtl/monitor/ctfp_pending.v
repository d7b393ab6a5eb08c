// Keeps requests until their responses, which come in the same order.
//
// A request is on offer while `valid` is high, and is taken when `ready` is too. `any` is high if
// one is waiting, or is taken in this very cycle; only then may `pop` answer the oldest. Its data
// is `oldest`, and `age` is the cycles since it was first offered, which stop at 65,535.
//
// If more than DEPTH wait, the oldest are forgotten but still counted, so that later responses
// meet the right requests. `known` is low for one that was forgotten.
`default_nettype none

module ctfp_pending #(
    parameter WIDTH = 1,  // bits of a request
    parameter DEPTH = 4   // requests remembered; rounded up to a power of two, from 2
) (
    input wire clk,
    input wire clear,

    input wire             valid,
    input wire             ready,
    input wire [WIDTH-1:0] request,

    output reg  [     15:0] level,  // requests taken in earlier cycles, and not answered
    output wire             any,
    output wire             known,
    output wire [WIDTH-1:0] oldest,
    output wire [     15:0] age,
    input  wire             pop
);
    localparam SLOT_BITS = DEPTH > 2 ? $clog2(DEPTH) : 1;
    localparam SLOTS = 1 << SLOT_BITS;

    function [15:0] older(input [15:0] cycles);
        older = &cycles ? cycles : cycles + 1'b1;
    endfunction

    reg [WIDTH-1:0] requests[0:SLOTS-1];
    reg [16*SLOTS-1:0] ages;
    reg [15:0] waited;  // by the request on offer
    reg [SLOT_BITS-1:0] newest_slot, oldest_slot;

    wire push = valid && ready;

    assign any    = level != 0 || push;
    assign known  = any && level <= SLOTS;
    assign oldest = level == 0 ? request : requests[oldest_slot];
    assign age    = level == 0 ? waited : ages[16*oldest_slot+:16];

    integer i;

    always @(posedge clk) begin
        waited <= valid && !ready ? older(waited) : 0;
        for (i = 0; i < SLOTS; i = i + 1)
            ages[16*i+:16] <=
                older(push && newest_slot == i[SLOT_BITS-1:0] ? waited : ages[16*i+:16]);
        if (push) begin
            requests[newest_slot] <= request;
            newest_slot           <= newest_slot + 1'b1;
        end
        if (pop) oldest_slot <= oldest_slot + 1'b1;
        if (push != pop) level <= pop ? level - 1'b1 : level + 1'b1;
        if (clear) {waited, newest_slot, oldest_slot, level} <= 0;
    end
endmodule

`default_nettype wire
