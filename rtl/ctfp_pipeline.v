// The probe's stages, wired together. ctfp_core works these parameters out from the probe's.
//
//          rows        rows          chunks       words        words        bytes
//   intake ----> queue ----> encoder -----> packer ----> buffer ----> framer ----> skid
//
// With CONTROL, ctfp_control stands before the intake and between the buffer and the framer.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_pipeline #(
    // As in ctfp_encoder
    parameter                  SOURCES      = 1,
    parameter [16*SOURCES-1:0] WIDTHS       = 1,
    parameter [32*SOURCES-1:0] IDS          = 0,
    parameter [   SOURCES-1:0] BYTE_ALIGNED = 0,
    parameter [         159:0] SIGNATURE    = 0,
    parameter [           7:0] STREAM_ID    = 0,
    parameter [           7:0] INSTANCE_ID  = 0,
    parameter [32*SOURCES-1:0] OFFSETS      = 0,
    parameter                  PAYLOAD_BITS = 1,

    // As in ctfp_probe
    parameter CONTROL         = 0,
    parameter TRIGGER_BITS    = 0,
    parameter TRIGGER_PIN     = 0,
    parameter FLIGHT_RECORDER = 0,
    parameter METADATA_BYTES  = 0,
    parameter [8*(METADATA_BYTES > 0 ? METADATA_BYTES : 1)-1:0] METADATA = 0,

    parameter LOST_BITS         = 0,   // as in ctfp_drop_counter
    parameter WINDOW_BITS       = 20,  // log2 of FLUSH_TICKS
    parameter ROW_ADDRESS_BITS  = 8,   // log2 of the rows in the queue
    parameter WORD_ADDRESS_BITS = 9,   // log2 of the 16-bit words in the largest packet
    parameter SLOT_BITS         = 1,   // log2 of PACKETS
    parameter FULL_WORDS        = 256  // a packet with this many words takes no more events
) (
    input wire clk,
    input wire rst,

    input wire [     SOURCES-1:0] fire,
    input wire [PAYLOAD_BITS-1:0] payload,
    input wire                    clash,
    input wire [            63:0] now,  // of the events that reach the intake in this cycle
    input wire                    flush,
    input wire                    trigger,

    // With ctfp_domains
    output wire [                        SOURCES-1:0] enabled,
    output wire [                        SOURCES-1:0] awaited,
    output wire                                       passing,
    input  wire                                       gap,
    input  wire [(LOST_BITS > 0 ? LOST_BITS : 1)-1:0] lost,

    input wire [7:0] rx_data,
    input wire       rx_valid,

    output wire [7:0] tx_data,
    output wire       tx_last,
    output wire       tx_valid,
    input  wire       tx_ready
);
    localparam TIMESTAMP_BEGIN_AT = 48 * 8;  // where closing a packet leaves the packer

    wire gated_clash, gated_flush, holding, owes_row;
    wire empty, last_place, push, row_cut, head_cut, head_valid, retire;
    wire [SOURCES-1:0] gated_fire, row_fired, head_fired;
    wire [63:0] row_time, head_time, discarded;
    wire [PAYLOAD_BITS-1:0] gated_payload, row_payload, head_payload;

    ctfp_intake #(
        .SOURCES(SOURCES), .PAYLOAD_BITS(PAYLOAD_BITS), .LOST_BITS(LOST_BITS),
        .WINDOW_BITS(WINDOW_BITS)
    ) intake (
        .clk(clk), .rst(rst), .fire(gated_fire), .payload(gated_payload), .clash(gated_clash),
        .now(now), .flush(gated_flush), .holding(holding), .gap(gap), .lost(lost),
        .empty(empty), .last_place(last_place), .push(push), .row_cut(row_cut),
        .row_fired(row_fired), .row_time(row_time), .row_payload(row_payload),
        .discarded(discarded), .owes_row(owes_row)
    );

    ctfp_queue #(.WIDTH(PAYLOAD_BITS + 64 + SOURCES + 1), .ADDRESS_BITS(ROW_ADDRESS_BITS)) queue (
        .clk(clk), .rst(rst),
        .push(push), .row({row_payload, row_time, row_fired, row_cut}),
        .empty(empty), .last_place(last_place),
        .head({head_payload, head_time, head_fired, head_cut}), .head_valid(head_valid),
        .retire(retire)
    );

    wire chunk_valid, chunk_align, chunk_rewind, full, room, commit, closing;
    wire [47:0] packet_seq_num;
    wire [15:0] chunk, content_size;
    wire [4:0] chunk_bits;

    ctfp_encoder #(
        .SOURCES(SOURCES), .WIDTHS(WIDTHS), .IDS(IDS), .BYTE_ALIGNED(BYTE_ALIGNED),
        .SIGNATURE(SIGNATURE), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID),
        .OFFSETS(OFFSETS), .PAYLOAD_BITS(PAYLOAD_BITS)
    ) encoder (
        .clk(clk), .rst(rst),
        .head_valid(head_valid), .head_cut(head_cut), .head_fired(head_fired),
        .head_time(head_time), .head_payload(head_payload), .retire(retire), .discarded(discarded),
        .chunk_valid(chunk_valid), .chunk(chunk), .chunk_bits(chunk_bits),
        .chunk_align(chunk_align), .chunk_rewind(chunk_rewind),
        .full(full), .content_size(content_size), .room(room), .commit(commit),
        .closing(closing), .packet_seq_num(packet_seq_num)
    );

    wire write, any_stored, free_stored, available, read, free;
    wire [SLOT_BITS:0] stored;
    wire [SLOT_BITS-1:0] write_slot;
    wire [SLOT_BITS+WORD_ADDRESS_BITS-1:0] write_address;
    wire [WORD_ADDRESS_BITS-1:0] read_address;
    wire [15:0] write_word, stored_word, read_word;

    ctfp_packer #(
        .WORD_ADDRESS_BITS(WORD_ADDRESS_BITS), .SLOT_BITS(SLOT_BITS),
        .START(TIMESTAMP_BEGIN_AT), .FULL_WORDS(FULL_WORDS)
    ) packer (
        .clk(clk), .rst(rst),
        .chunk_valid(chunk_valid), .chunk(chunk), .chunk_bits(chunk_bits),
        .chunk_align(chunk_align), .chunk_rewind(chunk_rewind),
        .full(full), .content_size(content_size),
        .write_slot(write_slot), .write(write), .write_address(write_address),
        .write_word(write_word)
    );

    ctfp_buffer #(.WORD_ADDRESS_BITS(WORD_ADDRESS_BITS), .SLOT_BITS(SLOT_BITS)) buffer (
        .clk(clk), .rst(rst),
        .room(room), .write_slot(write_slot), .write(write), .write_address(write_address),
        .write_word(write_word), .commit(commit),
        .packets(stored), .available(any_stored), .read(read), .read_address(read_address),
        .read_word(stored_word), .free(free_stored)
    );

    generate
        if (CONTROL != 0) begin : controlled
            ctfp_control #(
                .SOURCES(SOURCES), .WIDTHS(WIDTHS), .IDS(IDS),
                .SIGNATURE(SIGNATURE), .STREAM_ID(STREAM_ID), .INSTANCE_ID(INSTANCE_ID),
                .TRIGGER_BITS(TRIGGER_BITS), .TRIGGER_PIN(TRIGGER_PIN),
                .FLIGHT_RECORDER(FLIGHT_RECORDER),
                .METADATA_BYTES(METADATA_BYTES), .METADATA(METADATA),
                .OFFSETS(OFFSETS), .ROW_BITS(PAYLOAD_BITS), .SLOT_BITS(SLOT_BITS)
            ) control (
                .clk(clk), .rst(rst), .rx_data(rx_data), .rx_valid(rx_valid),
                .fire(fire), .row(payload), .clash(clash), .flush(flush), .trigger(trigger),
                .gated_fire(gated_fire), .gated_row(gated_payload), .gated_clash(gated_clash),
                .gated_flush(gated_flush), .holding(holding),
                .enabled(enabled), .awaited(awaited), .passing(passing),
                .now(now), .discarded(discarded), .packet_seq_num(packet_seq_num),
                .packing(owes_row || !empty || closing), .commit(commit),
                .stored(stored), .stored_word(stored_word), .free_stored(free_stored),
                .available(available), .read(read), .read_address(read_address[5:0]),
                .read_word(read_word), .free(free)
            );

            wire unused_any_stored = any_stored;
        end else begin : free_running
            assign {gated_fire, gated_payload, gated_clash} = {fire, payload, clash};
            assign {gated_flush, holding} = {flush, 1'b0};
            assign {enabled, passing, awaited} = {{SOURCES + 1{1'b1}}, {SOURCES{1'b0}}};
            assign {available, read_word, free_stored} = {any_stored, stored_word, free};

            wire unused_control =
                &{trigger, rx_data, rx_valid, owes_row, closing, packet_seq_num, stored};
        end
    endgenerate

    wire [7:0] out_data;
    wire out_last, out_valid, out_ready;

    ctfp_framer #(.WORD_ADDRESS_BITS(WORD_ADDRESS_BITS)) framer (
        .clk(clk), .rst(rst),
        .available(available), .read(read), .read_address(read_address), .read_word(read_word),
        .free(free),
        .out_data(out_data), .out_last(out_last), .out_valid(out_valid), .out_ready(out_ready)
    );

    ctfp_skid #(.WIDTH(9)) skid (
        .clk(clk), .rst(rst),
        .in_data({out_last, out_data}), .in_valid(out_valid), .in_ready(out_ready),
        .out_data({tx_last, tx_data}), .out_valid(tx_valid), .out_ready(tx_ready)
    );
endmodule

`default_nettype wire
