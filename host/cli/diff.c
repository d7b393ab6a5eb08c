/* ctfprobe diff: finds where two traces first differ. */
#include <string.h>

#include "base/files.h"
#include "reading.h"

static const char usage[] =
    "Usage: ctfprobe diff [OPTION]... A B\n"
    "Finds where two traces first differ, in the names or fields of their events.\n"
    "\n"
    "  ctfprobe diff yesterday today\n"
    "  ctfprobe diff -m probe/metadata --align start --tolerance 2c tracer.ctf board\n"
    "\n"
    "Comparing:";

static const char ending[] =
    "\n"
    "A and B are each a trace folder, a dump or JSON CTF; one may be - for standard input.\n"
    "If only one of them is a folder, --metadata is for the other.\n"
    "\n"
    "Exit: 0 the same events; 1 not the same, undecided after a loss, or failed; 2 wrong usage.";

/* Both sides take the options that were given, but each has its own reader. */
static int open_side(struct reading *side, const struct reading *given, char **path,
                     const char *other_path)
{
    ctfp_reader *reader = side->reader;
    *side = *given;
    side->reader = reader;
    side->strict = true; /* so that --last reads every packet */
    if (ctfp_is_folder(*path) && !ctfp_is_folder(other_path))
        side->metadata_count = 0;
    return open_inputs(side, path, 1);
}

static int compare(struct reading *given, const struct ctfp_diff_options *options, char **paths)
{
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return fail_usage("diff", "only one of A and B can be standard input");
    struct reading sides[2] = {{0}};
    int code = GO_ON;
    for (size_t i = 0; i < 2 && code == GO_ON; i++)
        if ((code = start_reading(&sides[i], "diff")) == GO_ON)
            code = open_side(&sides[i], given, &paths[i], paths[!i]);
    if (code == GO_ON) {
        enum ctfp_diff_result result =
            ctfp_diff(sides[0].reader, sides[1].reader, options, write_stdout, &given->losses);
        if (result == CTFP_DIFF_FAILED)
            fail_reading(&sides[!ctfp_reader_error(sides[0].reader)]);
        finish_losses(&given->losses, false);
        code = finish_stdout(result == CTFP_DIFF_SAME ? EXIT_DONE : EXIT_FAILED);
    }
    stop_reading(&sides[0]);
    stop_reading(&sides[1]);
    return code;
}

int command_diff(int argc, char **argv)
{
    struct reading given;
    struct ctfp_moment tolerance;
    bool has_tolerance = false;
    struct ctfp_diff_options diff = {.on_loss = hear_of_loss};
    const struct option_spec options[] = {
        {.help = usage},
        {"--align EVENT",
         "start each at its first such event; or as 'EVENT#3', or 'EVENT where EXPR'",
         .text = &diff.align},
        {"--ignore FIELD", "leave out that field, as 'data' or 'store.*'; may be repeated",
         .list = &diff.ignore, .count = &diff.ignore_count},
        {"--by-event", "compare each kind of event by itself, in whatever order the kinds come",
         .flag = &diff.by_event},
        {"--tolerance TIME", "times count too, and may differ by so much: 0c, 2c or 40ns",
         .flag = &has_tolerance, .handler = take_time, &tolerance},
    };
    ADD_OPTIONS(options);
    add_filter_options(&given.filters, true);
    add_symbol_options(&given.filters);
    add_input_options(&given, true);
    add_help_option();
    add_help_text(ending);
    int code = start_reading(&given, "diff");
    if (code == GO_ON)
        code = parse_options(argc, argv);
    if (code == GO_ON && argc - optind != 2)
        code = fail_usage("diff", "name two traces to compare");
    diff.tolerance = has_tolerance ? &tolerance : NULL;
    given.losses.in_cycles = true;
    if (code == GO_ON)
        code = compare(&given, &diff, argv + optind);
    stop_reading(&given);
    return code;
}
