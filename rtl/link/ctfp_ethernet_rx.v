// Takes frames from the PHY into `clk`: each byte after the preamble, the FCS too, and then `ended`.
// The FCS also stands in for RX_ER.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_rx #(
    parameter PHY_BITS = 2
) (
    input wire                rx_clk,
    input wire [PHY_BITS-1:0] rxd,
    input wire                rx_dv,

    input  wire       clk,
    output reg  [7:0] data,
    output reg        valid,
    output reg        ended,
    output reg        intact  // with `ended`: the FCS was right
);
    localparam [7:0] START_OF_FRAME = 8'hD5;
    localparam [31:0] CRC_OF_GOOD_FRAME = 32'hDEBB20E3;
    localparam integer LAST_SYMBOL = 8 / PHY_BITS - 1;

    reg [7:0] shifter;
    reg [1:0] symbol;
    reg active, in_frame;
    initial {shifter, symbol, active, in_frame} = 0;

    wire [PHY_BITS-1:0] unused_symbol;
    wire [7:0] shifted;
    assign {shifted, unused_symbol} = {rxd, shifter};

    // As a frame ends, RMII's CRS_DV may be low in the first half of each nibble. So only a byte's
    // last symbol counts.
    wire byte_ends = in_frame && (PHY_BITS == 8 || symbol == LAST_SYMBOL[1:0]);

    always @(posedge rx_clk) begin
        {shifter, active} <= {shifted, rx_dv};
        symbol <= in_frame && !byte_ends ? symbol + 1'b1 : 2'd0;
        if (!in_frame || byte_ends) in_frame <= active && (in_frame || shifter == START_OF_FRAME);
    end

    wire [7:0] word_data;
    wire word_is_byte, word_valid;

    generate
        if (PHY_BITS == 2) begin : one_clock
            assign {word_is_byte, word_data, word_valid} = {active, shifter, byte_ends};
        end else begin : two_clocks
            wire unused_room;  // the clocks differ by parts in a million, and frames have gaps
            ctfp_cross_fifo #(.WIDTH(9), .ADDRESS_BITS(4)) crossing (
                .in_clk(rx_clk), .in_data({active, shifter}), .in_valid(byte_ends),
                .in_ready(unused_room),
                .out_clk(clk), .out_data({word_is_byte, word_data}), .out_valid(word_valid),
                .out_ready(1'b1)
            );
        end
    endgenerate

    reg  [31:0] not_crc;  // inverted, to start from the zeros that an iCE40 powers up with
    wire [31:0] next_crc;
    reg ending, moves;
    initial {data, valid, ending, moves, ended, intact, not_crc} = 0;

    ctfp_crc32 fcs (.crc(~not_crc), .data(data), .next_crc(next_crc));

    always @(posedge clk) begin
        if (word_valid) data <= word_data;
        moves  <= word_valid;
        valid  <= word_valid && word_is_byte;
        ending <= word_valid && !word_is_byte;
        ended  <= ending;
        intact <= ~not_crc == CRC_OF_GOOD_FRAME;
        if (moves) not_crc <= ending ? 32'd0 : ~next_crc;
    end
endmodule

`default_nettype wire
