// A Yosys techmap that moves each register's power-up value to a wire of its own. `flatten` would
// lose it from a wire that a proof reaches with `hierconn`.
//
// With SEVERAL_CLOCKS, a clock also becomes a signal that is high in the steps in which it has a
// rising edge. So the solver picks any order of edges, and may stop a clock.
(* techmap_celltype = "$dff" *)
module register (CLK, D, Q);
    parameter WIDTH = 1;
    parameter CLK_POLARITY = 1;
    parameter _TECHMAP_WIREINIT_Q_ = 0;

    input wire CLK;
    input wire [WIDTH-1:0] D;
    output wire [WIDTH-1:0] Q;

    wire _TECHMAP_FAIL_ = !CLK_POLARITY;
    wire [WIDTH-1:0] _TECHMAP_REMOVEINIT_Q_ = ~0;

    (* init = _TECHMAP_WIREINIT_Q_ *) wire [WIDTH-1:0] state;
    assign Q = state;

`ifdef SEVERAL_CLOCKS
    \$ff #(.WIDTH(WIDTH)) _TECHMAP_REPLACE_ (.D(CLK ? D : state), .Q(state));
`else
    \$ff #(.WIDTH(WIDTH)) _TECHMAP_REPLACE_ (.D(D), .Q(state));
`endif
endmodule
