// The probe that icarus_bench.v drives, as RTL and as a netlist.
`default_nettype none

module icarus_probe (
    input  wire                   clk,
    input  wire                   rst,
    input  wire [            1:0] fire,
    input  wire [            4:0] number,
    input  wire [           23:0] text,
    input  wire                   flush,
    output wire [8*`TX_BYTES-1:0] tx_data,
    output wire [  `TX_BYTES-1:0] tx_last,
    output wire                   tx_valid,
    input  wire                   tx_ready
);
    ctfp_probe #(
        .SOURCES(2), .WIDTHS({16'd24, 16'd5}), .DEPTH(6), .PACKET_BYTES(128), .TX_BYTES(`TX_BYTES)
    ) probe (
        .clk(clk), .rst(rst), .fire(fire), .payload({text, number}), .time_in(64'd0), .flush(flush),
        .domain_clk(1'b0), .trigger(1'b0), .rx_data(8'd0), .rx_valid(1'b0),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );
endmodule

`default_nettype wire
