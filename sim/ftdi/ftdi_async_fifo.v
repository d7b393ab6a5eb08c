// An FT232H or FT2232H in asynchronous 245 FIFO mode. The chip has no clock: `clk` only samples.
// Times are exact if it is the FPGA's own clock, and good to a cycle with any other.
// ftdi_model.vh describes the USB side.
//
// Its rules: no access while a flag is high or about to be, pulses of 30 ns, data steady from 5 ns
// before WR# falls until 5 ns after it rises, and never two drivers on the bus.
//
// It answers each edge as late as it may, and is ready again as early as it may. With `awkward`
// it often stays busy for longer.
`default_nettype none

module ftdi_async_fifo #(
    parameter        CLOCK_HZ = 48_000_000,
    parameter        DELAY_NS = 0,           // out of the FPGA and back, added to each answer
    parameter [31:0] SEED     = 1
) (
    input  wire clk,
    input  wire awkward,
    output reg  breached,

    output reg  [7:0] up_data,
    output reg        up_valid,
    input  wire       up_room,
    input  wire [7:0] down_data,
    input  wire       down_valid,
    output wire       down_ready,

    output wire       txe_n,
    output wire       rxf_n,
    input  wire       wr_n,
    input  wire       rd_n,
    input  wire       siwu_n,
    output wire [7:0] chip_data,   // noise until 14 ns after RD# falls
    input  wire [7:0] fpga_data,
    input  wire       fpga_drives
);
    `include "ftdi_model.vh"

    // In picoseconds.
    localparam CYCLE = 1_000_000_000 / (CLOCK_HZ / 1000), LONG_AGO = 32'sd1_000_000_000;
    localparam PULSE = 30_000, SETUP = 5_000, HOLD = 5_000, BUSY = 49_000, SIWU = 250_000;
    localparam RELEASE = 14_000, ANSWER = 14_000 + 1000 * DELAY_NS;

    reg [31:0] random;
    reg [ 7:0] waiting, was_data;
    reg was_wr_n, was_rd_n, was_siwu_n, fpga_drove;
    reg has_room, has_byte, was_txe_n, was_rxf_n;
    initial random = SEED;
    initial {was_wr_n, was_rd_n, was_siwu_n, was_txe_n, was_rxf_n} = ~0;
    initial {fpga_drove, has_room, has_byte, breached, up_valid} = 0;

    // A pin that differs from its last sample changed at the last edge. These are the times from
    // each change to that edge, and `age` gives them for the coming one.
    integer wr_held, rd_held, siwu_held, data_held, since_write, since_read;
    initial {wr_held, rd_held, siwu_held, data_held, since_write, since_read} = {6{LONG_AGO}};

    function integer age(input changed, input integer held);
        age = changed ? CYCLE : held < LONG_AGO ? held + CYCLE : held;
    endfunction

    wire wr_falls = !wr_n && was_wr_n, wr_rises = wr_n && !was_wr_n;
    wire rd_falls = !rd_n && was_rd_n, rd_rises = rd_n && !was_rd_n;
    wire data_changes = fpga_drives != fpga_drove || fpga_drives && fpga_data !== was_data;
    wire signed [31:0] write_age = age(wr_falls, since_write);
    wire signed [31:0] read_age = age(rd_rises, since_read);

    assign txe_n = write_age >= ANSWER && (write_age < ANSWER + BUSY || !has_room);
    assign rxf_n = read_age >= ANSWER && (read_age < ANSWER + BUSY || !has_byte);
    assign chip_data = !rd_n && age(rd_falls, rd_held) >= ANSWER ? waiting : random[31:24];

    wire dawdles = awkward && random[3:0] != 0;
    assign down_ready = !has_byte && !dawdles;

    always @(posedge clk) begin
        random <= xorshift(random);
        {was_wr_n, was_rd_n, was_siwu_n, was_txe_n, was_rxf_n} <= {wr_n, rd_n, siwu_n, txe_n, rxf_n};
        {was_data, fpga_drove} <= {fpga_data, fpga_drives};
        wr_held     <= age(wr_n != was_wr_n, wr_held);
        rd_held     <= age(rd_n != was_rd_n, rd_held);
        siwu_held   <= age(siwu_n != was_siwu_n, siwu_held);
        data_held   <= age(data_changes, data_held);
        since_write <= write_age;
        since_read  <= read_age;

        {up_valid, up_data} <= {wr_falls, fpga_data};
        if (wr_falls) has_room <= 0;
        else if (up_room && !dawdles) has_room <= 1;

        if (down_ready) {has_byte, waiting} <= {down_valid, down_data};
        if (rd_rises) has_byte <= 0;
    end

    always @(posedge clk) begin
        rule(^{wr_n, rd_n, siwu_n, fpga_drives} !== 1'bx, "a control pin is unknown");
        rule(wr_n || rd_n, "WR# and RD# are both low");
        rule(!wr_falls || !was_txe_n && since_write >= ANSWER, "WR# falls while the chip is busy");
        rule(!rd_falls || !was_rxf_n && since_read >= ANSWER, "RD# falls with nothing to read");
        rule(!wr_rises || wr_held >= PULSE, "WR# is low for under 30 ns");
        rule(!rd_rises || rd_held >= PULSE, "RD# is low for under 30 ns");
        rule(!wr_falls || fpga_drives && ^fpga_data !== 1'bx, "a write has no data");
        rule(!wr_falls || !data_changes && data_held >= SETUP, "data is set up for under 5 ns");
        rule(!data_changes || wr_falls || was_wr_n && wr_held >= HOLD,
             "data is held for under 5 ns after WR# rises");
        rule(rd_n || !fpga_drives && !fpga_drove, "RD# is low before the FPGA has freed the bus");
        rule(!fpga_drives || !rd_n || was_rd_n && since_read >= RELEASE,
             "the FPGA drives before the chip has freed the bus");
        rule(!siwu_n || was_siwu_n || siwu_held >= SIWU, "SIWU# is under 250 ns");
    end
endmodule

`default_nettype wire
