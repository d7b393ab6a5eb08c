/* What the module takes of an iCE40, after Yosys's synth_ice40 and nextpnr's packing. */
#include <inttypes.h>

#include "gen/link/link.h"
#include "gen/sizes.h"

enum {
    BLOCK_BITS = 4096, /* from 2,048 x 2 to 256 x 16 */
    BLOCK_PRICE = 64,  /* to Yosys, in flip-flops */
    PAGE_WORDS = CTFP_PAGE_BYTES / 2,
};

struct cost {
    double cells;
    uint64_t blocks;
};

static void add(struct cost *sum, struct cost part)
{
    sum->cells += part.cells;
    sum->blocks += part.blocks;
}

/* In flip-flops or in blocks of one shape, whichever Yosys's memory_libmap prices lowest. */
static struct cost memory(uint64_t rows, uint64_t width)
{
    double lowest = (double)(rows * width);
    struct cost best = {2 * lowest, 0};
    for (uint64_t block_width = 2; block_width <= 16; block_width *= 2) {
        uint64_t banks = (rows * block_width + BLOCK_BITS - 1) / BLOCK_BITS;
        uint64_t blocks = (banks * width + block_width - 1) / block_width;
        double multiplexers = banks > 1 ? (double)((banks - 1) * width + banks) : 0;
        double price = (double)(BLOCK_PRICE * blocks) + multiplexers / 2;
        if (price < lowest) {
            lowest = price;
            best = (struct cost){multiplexers, blocks};
        }
    }
    return best;
}

/* As ctfp_queue. */
static struct cost queue(uint64_t depth, uint64_t width, bool in_ram)
{
    if (!in_ram)
        return (struct cost){(double)(depth * (width + 1)), 0};
    struct cost cost = memory(UINT64_C(1) << ctfp_gen_log2(depth), width);
    cost.cells += 3.6 * (double)ctfp_gen_log2(depth);
    return cost;
}

/* The factors here and below are a least-squares fit to the tools' counts for random designs. */
static struct cost events(const struct ctfp_sizes *sizes)
{
    struct cost cost = queue(sizes->rows, sizes->sources + sizes->age_bits, sizes->rows_in_ram);
    cost.cells += 8.7 * (double)sizes->sources - 0.9 * (double)CTFP_MIN(sizes->widest, 64);
    for (const struct ctfp_source_group *group = sizes->groups;
         group < sizes->groups + sizes->sources; group++) {
        add(&cost, queue(group->depth, group->width, group->in_ram));
        cost.cells += 0.9 * (double)group->width;
        cost.cells += group->members > 1 ? 0.76 * (double)group->member_bits : 0;
    }
    return cost;
}

/* As ctfp_headers: a page a slot, and with commands the reply, the test pattern and the ROM. */
static uint64_t header_pages(const struct ctfp_design *design, const struct ctfp_sizes *sizes)
{
    uint64_t rom = ctfp_align_up(design->rom.size, CTFP_PAGE_BYTES) / CTFP_PAGE_BYTES;
    return (UINT64_C(1) << sizes->slot_bits) + (design->options.no_control ? 0 : 2 + rom);
}

static struct cost packets(const struct ctfp_design *design, const struct ctfp_sizes *sizes)
{
    struct cost cost = memory(UINT64_C(1) << sizes->ring_bits, sizes->used_bits);
    add(&cost, memory(PAGE_WORDS * header_pages(design, sizes), 16));
    cost.cells +=
        395 + 8 * (double)(sizes->ring_bits + sizes->slot_bits) + 36 * (double)sizes->request_bits;
    return cost;
}

/* What ctfp_wide_output takes beyond the serializer, with its queues of headers and of events. */
static struct cost wide_output(const struct ctfp_gen_options *options)
{
    unsigned bytes = ctfp_gen_stream_bytes(options);
    if (bytes == 1)
        return (struct cost){0};
    struct cost cost = queue(32, 66, true);
    add(&cost, queue(64, 65, true));
    cost.cells += 1360 + 17 * bytes;
    return cost;
}

/* With ctfp_recorder's queue. */
static struct cost commands(const struct ctfp_gen_options *options, const struct ctfp_sizes *sizes)
{
    if (options->no_control)
        return (struct cost){0};
    bool in_ram = options->packets > 4;
    struct cost cost = queue(options->packets + (in_ram ? 2 : 0), sizes->ring_bits, in_ram);
    cost.cells += 400 + 4 * (double)sizes->sources;
    return cost;
}

static struct cost triggers(const struct ctfp_gen_options *options, const struct ctfp_sizes *sizes)
{
    uint64_t compared = options->comparators * CTFP_MIN(options->trigger_bits, sizes->widest);
    double cells =
        11 * (double)sizes->sources + 5.3 * (double)sizes->used_bits + 4.15 * (double)compared;
    return (struct cost){options->trigger_bits ? cells : 0, 0};
}

static struct cost crossings(const struct ctfp_design *design)
{
    struct cost cost = {0};
    for (size_t i = 0; i < design->events.domain_count; i++) {
        const struct ctfp_clocking *clocking = &design->clockings[i];
        if (!clocking->crossing)
            continue;
        add(&cost, memory(clocking->depth, clocking->row_bits));
        cost.cells += 22 * (double)ctfp_gen_log2(clocking->depth);
    }
    for (size_t i = 0; i < design->point_count; i++)
        if (ctfp_gen_crossing_of(&design->points[i]))
            cost.cells += 15.0 * ctfp_gen_missed_bits(design);
    return cost;
}

