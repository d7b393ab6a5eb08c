// Keeps two received frames, for ctfp_ethernet_builder to copy from. One is the request that was
// last offered a cookie, and gives the addresses to which packets go. The other is the latest frame,
// from which an answer is made by swapping sender and receiver. A frame that comes while an answer is
// due is not stored, and is not answered.
//
// Addresses count from the frame's 42nd byte, where the payload of UDP begins, and wrap.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_frames (
    input wire clk,

    // From ctfp_ethernet_parser and ctfp_ethernet_lease
    input  wire       valid,
    input  wire [7:0] offset,
    input  wire [7:0] edited,
    input  wire       accepted,
    input  wire       is_arp,
    input  wire       is_ping,
    input  wire       wants_answer,
    input  wire       new_host,
    output reg        storing,

    // To ctfp_ethernet_builder
    output reg        answer_due,
    output reg  [1:0] answer_kind,
    output reg  [7:0] answer_last,  // the address of the last byte before the FCS
    input  wire       answering,    // else it reads the host's frame
    input  wire       answered,

    input  wire       step,
    input  wire [7:0] address,
    output reg  [7:0] data
);
    localparam [7:0] HEADER_BYTES = 42, FCS_BYTES = 4;

    (* no_rw_check *) reg [7:0] bytes[0:511];

    reg [7:0] late_offset, write_address;
    reg late_valid, writes, begins;
    reg spare, answer_half, read_half;  // halves of the memory; frames are stored in the spare one
    initial {storing, answer_due, answer_kind, answer_last, late_valid, writes, begins} = 0;
    initial {spare, answer_half} = 0;

    always @(posedge clk) begin
        {late_offset, late_valid} <= {offset, valid};
        begins        <= offset == 0;
        write_address <= late_offset - HEADER_BYTES;
        writes        <= late_valid && (begins ? !answer_due : storing);
        if (begins) storing <= !answer_due;
        if (writes) bytes[{spare, write_address}] <= edited;

        if (!answer_due) begin
            answer_kind <= {is_arp, is_ping};
            answer_last <= late_offset - (HEADER_BYTES + FCS_BYTES + 8'd1);
            answer_half <= spare;
        end
        if (accepted && storing && (is_arp || is_ping || wants_answer)) answer_due <= 1'b1;
        if (answered) answer_due <= 1'b0;
        if (accepted && new_host) spare <= !spare;

        read_half <= answering ? answer_half : !spare;
        if (step) data <= bytes[{read_half, address}];
    end
endmodule

`default_nettype wire
