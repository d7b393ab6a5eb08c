// The vendors' clock cells, of which Yosys has no models.
`timescale 1ps / 1ps
`default_nettype none

module SB_PLL40_CORE #(
    parameter DIVF         = 0,
    parameter DIVQ         = 0,
    parameter FILTER_RANGE = 0
) (
    input  wire REFERENCECLK, RESETB, BYPASS,
    output reg  PLLOUTGLOBAL = 0,
    output reg  LOCK = 0
);
    time began, period;

    initial begin
        @(posedge REFERENCECLK) began = $time;
        @(posedge REFERENCECLK) period = $time - began;
        if (RESETB && !BYPASS) begin
            LOCK <= #(4 * period) 1;
            forever #((period << DIVQ) / (DIVF + 1) / 2) PLLOUTGLOBAL = !PLLOUTGLOBAL;
        end
    end
endmodule

module SB_PLL40_PAD #(
    parameter DIVF         = 0,
    parameter DIVQ         = 0,
    parameter FILTER_RANGE = 0
) (
    input  wire PACKAGEPIN, RESETB, BYPASS,
    output wire PLLOUTGLOBAL, LOCK
);
    SB_PLL40_CORE #(.DIVF(DIVF), .DIVQ(DIVQ)) core (.REFERENCECLK(PACKAGEPIN), .*);
endmodule

module BUFR #(
    parameter BUFR_DIVIDE = "",
    parameter SIM_DEVICE  = ""
) (
    input  wire I, CE, CLR,
    output wire O
);
    assign O = I;
endmodule
