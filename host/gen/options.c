/* Checks the options against what rtl/ctfp_probe.v takes, and fills in their defaults. */
#include <inttypes.h>

#include "base/limits.h"
#include "base/reserved.h"
#include "gen/sizes.h"

enum {
    DEFAULT_DEPTH = 1,
    DEFAULT_PACKET_BYTES = 1024,
    DEFAULT_PACKETS = 2,
    WIDE_PACKETS = 4, /* at full speed, events go on coming while a header and a reply are made */
    DEFAULT_FLUSHES_A_SECOND = 50,
    DEFAULT_COMPARATORS = 1,
    MOST_PACKET_BYTES = 4096,
};

static bool is_power_of_two(uint64_t n, uint64_t least, uint64_t most)
{
    return n >= least && n <= most && (n & (n - 1)) == 0;
}

static const char *check_control(const struct ctfp_gen_options *options)
{
    if (options->trigger_bits % 8 || options->trigger_bits > CTFP_MOST_TRIGGER_BITS)
        return "a trigger's bits must be a multiple of 8 up to 512";
    if (options->comparators > 2)
        return "there can be 1 or 2 comparators";
    if ((options->no_control || options->no_triggers) &&
        (options->trigger_bits || options->trigger_pin || options->comparators))
        return "a trigger's bits, pin or comparators are set, but triggers are left out";
    if (options->no_control && options->flight_recorder)
        return "a flight recorder needs commands, or nothing could make it send";
    return NULL;
}

const char *ctfp_gen_check_options(const struct ctfp_gen_options *options)
{
    const char *fault = ctfp_check_reserved(options->reserved, CTFP_COUNT(options->reserved));
    if (fault)
        return fault;
    if (!options->name || ctfp_gen_name_fault(options->name))
        return "the name must be a Verilog identifier of up to 120 characters, and not a keyword, "
               "clk, rst or one that starts with ctfp_";
    if (options->clock_hz == 0 || options->clock_hz > INT64_MAX)
        return "the clock's frequency must be from 1 to 2^63 - 1";
    if (options->depth > CTFP_MOST_QUEUE_DEPTH)
        return "the depth must be from 1 to 65534";
    if (options->packet_bytes && !is_power_of_two(options->packet_bytes, 128, MOST_PACKET_BYTES))
        return "a packet's bytes must be a power of two from 128 to 4096";
    if (options->packets && !is_power_of_two(options->packets, 2, CTFP_MOST_PACKETS))
        return "the number of packets must be a power of two from 2 to 65536";
    if (options->flush_cycles == 1)
        return "the flush time must be 2 cycles or more";
    if (options->language > CTFP_LANGUAGE_VHDL)
        return "there is no such language";
    fault = check_control(options);
    return fault ? fault : ctfp_gen_check_link(options);
}

static uint64_t room_bits(uint64_t packet_bytes)
{
    return 8 * (packet_bytes - CTFP_PACKET_OVERHEAD_BYTES);
}

static uint64_t packet_bytes_for(uint64_t event_bits, uint64_t least)
{
    while (room_bits(least) < event_bits)
        least *= 2;
    return least;
}

/* Before its fields are laid out, since an array may be of any length. */
void ctfp_gen_check_width(struct ctfp_design *design, const struct ctfp_declared_event *event)
{
    const struct ctfp_event_class *class = &event->class;
    uint64_t bits = class->payload ? ctfp_field_end(class->payload, 0) : 0;
    uint64_t most = room_bits(MOST_PACKET_BYTES) - ctfp_gen_header_bits(class);
    if (bits > most)
        ctfp_gen_fail(design, class->place, "split it into several events",
                      "the fields of '%s' have more than the %" PRIu64
                      " bits that the largest packet holds",
                      class->name, most);

    uint64_t chosen = design->options.packet_bytes;
    uint64_t needed = chosen ? packet_bytes_for(bits + ctfp_gen_header_bits(class), chosen) : 0;
    if (needed > chosen)
        ctfp_gen_fail(design, class->place,
                      ctfp_format(&design->arena, "give --packet-bytes %" PRIu64, needed),
                      "'%s' has %" PRIu64 " bits of fields, too many for a packet of %" PRIu64
                      " bytes",
                      class->name, bits, chosen);
    if (event - design->events.items >= CTFP_MOST_EVENTS)
        ctfp_gen_fail(design, class->place, "divide them among several probes",
                      "there are more than %d events", CTFP_MOST_EVENTS);
}

static uint64_t largest_event_bits(const struct ctfp_design *design)
{
    uint64_t largest = 0;
    for (const struct ctfp_tracepoint *point = design->points;
         point < design->points + design->point_count; point++)
        largest = CTFP_MAX(largest, 8 * ctfp_gen_event_bytes(point));
    return largest;
}

/* No more than the widest payload needs. */
static uint64_t trigger_bits(const struct ctfp_design *design)
{
    const struct ctfp_gen_options *options = &design->options;
    uint64_t widest = 1;
    for (size_t i = 0; i < design->point_count; i++)
        widest = CTFP_MAX(widest, design->points[i].bits);
    uint64_t asked = options->trigger_bits ? options->trigger_bits : design->leading_bits;
    return CTFP_MAX(ctfp_align_up(CTFP_MIN(asked, widest), 8), CTFP_TRIGGER_WORD_BITS);
}

static void settle_flush(struct ctfp_design *design)
{
    struct ctfp_gen_options *options = &design->options;
    uint64_t asked = options->flush_cycles;
    uint64_t longest = asked ? asked : options->clock_hz / DEFAULT_FLUSHES_A_SECOND;
    uint64_t cycles = options->flush_cycles = UINT64_C(1) << ctfp_gen_window_bits(design, longest);
    if (asked && (asked < cycles || asked / 2 >= cycles))
        ctfp_tell(&design->listener, CTFP_WARNING, ctfp_whole_file(NULL), NULL,
                  "the flush time is %" PRIu64 " cycles and not %" PRIu64
                  ", as this probe can have none %s",
                  cycles, asked, asked < cycles ? "shorter" : "longer");
}

void ctfp_gen_settle_options(struct ctfp_design *design)
{
    struct ctfp_gen_options *options = &design->options;
    if (!options->depth)
        options->depth = DEFAULT_DEPTH;
    if (!options->comparators)
        options->comparators = DEFAULT_COMPARATORS;
    if (!options->packets)
        options->packets = ctfp_gen_stream_bytes(options) > 1 ? WIDE_PACKETS : DEFAULT_PACKETS;
    if (!options->packet_bytes)
        options->packet_bytes = packet_bytes_for(largest_event_bits(design), DEFAULT_PACKET_BYTES);
    options->trigger_bits = options->no_control || options->no_triggers ? 0 : trigger_bits(design);
    settle_flush(design);
}
