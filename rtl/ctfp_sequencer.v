// Decides what to write next for the row at the head of the queue, one job at a time:
//
//   if                                          job
//   no packet is open                           open one, once the buffer has room
//   the packet is full, or the row asks a cut   close it
//   otherwise                                   the lowest source that fired and is not yet written
//
// A job starts with a pulse, lasts two cycles or more, and raises `ending` in its last but one.
// The row retires with the first job that leaves none of its events unwritten, which is why a
// marker opens a packet or closes one, and does nothing more.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_sequencer #(
    parameter SOURCES = 1  // strobes
) (
    input wire clk,
    input wire rst,

    // From the queue
    input  wire               head_valid,
    input  wire               head_cut,
    input  wire [SOURCES-1:0] head_fired,
    output wire               retire,

    // From the packer and the buffer
    input wire full,
    input wire room,

    // Jobs
    output wire               start_open,
    output wire               start_close,
    output wire [SOURCES-1:0] start_event,
    output reg                busy,
    input  wire               ending
);
    reg               packet_open;
    reg               fresh;        // no job has run for this row
    reg [SOURCES-1:0] written;
    reg               events_left;  // after the running job
    reg               last_cycle;   // of the running job

    function [SOURCES-1:0] lowest(input [SOURCES-1:0] bits);
        integer i;
        reg seen;
        begin
            seen = 1'b0;
            for (i = 0; i < SOURCES; i = i + 1) begin
                lowest[i] = bits[i] && !seen;
                seen      = bits[i] || seen;
            end
        end
    endfunction

    wire [SOURCES-1:0] waiting = head_fired & ~written;
    wire               choosing = head_valid && !busy;
    wire               must_close = full || head_cut && fresh;
    wire               may_write = packet_open && !must_close;

    assign start_open  = choosing && !packet_open && room;
    assign start_close = choosing && packet_open && must_close;
    assign start_event = choosing && may_write ? lowest(waiting) : 0;
    assign retire      = ending && !events_left;

    always @(posedge clk) begin
        busy        <= busy ? !last_cycle : head_valid && (packet_open || room);
        last_cycle  <= ending;
        packet_open <= start_open || packet_open && !start_close;
        written     <= written | start_event;
        if (!busy) events_left <= may_write ? waiting != lowest(waiting) : |waiting;
        if (last_cycle) fresh <= !events_left;
        if (rst || last_cycle && !events_left) written <= 0;
        if (rst) {busy, last_cycle, packet_open, fresh} <= 0;
    end
endmodule

`default_nettype wire
