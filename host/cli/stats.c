/* ctfprobe stats: summarises traces. */
#include <string.h>

#include "stats_link.h"

static const char usage[] =
    "Usage: ctfprobe stats [OPTION]... INPUT...\n"
    "Prints the span, the count and rate of each event, the range of each field, and every loss.\n"
    "\n"
    "  ctfprobe stats trace\n"
    "  ctfprobe stats --by pc --weight time --elf firmware.elf trace\n"
    "  ctfprobe stats --pair fifo_push,dma_write,sample trace\n"
    "  ctfprobe stats --link uart --baud 3M trace\n"
    "\n"
    "Output:";

int command_stats(int argc, char **argv)
{
    static const char *const formats[] = {"text", "json", NULL};
    static const char *const weights[] = {
        [CTFP_WEIGHT_COUNT] = "count", [CTFP_WEIGHT_TIME] = "time", NULL};
    struct printing printing = {.format = "text", .is_summary = true};
    struct ctfp_gen_options probe = {0};
    const struct option_spec options[] = {
        {.help = usage},
        {"-f, --format FORMAT", "text (the default) or json", formats, .flag = &printing.has_format,
         .text = &printing.format},
        {"-o, --output FILE", "write there, not to standard output", .text = &printing.path},
        {.help = "\nGroups:"},
        {"--by EXPR",
         "count events, and measure pairs, for each value of a field or expression; may be "
         "repeated",
         .list = &printing.keys, .count = &printing.key_count},
        {"--weight WEIGHT",
         "count (the default), or time: each event weighs the time until the next of its name",
         weights, .choice = &printing.weight},
        {.help = "\nFor a probe on a board:"},
        {"--link LINK",
         "print instead how much of that link the trace needs, and how much buffer would lose "
         "nothing; LINK is as in gen",
         link_choices(), .choice = &probe.link},
        {"--baud N", "of a UART; by default, the rate that gen would choose", .handler = take_baud,
         &probe.baud},
        {"--phy NAME", "of Ethernet: rmii, mii or gmii (rmii)", .text = &probe.phy},
        {"--width BITS", "of a link that has a choice", .number = &probe.width},
        {.help = "\nPairs:"},
    };
    ADD_OPTIONS(options);
    add_pair_options(&printing.reading.filters);
    add_symbol_options(&printing.reading.filters);
    add_reading_options(&printing.reading, true);
    int code = start_reading(&printing.reading, "stats");
    if (code == GO_ON)
        code = parse_options(argc, argv);
    if (code == GO_ON && printing.weight == CTFP_WEIGHT_TIME && !printing.key_count)
        code = fail_usage("stats", "--weight goes with --by");
    printing.format = strcmp(printing.format, "json") == 0 ? "stats-json" : "stats";
    if (code == GO_ON)
        code = probe.link || probe.baud || probe.phy || probe.width
                   ? print_link_needs(&printing, &probe, argc, argv)
                   : print_inputs(&printing, argc, argv);
    stop_reading(&printing.reading);
    return code;
}
