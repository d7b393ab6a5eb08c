// A memory that is written in one clock and read in another. Its user must see to it, as with
// ctfp_cross_pointer, that a word is steady when what is read of it counts.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_memory #(
    parameter WIDTH        = 8,
    parameter ADDRESS_BITS = 1
) (
    input wire                    in_clk,
    input wire                    write,
    input wire [ADDRESS_BITS-1:0] in_address,
    input wire [       WIDTH-1:0] in_data,

    input  wire                    out_clk,
    input  wire                    read,
    input  wire [ADDRESS_BITS-1:0] out_address,
    output reg  [       WIDTH-1:0] out_data
);
    // Timing constraints find it by this name.
    (* no_rw_check *) reg [WIDTH-1:0] ctfp_crossing_words[0:(1<<ADDRESS_BITS)-1];

    always @(posedge in_clk) if (write) ctfp_crossing_words[in_address] <= in_data;
    always @(posedge out_clk) if (read) out_data <= ctfp_crossing_words[out_address];
endmodule

`default_nettype wire
