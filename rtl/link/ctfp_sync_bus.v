// Works the pins of the synchronous 245 FIFO, in the chip's clock. It has no reset, so an access
// is never cut short. On an FT600 or FT601, a "byte" below is a word with its byte enables.
//
// The chip's outputs may come 9 ns into a cycle of 16.7, so each goes straight into a register,
// and a refusal is known only when the next byte is already on the pins. If TXE# then fell again,
// that byte would overtake the refused one. So TXE# also passes one gate into WR#'s register.
//
// Bytes go round two slots, `shown` and `judged`, until the chip has taken them:
//
//     edge 0   the byte goes on the pins, and WR# falls unless TXE# is high
//     edge 1   the chip takes it unless TXE# is high
//     edge 2   its slot is filled anew, or else it goes on the pins again
//
// A command byte takes the bus for four cycles in eight, so neither direction starves the other:
//
//     turn     0     1     2     3     4 to 7
//     OE#      high  low   low   high  high
//     RD#      high  high  low   high  high
//     data     free  chip  chip  free  ours
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_sync_bus #(
    parameter WIDTH            = 8,
    parameter OUTPUT_REGISTERS = 1   // see ctfp_link_sync_fifo
) (
    input wire clk,

    input  wire [WIDTH-1:0] tx_data,
    input  wire             tx_valid,
    output wire             tx_ready,
    output wire             tx_held,     // a byte that was taken may not have reached the chip
    output wire             tx_writing,  // WR# is low
    output reg  [WIDTH-1:0] rx_data,
    output wire             rx_valid,
    output wire             rx_waiting,  // RXF# was low at the last edge
    input  wire             rx_room,     // for a byte, four cycles from now

    input  wire             txe_n,
    input  wire             rxf_n,
    output wire             wr_n,
    output wire             rd_n,
    output wire             oe_n,
    input  wire [WIDTH-1:0] data_in,
    output wire [WIDTH-1:0] data_out,
    output wire             data_drive
);
    // The chip's outputs at the last edge.
    reg refused, nothing_to_read;
    initial {refused, nothing_to_read} = 0;
    always @(posedge clk) {refused, nothing_to_read, rx_data} <= {txe_n, rxf_n, data_in};

    // Reading. The power-up value lets the registers above fill before they are believed.
    reg  [6:0] turn;
    wire       start_turn = !nothing_to_read && rx_room && turn == 0;
    wire       bus_is_ours = !start_turn && turn[2:0] == 0;

    initial turn = 7'h40;
    always @(posedge clk) turn <= {turn[5:0], start_turn};
    assign rx_valid = turn[3] && !nothing_to_read;
    assign rx_waiting = !nothing_to_read;

    // Writing. A byte is `offered` if WR# falls for it as long as TXE# has stayed low.
    reg [WIDTH-1:0] shown, judged;
    reg shown_full, shown_offered, judged_full, judged_offered, shown_is_newer;
    initial {shown_full, shown_offered, judged_full, judged_offered, shown_is_newer} = 0;

    wire again = judged_full && !(judged_offered && !refused);
    wire next_full = again || tx_valid;
    wire shown_under_way = shown_offered && !refused;
    wire in_order = !shown_full || shown_under_way || again && shown_is_newer;
    wire offer = next_full && in_order && bus_is_ours;

    wire [WIDTH-1:0] next = again ? judged : tx_data;

    assign tx_ready = !again;
    assign tx_held = shown_full || again;
    assign tx_writing = shown_under_way;

    always @(posedge clk) begin
        {shown, shown_full, shown_offered}    <= {next, next_full, offer};
        {judged, judged_full, judged_offered} <= {shown, shown_full, shown_under_way};
        shown_is_newer                        <= !(again && shown_is_newer);
    end

    // Nothing reads these registers back, so they can go into the I/O cells.
    wire [WIDTH+3:0] pins = {
        !offer || txe_n, !turn[1], turn[1:0] == 0, bus_is_ours && (next_full || shown_full), next
    };

    generate
        if (OUTPUT_REGISTERS != 0) begin : registered
            (* IOB = "TRUE" *) reg [WIDTH+3:0] held;
            initial held = {4'b1110, {WIDTH{1'b0}}};
            always @(posedge clk) held <= pins;
            assign {wr_n, rd_n, oe_n, data_drive, data_out} = held;
        end else begin : early
            assign {wr_n, rd_n, oe_n, data_drive, data_out} = pins;
        end
    endgenerate
endmodule

`default_nettype wire
