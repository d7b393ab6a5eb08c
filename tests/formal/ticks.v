// A Yosys techmap for proofs with several clocks. A clock becomes a signal that is high in the
// steps in which it has a rising edge. So the solver picks any order of edges, and may stop a clock.
(* techmap_celltype = "$dff" *)
module tick (CLK, D, Q);
    parameter WIDTH = 1;
    parameter CLK_POLARITY = 1;

    input wire CLK;
    input wire [WIDTH-1:0] D;
    output wire [WIDTH-1:0] Q;

    wire _TECHMAP_FAIL_ = !CLK_POLARITY;

    \$ff #(.WIDTH(WIDTH)) _TECHMAP_REPLACE_ (.D(CLK ? D : Q), .Q(Q));
endmodule
