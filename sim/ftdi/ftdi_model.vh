// What the models of the chip share. Each has a `clk`, an `output reg breached`, and a USB side in
// that clock, behind which the bench keeps the chip's buffers:
//
//     up_data, up_valid                  a byte for the host, for one cycle
//     up_room                            low when the buffer is nearly full; up to four more come
//     down_data, down_valid, down_ready  a byte from the host passes when both are high

// Names the first rule that is broken, on standard error.
task rule(input holds, input [8*64-1:0] text);
    if (holds !== 1'b1) begin
        if (!breached) $fdisplay(32'h8000_0002, "FTDI rule broken: %0s", text);
        // verilator lint_off BLKSEQ
        breached = 1;
        // verilator lint_on BLKSEQ
    end
endtask

function [31:0] xorshift(input [31:0] state);
    begin
        xorshift = state ^ state << 13;
        xorshift = xorshift ^ xorshift >> 17;
        xorshift = xorshift ^ xorshift << 5;
    end
endfunction
