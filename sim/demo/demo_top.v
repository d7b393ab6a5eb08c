// The demo: a CPU, a DMA engine with a FIFO, a timer and an interrupt controller, with the probe
// watching them. It works while `run` is high, and is at rest once `idle` is high too.
// metadata/demo.tsdl describes its events.
`default_nettype none

module demo_top #(
    // As in ctfp_probe, but only the sources that come in bursts have a queue
    parameter EXTERNAL_TIME   = 1,
    parameter DEPTH           = 4,
    parameter PACKETS         = 2,
    parameter FLUSH_TICKS     = 1 << 20,
    parameter FLIGHT_RECORDER = 0,
    parameter TRIGGER_BITS    = 32,
    parameter TX_BYTES        = 1,
    parameter UUID            = 128'h3d6f1c52_8a47_4be9_9c20_e5b7a1d4f863,

    parameter WITH_ROM     = 1,  // the probe carries its metadata
    parameter RANDOM_RESTS = 0   // with the design, so that its data does not depend on when it starts
) (
    input  wire        clk,
    input  wire        rst,
    input  wire [31:0] seed,  // read during reset; not 0
    input  wire        run,
    output wire        idle,

    input  wire [63:0] now,
    input  wire [ 7:0] rx_data,
    input  wire        rx_valid,
    input  wire        trigger,

    output wire [8*TX_BYTES-1:0] tx_data,
    output wire [  TX_BYTES-1:0] tx_last,
    output wire                  tx_valid,
    input  wire                  tx_ready
);
    `include "demo_registers.vh"
    `include "demo_rom.vh"  // in metadata/

    localparam ROM_BYTES = WITH_ROM != 0 ? ctfp_metadata_bytes : 0;

    localparam [7:0] TIMER_PERIOD = 211;

    // The world outside: a xorshift generator decides samples, wait states and jobs.
    reg  [31:0] random;
    wire [31:0] mixed_once = random ^ random << 13;
    wire [31:0] mixed_twice = mixed_once ^ mixed_once >> 17;
    always @(posedge clk)
        if (rst) random <= seed;
        else if (RANDOM_RESTS == 0 || run || !idle) random <= mixed_twice ^ mixed_twice << 5;

    reg  [7:0] timer;
    wire       tick = timer == TIMER_PERIOD - 1;
    always @(posedge clk) timer <= rst || tick || !run ? 0 : timer + 1'b1;

    wire        sensor_valid = random[4:0] == 0;
    wire [10:0] sensor_sample = random[31:21];
    wire        memory_ready = random[8:5] == 0;

    wire request, write, falls_asleep, gives_up, push, pop, finished;
    wire [1:0] pending;
    wire [3:0] level;
    wire [9:0] target;
    wire [10:0] sample;
    wire [12:0] job;
    wire [14:0] sum;
    wire [17:0] write_data, address;

    // The bus. An access waits for up to three cycles.
    reg  [ 1:0] waited;
    wire        done = request && (random[9] || waited == 3);
    wire [17:0] read_data = target == IRQ_PENDING ? {16'd0, pending} : {{3{sum[14]}}, sum};
    wire [17:0] data = write ? write_data : read_data;
    always @(posedge clk) waited <= request && !done ? waited + 1'b1 : 0;

    demo_cpu cpu (
        .clk(clk), .rst(rst), .run(run), .idle(idle), .random(random[26:10]), .irq(|pending),
        .request(request), .write(write), .target(target), .write_data(write_data), .done(done),
        .read_lines(read_data[1:0]), .falls_asleep(falls_asleep), .gives_up(gives_up), .job(job)
    );

    demo_dma dma (
        .clk(clk), .rst(rst), .write(done && write), .target(target), .write_data(write_data),
        .sensor_valid(sensor_valid), .sensor_sample(sensor_sample), .memory_ready(memory_ready),
        .push(push), .level(level), .pop(pop), .address(address), .sample(sample),
        .finished(finished), .sum(sum)
    );

    demo_irq irq (
        .clk(clk), .rst(rst), .write(done && write), .target(target), .write_data(write_data[1:0]),
        .raise({finished, tick}), .pending(pending)
    );

    // The probe. Every list runs from the last source down to source 0.
    localparam [15:0] QUEUE = DEPTH;
    localparam [511:0] FIELD_STARTS = 512'b10100000_00000100_10101000_00000011;  // of demo.tsdl

    ctfp_probe #(
        .SOURCES(8),
        .IDS    ({32'd6, 32'd5, 32'd4, 32'd4, 32'd3, 32'd2, 32'd1, 32'd0}),
        .WIDTHS ({16'd13, 16'd0, 16'd1, 16'd1, 16'd15, 16'd29, 16'd15, 16'd31}),
        .DEPTHS ({16'd1, QUEUE, 16'd1, 16'd1, 16'd1, QUEUE, QUEUE, QUEUE}),
        .UUID   (UUID),
        .EXTERNAL_TIME(EXTERNAL_TIME), .PACKETS(PACKETS), .FLUSH_TICKS(FLUSH_TICKS),
        .CONTROL(1), .TX_BYTES(TX_BYTES), .FLIGHT_RECORDER(FLIGHT_RECORDER),
        .TRIGGER_BITS(TRIGGER_BITS), .TRIGGER_PIN(TRIGGER_BITS != 0 ? 1 : 0),
        .FIELD_STARTS(FIELD_STARTS),
        .METADATA_BYTES(ROM_BYTES), .METADATA(ctfp_metadata[8*(ROM_BYTES > 0 ? ROM_BYTES : 1)-1:0])
    ) probe (
        .clk(clk), .rst(rst),
        .fire({gives_up, falls_asleep, finished, tick, finished, pop, push, done}),
        .payload({
            job,                         // job_timeout, and nothing for cpu_sleep
            LINE_DMA,                    // irq_raise
            LINE_TIMER,                  // irq_raise
            sum,                         // dma_done
            sample, address,             // dma_write
            level, sensor_sample,        // fifo_push
            waited, data, target, write  // bus_access
        }),
        .domain_clk(1'b0),
        .time_in(now), .flush(1'b0), .trigger(trigger), .rx_data(rx_data), .rx_valid(rx_valid),
        .tx_data(tx_data), .tx_last(tx_last), .tx_valid(tx_valid), .tx_ready(tx_ready)
    );
endmodule

`default_nettype wire
