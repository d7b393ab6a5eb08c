/* ctfprobe decode: prints the events of traces. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "reading.h"

static const char help[] =
    "Usage: ctfprobe decode [OPTION]... INPUT...\n"
    "Prints the events of traces, merged by time.\n"
    "\n"
    "  ctfprobe decode trace\n"
    "  ctfprobe decode -m metadata -f jsonl dump.bin\n"
    "\n"
    "  -f, --format FORMAT   text (the default, as babeltrace2 prints it) or jsonl\n"
    "  -o, --output FILE     write there, not to standard output\n"
    "      --clock-cycles    text: times in cycles\n"
    "      --clock-seconds   text: times in seconds\n"
    "      --clock-date      text: times with their date\n"
    "      --clock-gmt       text: times in UTC, not in local time\n"
    "      --no-delta        text: leave out the time since the event before\n"
    "      --join-wide       text: one number for an integer declared in 64-bit pieces\n";

/* An option that sets a print flag has that flag in its value. */
enum {
    FLAG_OPTION = 1 << 16
};

static const struct option options[] = {
    READING_OPTIONS,
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"clock-cycles", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_CLOCK_CYCLES},
    {"clock-seconds", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_CLOCK_SECONDS},
    {"clock-date", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_CLOCK_DATE},
    {"clock-gmt", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_CLOCK_GMT},
    {"no-delta", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_NO_DELTA},
    {"join-wide", no_argument, NULL, FLAG_OPTION | CTFP_PRINT_JOIN_WIDE},
    {0},
};

struct decode {
    struct reading reading;
    const char *format;
    unsigned flags;
    const char *path; /* of the output; NULL for standard output */
    int output;
    ctfp_printer *printer;
};

static bool is_format(const char *name)
{
    for (size_t i = 0; ctfp_printer_format(i); i++)
        if (strcmp(name, ctfp_printer_format(i)) == 0)
            return true;
    return false;
}

static int take_options(struct decode *decode, int argc, char **argv)
{
    int code = GO_ON;
    for (int option; code == GO_ON && (option = getopt_long(argc, argv, ":f:o:" READING_LETTERS,
                                                            options, NULL)) != -1;) {
        if (option == 'h') {
            printf("%s%s", help, reading_help);
            code = finish_stdout(EXIT_DONE);
        } else if (option == 'f') {
            decode->format = optarg;
        } else if (option == 'o') {
            decode->path = strcmp(optarg, "-") == 0 ? NULL : optarg;
        } else if (option & FLAG_OPTION) {
            decode->flags |= (unsigned)(option - FLAG_OPTION);
        } else {
            code = take_reading_option(&decode->reading, option, argv);
        }
    }
    decode->reading.losses.in_cycles = decode->flags & CTFP_PRINT_CLOCK_CYCLES;
    if (code == GO_ON && !is_format(decode->format))
        return fail_usage("decode", "-f takes text or jsonl, not '%s'", decode->format);
    if (code == GO_ON && optind == argc)
        return fail_usage("decode", "name a trace folder, a dump, or - for standard input");
    return code;
}

static bool write_all(void *context, const char *bytes, size_t size)
{
    const struct decode *decode = context;
    while (size) {
        ssize_t written = write(decode->output, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

static int fail_output(const struct decode *decode)
{
    return fail("%s: %s", decode->path ? decode->path : "standard output", strerror(errno));
}

static void flush_before_waiting(void *printer)
{
    ctfp_printer_flush(printer); /* a failure shows at the next event */
}

/* Only once the inputs are known to be good, so that a mistake costs no earlier output. */
static int open_output(struct decode *decode)
{
    if (decode->path && ctfp_reader_reads_file(decode->reading.reader, decode->path))
        return fail("%s: this is one of the inputs, so it is not overwritten", decode->path);
    if (decode->path)
        decode->output = open(decode->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (decode->output < 0)
        return fail_output(decode);

    unsigned flags = decode->flags | (isatty(decode->output) ? CTFP_PRINT_TERMINAL : 0) |
                     (wants_color(decode->output) ? CTFP_PRINT_COLOR : 0);
    tzset();
    decode->printer = ctfp_printer_new(decode->format, flags, write_all, decode);
    if (!decode->printer)
        return fail("out of memory");
    ctfp_reader_on_wait(decode->reading.reader, flush_before_waiting, decode->printer);
    return GO_ON;
}

static bool print_loss(struct decode *decode)
{
    struct losses *losses = &decode->reading.losses;
    const struct ctfp_loss *loss = ctfp_reader_loss(decode->reading.reader);
    if (!ctfp_printer_loss(decode->printer, loss) ||
        (will_show_loss(losses) && !ctfp_printer_flush(decode->printer)))
        return false;
    note_loss(losses, loss);
    return true;
}

static int print_all(struct decode *decode)
{
    ctfp_reader *reader = decode->reading.reader;
    enum ctfp_item item;
    while ((item = ctfp_reader_next(reader)) > CTFP_END) {
        bool written = item == CTFP_EVENT
                           ? ctfp_printer_event(decode->printer, ctfp_reader_event(reader))
                           : print_loss(decode);
        if (!written)
            return fail_output(decode);
    }
    if (!ctfp_printer_flush(decode->printer) || (decode->path && close(decode->output) != 0))
        return fail_output(decode);
    int code = finish_losses(&decode->reading.losses, decode->reading.strict);
    return item == CTFP_FAILED ? fail_reading(&decode->reading) : code;
}

int command_decode(int argc, char **argv)
{
    struct decode decode = {.format = "text", .output = STDOUT_FILENO};
    int code = start_reading(&decode.reading, "decode", argc);
    if (code == GO_ON)
        code = take_options(&decode, argc, argv);
    if (code == GO_ON)
        code = open_inputs(&decode.reading, argv + optind, argc - optind);
    if (code == GO_ON)
        code = open_output(&decode);
    if (code == GO_ON)
        code = print_all(&decode);
    ctfp_printer_free(decode.printer);
    stop_reading(&decode.reading);
    return code;
}
