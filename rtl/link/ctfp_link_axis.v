// Gives the probe's packets to a transport of your own as an AXI4-Stream, a frame each, and takes the
// host's commands from another. Both are in `clk`.
//
// `rst` does not reach the streams, so it breaks none of their rules. A packet that it cuts short
// still ends with `tlast`: each word waits here until the next has come, or none will.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_link_axis #(
    parameter BYTES = 1  // of both streams: the probe's TX_BYTES
) (
    input wire clk,
    input wire rst,

    // The probe's side
    input  wire [8*BYTES-1:0] tx_data,
    input  wire [  BYTES-1:0] tx_last,
    input  wire               tx_valid,
    output wire               tx_ready,
    output reg  [        7:0] rx_data,
    output reg                rx_valid,

    // Only a frame's last word can be partly kept, from its lowest byte up.
    output reg  [8*BYTES-1:0] m_axis_tdata,
    output reg  [  BYTES-1:0] m_axis_tkeep,
    output reg                m_axis_tlast,
    output reg                m_axis_tvalid,
    input  wire               m_axis_tready,

    // Commands need no frames, and any bytes may be left out.
    input  wire [8*BYTES-1:0] s_axis_tdata,
    input  wire [  BYTES-1:0] s_axis_tkeep,
    input  wire               s_axis_tvalid,
    output wire               s_axis_tready
);
    reg [8*BYTES-1:0] word;
    reg [BYTES-1:0] keep;
    reg is_waiting, ends;

    wire is_free = m_axis_tready || !m_axis_tvalid;
    wire comes = tx_valid && tx_ready;
    wire leaves = is_waiting && is_free && (ends || comes);

    assign tx_ready = !rst && (is_free || !is_waiting);

    initial {is_waiting, m_axis_tvalid} = 0;

    always @(posedge clk) begin
        if (comes) {word, keep, ends} <= {tx_data, tx_last | tx_last - 1'b1, |tx_last};
        if (rst) ends <= 1'b1;
        if (comes || leaves) is_waiting <= comes;
        if (is_free) {m_axis_tdata, m_axis_tkeep, m_axis_tlast} <= {word, keep, ends};
        if (is_free) m_axis_tvalid <= leaves;
    end

    // A word of commands stays on the bus while its bytes are taken in turn.
    localparam LANE_BITS = BYTES > 1 ? $clog2(BYTES) : 1;

    reg [LANE_BITS-1:0] lane;
    initial lane = 0;

    assign s_axis_tready = BYTES == 1 || &lane;

    always @(posedge clk) begin
        lane     <= s_axis_tvalid && BYTES > 1 ? lane + 1'b1 : 0;
        rx_data  <= s_axis_tdata[8*lane+:8];
        rx_valid <= s_axis_tvalid && s_axis_tkeep[lane] && !rst;
    end
endmodule

`default_nettype wire
