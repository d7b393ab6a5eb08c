// The probe as area.sh measures it: four sources with 150 payload bits in all, and defaults
// otherwise. A shift register stands in for the design, so that every path into the probe starts
// at a flip-flop and the whole fits the pins of a small package.
`default_nettype none

module area_probe (
    input  wire         clk,
    input  wire         rst,
    input  wire [  3:0] fire,
    input  wire [149:0] payload,
    input  wire         flush,
    output wire [  7:0] tx_data,
    output wire         tx_last,
    output wire         tx_valid,
    input  wire         tx_ready
);
    ctfp_probe #(
        .SOURCES(4),
        .WIDTHS ({16'd11, 16'd27, 16'd43, 16'd69}),
        .UUID   (128'h5e1f0c3a_9b7d_4e62_a8c4_71d2f03b96e5)
    ) probe (
        .clk(clk), .rst(rst), .fire(fire), .payload(payload), .time_in(64'd0), .flush(flush),
        .domain_clk(1'b0), .trigger(1'b0), .rx_data(8'd0), .rx_valid(1'b0),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );
endmodule

module area_top (
    input  wire       clk,
    input  wire       serial_in,
    output reg  [9:0] pins
);
    reg  [156:0] inputs;
    wire [  9:0] outputs;

    always @(posedge clk) begin
        inputs <= {inputs[155:0], serial_in};
        pins   <= outputs;
    end

    // Kept apart, so that it is counted alone and shares no register with the shift register.
    (* keep_hierarchy *)
    area_probe measured (
        .clk(clk), .rst(inputs[156]), .tx_ready(inputs[155]), .flush(inputs[154]),
        .fire(inputs[153:150]), .payload(inputs[149:0]),
        .tx_data(outputs[7:0]), .tx_last(outputs[8]), .tx_valid(outputs[9])
    );
endmodule

`default_nettype wire
