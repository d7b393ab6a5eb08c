// The reply of docs/commands.md, read as a packet in the buffer is: each word twice, in order, and
// a cycle after `read`. All that never changes is in a ROM, and the rest is ORed in.
//
//   pages of the ROM, 16 words each:   | header | header | test pattern | metadata ...
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_reply #(
    // As in ctfp_probe
    parameter [  7:0] STREAM_ID      = 0,
    parameter [  7:0] INSTANCE_ID    = 0,
    parameter         TRIGGER_BITS   = 0,
    parameter         METADATA_BYTES = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,

    parameter [159:0] SIGNATURE = 0,  // as in ctfp_header_writer
    parameter         SLOT_BITS = 1   // log2 of PACKETS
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
    localparam [255:0] TEST_PATTERN = {
        128'h7FBFDFEF_F7FBFDFE_80402010_08040201, 128'h00FFFF00_FFFFFF00_0000FFFF_0000FF00
    };

    localparam HEADER_PAGES = 2;
    localparam integer METADATA_PAGES = (METADATA_BYTES + 31) / 32;
    localparam integer PAGES = HEADER_PAGES + 1 + METADATA_PAGES;
    localparam PAGE_BITS = $clog2(PAGES);
    localparam integer SIZE = METADATA_BYTES, TRIGGER_WORDS = TRIGGER_BITS / 32, SLOTS = SLOT_BITS;

    localparam [511:0] FIXED = {
        SLOTS[7:0], TRIGGER_WORDS[7:0], 240'd0, SIZE[15:0], STREAM_ID, 16'd0, VERSION,
        CONTENT_SIZE, PACKET_SIZE, INSTANCE_ID, REPLY_STREAM, SIGNATURE
    };

    localparam CHANGING_AT = 13, CHANGING_WORDS = 18;
    wire [16*CHANGING_WORDS-1:0] changing =
        {packets, trigger_time, now, dropped, 24'd0, state, tag, 8'd0};

    // Yosys copies a whole constant for each slice of it, so the ROM is filled a block at a time.
    localparam BLOCK_WORDS = 128, BLOCK_BITS = 16 * BLOCK_WORDS;
    localparam CONTENT_BITS = BLOCK_BITS + 8 * (METADATA_BYTES > 0 ? METADATA_BYTES : 1) + 768;
    localparam [CONTENT_BITS-1:0] CONTENT = {{BLOCK_BITS{1'b0}}, METADATA, TEST_PATTERN, FIXED};

    reg [15:0] rom[0:16*PAGES-1];

    genvar first;
    generate
        for (first = 0; first < 16 * PAGES; first = first + BLOCK_WORDS) begin : block
            localparam [BLOCK_BITS-1:0] BLOCK = CONTENT[16*first+:BLOCK_BITS];
            localparam WORDS = 16 * PAGES - first < BLOCK_WORDS ? 16 * PAGES - first : BLOCK_WORDS;
            integer i;

            initial for (i = 0; i < WORDS; i = i + 1) rom[first+i] = BLOCK[16*i+:16];
        end
    endgenerate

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
