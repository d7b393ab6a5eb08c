# Reads a generated module named tracer, and writes a top level for timing it. A shift register
# stands in for the design, so that every path into the probe starts at a flip-flop and the whole
# fits the pins of a small package.
/^\);/ { exit }

$1 == "input" || $1 == "output" {
    bits = $3 ~ /^\[/ ? substr($3, 2) + 1 : 1
    name = $3 ~ /^\[/ ? $4 : $3
    sub(/,/, "", name)
    if (name ~ /clk$/) {
        clocks = clocks "input wire " name ", "
        signal = name
    } else {
        signal = $1 "s[" (used[$1] + 0) "+:" bits "]"
        used[$1] += bits
    }
    connections = connections (connections ? ", ." : ".") name "(" signal ")"
}

END {
    print "module top (" clocks "input wire serial_in, output reg [" used["output"] - 1 ":0] pins);"
    print "    reg [" used["input"] - 1 ":0] inputs;"
    print "    wire [" used["output"] - 1 ":0] outputs;"
    print "    always @(posedge clk) {pins, inputs} <= {outputs, inputs[" used["input"] - 2 ":0], serial_in};"
    # Kept apart, so that it is counted alone and shares no register with the shift register.
    print "    (* keep_hierarchy *) tracer measured (" connections ");"
    print "endmodule"
}