/* Each text has a ctfp_text, which is a shifter. */
static struct cost texts(const struct ctfp_design *design)
{
    struct cost cost = {0};
    for (size_t i = 0; i < design->point_count; i++)
        for (size_t k = 0; k < design->points[i].ports.count; k++) {
            const struct ctfp_port *port = design->points[i].ports.items[k];
            if (port->field && port->field->kind == CTFP_TEXT)
                cost.cells += (double)(port->bits * ctfp_gen_log2(port->field->length));
        }
    return cost;
}

/* A monitor's cells are a sum of terms: each a number, times the parameters that it names. */
static const struct monitor_term {
    const char *type;
    double cells;
    const char *parameters;
} monitor_terms[] = {
    {"apb", 100, ""},
    {"axi4", 400, ""},
    {"axi4", 245, "depth"},
    {"axi4", 3.7, "depth address"},
    {"axi4", 14, "depth id"},
    {"axi_lite", 350, ""},
    {"axi_lite", 115, "depth"},
    {"axi_lite", 1.8, "depth address"},
    {"axi_lite", 0.9, "depth data"},
    {"change", 10, ""},
    {"change", 2.5, "value"},
    {"counter", 70, ""},
    {"counter", 12, "values value"},
    {"log", 1, "address"},
    {"log", 2, "value"},
    {"stream", 400, ""},
    {"stream", 3.6, "data"},
    {"wishbone", 130, ""},
    {"wishbone", 2, "address"},
    {"wishbone", 2, "data"},
    {"wishbone", 100, "pipelined"},
    {"wishbone", 50, "pipelined depth"},
    {"wishbone", 1.7, "pipelined depth address"},
    {"wishbone", 1.7, "pipelined depth data"},
};

static double term_cells(const struct monitor_term *term, const struct ctfp_monitor *monitor)
{
    double cells = term->cells;
    for (const struct ctfp_monitor_parameter *parameter = monitor->parameters;
         parameter < monitor->parameters + monitor->parameter_count; parameter++) {
        uint64_t value = parameter->value;
        /* The requests behind the first; but axi4 has the same logic for each of its bursts. */
        if (strcmp(parameter->name, "depth") == 0 && strcmp(monitor->type, "axi4") != 0)
            value = (UINT64_C(1) << ctfp_gen_log2(value)) - 1;
        if (ctfp_tsdl_among(parameter->name, term->parameters))
            cells *= (double)value;
    }
    return cells;
}

/* 0 if it is not known. */
static double monitor_cells(const struct ctfp_monitor *monitor)
{
    double cells = 0;
    for (size_t i = 0; i < CTFP_COUNT(monitor_terms) && !monitor->verilog.bytes; i++)
        if (strcmp(monitor_terms[i].type, monitor->type) == 0)
            cells += term_cells(&monitor_terms[i], monitor);
    return cells;
}

static struct cost monitors(struct ctfp_design *design, struct ctfp_page *left_out)
{
    struct cost cost = {0};
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_monitor *monitor = design->points[i].event->monitor;
        if (!design->points[i].inputs.count)
            continue;
        double cells = monitor_cells(monitor);
        cost.cells += cells;
        if (cells == 0)
            ctfp_print(left_out,
                       "            The monitor %s is left out, as its cost is not known; its "
                       "events are counted.\n",
                       ctfp_gen_identifier(design, monitor->name));
    }
    return cost;
}

static void print_cost(struct ctfp_page *page, const char *name, struct cost cost)
{
    if (cost.cells > 0 || cost.blocks)
        ctfp_print(page, "            %-12s %6.0f %5" PRIu64 "\n", name, cost.cells, cost.blocks);
}

void ctfp_gen_report_cost(struct ctfp_design *design, const struct ctfp_sizes *sizes,
                          struct ctfp_page *page)
{
    const struct ctfp_gen_link *link = ctfp_gen_link_of(&design->options);
    struct ctfp_page left_out = {.arena = &design->arena};
    const struct {
        const char *name;
        struct cost cost;
    } parts[] = {
        {"monitors", monitors(design, &left_out)},
        {"text", texts(design)},
        {"crossings", crossings(design)},
        {"events", events(sizes)},
        {"packets", packets(design, sizes)},
        {"wide output", wide_output(&design->options)},
        {"commands", commands(&design->options, sizes)},
        {"triggers", triggers(&design->options, sizes)},
        {"link",
         {link->logic_cells + (link->more_cells ? link->more_cells(&design->options) : 0),
          link->block_rams}},
    };

    struct cost sum = {0};
    for (size_t i = 0; i < CTFP_COUNT(parts); i++)
        add(&sum, parts[i].cost);
    ctfp_print(page,
               "Area:       about %.0f logic cells and %" PRIu64 " block RAMs of an iCE40\n"
               "            part          cells  RAMs\n",
               10.0 * (double)(uint64_t)(sum.cells / 10 + 0.5), sum.blocks);
    for (size_t i = 0; i < CTFP_COUNT(parts); i++)
        print_cost(page, parts[i].name, parts[i].cost);
    if (left_out.size)
        ctfp_print(page, "%s", left_out.text);
}
