// Lays the payloads of each group of sources over one another, so that a group takes only as much
// of a row as its widest member. `clash` is high in a cycle in which two of one group fire, and
// `row` is then of no use. A source that is alone in its group goes straight through.
`default_nettype none
// verilator lint_off TIMESCALEMOD

module ctfp_overlay #(
    // As in ctfp_probe
    parameter                  SOURCES = 1,
    parameter [16*SOURCES-1:0] WIDTHS  = 1,
    parameter [16*SOURCES-1:0] GROUPS  = 0,

    parameter [32*SOURCES-1:0] OFFSETS      = 0,  // where each source's bits lie in `payload`
    parameter [32*SOURCES-1:0] ROW_OFFSETS  = 0,  // and in `row`
    parameter                  PAYLOAD_BITS = 1,
    parameter                  ROW_BITS     = 1
) (
    input  wire [     SOURCES-1:0] fire,
    input  wire [PAYLOAD_BITS-1:0] payload,
    output wire [    ROW_BITS-1:0] row,
    output wire                    clash
);
    // The other sources of its group.
    function [SOURCES-1:0] mates(input integer of);
        integer t;
        for (t = 0; t < SOURCES; t = t + 1)
            mates[t] = t != of && GROUPS[16*t+:16] == GROUPS[16*of+:16];
    endfunction

    // The last of `among` that is below `limit` and has a payload, or -1.
    function integer last_with_bits(input [SOURCES-1:0] among, input integer limit);
        integer t;
        begin
            last_with_bits = -1;
            for (t = 0; t < limit; t = t + 1)
                if (among[t] && WIDTHS[16*t+:16] != 0) last_with_bits = t;
        end
    endfunction

    function integer widest(input [SOURCES-1:0] among, input integer own_width);
        integer t;
        begin
            widest = own_width;
            for (t = 0; t < SOURCES; t = t + 1)
                if (among[t] && {16'd0, WIDTHS[16*t+:16]} > widest)
                    widest = {16'd0, WIDTHS[16*t+:16]};
        end
    endfunction

    wire [SOURCES-1:0] clashes;
    assign clash = |clashes;

    genvar s;
    generate
        for (s = 0; s < SOURCES; s = s + 1) begin : source
            localparam [SOURCES-1:0] MATES = mates(s);
            localparam integer WIDTH = {16'd0, WIDTHS[16*s+:16]};
            localparam integer BITS = widest(MATES, WIDTH);
            localparam integer EARLIER = last_with_bits(MATES, s);

            assign clashes[s] = fire[s] && |(fire & MATES);

            // A chain of choices, of which the group's last goes into the row.
            if (WIDTH > 0) begin : link
                wire [BITS-1:0] own = {{BITS - WIDTH{1'b0}}, payload[OFFSETS[32*s+:32]+:WIDTH]};
                wire [BITS-1:0] chosen;

                if (EARLIER < 0) begin : first
                    assign chosen = own;
                end else begin : later
                    assign chosen = fire[s] ? own : source[EARLIER].link.chosen;
                end
                if (last_with_bits(MATES, SOURCES) < s) begin : last
                    assign row[ROW_OFFSETS[32*s+:32]+:BITS] = chosen;
                end
            end
        end

        if (WIDTHS == 0) begin : no_payloads
            assign row = payload;
        end
    endgenerate
endmodule

`default_nettype wire
