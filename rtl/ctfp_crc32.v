// One byte's step of the CRC-32 of zlib and Ethernet. Start from all ones, and invert at the end.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_crc32 (
    input  wire [31:0] crc,
    input  wire [ 7:0] data,
    output reg  [31:0] next_crc
);
    localparam [31:0] POLYNOMIAL = 32'hEDB88320;

    integer i;

    always @* begin
        next_crc = crc ^ {24'd0, data};
        for (i = 0; i < 8; i = i + 1) next_crc = next_crc >> 1 ^ {32{next_crc[0]}} & POLYNOMIAL;
    end
endmodule

`default_nettype wire
