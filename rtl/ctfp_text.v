// Turns Verilog strings into the bytes of a text field. Verilog has the first character highest,
// and pads a short string with NULs in front. A trace has it lowest, and the NULs behind.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_text #(
    parameter LENGTH = 1,  // characters in a string
    parameter COUNT  = 1   // strings, side by side
) (
    input  wire [8*LENGTH*COUNT-1:0] strings,
    output wire [8*LENGTH*COUNT-1:0] bytes
);
    function [8*LENGTH-1:0] in_order(input [8*LENGTH-1:0] padded);
        integer n;
        reg [8*LENGTH-1:0] rest;
        begin
            rest = padded;
            for (n = (1 << $clog2(LENGTH)) / 2; n > 0; n = n / 2)
                if (rest >> 8 * (LENGTH - n) == 0) rest = rest << 8 * n;
            for (n = 0; n < LENGTH; n = n + 1) in_order[8*n+:8] = rest[8*(LENGTH-1-n)+:8];
        end
    endfunction

    genvar i;
    generate
        for (i = 0; i < COUNT; i = i + 1) begin : each
            assign bytes[8*LENGTH*i+:8*LENGTH] = in_order(strings[8*LENGTH*i+:8*LENGTH]);
        end
    endgenerate
endmodule

`default_nettype wire
