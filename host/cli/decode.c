/* ctfprobe decode: prints the events of traces. */
#include <string.h>

#include "printing.h"

static const char usage[] = "Usage: ctfprobe decode [OPTION]... INPUT...\n"
                            "Prints the events of traces, merged by time.\n"
                            "\n"
                            "  ctfprobe decode trace\n"
                            "  ctfprobe decode --event job_timeout --before 10 trace\n"
                            "  ctfprobe decode -f html -o trace.html trace\n"
                            "  ctfprobe decode -m metadata dump.bin\n"
                            "\n"
                            "Output:";

int command_decode(int argc, char **argv)
{
    struct printing printing = {.format = "text"};
    const struct option_spec options[] = {
        {.help = usage},
        {"-f, --format FORMAT",
         "text (the default, as babeltrace2 prints it), jsonl, csv, vcd, perfetto, html, or log "
         "for the text of each $display",
         event_format_choices(), .flag = &printing.has_format, .text = &printing.format},
        {"-o, --output FILE", "write there, not to standard output", .text = &printing.path},
    };
    ADD_OPTIONS(options);
    add_print_flag_options(&printing.flags);
    add_help_text("\nPairs, for perfetto and html:");
    add_pair_options(&printing.reading.filters);
    add_symbol_options(&printing.reading.filters);
    add_reading_options(&printing.reading, true);
    int code = start_reading(&printing.reading, "decode");
    if (code == GO_ON)
        code = parse_options(argc, argv);

    bool shows_pairs =
        strcmp(printing.format, "perfetto") == 0 || strcmp(printing.format, "html") == 0;
    if (code == GO_ON && printing.reading.filters.pair_words && !shows_pairs)
        code =
            fail_usage("decode", "pairs show in -f perfetto, in -f html and in 'ctfprobe stats'");
    printing.reading.losses.in_cycles = printing.flags & CTFP_PRINT_CLOCK_CYCLES;
    if (code == GO_ON)
        code = print_inputs(&printing, argc, argv);
    stop_reading(&printing.reading);
    return code;
}
