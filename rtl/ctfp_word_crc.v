// Carries a header's CRC on through the packet's events, a word of 64 bits at a time.
//
// The last word goes in whole, with the zeros that pad it. The CRC is then run backwards over those
// zeros, a byte a cycle, which costs far less logic than a circuit for each length of last word. The
// next packet goes on meanwhile.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_word_crc (
    input wire clk,
    input wire rst,

    // It must be there a cycle before the packet's first word.
    input  wire [31:0] header_crc,
    output wire        header_crc_taken,

    // From ctfp_gearbox, on their way to a queue
    input  wire [63:0] data,
    input  wire [ 3:0] bytes,
    input  wire        last,
    input  wire        valid,
    input  wire        room,
    output wire        ready,

    output wire        has_crc,
    output wire [31:0] crc,  // as it is sent
    output reg  [ 3:0] last_bytes,
    input  wire        pop
);
    localparam [31:0] POLYNOMIAL = 32'hEDB88320;

    // The CRC as it was before a byte of zero. The top bit shows whether a step added the polynomial.
    function [31:0] without_a_zero(input [31:0] later);
        integer i;
        begin
            without_a_zero = later;
            for (i = 0; i < 8; i = i + 1)
                without_a_zero = without_a_zero[31] ? ~(~(without_a_zero ^ POLYNOMIAL) << 1)
                    : without_a_zero << 1;
        end
    endfunction

    reg [31:0] running, result;
    reg [3:0] bytes_in;  // `result` still covers 8 - bytes_in zeros
    reg starts, has_result;
    wire [31:0] next_crc;

    ctfp_crc32 #(.BYTES(8)) step (.crc(running), .data(data), .next_crc(next_crc));

    wire passes = valid && ready;

    always @(posedge clk) begin
        if (passes ? last : starts) running <= header_crc;
        else if (passes) running <= next_crc;
        if (passes) starts <= last;

        if (!has_result) {result, last_bytes, bytes_in} <= {next_crc, bytes, bytes};
        else if (!bytes_in[3]) {result, bytes_in} <= {without_a_zero(result), bytes_in + 1'b1};
        has_result <= has_result ? !pop : passes && last;
        if (rst) {has_result, starts} <= 1;
    end

    assign ready            = room && !(valid && last && has_result);
    assign header_crc_taken = passes && starts;
    assign has_crc          = has_result && bytes_in[3];
    assign crc              = ~result;
endmodule

`default_nettype wire
