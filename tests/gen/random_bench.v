// Drives the design that random-design has invented. The probe's own bytes go to the file `dump`
// until `stop_dump`. More events follow, which only the sink's file has.
module random_bench;
    `include "bench.vh"
    `include "tracer.vh"

    reg  [39:0] fire = 0;
    reg  [15:0] noise = 1;
    wire [ 7:0] tx_data;
    wire        tx_valid;
    wire        tx_ready = noise[2:0] != 0;
    integer dump, quiet = 0;

    initial dump = $fopen("dump", "wb");

    always @(posedge clk) begin
        noise <= {noise[14:0], ^(noise & 16'hB400)};
        quiet <= tx_valid !== 1'b0 || fire != 0 ? 0 : quiet + 1;
        if (tx_valid && tx_ready && !rst && dump != 0) $fwrite(dump, "%c", tx_data);
    end

    task next_cycle;
        @(negedge clk) fire = 0;
    endtask

    // The encoder fills a packet of 1,024 bytes in some 600 cycles.
    task drain;
        while (quiet < FLUSH_CYCLES + 700) next_cycle;
    endtask

    task stop_dump;
        begin
            $fclose(dump);
            dump = 0;
            $fdisplay(log, "end of dump");
        end
    endtask

    `include "stimulus.vh"
endmodule
