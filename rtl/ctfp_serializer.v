// Turns the ring's words into the bytes of events. It gives each event the id of its source, and
// the bits of its timestamp that the ring leaves out since they are the same throughout a packet.
//
//   `wanted` -> the word is fetched -> the byte is picked, and `data` has it
//
// All moves in the cycles with `ready` high. `data` is 0 where no byte was wanted.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_serializer #(
    // As in ctfp_core
    parameter                  SOURCES     = 1,
    parameter [32*SOURCES-1:0] IDS         = 0,
    parameter [16*SOURCES-1:0] BYTES       = 5,
    parameter                  EVENT_WORDS = 1,
    parameter                  SOURCE_BITS = 1,
    parameter                  STAMP_BITS  = 27
) (
    input wire clk,
    input wire rst,
    input wire ready,

    input  wire        wanted,
    input  wire [26:0] packet_begin,
    output wire [ 7:0] data,

    // To ctfp_ring
    output wire        fetch,
    input  wire [63:0] fetched
);
    function [16*SOURCES-1:0] bytes_but_two(input integer sources);
        integer s;
        for (s = 0; s < sources; s = s + 1) bytes_but_two[16*s+:16] = BYTES[16*s+:16] - 16'd2;
    endfunction

    function any_id_from(input [31:0] least);
        integer s;
        begin
            any_id_from = 1'b0;
            for (s = 0; s < SOURCES; s = s + 1) if (IDS[32*s+:32] >= least) any_id_from = 1'b1;
        end
    endfunction

    localparam HAS_BYTE_IDS = any_id_from(30);
    localparam COUNT_BITS = $clog2(8 * EVENT_WORDS + (HAS_BYTE_IDS ? 4 : 0));
    localparam [31:0] STORED = {{27 - STAMP_BITS{1'b0}}, {STAMP_BITS{1'b1}}, 5'd0};

    reg  [SOURCE_BITS-1:0] source;  // from an event's second byte on
    wire [COUNT_BITS-1:0] last_but_one;
    wire [31:0] id;
    wire [4:0] tag;
    wire id_in_byte, id_in_word;

    ctfp_table #(
        .ROWS(SOURCES), .VALUES(bytes_but_two(SOURCES)), .ROW_BITS(SOURCE_BITS), .WIDTH(COUNT_BITS)
    ) length_of (.row(source), .value(last_but_one));
    ctfp_event_id #(.SOURCES(SOURCES), .IDS(IDS), .SOURCE_BITS(SOURCE_BITS)) id_of (
        .source(source), .tag(tag), .id(id), .in_byte(id_in_byte), .in_word(id_in_word)
    );

    // The byte that is being picked
    reg [COUNT_BITS-1:0] count;
    reg [2:0] own_lane;
    reg [3:0] in_header, in_id;  // which byte of it
    reg active, last;
    integer b;

    wire [2:0] lane = HAS_BYTE_IDS ? own_lane : count[2:0];
    wire starts = !active || last;

    assign fetch = ready && wanted && (starts || &lane);

    always @(posedge clk) begin
        if (ready) begin
            active    <= wanted;
            count     <= starts ? 0 : count + 1'b1;
            last      <= !starts && count == last_but_one;
            in_header <= {in_header[2:0], wanted && starts};
            in_id     <= {in_id[2:0] & {3{id_in_word}}, in_header[3] && (id_in_byte || id_in_word)};
            own_lane  <= starts ? 3'd0 : own_lane + {2'd0, in_id == 0};
            if (in_header[0])
                for (b = 0; b < SOURCE_BITS; b = b + 1) source[b] <= fetched[b<5?b : 36-b];
        end
        if (rst) {active, in_header, in_id, source} <= 0;
    end

    // The byte that has been picked
    reg [7:0] picked, added, kept;
    reg [3:0] was_header, was_id;
    wire [31:0] unstored = {packet_begin, tag} & ~STORED;
    integer i;

    always @(posedge clk)
        if (ready) begin
            picked <= active && in_id == 0 ? fetched[8*lane+:8] : 8'd0;
            {was_header, was_id} <= {in_header, in_id};
        end

    always @* begin
        {kept, added} = 16'hFF00;
        for (i = 0; i < 4; i = i + 1) begin
            if (was_header[i]) {kept, added} = {kept & STORED[8*i+:8], added | unstored[8*i+:8]};
            if (was_id[i]) added = added | id[8*i+:8];
        end
    end

    assign data = picked & kept | added;
endmodule

`default_nettype wire
