/* The adapter of the JTAG link: a scan chain, which the real OpenOCD drives. */
#include <inttypes.h>

#include "adapter.h"
#include "bitbang.h"
#include "bus.h"
#include "jtag_model.h"
#include "say.h"
#include "ticks.h"
#include "words.h"

/* After this long with no byte on the move, TCK runs on without `clk` and so costs little. */
#define AWAKE_TICKS 400

#define BYTES_AFTER_OPERATION 9 /* in a command */

/* Neighbours go before and after the FPGA in turn, as the slots of jtag_wiring.sv lie. */
#define SLOTS_BEFORE 4

/* The first is the default. The link is always on the first user instruction. */
static const struct jtag_fpga fpgas[] = {
    {"xc7", PORT_XILINX, 0x0362D093, 6, 0x02, 0},
    {"zynqmp", PORT_XILINX, 0x14710093, 12, 0x902, 0},
    {"cyclone", PORT_INTEL, 0x020F30DD, 10, 0x00C, 0x00E},
    {"ecp5", PORT_ECP5, 0x41113043, 8, 0x32, 0},
    {"gw1n", PORT_GOWIN, 0x1100481B, 8, 0x42, 0},
    {"pins", PORT_PINS, 0x1C7FC001, 4, 0x2, 0},
};

struct jtag {
    struct adapter adapter;
    struct cable cable;
    const struct options *options;
    struct bitbang bitbang;
    struct jtag_model *model;
    struct jtag_inputs inputs;
    struct jtag_outputs outputs;

    uint64_t phase; /* of TCK: an edge is due for each TICKS_PER_S in it */
    unsigned awake; /* ticks */
    uint64_t tck_cycles;
    unsigned flip_in; /* cycles until a bit is flipped, or 0 */
    bool is_corrupting;
    uint64_t bytes_of_start; /* from the first start command's operation on */
};

static void settle(struct jtag *self)
{
    self->outputs = jtag_model_settle(self->model, &self->inputs);
}

/* Corruption begins with a byte of the probe's, and then spares no byte of a frame. */
static void before_rising_edge(struct jtag *self)
{
    struct cable *cable = &self->cable;
    self->tck_cycles++;
    if (self->outputs.sends) {
        cable->bytes_to_host++;
        self->awake = AWAKE_TICKS;
    }
    if (self->flip_in)
        self->flip_in--;
    self->is_corrupting = cable->to_corrupt && (self->is_corrupting || self->outputs.sends);
    if (self->is_corrupting && self->outputs.byte_ends)
        self->flip_in = 1 + cable->to_corrupt-- % 8;
    if (cable->to_lose && self->tck_cycles % 8 == 0)
        cable->to_lose--;
}

static bool can_move(const struct jtag *self)
{
    return bitbang_has_moves(&self->bitbang) && !self->cable.stalled &&
           self->cable.bytes_to_host < self->cable.limit;
}

/* Returns whether it was an edge of TCK. Resets and the LED are not wired. */
static bool move(struct jtag *self)
{
    struct bitbang *bitbang = &self->bitbang;
    char character = bitbang->moves[bitbang->next++];
    if (character == 'R')
        bitbang->samples[bitbang->sample_count++] =
            self->outputs.tdo || self->cable.to_lose ? '1' : '0';
    if (character < '0' || character > '7')
        return false;
    bool tck = character & 4, is_edge = tck != self->inputs.tck;
    if (is_edge && tck)
        before_rising_edge(self);
    else if (is_edge)
        self->inputs.flip = self->flip_in == 1;
    self->inputs.tck = tck;
    self->inputs.tms = character & 2;
    self->inputs.tdi = character & 1;
    settle(self);
    return is_edge;
}

static bool needs_clk(const struct jtag *self)
{
    return !self->options->faults.no_clock && (self->awake || self->outputs.holds_command);
}

/* A command takes many frames, so the cable is told of a start only when all of it has come. */
static void note_command_byte(struct jtag *self, uint8_t byte)
{
    cable_carry_down(&self->cable, &byte, 1);
    self->bytes_of_start += self->cable.saw_start || self->bytes_of_start;
    self->cable.saw_start = self->bytes_of_start > BYTES_AFTER_OPERATION;
}

static struct link_outputs fall(struct adapter *adapter, bool rst)
{
    struct jtag *self = (struct jtag *)adapter;
    uint64_t bytes = self->cable.bytes_to_host;
    self->inputs.clk = false;
    self->inputs.rst = rst;
    settle(self);
    for (self->phase += 2 * self->options->tck_hz; self->phase >= TICKS_PER_S;
         self->phase -= TICKS_PER_S)
        while (can_move(self) && !move(self)) {
        }

    const struct jtag_outputs *outputs = &self->outputs;
    if (outputs->rx_valid)
        note_command_byte(self, outputs->rx_data);
    self->awake = outputs->rx_valid ? AWAKE_TICKS : self->awake - (self->awake > 0);
    return (struct link_outputs){outputs->tx_ready, outputs->rx_data, outputs->rx_valid,
                                 outputs->rx_valid || self->cable.bytes_to_host > bytes};
}

