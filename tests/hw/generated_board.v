// A board around the module `tracer` that gen makes with --link: it counts every 64th cycle.
`default_nettype none

module generated_board (
    input  wire       clk, clkout, txe_n, rxf_n, rxd, cts_n, tck, tms, tdi,
    output wire       wr_n, rd_n, oe_n, txd, tdo,
`ifdef FT60X
    inout  wire [  `FT60X-1:0] data,
    inout  wire [`FT60X/8-1:0] be
`else
    inout  wire [7:0] data
`endif
);
    reg rst = 1;
    reg [15:0] cycle = 0;

    always @(posedge clk) {rst, cycle} <= {1'b0, rst ? 16'd0 : cycle + 1'b1};

    tracer probe (
`ifdef UART
        .ctfp_txd(txd), .ctfp_rxd(rxd), .ctfp_cts_n(cts_n),
`elsif JTAG
        .ctfp_tck(tck), .ctfp_tms(tms), .ctfp_tdi(tdi), .ctfp_tdo(tdo),
`else
        .ctfp_data(data), .ctfp_txe_n(txe_n), .ctfp_rxf_n(rxf_n),
        .ctfp_wr_n(wr_n), .ctfp_rd_n(rd_n),
`endif
`ifdef SYNC_FIFO
        .ctfp_oe_n(oe_n), .ctfp_clkout(clkout),
`elsif FT60X
        .ctfp_oe_n(oe_n), .ctfp_clkout(clkout), .ctfp_be(be),
`endif
        .clk(clk), .rst(rst), .tick_fire(cycle[5:0] == 0), .tick_n(cycle[15:6])
    );
endmodule

`default_nettype wire
