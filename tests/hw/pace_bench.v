// Prints the bytes that the demo sends in four rounds on a board, and what a link would carry.
`default_nettype none

module pace_bench;
    reg clk = 0;
    wire tx_valid;
    integer bytes = 0;

    demo_board #(.CLOCK_HZ(48_000_000), .BYTES_A_SECOND(40_000_000)) board (
        .clk(clk), .may_run(1'b1), .rst(), .tx_data(), .tx_valid(tx_valid), .tx_ready(1'b1),
        .rx_data(8'd0), .rx_valid(1'b0)
    );

    always #1 clk = !clk;
    always @(posedge clk) if (tx_valid) bytes = bytes + 1;

    initial begin
        repeat (5) @(posedge board.run);
        $display("%0d %0d", bytes, $time / 2 * 40 / 48);
        $finish;
    end
endmodule

`default_nettype wire
