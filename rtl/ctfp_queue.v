// The queue of rows. `push` adds `row`; the writer keeps to `last_place`. The oldest row is
// `head` while `head_valid` is high.
//
// The reader gives notice: after a pulse on `retire` the head stays for one more cycle, and then
// the next row replaces it without a pause. So the memory's read enable comes from a register.
//
// `empty` and `last_place` count the head. They follow a push at once and a retirement late.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_queue #(
    parameter WIDTH        = 1,  // bits in a row
    parameter ADDRESS_BITS = 2   // the queue holds 2^ADDRESS_BITS rows; at least 2
) (
    input wire clk,
    input wire rst,

    input  wire             push,
    input  wire [WIDTH-1:0] row,
    output reg              empty,
    output reg              last_place,

    output reg  [WIDTH-1:0] head,
    output reg              head_valid,
    input  wire             retire
);
    // A row is never read in the cycle in which it is written.
    (* no_rw_check *) reg [WIDTH-1:0] rows[0:(1<<ADDRESS_BITS)-1];

    reg [ADDRESS_BITS-1:0] write_address, read_address;
    reg [ADDRESS_BITS:0] level;
    reg fetch, pop;

    always @(posedge clk) begin
        if (push) rows[write_address] <= row;
        if (fetch) head <= rows[read_address];
    end

    wire several = |level[ADDRESS_BITS:1];
    wire some = several || level[0];

    always @(posedge clk) begin
        if (push) write_address <= write_address + 1'b1;
        if (fetch) read_address <= read_address + 1'b1;
        if (push != pop) level <= level + {{ADDRESS_BITS{pop}}, 1'b1};

        empty      <= !some && !push;
        last_place <= &level[ADDRESS_BITS-1:1] && (level[0] || push);

        pop        <= retire;
        fetch      <= head_valid ? retire && several : some && !fetch;
        head_valid <= fetch || head_valid && !pop;

        if (rst) begin
            {write_address, read_address, level} <= 0;
            {empty, last_place, pop, fetch, head_valid} <= 0;
        end
    end
endmodule

`default_nettype wire
