// The demo as every board runs it. At full tilt it would flood a link, so it works for 2,048
// cycles, which the probe can hold, and then rests until the link has had twice the time it needs.
`default_nettype none

module demo_board #(
    parameter CLOCK_HZ       = 48_000_000,
    parameter BYTES_A_SECOND = 1_200_000    // of the link
) (
    input  wire clk,
    input  wire may_run,  // from any clock; the demo is in reset while it is low
    output reg  rst,

    output wire [7:0] tx_data,
    output wire       tx_valid,
    input  wire       tx_ready,
    input  wire [7:0] rx_data,
    input  wire       rx_valid
);
    localparam BURST_BITS = 11, BURST_BYTES = 1500;
    localparam ROUND_BITS = $clog2(CLOCK_HZ / (BYTES_A_SECOND / (2 * BURST_BYTES)));

    wire released, unused_idle, unused_tx_last;
    reg [ROUND_BITS-1:0] cycle;
    reg run;
    initial rst = 1;

    ctfp_synchronizer reset (.clk(clk), .in(may_run), .out(released));

    always @(posedge clk) begin
        rst   <= !released;
        cycle <= rst ? 0 : cycle + 1'b1;
        run   <= !rst && cycle >> BURST_BITS == 0;
    end

    // Metadata for another frequency would give wrong times, so the frequency ends the UUID.
    localparam [127:0] UUID = {96'h3d6f1c52_8a47_4be9_9c20_e5b7, 32'd0 + CLOCK_HZ};

    demo_top #(.EXTERNAL_TIME(0), .PACKETS(8), .UUID(UUID)) demo (
        .clk(clk), .rst(rst), .seed(32'h2545f491), .run(run), .idle(unused_idle), .now(64'd0),
        .tx_data(tx_data), .tx_last(unused_tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready),
        .rx_data(rx_data), .rx_valid(rx_valid), .trigger(1'b0)
    );
endmodule

`default_nettype wire
