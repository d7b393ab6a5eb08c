// ctfp_queue neither loses, repeats nor reorders, and its flags are safe to act on.
//
// The solver picks any one row to follow. That row must be the head exactly when all the rows
// before it have left.
`default_nettype none

module queue_proof #(
    parameter WIDTH        = 2,
    parameter ADDRESS_BITS = 2
) (
    input wire             clk,
    input wire             rst,
    input wire             push,
    input wire [WIDTH-1:0] row,
    input wire             retire,
    input wire             follow
);
    localparam ROWS = 1 << ADDRESS_BITS;

    wire empty, last_place, head_valid;
    wire [WIDTH-1:0] head;

    ctfp_queue #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS)) dut (
        .clk(clk), .rst(rst), .push(push), .row(row), .empty(empty), .last_place(last_place),
        .head(head), .head_valid(head_valid), .retire(retire)
    );

    reg was_reset = 1'b0;
    always @(posedge clk) if (rst) was_reset <= 1'b1;

    reg [ADDRESS_BITS:0] rows, ahead;
    reg [WIDTH-1:0] followed;
    reg following, leaves;
    reg spent;  // the last place was taken, and the queue has not been empty since
    reg [1:0] headless;  // cycles for which rows have waited with no head

    always @(posedge clk) begin
        leaves   <= retire;
        spent    <= spent && !empty || push && last_place;
        rows     <= rows + push - leaves;
        headless <= rows != 0 && !head_valid ? headless + 1 : 0;
        if (!following) {following, followed, ahead} <= {push && follow, row, rows - leaves};
        else if (leaves) {following, ahead} <= {ahead != 0, ahead - 1'b1};
        if (rst) {leaves, spent, rows, headless, following} <= 0;
    end

    always @* if (was_reset) begin
        assume (!push || !spent || empty);
        assume (!retire || head_valid && !leaves);
    end

    always @* if (was_reset) begin
        head_is_a_row: assert (!head_valid || rows != 0);
        head_is_the_oldest: assert (!(following && ahead == 0 && head_valid) || head == followed);
        head_stays_until_it_leaves: assert (!leaves || head_valid);
        head_comes_in_two_cycles: assert (headless <= 2);
        empty_is_true: assert (!empty || rows == 0);
        never_overflows: assert (!push || rows < ROWS);

        fills: cover (rows == ROWS);
        delivers_from_behind_others: cover (following && ahead == 0 && leaves && rows == ROWS - 1);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire [ADDRESS_BITS-1:0] \dut.write_address , \dut.read_address ;
    (* hierconn *) wire [ADDRESS_BITS:0] \dut.level ;
    (* hierconn *) wire \dut.fetch , \dut.pop ;
    wire [ROWS*WIDTH-1:0] \dut.rows ;

    wire [ADDRESS_BITS-1:0] oldest = \dut.read_address - head_valid;
    wire [ADDRESS_BITS-1:0] next_free = oldest + rows, place = oldest + ahead;

    always @* if (was_reset) begin
        assert (rows <= ROWS && \dut.level == rows && \dut.pop == leaves);
        assert (\dut.write_address == next_free);
        if (!spent) assert (rows < ROWS - 1 || last_place && rows < ROWS);
        if (\dut.fetch ) assert (head_valid ? leaves && rows > 1 : rows != 0);
        if (!head_valid) assert (headless == (\dut.fetch ? 1 : 0));
        if (following) assert (ahead < rows && \dut.rows [WIDTH*place+:WIDTH] == followed);
    end
`endif
endmodule
