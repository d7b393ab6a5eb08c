// A step of the CRC-32 of zlib and Ethernet. Start from all ones, and invert at the end.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_crc32 #(
    parameter BYTES = 1  // in a step, with the first lowest
) (
    input  wire [       31:0] crc,
    input  wire [8*BYTES-1:0] data,
    output wire [       31:0] next_crc
);
    localparam [31:0] POLYNOMIAL = 32'hEDB88320;
    localparam BITS = 8 * BYTES;

    // What each bit of `data` adds. XORing these in a tree maps to fewer levels than a step a bit.
    function [31:0] remainder(input integer place);
        integer i;
        begin
            remainder = 32'd1;
            for (i = place; i < BITS; i = i + 1)
                remainder = remainder >> 1 ^ {32{remainder[0]}} & POLYNOMIAL;
        end
    endfunction

    wire [BITS+31:0] index = {{BITS{1'b0}}, crc} ^ {32'd0, data};
    wire [31:0] tree[1:2*BITS-1]  /* verilator split_var */;

    genvar n;
    generate
        for (n = 0; n < BITS; n = n + 1) begin : leaf
            localparam [31:0] REMAINDER = remainder(n);
            assign tree[BITS+n] = {32{index[n]}} & REMAINDER;
        end
        for (n = 1; n < BITS; n = n + 1) begin : branch
            assign tree[n] = tree[2*n] ^ tree[2*n+1];
        end
    endgenerate

    assign next_crc = index[BITS+:32] ^ tree[1];
endmodule

`default_nettype wire
