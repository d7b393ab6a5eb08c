// Chooses what the framer sends next: a reply if one is due, or else the buffer's oldest packet.
// To the framer it looks like the buffer, with a pause of one cycle between packets.
//
// While `holding`, it is a flight recorder. No packet leaves, and any beyond the newest `keep` is
// freed unread within two cycles, even while a reply waits for the link.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_outlet #(
    parameter SLOT_BITS = 1  // log2 of PACKETS
) (
    input wire clk,
    input wire rst,

    input wire                 holding,
    input wire [SLOT_BITS-1:0] keep,

    input  wire        ask_reply,
    output reg         reply_due,  // from then until it has been read
    output wire        read_reply,
    input  wire [15:0] reply_word,

    // To the buffer
    input  wire [SLOT_BITS:0] stored,
    input  wire [       15:0] stored_word,
    output wire               free_stored,

    // To the framer
    output reg         available,
    input  wire        read,
    output wire [15:0] read_word,
    input  wire        free
);
    reg replying;       // what is available, if anything is
    reg word_is_reply;
    reg held;           // covers a packet that was completed in the last cycle of holding
    reg overwrite;

    wire sending_stored = available && !replying;
    wire may_send = stored != 0 && !holding && !held && !overwrite;

    always @(posedge clk) begin
        available <= available ? !free : reply_due || may_send;
        reply_due <= ask_reply || reply_due && !(free && replying);
        held      <= holding;
        overwrite <= (holding || held) && !sending_stored && !overwrite && stored > {1'b0, keep};
        if (!available) replying <= reply_due;
        if (read) word_is_reply <= replying;
        if (rst) {available, reply_due, held, overwrite} <= 0;
    end

    assign free_stored = overwrite || free && !replying;
    assign read_reply  = read && replying;
    assign read_word   = word_is_reply ? reply_word : stored_word;
endmodule

`default_nettype wire
