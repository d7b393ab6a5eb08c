// How a source's event gives its id on the wire: in its first five bits, or in one or four bytes
// after its timestamp.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_event_id #(
    // As in ctfp_core
    parameter                  SOURCES     = 1,
    parameter [32*SOURCES-1:0] IDS         = 0,
    parameter                  SOURCE_BITS = 1
) (
    input  wire [SOURCE_BITS-1:0] source,
    output wire [            4:0] tag,  // the first five bits
    output wire [           31:0] id,
    output wire                   in_byte,
    output wire                   in_word
);
    localparam [4:0] BYTE_TAG = 30, WORD_TAG = 31;

    function [7*SOURCES-1:0] forms(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1)
            forms[7*s+:7] = IDS[32*s+:32] > 255 ? {2'b10, WORD_TAG}
                : IDS[32*s+:8] >= {3'd0, BYTE_TAG} ? {2'b01, BYTE_TAG} : {2'b00, IDS[32*s+:5]};
    endfunction

    ctfp_table #(.ROWS(SOURCES), .STRIDE(7), .VALUES(forms(SOURCES)), .ROW_BITS(SOURCE_BITS), .WIDTH(7))
        form_of (.row(source), .value({in_word, in_byte, tag}));
    ctfp_table #(.ROWS(SOURCES), .STRIDE(32), .VALUES(IDS), .ROW_BITS(SOURCE_BITS), .WIDTH(32))
        id_of (.row(source), .value(id));
endmodule

`default_nettype wire
