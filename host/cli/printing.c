#include "printing.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "destination.h"

struct output {
    struct reading *reading;
    struct destination destination;
    ctfp_printer *printer;
};

static int fail_output(const struct output *output)
{
    const char *name = output->destination.name;
    if (errno == EOVERFLOW)
        return fail(
            "%s: the times are too far apart for this format; read the traces one at a time", name);
    return fail("%s: %s", name, strerror(errno));
}

/* A failure shows at the next event, or at the end. */
static void flush_before_waiting(void *context)
{
    struct output *output = context;
    ctfp_printer_flush(output->printer);
    if (ctfp_reader_totals(output->reading->reader)->packets)
        commit_destination(&output->destination);
}

static int start_printer(const struct printing *printing, struct output *output)
{
    ctfp_reader *reader = printing->reading.reader;
    struct destination *destination = &output->destination;
    unsigned flags = printing->flags | (destination->is_terminal ? CTFP_PRINT_TERMINAL : 0) |
                     (wants_color(destination->descriptor) ? CTFP_PRINT_COLOR : 0);
    tzset();
    output->printer =
        ctfp_printer_new(reader, printing->format, flags, write_destination, destination);
    if (!output->printer)
        return fail("out of memory");
    ctfp_reader_on_wait(reader, flush_before_waiting, output);
    return GO_ON;
}

/* Its warning comes after the events before it. */
static void warn_of_loss(void *context, const struct ctfp_loss *loss)
{
    const struct output *output = context;
    struct losses *losses = &output->reading->losses;
    if (!will_show_loss(losses) || ctfp_printer_flush(output->printer))
        note_loss(losses, loss);
}

static int print_all(const struct printing *printing, struct output *output)
{
    struct reading *reading = output->reading;
    ctfp_reader *reader = reading->reader;
    if (!ctfp_printer_read_all(output->printer, warn_of_loss, output) && errno != ECANCELED)
        return fail_output(output);
    clear_progress();

    /* The events before a failure are true, but a summary of them would pass for the whole. */
    bool has_failed = ctfp_reader_error(reader);
    if (!(has_failed && printing->is_summary) && !ctfp_printer_finish(output->printer))
        return fail_output(output);
    if (!has_failed && !commit_destination(&output->destination))
        return fail_output(output);

    int code = finish_losses(&reading->losses, reading->strict);
    if (has_failed)
        return fail_reading(reading);
    bool read_nothing = reading->filters.has_limit && reading->filters.limit == 0;
    if (ctfp_reader_totals(reader)->packets == 0 && reading->losses.count == 0 && !read_nothing)
        warn("the input is empty");
    return code;
}

/* As in `-o trace.html` with no -f. Only -f decides, so that a script gets what it says. */
static void warn_of_ending(const struct printing *printing)
{
    static const char *const endings[] = {".json", ".jsonl", ".csv", ".vcd", ".html"};
    for (size_t i = 0; i < CTFP_COUNT(endings); i++)
        if (!printing->has_format && printing->path && ctfp_ends_with(printing->path, endings[i]))
            warn("%s gets plain text, since no -f chooses a format", printing->path);
}

int print_inputs(struct printing *printing, int argc, char **argv)
{
    struct reading *reading = &printing->reading;
    if (optind == argc)
        return fail_usage(reading->command, "name a trace folder, a dump, or - for standard input");
    watch_progress(reading->reader);
    int code = open_inputs(reading, argv + optind, argc - optind);
    if (code != GO_ON)
        return code;

    if (printing->key_count &&
        !ctfp_reader_group(reading->reader, printing->keys, printing->key_count, printing->weight))
        return fail_reading(reading);

    struct output output = {.reading = reading};
    code = open_destination(&output.destination, printing->path, reading->reader);
    if (code == GO_ON) {
        warn_of_ending(printing);
        code = start_printer(printing, &output);
    }
    if (code == GO_ON)
        code = print_all(printing, &output);
    ctfp_printer_free(output.printer);
    return close_destination(&output.destination) ? code : fail_output(&output);
}
