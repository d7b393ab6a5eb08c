// A ring of slots that hold one packet each, all but its CRC.
//
// The writer may begin a packet in `write_slot` while `room` is high, and pulses `commit` to hand
// it over. The reader reads the oldest packet while `available` is high, and pulses `free` with
// its last read. `read_word` follows a cycle after `read`.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_buffer #(
    parameter WORD_ADDRESS_BITS = 9,  // a slot has 2^WORD_ADDRESS_BITS words of 16 bits
    parameter SLOT_BITS         = 1   // there are 2^SLOT_BITS slots
) (
    input wire clk,
    input wire rst,

    output wire                                   room,
    output reg  [                  SLOT_BITS-1:0] write_slot,
    input  wire                                   write,
    input  wire [SLOT_BITS+WORD_ADDRESS_BITS-1:0] write_address,
    input  wire [                           15:0] write_word,
    input  wire                                   commit,

    output reg  [          SLOT_BITS:0] packets,
    output wire                         available,
    input  wire                         read,
    input  wire [WORD_ADDRESS_BITS-1:0] read_address,
    output reg  [                 15:0] read_word,
    input  wire                         free
);
    // The reader makes no use of a word that is being written. The last writes of a packet
    // follow its commit, but by far less than the reader takes to reach them.
    (* no_rw_check *) reg [15:0] words[0:(1<<(SLOT_BITS+WORD_ADDRESS_BITS))-1];

    reg [SLOT_BITS-1:0] read_slot;

    always @(posedge clk) begin
        if (write) words[write_address] <= write_word;
        if (read) read_word <= words[{read_slot, read_address}];
    end

    always @(posedge clk) begin
        if (commit) write_slot <= write_slot + 1'b1;
        if (free) read_slot <= read_slot + 1'b1;
        if (commit != free) packets <= packets + {{SLOT_BITS{free}}, 1'b1};
        if (rst) {write_slot, read_slot, packets} <= 0;
    end

    assign room      = !packets[SLOT_BITS];
    assign available = packets != 0;
endmodule

`default_nettype wire
