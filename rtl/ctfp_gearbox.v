// Packs 1 to 8 bytes a cycle into full words of 64 bits. Each packet starts a new word, and its last
// has zeros above `out_bytes`. All moves in the cycles with `ready` high.
//
// A full word goes out only when a further byte comes. So after a packet's last bytes exactly one
// word remains, and it goes out while the next packet's first bytes come in.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_gearbox (
    input wire clk,
    input wire rst,
    input wire ready,

    input wire [63:0] in_data,
    input wire [ 3:0] in_bytes,
    input wire        in_last,
    input wire        in_valid,

    output reg [63:0] out_data,
    output reg [ 3:0] out_bytes,  // of a last word
    output reg        out_last,
    output reg        out_valid
);
    // First the bytes are rotated to their lanes. Those that do not fit the word wrap round, and
    // begin the next.
    reg [63:0] turned;
    reg [7:0] occupied;  // the lanes that earlier bytes have filled
    reg [3:0] fill;  // of the word, after the last bytes that came
    reg last, overflows, starts;

    wire [3:0] earlier = starts ? 4'd0 : fill;
    wire [4:0] sum = earlier + in_bytes;
    wire [127:0] twice = {in_data, in_data} << 8 * earlier[2:0];
    wire unused_low = &twice;

    always @(posedge clk) begin
        if (ready) begin
            {last, overflows}  <= {in_valid && in_last, in_valid && sum > 8};
            {turned, occupied} <= {twice[127:64], ~(8'hFF << earlier)};
            if (in_valid) {fill, starts} <= {sum > 8 ? sum[3:0] - 4'd8 : sum[3:0], in_last};
        end
        if (rst) {last, overflows, starts} <= 1;
    end

    // Then they join those that wait. A lane that is not yet filled may take anything meanwhile.
    reg [63:0] waiting;
    reg [3:0] last_fill;
    reg ended;
    integer i;

    wire [7:0] from_waiting = ended ? ~(8'hFF << last_fill) : occupied;

    always @(posedge clk) begin
        if (ready) begin
            for (i = 0; i < 8; i = i + 1) begin
                if (overflows || !occupied[i]) waiting[8*i+:8] <= turned[8*i+:8];
                out_data[8*i+:8] <= from_waiting[i] ? waiting[8*i+:8] : ended ? 8'd0 : turned[8*i+:8];
            end
            {ended, last_fill} <= {last, fill};
            {out_valid, out_last, out_bytes} <= {ended || overflows, ended, last_fill};
        end
        if (rst) {ended, out_valid} <= 0;
    end
endmodule

`default_nettype wire
