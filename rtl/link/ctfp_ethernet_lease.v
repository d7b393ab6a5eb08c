// Decides which host gets the probe's packets, and passes on its commands. A request's UDP payload
// is "ctf", a type, a cookie of four bytes, four bytes for the answer, and any commands.
//
//   Type       The link is free                  It is leased
//   ASK        answers OFFER, with a new cookie  the right cookie renews; another gets BUSY
//   COMMANDS   the right cookie takes the lease  the right cookie renews
//   LEAVE                                        the right cookie frees it
//
// Packets go where the cookie went, and only once it has come back. So a request with a forged
// sender gets that sender one answer of its own size. A wrong cookie cancels an offer, which leaves
// one guess at each. No answer passes for a request, so two links cannot keep each other talking.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_ethernet_lease #(
    parameter LEASE_BITS = 26
) (
    input wire clk,

    // From ctfp_ethernet_parser
    input wire [7:0] data,
    input wire       valid,
    input wire [7:0] offset,
    input wire       is_request,
    input wire       accepted,

    // With ctfp_ethernet_frames
    input  wire       storing,
    output reg  [7:0] edited,        // `data` as the answer has it, two cycles later
    output wire       wants_answer,  // these two count with `accepted`
    output wire       new_host,

    output reg leased,

    // Commands do not wait for the FCS, as each has a CRC of its own.
    output wire [7:0] command,
    output reg        command_valid
);
    localparam [1:0] ASK = 1, COMMANDS = 2, LEAVE = 3;
    localparam [7:0] OFFER = 4, BUSY = 5;
    localparam [7:0] LENGTH_AT = 39, TYPE_AT = 45;  // in the frame

    reg [31:0] noise, cookie;
    reg [7:0] seen, cookie_byte;
    reg [1:0] kind;
    reg moved, at_start, at_length, at_type, in_cookie, in_answer, in_commands, at_field_end;
    initial {noise, cookie, seen, moved, at_type, in_cookie, in_answer, in_commands} = 0;

    wire [1:0] lane = offset[1:0];

    always @(posedge clk) begin
        // An LFSR that never rests, and that all traffic stirs
        noise <= {noise[30:0], ~^{noise[31], noise[21], noise[1:0], moved && seen[0]}};

        {seen, moved} <= {data, valid};
        cookie_byte   <= cookie[8*lane+:8];
        at_start      <= offset == 0;
        at_length     <= valid && offset == LENGTH_AT;
        at_type       <= valid && offset == TYPE_AT;
        at_field_end  <= valid && lane == TYPE_AT[1:0];
        if (at_field_end)
            {in_commands, in_answer, in_cookie} <= {in_commands || in_answer, in_cookie, at_type};
        if (at_start) {in_commands, in_answer, in_cookie} <= 0;
    end

    // `left` is the UDP length less the bytes since it, and so is under 8 after the payload.
    reg [7:0] left;

    reg offered;   // `cookie` has gone out, and is still good
    reg is_wrong;  // this request does not have it
    reg was_free;  // as this request began
    reg offers;    // this request gets a new cookie
    reg draws;     // which is drawn now
    reg [LEASE_BITS:0] age;
    initial {left, offered, is_wrong, was_free, offers, draws, leased, age, command_valid} = 0;

    wire in_payload = |left[7:3];
    wire in_request = is_request && moved;
    reg renews, leaves;
    initial {renews, leaves} = 0;

    assign command      = edited;
    assign wants_answer = is_request && kind == ASK && (was_free || is_wrong);
    assign new_host     = is_request && offers;

    always @(posedge clk) begin
        if (at_length || moved && in_payload) left <= at_length ? seen + 8'd1 : left - 1'b1;
        if (at_type) begin
            kind     <= seen[1:0];
            was_free <= !leased;
            offers   <= !leased && seen[1:0] == ASK && storing;
            is_wrong <= !offered;
        end
        if (in_cookie && moved && seen != cookie_byte) is_wrong <= 1'b1;

        // By the cookie's second byte, `is_request` has taken in the type.
        draws <= in_request && in_cookie && offers && lane == TYPE_AT[1:0] + 2'd3;
        if (draws) cookie <= noise;

        edited <= !is_request ? seen : at_type ? (leased ? BUSY : OFFER)
                : in_answer && offers ? cookie_byte : seen;
        command_valid <= in_request && in_commands && in_payload && kind == COMMANDS && !is_wrong;

        renews <= accepted && is_request && !is_wrong && (kind == COMMANDS || kind == ASK && !was_free);
        leaves <= accepted && is_request && (is_wrong ? was_free && kind != ASK : kind == LEAVE);
        if (draws || leaves) offered <= 1'b0;
        if (accepted && new_host) offered <= 1'b1;

        age    <= renews ? 0 : age + 1'b1;
        leased <= renews || leased && !leaves && !age[LEASE_BITS];
    end
endmodule

`default_nettype wire
