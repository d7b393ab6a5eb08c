// Stands in for a soft CPU: a short program whose loads and stores go over the bus.
#include "Vmemory.h"

enum Code {
    BOOT,
    CHECKED,
    BUS_ERROR
};

static void tick(Vmemory &bus)
{
    bus.clk = 0;
    bus.eval();
    bus.clk = 1;
    bus.eval();
}

// False on a bus error.
static bool transfer(Vmemory &bus, bool is_write, uint16_t address, uint32_t &data)
{
    bus.cyc = bus.stb = 1;
    bus.we = is_write;
    bus.adr = address;
    bus.dat_w = data;
    while (!bus.ack && !bus.err)
        tick(bus);
    bool good = bus.ack;
    data = bus.dat_r;
    tick(bus);
    bus.cyc = bus.stb = 0;
    return good;
}

static void store(Vmemory &bus, uint16_t address, uint32_t data)
{
    transfer(bus, true, address, data);
}

static void report(Vmemory &bus, Code code, uint32_t value)
{
    store(bus, 0x0f0 + 4 * code, value);
}

static void run_program(Vmemory &bus)
{
    report(bus, BOOT, 1);
    store(bus, 0x010, 0xc0ffee);
    for (uint16_t address : {0x010, 0x410}) {
        uint32_t data = 0;
        if (transfer(bus, false, address, data))
            report(bus, CHECKED, data == 0xc0ffee);
        else
            report(bus, BUS_ERROR, address);
    }
}

int main(int argc, char **argv)
{
    VerilatedContext context;
    context.commandArgs(argc, argv); // the sink looks for +tracer=FILE
    Vmemory bus(&context);

    bus.rst = 1;
    tick(bus);
    bus.rst = 0;
    run_program(bus);
    bus.final(); // the sink writes the last events
}
