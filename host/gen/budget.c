/* Tells the user how many events the probe is sure to keep: in the long run, and in a burst. */
#include <inttypes.h>

#include "base/si.h"
#include "gen/link/link.h"
#include "gen/sizes.h"

enum {
    RAM_LATENCY = 2,    /* cycles, for a row that passes through block RAM */
    FIGURES_WIDTH = 25, /* of the columns from id to depth */
    RATE_WIDTH = 5,
};

/* To three digits, with a prefix such as k or m. */
static const char *scaled(struct ctfp_design *design, double value, const char *unit)
{
    const char *prefix = ctfp_si_scale(&value, 3, CTFP_NANO, CTFP_GIGA);
    return ctfp_format(&design->arena, "%.3g%s%s%s", value, *unit ? " " : "", prefix, unit);
}

struct rate_column {
    const char *name, *setting;
    int width;
    double bytes_a_second;
    unsigned frame_bytes;
};

/* The link that was chosen, or else each as gen would build it for this clock. */
static size_t list_links(struct ctfp_design *design, struct rate_column **columns)
{
    size_t count = 0;
    struct ctfp_gen_options options = design->options;
    for (options.link = CTFP_LINK_ANY + 1; ctfp_link_name(options.link); options.link++) {
        if ((design->options.link && options.link != design->options.link) ||
            ctfp_gen_check_link(&options))
            continue;
        const struct ctfp_gen_link *link = ctfp_gen_link_of(&options);
        const char *name = ctfp_link_name(options.link);
        struct ctfp_page setting = {.arena = &design->arena};
        ctfp_print(&setting, "%s", link->print_setting ? "" : " ");
        if (link->print_setting)
            link->print_setting(&options, &setting);
        *CTFP_PUSH(&design->arena, *columns, count) = (struct rate_column){
            name, setting.text,
            (int)CTFP_MAX(CTFP_MAX(strlen(name), setting.size - 1), RATE_WIDTH) + 2,
            link->bytes_a_second(&options), ctfp_gen_frame_bytes(&options)};
    }
    return count;
}

/*
 * If only this event fires, at an even pace. A packet ends when it is full or the flush time has
 * passed, so on a slow link headers take a greater part.
 */
static double events_a_second(const struct ctfp_design *design, const struct ctfp_sizes *sizes,
                              const struct ctfp_tracepoint *point, const struct rate_column *link)
{
    double bytes_a_second = link->bytes_a_second;
    double overhead = CTFP_PACKET_OVERHEAD_BYTES + link->frame_bytes;
    double hz = (double)design->options.clock_hz, bytes = (double)ctfp_gen_event_bytes(point);
    uint64_t words = ctfp_gen_event_words(point);
    uint64_t in_packet = (sizes->full_words + words - 1) / words;
    double packet_bytes = overhead + (double)in_packet * bytes;

    double window = (double)design->options.flush_cycles / hz;
    uint64_t packets = (uint64_t)(bytes_a_second * window / packet_bytes);
    double left = bytes_a_second * window - (double)packets * packet_bytes;
    double in_window = (double)(packets * in_packet) + CTFP_MAX(left - overhead, 0) / bytes;
    double carried = in_window >= 1 ? in_window / window : bytes_a_second / (overhead + bytes);
    return CTFP_MIN(carried, hz / (double)(sizes->pause + words));
}

void ctfp_gen_report_rates(struct ctfp_design *design, const struct ctfp_sizes *sizes,
                           struct ctfp_page *page)
{
    struct rate_column *links = NULL;
    size_t count = list_links(design, &links);
    int width = (int)strlen("event");
    for (size_t i = 0; i < design->point_count; i++)
        width = CTFP_MAX(width, (int)strlen(design->points[i].name));

    ctfp_print(page,
               "\nEach event's bytes, the cycles to pack it, and how many a second a link "
               "sustains:\n\n    %-*s %5s %5s %6s %5s",
               width, "event", "id", "bytes", "cycles", "depth");
    for (size_t k = 0; k < count; k++)
        ctfp_print(page, "%*s", links[k].width, links[k].name);
    ctfp_print(page, "\n    %*s", width + FIGURES_WIDTH, "");
    for (size_t k = 0; k < count; k++)
        ctfp_print(page, "%*s", links[k].width, links[k].setting);
    for (size_t i = 0; i < design->point_count; i++) {
        const struct ctfp_tracepoint *point = &design->points[i];
        ctfp_print(page, "\n    %-*s %5" PRIu64 " %5" PRIu64 " %6" PRIu64 " %5" PRIu64, width,
                   point->name, point->event->class.id, ctfp_gen_event_bytes(point),
                   sizes->pause + ctfp_gen_event_words(point), sizes->groups[point->group].depth);
        for (size_t k = 0; k < count; k++) {
            double rate = events_a_second(design, sizes, point, &links[k]);
            ctfp_print(page, "%*s", links[k].width, scaled(design, rate, ""));
        }
    }
    ctfp_print(page, "\n\n");
}

static void print_pace(const struct ctfp_design *design, const struct ctfp_sizes *sizes,
                       struct ctfp_page *page)
{
    ctfp_print(page,
               "Bursts:     All events may fire together, and each again %" PRIu64
               " cycles after it last did.\n"
               "            One that fires alone may do so as fast as it is packed.\n",
               sizes->row_cycles + RAM_LATENCY);
    if (sizes->deepest > 1)
        ctfp_print(page,
                   "            Or each may fire as many times as its depth, in up to %" PRIu64
                   " cycles with events,\n            if all then rest for %" PRIu64 " cycles.\n",
                   sizes->deepest, sizes->burst_cycles + RAM_LATENCY);
    if (sizes->group_count < sizes->sources)
        ctfp_print(page, "            Events with the same 'share' count as one, and must not fire "
                         "together.\n");
    if (design->crossing_count)
        ctfp_print(page, "            These are cycles of clk, as events leave their crossings.\n");
    ctfp_print(page, "            If an event fires sooner, give it a %squeue with 'depth = N;'.\n",
               sizes->deepest > 1 ? "longer " : "");
}

static void print_ring(struct ctfp_design *design, const struct ctfp_sizes *sizes,
                       struct ctfp_page *page)
{
    uint64_t words = UINT64_C(1) << sizes->ring_bits, shortest = sizes->event_words;
    for (size_t i = 0; i < design->point_count; i++)
        shortest = CTFP_MIN(shortest, ctfp_gen_event_words(&design->points[i]));

    uint64_t usable = words - sizes->spare_words;
    ctfp_print(page, "Ring:       With the link stalled it keeps %" PRIu64,
               usable / sizes->event_words);
    if (shortest < sizes->event_words)
        ctfp_print(page, " to %" PRIu64, usable / shortest);
    ctfp_print(page, " events, or %" PRIu64 " part-filled packets.\n",
               (UINT64_C(1) << sizes->slot_bits) - sizes->spare_slots);

    uint64_t packets = 2 * words * 8 / design->options.packet_bytes;
    if (packets <= CTFP_MOST_PACKETS)
        ctfp_print(page, "            For twice the events, give --packets %" PRIu64 ".\n",
                   packets);
}

void ctfp_gen_report_bursts(struct ctfp_design *design, const struct ctfp_sizes *sizes,
                            struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &design->options;
    print_pace(design, sizes, page);
    print_ring(design, sizes, page);
    ctfp_print(page,
               "Packets:    up to %" PRIu64 " bytes; a part-filled one leaves within %s (%" PRIu64
               " cycles)\n",
               options->packet_bytes,
               scaled(design, (double)options->flush_cycles / (double)options->clock_hz, "s"),
               options->flush_cycles);
}
