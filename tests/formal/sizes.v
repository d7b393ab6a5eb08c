// The sizes in a packet's header are those of its events, and it fits its slot of the buffer. This
// is the whole of ctfp_probe, but the solver drives the intake, the queue and the buffer.
`default_nettype none
`include "plain_counter.vh"

module sizes_proof #(
    // Source 1 is aligned, and source 2 has the extended header.
    parameter WIDTH_0      = 0,
    parameter WIDTH_1      = 24,
    parameter WIDTH_2      = 13,
    parameter PACKET_BYTES = 128
) (
    input wire clk,
    input wire rst,
    input wire [WIDTH_0+WIDTH_1+WIDTH_2-1:0] payload
);
    localparam ADDRESS_BITS = $clog2(PACKET_BYTES / 2);
    localparam HEADER_BITS = 448, TIMESTAMP_BEGIN_AT = 384, CRC_BITS = 32;
    localparam PACKET_SIZE_WORD = 11, CONTENT_SIZE_WORD = 12;

    ctfp_probe #(
        .SOURCES(3), .WIDTHS({WIDTH_2[15:0], WIDTH_1[15:0], WIDTH_0[15:0]}),
        .IDS({32'd99, 32'd1, 32'd0}), .BYTE_ALIGNED(3'b010), .PACKET_BYTES(PACKET_BYTES)
    ) dut (
        .clk(clk), .rst(rst), .domain_clk(1'b0), .fire(3'd0), .payload(payload), .time_in(64'd0),
        .flush(1'b0), .trigger(1'b0), .rx_data(8'd0), .rx_valid(1'b0), .tx_ready(1'b0)
    );

    (* hierconn *) wire \dut.checked.core.pipeline.encoder.start_open ;
    (* hierconn *) wire \dut.checked.core.pipeline.encoder.start_close ;
    (* hierconn *) wire [2:0] \dut.checked.core.pipeline.encoder.start_event ;
    (* hierconn *) wire \dut.checked.core.pipeline.chunk_valid ;
    (* hierconn *) wire \dut.checked.core.pipeline.chunk_align ;
    (* hierconn *) wire \dut.checked.core.pipeline.chunk_rewind ;
    (* hierconn *) wire [15:0] \dut.checked.core.pipeline.chunk ;
    (* hierconn *) wire [15:0] \dut.checked.core.pipeline.write_word ;
    (* hierconn *) wire [4:0] \dut.checked.core.pipeline.chunk_bits ;
    (* hierconn *) wire \dut.checked.core.pipeline.write , \dut.checked.core.pipeline.commit ;
    (* hierconn *) wire [ADDRESS_BITS:0] \dut.checked.core.pipeline.write_address ;

    wire opens = \dut.checked.core.pipeline.encoder.start_open ;
    wire closes = \dut.checked.core.pipeline.encoder.start_close ;
    wire [2:0] starts = \dut.checked.core.pipeline.encoder.start_event ;
    wire commit = \dut.checked.core.pipeline.commit ;
    wire [ADDRESS_BITS-1:0] address = \dut.checked.core.pipeline.write_address ;
    wire [4:0] chunk_bits = \dut.checked.core.pipeline.chunk_bits ;
    wire aligns = \dut.checked.core.pipeline.chunk_align ;
    wire rewinds = \dut.checked.core.pipeline.chunk_rewind ;

    // The packet's bits by docs/wire-format.md, and the two words of it that the buffer has.
    reg was_reset = 1'b0;
    reg [15:0] bits, size, packet_size, content_size;
    wire [15:0] padded = size + 15 & ~15;

    always @(posedge clk) begin
        if (opens) bits <= HEADER_BITS;
        if (starts[0]) bits <= bits + 32 + WIDTH_0;
        if (starts[1]) bits <= (bits + 32 + 7 & ~7) + WIDTH_1;
        if (starts[2]) bits <= bits + 101 + WIDTH_2;
        if (closes) {size, bits} <= {bits, TIMESTAMP_BEGIN_AT[15:0]};
        if (rst) {was_reset, bits} <= {1'b1, TIMESTAMP_BEGIN_AT[15:0]};

        if (\dut.checked.core.pipeline.write ) begin
            if (address == PACKET_SIZE_WORD) packet_size <= \dut.checked.core.pipeline.write_word ;
            if (address == CONTENT_SIZE_WORD)
                content_size <= \dut.checked.core.pipeline.write_word ;
        end
    end

    // The accounting proof shows that there is a job for every row.
    (* hierconn *) wire \dut.checked.core.pipeline.head_valid ;
    (* hierconn *) wire \dut.checked.core.pipeline.encoder.busy ;
    (* hierconn *) wire \dut.checked.core.pipeline.encoder.sequencer.packet_open ;

    wire busy = \dut.checked.core.pipeline.encoder.busy ;
    wire is_open = \dut.checked.core.pipeline.encoder.sequencer.packet_open ;

    always @*
        if (\dut.checked.core.pipeline.head_valid && !busy && is_open)
            assume (closes || starts != 0);

    always @* if (was_reset) begin
        fits_its_slot: assert (bits <= 8 * PACKET_BYTES - CRC_BITS);
        has_its_content_size: assert (!commit || content_size == size);
        has_its_packet_size: assert (!commit || packet_size == padded + CRC_BITS);

        // What the packer's and the framer's proofs assume
        is_a_whole_header_at_least: assert (!commit || size >= HEADER_BITS);
        chunks_are_clean: assert (chunk_bits <= 16 && (\dut.checked.core.pipeline.chunk_valid
            ? \dut.checked.core.pipeline.chunk >> chunk_bits == 0
            : {chunk_bits, aligns, rewinds} == 0));
        moves_are_empty: assert (!aligns && !rewinds || chunk_bits == 0 && aligns != rewinds);

        ends_within_a_word: cover (commit && size[3:0] != 0);
    end

`ifndef CONTRACT_ONLY
    (* hierconn *) wire \dut.checked.core.pipeline.closing ;
    (* hierconn *) wire [20:0] \dut.checked.core.pipeline.encoder.header_writer.field_step ;
    (* hierconn *) wire [3:0] \dut.checked.core.pipeline.encoder.header_writer.time_step ;
    (* hierconn *) wire [WORDS_0-1:0] \dut.checked.core.pipeline.encoder.source[0].writer.step ;
    (* hierconn *) wire [WORDS_1-1:0] \dut.checked.core.pipeline.encoder.source[1].writer.step ;
    (* hierconn *) wire [WORDS_2-1:0] \dut.checked.core.pipeline.encoder.source[2].writer.step ;
    (* hierconn *) wire [ADDRESS_BITS+3:0] \dut.checked.core.pipeline.packer.position ;
    (* hierconn *) wire [15:0] \dut.checked.core.pipeline.content_size ;

    localparam WORDS_0 = 2 + (WIDTH_0 + 15) / 16;
    localparam WORDS_1 = 3 + (WIDTH_1 + 15) / 16;
    localparam WORDS_2 = 7 + (WIDTH_2 + 15) / 16;

    // The cycle that each job is in, as one bit among zeros.
    reg [3:0] opening;
    reg [26:0] closing;
    reg [WORDS_0-1:0] event_0;
    reg [WORDS_1-1:0] event_1;
    reg [WORDS_2-1:0] event_2;
    reg [1:0] was_idle;
    reg [31:0] earlier_bits;

    wire [15:0] position = \dut.checked.core.pipeline.packer.position ;
    wire is_running = {opening, closing[24:0], event_0, event_1, event_2} != 0;
    integer age;

    always @(posedge clk) begin
        opening      <= {opening, opens};
        closing      <= {closing, closes};
        event_0      <= {event_0, starts[0]};
        event_1      <= {event_1, starts[1]};
        event_2      <= {event_2, starts[2]};
        was_idle     <= {was_idle, !is_running};
        earlier_bits <= {earlier_bits, bits};
        if (rst) {opening, closing, event_0, event_1, event_2, was_idle} <= 0;
    end

    always @* if (was_reset) begin
        assert ($onehot0({opening, closing, event_0, event_1, event_2}) && busy == is_running);
        assert (\dut.checked.core.pipeline.encoder.header_writer.field_step == closing[20:0]);
        assert (\dut.checked.core.pipeline.encoder.header_writer.time_step
                == (opening | closing[24:21]));
        assert (\dut.checked.core.pipeline.encoder.source[0].writer.step == event_0);
        assert (\dut.checked.core.pipeline.encoder.source[1].writer.step == event_1);
        assert (\dut.checked.core.pipeline.encoder.source[2].writer.step == event_2);
        assert (\dut.checked.core.pipeline.closing == |closing[26:2] && commit == closing[26]);

        assert (is_open ? bits >= HEADER_BITS && closing == 0 : bits == TIMESTAMP_BEGIN_AT);
        if (was_idle[1]) assert (position == earlier_bits[31:16]);
        if (closing != 0) assert (size >= HEADER_BITS && size <= 8 * PACKET_BYTES - CRC_BITS);
        if (closing[26:3] != 0) assert (\dut.checked.core.pipeline.content_size == size);
        for (age = 3; age < 27; age = age + 1)
            if (closing[age]) assert (position == 16 * (age - 3));
        if (closing[26:18] != 0) assert (content_size == size && packet_size == padded + CRC_BITS);
    end
`endif
endmodule