static void rise(struct adapter *adapter, struct demo_outputs probe)
{
    struct jtag *self = (struct jtag *)adapter;
    if (probe.tx_valid && self->outputs.tx_ready)
        self->awake = AWAKE_TICKS;
    self->inputs.tx_data = (uint8_t)probe.tx_data;
    self->inputs.tx_valid = probe.tx_valid;
    self->inputs.clk = true;
    settle(self);
}

static bool has_work(const struct adapter *adapter)
{
    const struct jtag *self = (const struct jtag *)adapter;
    return can_move(self) && needs_clk(self);
}

static bool begin_slice(struct adapter *adapter)
{
    (void)adapter;
    return false;
}

static void carry(struct adapter *adapter)
{
    struct jtag *self = (struct jtag *)adapter;
    for (bitbang_carry(&self->bitbang); can_move(self) && !needs_clk(self);
         bitbang_carry(&self->bitbang))
        while (can_move(self) && !needs_clk(self))
            move(self);
}

static enum backlog backlog(const struct adapter *adapter)
{
    const struct jtag *self = (const struct jtag *)adapter;
    bool is_awaited =
        self->bitbang.socket >= 0 && !self->cable.stalled && self->outputs.holds_bytes;
    return is_awaited && !bitbang_has_moves(&self->bitbang) ? BACKLOG_FULL : BACKLOG_NONE;
}

static unsigned watch(const struct adapter *adapter, struct pollfd watched[ADAPTER_MOST_WATCHED])
{
    const struct jtag *self = (const struct jtag *)adapter;
    watched[0] = bitbang_watch(&self->bitbang);
    return !bitbang_has_moves(&self->bitbang);
}

static void unplug(struct adapter *adapter)
{
    bitbang_close(&((struct jtag *)adapter)->bitbang);
}

static void report(const struct adapter *adapter, GString *out)
{
    g_string_append_printf(out, "tck_cycles=%" PRIu64 "\n",
                           ((const struct jtag *)adapter)->tck_cycles);
}

static bool close_jtag(struct adapter *adapter)
{
    struct jtag *self = (struct jtag *)adapter;
    bool well =
        !self->outputs.breached || say("a device got an instruction that is not for the link");
    bitbang_close(&self->bitbang);
    jtag_model_free(self->model);
    g_free(self);
    return well;
}

static const struct jtag_fpga *fpga_named(const char *name)
{
    const char *names[G_N_ELEMENTS(fpgas) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(fpgas); i++)
        names[i] = fpgas[i].name;
    unsigned index = 0;
    return !name || parse_choice("--fpga", name, names, &index) ? &fpgas[index] : NULL;
}

bool jtag_knows_fpga(const char *name)
{
    return fpga_named(name);
}

/* OpenOCD lists the device nearest to TDO first. */
static bool write_board_file(const char *path, const char *socket, const struct jtag_fpga *fpga,
                             unsigned neighbours, unsigned twins)
{
    g_autoptr(GString) text = g_string_new("adapter driver remote_bitbang\n");
    g_string_append_printf(text, "remote_bitbang port 0\nremote_bitbang host {%s}\n", socket);
    g_string_append(text, "transport select jtag\n");
    for (unsigned slot = MOST_NEIGHBOURS; slot-- > 0;) {
        if (neighbours >> slot & 1)
            g_string_append_printf(text, "jtag newtap other%u tap -irlen %u\n", slot,
                                   twins >> slot & 1 ? fpga->instruction_bits : 5);
        if (slot == SLOTS_BEFORE)
            g_string_append_printf(text,
                                   "jtag newtap fpga tap -irlen %u -expected-id 0x%08" PRIx32 "\n",
                                   fpga->instruction_bits, fpga->id);
    }
    g_setenv("CTFPROBE_OPENOCD", path, true);
    return g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL) ||
           say_errno("write", path);
}

struct adapter *jtag_adapter_open(const struct options *options, struct bus *bus)
{
    static const struct adapter_type type = {.fall = fall,
                                             .rise = rise,
                                             .has_work = has_work,
                                             .begin_slice = begin_slice,
                                             .backlog = backlog,
                                             .unplug = unplug,
                                             .report = report,
                                             .close = close_jtag,
                                             .carry = carry,
                                             .watch = watch};
    const struct jtag_fpga *fpga = fpga_named(options->fpga);
    uint8_t neighbours = 0, twins = 0;
    for (unsigned i = 0; i < options->neighbour_count; i++) {
        uint8_t slot = (uint8_t)(1U << (i / 2 + i % 2 * SLOTS_BEFORE));
        neighbours |= slot;
        twins |= options->neighbours[i] == NEIGHBOUR_TWIN ? slot : 0;
    }

    struct jtag *self = g_new0(struct jtag, 1);
    self->adapter = (struct adapter){.type = &type, .cable = &self->cable};
    self->cable.limit = NEVER;
    self->options = options;
    self->model = jtag_model_new(fpga, neighbours, twins);
    settle(self);

    g_autofree char *socket = g_build_filename(bus->root, "jtag", NULL);
    g_autofree char *board_file = g_build_filename(bus->root, "board.cfg", NULL);
    if (bitbang_open(&self->bitbang, socket) &&
        write_board_file(board_file, socket, fpga, neighbours, twins))
        return &self->adapter;
    close_jtag(&self->adapter);
    return NULL;
}
