// Whether a frame has begun with PATTERN, in the bits that MASK has set. Both have the frame's first
// byte highest. A byte counts from two cycles after it came.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_match #(
    parameter               BYTES   = 1,  // up to 64
    parameter [8*BYTES-1:0] PATTERN = 0,
    parameter [8*BYTES-1:0] MASK    = 0
) (
    input wire clk,

    input wire       restart,
    input wire [7:0] data,
    input wire [7:0] offset,
    input wire       valid,

    output wire fits
);
    // One bit of every byte, by offset
    function [63:0] column(input [8*BYTES-1:0] bytes, input integer place);
        integer i;
        begin
            column = 0;
            for (i = 0; i < BYTES; i = i + 1) column[i] = bytes[8*(BYTES-1-i)+place];
        end
    endfunction

    reg [7:0] seen, wanted, cared;
    reg counts, differs;
    initial {counts, differs} = 0;

    genvar b;
    generate
        for (b = 0; b < 8; b = b + 1) begin : of_bit
            localparam [63:0] WANTED = column(PATTERN, b), CARED = column(MASK, b);
            always @(posedge clk) {wanted[b], cared[b]} <= {WANTED[offset[5:0]], CARED[offset[5:0]]};
        end
    endgenerate

    always @(posedge clk) begin
        seen    <= data;
        counts  <= valid && offset[7:6] == 0;
        differs <= !restart && (differs || counts && |((seen ^ wanted) & cared));
    end

    assign fits = !differs;
endmodule

`default_nettype wire
