// The invariants of a ctfp_cross_fifo named `dut.fifo`, with ROWS = 2^ADDRESS_BITS words of WIDTH.
(* hierconn *) wire [ADDRESS_BITS:0] \dut.fifo.writer.next_count , \dut.fifo.reader.next_count ;
(* hierconn *) wire [ADDRESS_BITS:0] \dut.fifo.writer.gray , \dut.fifo.reader.gray ;
(* hierconn *) wire [ADDRESS_BITS:0] \dut.fifo.writer.other.ctfp_crossed , \dut.fifo.writer.seen ;
(* hierconn *) wire [ADDRESS_BITS:0] \dut.fifo.reader.other.ctfp_crossed , \dut.fifo.reader.seen ;
(* hierconn *) wire \dut.fifo.out_stored , \dut.fifo.in_ready ;
wire [ROWS*WIDTH-1:0] \dut.fifo.ctfp_crossing_words ;

function [31:0] binary(input [31:0] gray);
    integer i;
    for (i = 0; i < 32; i = i + 1) binary[i] = ^(gray >> i);
endfunction

// Each copy of a pointer, as its distance from the reader's own.
wire [ADDRESS_BITS:0] read = \dut.fifo.reader.next_count - 1;
wire [ADDRESS_BITS:0] written = \dut.fifo.writer.next_count - 1;
wire [ADDRESS_BITS:0] stored = written - read;
wire [ADDRESS_BITS:0] nearly_seen = binary(\dut.fifo.reader.other.ctfp_crossed ) - read;
wire [ADDRESS_BITS:0] seen = binary(\dut.fifo.reader.seen ) - read;
wire [ADDRESS_BITS:0] nearly_freed = read - binary(\dut.fifo.writer.other.ctfp_crossed );
wire [ADDRESS_BITS:0] not_freed = read - binary(\dut.fifo.writer.seen );

always @* begin
    assert (binary(\dut.fifo.writer.gray ) == written);
    assert (binary(\dut.fifo.reader.gray ) == read);
    assert (\dut.fifo.out_stored <= seen && seen <= nearly_seen && nearly_seen <= stored);
    assert (nearly_freed <= not_freed && stored + not_freed + \dut.fifo.in_ready <= ROWS);
end
