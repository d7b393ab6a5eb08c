// Turns each cycle in which something fires into one row for the queue, or drops it. A row is a
// time, who fired, every payload, and `cut`: end the open packet before these events.
//
// A row in which nobody fired is a marker. It lends its time to a packet's end or beginning:
//
//   when                                        row
//   a cut is due and the queue is empty         marker; ends the packet
//   events meet the queue's last free place     marker; ends the packet and starts a gap
//   sources that share their bits clash         likewise; two markers if no packet is open
//   a crossing has lost events                  likewise
//   the queue has drained during a gap          this cycle's events or a marker; begins a packet
//
// Everything in a gap is dropped, so a loss lies exactly between two packets. A cut falls due on
// `flush`, and whenever the bits of the time above WINDOW_BITS change. That is both the timeout
// and what keeps 27-bit timestamps exact: a packet's events share the high bits of its beginning.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_intake #(
    parameter SOURCES      = 1,  // strobes
    parameter PAYLOAD_BITS = 1,  // all payloads together
    parameter LOST_BITS    = 0,  // as in ctfp_drop_counter
    parameter WINDOW_BITS  = 20  // low bits of the time that may differ within a packet
) (
    input wire clk,
    input wire rst,

    // From the design
    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire                    clash,  // the payloads of this cycle are spoilt
    input wire [            63:0] now,
    input wire                    flush,
    input wire                    holding,  // nobody waits for the packets, so let them fill

    // From the crossings
    input wire                                       gap,
    input wire [(LOST_BITS > 0 ? LOST_BITS : 1)-1:0] lost,  // 0 without `gap`

    // To the queue
    input  wire                    empty,
    input  wire                    last_place,
    output wire                    push,
    output wire                    row_cut,
    output wire [     SOURCES-1:0] row_fired,
    output reg  [            63:0] row_time,
    output reg  [PAYLOAD_BITS-1:0] row_payload,

    // Events dropped in the gaps that have ended
    output wire [63:0] discarded,
    output wire        owes_row    // there is a row to come, even if nothing more fires
);
    localparam TIMESTAMP_BITS = 27;

    reg in_gap;
    reg cut_due;
    reg packet_open;  // once the rows pushed so far have been packed
    reg mark;         // the queue is empty and needs a row, whether or not anything fired
    reg mark_again;   // the last marker only opened a packet, and the gap needs it ended

    // The design sees only these registers.
    reg [SOURCES-1:0] fired;
    reg any_fired, clashed, flushed, new_window;
    reg [(LOST_BITS > 0 ? LOST_BITS : 1)-1:0] were_lost;

    wire needs_packet = clashed && !in_gap && !packet_open;
    wire [63:0] changed = now ^ row_time;
    wire timed_out = |(changed[TIMESTAMP_BITS-1:0] >> WINDOW_BITS);

    always @(posedge clk) begin
        fired       <= fire;
        any_fired   <= |fire || gap;
        clashed     <= clash || gap;
        were_lost   <= lost;
        flushed     <= flush;
        new_window  <= |changed[63:TIMESTAMP_BITS] || timed_out && !holding;
        row_payload <= payload;
        if (!needs_packet) row_time <= now;
        if (rst) {fired, any_fired, clashed, were_lost, flushed, new_window, row_time} <= 0;
    end

    wire refuse = last_place || clashed;
    wire resume = in_gap && mark && !clashed;
    wire accept = in_gap ? resume : !refuse;

    assign push      = in_gap ? resume || mark_again : mark || any_fired;
    assign row_fired = accept ? fired : 0;
    assign row_cut   = cut_due || new_window || refuse || mark_again;
    assign owes_row  = any_fired || packet_open || in_gap;

    always @(posedge clk) begin
        mark       <= empty && !push && (in_gap || cut_due && packet_open);
        mark_again <= needs_packet;
        in_gap     <= in_gap ? !resume : any_fired && refuse;
        // A flush covers the events of its own cycle, so it waits for the next row.
        cut_due     <= flushed || (cut_due || new_window) && (in_gap || !push);
        packet_open <= packet_open && !push || resume || any_fired && accept;
        if (rst) {mark, mark_again, in_gap, cut_due, packet_open} <= 0;
    end

    ctfp_drop_counter #(.SOURCES(SOURCES), .LOST_BITS(LOST_BITS)) drop_counter (
        .clk(clk), .rst(rst), .fired(fired), .lost(were_lost), .drop(!accept),
        .publish(resume), .discarded(discarded)
    );
endmodule

`default_nettype wire
