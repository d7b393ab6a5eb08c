#include "printing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct output {
    const char *name;
    int descriptor;
    bool may_reach_terminal; /* itself, or through a pipe */
    ctfp_printer *printer;
    struct losses *losses;
};

static bool write_all(void *context, const char *bytes, size_t size)
{
    const struct output *output = context;
    if (output->may_reach_terminal)
        clear_progress();
    while (size) {
        ssize_t written = write(output->descriptor, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

static int fail_output(const struct output *output)
{
    if (errno == EOVERFLOW)
        return fail(
            "%s: the times are too far apart for this format; read the traces one at a time",
            output->name);
    return fail("%s: %s", output->name, strerror(errno));
}

static void flush_before_waiting(void *printer)
{
    ctfp_printer_flush(printer); /* a failure shows at the next event */
}

/* Only once the inputs are known to be good, so that a mistake costs no earlier output. */
static int open_output(const struct printing *printing, struct output *output)
{
    ctfp_reader *reader = printing->reading.reader;
    if (printing->path && strcmp(printing->path, "-") != 0) {
        output->name = printing->path;
        if (ctfp_reader_reads_file(reader, printing->path))
            return fail("%s: this is one of the inputs, so it is not overwritten", printing->path);
        output->descriptor = open(printing->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    }
    struct stat status;
    if (output->descriptor < 0 || fstat(output->descriptor, &status) != 0)
        return fail_output(output);
    bool is_terminal = isatty(output->descriptor);
    output->may_reach_terminal = is_terminal || S_ISFIFO(status.st_mode);

    unsigned flags = printing->flags | (is_terminal ? CTFP_PRINT_TERMINAL : 0) |
                     (wants_color(output->descriptor) ? CTFP_PRINT_COLOR : 0);
    tzset();
    output->printer = ctfp_printer_new(reader, printing->format, flags, write_all, output);
    if (!output->printer)
        return fail("out of memory");
    ctfp_reader_on_wait(reader, flush_before_waiting, output->printer);
    return GO_ON;
}

/* Its warning comes after the events before it. */
static void warn_of_loss(void *context, const struct ctfp_loss *loss)
{
    const struct output *output = context;
    if (!will_show_loss(output->losses) || ctfp_printer_flush(output->printer))
        note_loss(output->losses, loss);
}

static int print_all(struct reading *reading, struct output *output)
{
    ctfp_reader *reader = reading->reader;
    output->losses = &reading->losses;
    if (!ctfp_printer_read_all(output->printer, warn_of_loss, output))
        return fail_output(output);
    clear_progress();
    if (!ctfp_printer_finish(output->printer) ||
        (output->descriptor != STDOUT_FILENO && close(output->descriptor) != 0))
        return fail_output(output);

    int code = finish_losses(&reading->losses, reading->strict);
    if (ctfp_reader_error(reader))
        return fail_reading(reading);
    bool read_nothing = reading->filters.has_limit && reading->filters.limit == 0;
    if (ctfp_reader_totals(reader)->packets == 0 && reading->losses.count == 0 && !read_nothing)
        warn("the input is empty");
    return code;
}

int print_inputs(struct printing *printing, int argc, char **argv)
{
    struct reading *reading = &printing->reading;
    if (optind == argc)
        return fail_usage(reading->command, "name a trace folder, a dump, or - for standard input");
    watch_progress(reading->reader);
    struct output output = {.name = "standard output", .descriptor = STDOUT_FILENO};
    int code = open_inputs(reading, argv + optind, argc - optind);
    if (code == GO_ON)
        code = open_output(printing, &output);
    if (code == GO_ON)
        code = print_all(reading, &output);
    ctfp_printer_free(output.printer);
    return code;
}
