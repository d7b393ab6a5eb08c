// The reply of docs/commands.md, read as a packet in the buffer is: each word twice, in order, and
// a cycle after `read`. All that never changes is in a ROM, and the rest is ORed in.
//
//   pages of the ROM, 16 words each:   | header | header | test pattern | metadata ...
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_reply #(
    // As in ctfp_probe
    parameter [127:0] UUID           = 0,
    parameter [  7:0] STREAM_ID      = 0,
    parameter [  7:0] INSTANCE_ID    = 0,
    parameter         TRIGGER_BITS   = 0,
    parameter         METADATA_BYTES = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,

    parameter SLOT_BITS = 1  // log2 of PACKETS
) (
    input wire clk,
    input wire rst,

    input wire [15:0] page,
    input wire [ 7:0] tag,
    input wire [ 7:0] state,
    input wire [63:0] dropped,
    input wire [63:0] now,
    input wire [63:0] trigger_time,
    input wire [47:0] packets,

    input  wire        read,
    input  wire [ 5:0] address,
    output wire [15:0] word
);
    localparam [7:0] VERSION = 1, REPLY_STREAM = 255;
    localparam [15:0] PACKET_SIZE = 800, CONTENT_SIZE = 768;
    localparam [31:0] MAGIC = 32'hC1FC1FC1;
    localparam [255:0] TEST_PATTERN = {
        128'h7FBFDFEF_F7FBFDFE_80402010_08040201, 128'h00FFFF00_FFFFFF00_0000FFFF_0000FF00
    };

    localparam HEADER_PAGES = 2;
    localparam integer METADATA_PAGES = (METADATA_BYTES + 31) / 32;
    localparam integer PAGES = HEADER_PAGES + 1 + METADATA_PAGES;
    localparam PAGE_BITS = $clog2(PAGES);
    localparam integer SIZE = METADATA_BYTES, TRIGGER_WORDS = TRIGGER_BITS / 32, SLOTS = SLOT_BITS;

    function [127:0] first_byte_lowest(input [127:0] bytes);
        integer i;
        for (i = 0; i < 16; i = i + 1) first_byte_lowest[8*i+:8] = bytes[8*(15-i)+:8];
    endfunction

    localparam [511:0] FIXED = {
        SLOTS[7:0], TRIGGER_WORDS[7:0], 240'd0, SIZE[15:0], STREAM_ID, 16'd0, VERSION,
        CONTENT_SIZE, PACKET_SIZE, INSTANCE_ID, REPLY_STREAM, first_byte_lowest(UUID), MAGIC
    };

    localparam CHANGING_AT = 13, CHANGING_WORDS = 18;
    wire [16*CHANGING_WORDS-1:0] changing =
        {packets, trigger_time, now, dropped, 24'd0, state, tag, 8'd0};

    localparam CONTENT_BITS = 256 + 8 * (METADATA_BYTES > 0 ? METADATA_BYTES : 1) + 256 + 512;
    localparam [CONTENT_BITS-1:0] CONTENT = {256'd0, METADATA, TEST_PATTERN, FIXED};

    reg [15:0] rom[0:16*PAGES-1];
    integer i;

    initial for (i = 0; i < 16 * PAGES; i = i + 1) rom[i] = CONTENT[16*i+:16];

    // A page past the end is never read, so that a simulation has no x to send.
    localparam [PAGE_BITS-1:0] FIRST_PAGE = HEADER_PAGES;
    wire [PAGE_BITS-1:0] asked = page[PAGE_BITS-1:0];
    wire [15:0] unused_page = page;

    reg [PAGE_BITS-1:0] rom_page;
    reg [15:0] fixed_word, changing_word;

    // Which changing word is being read, one bit each: that is quicker than the address.
    reg [CHANGING_WORDS-1:0] step;
    reg second_read;
    reg [15:0] selected;
    integer k;

    always @(posedge clk) begin
        if (read) second_read <= !second_read;
        if (read && second_read) step <= {step[CHANGING_WORDS-2:0], address == CHANGING_AT - 1};
        if (rst) {second_read, step} <= 0;
    end

    always @* begin
        selected = 0;
        for (k = 0; k < CHANGING_WORDS; k = k + 1)
            selected = selected | changing[16*k+:16] & {16{step[k]}};
    end

    wire [PAGE_BITS-1:0] page_now = address[5] ? rom_page : {{PAGE_BITS - 1{1'b0}}, address[4]};

    always @(posedge clk) begin
        rom_page <= asked > METADATA_PAGES[PAGE_BITS-1:0] ? FIRST_PAGE : FIRST_PAGE + asked;
        if (read) begin
            fixed_word    <= rom[{page_now, address[3:0]}];
            changing_word <= selected;
        end
    end

    assign word = fixed_word | changing_word;
endmodule

`default_nettype wire
