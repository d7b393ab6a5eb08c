// The chip's outputs may change at the very edge of CLKOUT, which takes 3 ns to reach a register.
// Four look-up tables keep the old value until then. hw/pin-timing.awk checks the result.
`default_nettype none

module hx8k_hold_delay (
    input  wire early,
    output wire late
);
    wire [2:0] between;

    (* keep *) SB_LUT4 #(.LUT_INIT(16'haaaa)) copy[3:0] (
        .I0({between, early}), .I1(1'b0), .I2(1'b0), .I3(1'b0), .O({late, between})
    );
endmodule

`default_nettype wire
