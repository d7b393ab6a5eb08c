// The demo's register map. Each module that includes it uses only its own part.
// verilator lint_off UNUSEDPARAM
localparam [9:0] DMA_ADDRESS = 10'h100;  // write: where the next job's samples go
localparam [9:0] DMA_START   = 10'h104;  // write: start a job of this many samples
localparam [9:0] DMA_SUM     = 10'h108;  // read: the sum of the last job's samples
localparam [9:0] IRQ_PENDING = 10'h200;  // read: a bit a line; write: clear the lines that are set

localparam [0:0] LINE_TIMER = 1'b0;
localparam [0:0] LINE_DMA   = 1'b1;
// verilator lint_on UNUSEDPARAM
