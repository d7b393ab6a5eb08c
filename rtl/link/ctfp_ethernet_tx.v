// Gives a frame to the PHY, and its FCS after it. It takes a byte at each `step`.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_tx #(
    parameter PHY_BITS = 2
) (
    input wire clk,

    output wire       step,
    input  wire [7:0] data,
    input  wire       valid,
    input  wire       preamble,

    output wire [PHY_BITS-1:0] txd,
    output reg                 tx_en
);
    localparam integer LAST_SYMBOL = 8 / PHY_BITS - 1;

    reg [1:0] symbol;
    reg byte_ends;
    reg [3:0] fcs_due;  // a bit for each of its bytes
    reg [7:0] shifter;
    initial {symbol, byte_ends, fcs_due, shifter, tx_en} = 0;

    assign step = PHY_BITS == 8 || byte_ends;
    assign txd  = shifter[PHY_BITS-1:0];

    // Fed its own low byte, the CRC shifts the next one down.
    reg  [31:0] crc;
    wire [31:0] next_crc;

    ctfp_crc32 fcs (.crc(crc), .data(valid ? data : crc[7:0]), .next_crc(next_crc));

    always @(posedge clk) begin
        symbol    <= symbol + 1'b1;
        byte_ends <= (symbol & LAST_SYMBOL[1:0]) == 0;
        shifter   <= shifter >> PHY_BITS;
        if (step) begin
            crc     <= preamble ? ~32'd0 : next_crc;
            fcs_due <= valid ? 4'hF : fcs_due >> 1;
            shifter <= valid ? data : fcs_due[0] ? ~crc[7:0] : 8'd0;
            tx_en   <= valid || fcs_due[0];
        end
    end
endmodule

`default_nettype wire
