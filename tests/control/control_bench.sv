// Two probes that take commands, behind one set of ports. `lean` picks the one that is heard.
`default_nettype none

module control_bench #(
    parameter TX_BYTES = 1  // of the probes, whose words leave a byte at a time
) (
    input  wire         clk,
    input  wire         rst,
    input  wire         lean,
    input  wire [  4:0] fire,
    input  wire [101:0] payload,
    input  wire [ 63:0] time_in,
    input  wire         flush,
    input  wire         trigger,
    input  wire [  7:0] rx_data,
    input  wire         rx_valid,
    output wire [  7:0] tx_data,
    output wire         tx_valid,
    output wire         may_pause,  // within a packet
    input  wire         tx_ready
);
    // Byte n is 7 n + 1.
    function automatic [8*70-1:0] metadata();
        for (int n = 0; n < 70; n++) metadata[8*n+:8] = 8'(7 * n + 1);
    endfunction

    wire [8*TX_BYTES-1:0] data[2];
    wire [TX_BYTES-1:0] last[2];
    wire [1:0] valid;
    int lane;

    wire word_ends = lane == TX_BYTES - 1 || last[lean][lane];

    always_ff @(posedge clk)
        if (rst) lane <= 0;
        else if (tx_valid && tx_ready) lane <= word_ends ? 0 : lane + 1;

    // The first has triggers and a ROM. The second has neither, takes its time from outside, and
    // is a flight recorder from reset. Sources 1 and 3 share an id, and 2 and 4 their bits.
    for (genvar p = 0; p < 2; p++) begin : probes
        localparam BYTES = p == 0 ? 70 : 0;

        ctfp_probe #(
            .SOURCES(5), .WIDTHS({16'd8, 16'd12, 16'd0, 16'd12, 16'd70}),
            .IDS({32'd40, 32'd1, 32'd2, 32'd1, 32'd0}), .GROUPS({16'd2, 16'd3, 16'd2, 16'd1, 16'd0}),
            .DEPTH(30), .PACKET_BYTES(512), .PACKETS(8), .FLUSH_TICKS(1024),
            .UUID(128'h00112233_4455_6677_8899_aabbccddeeff), .STREAM_ID(3), .INSTANCE_ID(9),
            .CONTROL(1), .TRIGGER_BITS(p == 0 ? 64 : 0), .TRIGGER_PIN(1 - p),
            .FLIGHT_RECORDER(p), .EXTERNAL_TIME(p), .TX_BYTES(TX_BYTES),
            .METADATA_BYTES(BYTES), .METADATA((p == 0 ? 8 * BYTES : 8)'(metadata()))
        ) probe (
            .domain_clk(1'b0),
            .tx_data(data[p]), .tx_last(last[p]), .tx_valid(valid[p]),
            .tx_ready(tx_ready && word_ends), .*
        );
    end

    assign tx_data   = data[lean][8*lane+:8];
    assign tx_valid  = valid[lean];
    assign may_pause = TX_BYTES > 1;
endmodule

`default_nettype wire
