/* Prints the events of a capture: as they reach the disk, or when it has ended. */
#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "capture.h"
#include "printing.h"

struct live {
    const struct capture_request *request;
    bool is_terminal;
    bool skips_heading; /* each run has its own printer, and csv has its heading once */
    struct losses losses;
};

bool is_live_format(const char *format)
{
    return strcmp(format, "text") == 0 || strcmp(format, "jsonl") == 0 ||
           strcmp(format, "csv") == 0 || strcmp(format, "log") == 0;
}

static bool write_live(void *context, const char *bytes, size_t size)
{
    struct live *live = context;
    const char *end = bytes + size;
    if (live->skips_heading) {
        const char *newline = memchr(bytes, '\n', size);
        live->skips_heading = !newline;
        bytes = newline ? newline + 1 : end;
    }
    if (bytes == end)
        return true;
    /* A pipe may lead to the terminal too, but waiting for it must not silence the reports. */
    take_terminal();
    if (!live->is_terminal)
        leave_terminal(false);
    bool good = ctfp_write_all(STDOUT_FILENO, bytes, (size_t)(end - bytes));
    if (live->is_terminal)
        leave_terminal(end[-1] != '\n');
    return good;
}

static void flush_before_waiting(void *printer)
{
    ctfp_printer_flush(printer); /* a failure shows at the next event */
}

static bool print_loss(struct live *live, ctfp_printer *printer, const struct ctfp_loss *loss)
{
    if (!ctfp_printer_loss(printer, loss))
        return false;
    if (loss->kind == CTFP_LOSS_RESET ||
        !will_show_loss(&live->losses)) /* the capture tells of it */
        return true;
    if (!ctfp_printer_flush(printer))
        return false;
    take_terminal();
    if (live->losses.count++ < 20)
        warn("%s", loss->cause);
    else
        warn("further losses are only counted");
    leave_terminal(false);
    return true;
}

/* Gives NULL, or why it could not. */
static const char *print_run(struct live *live, ctfp_reader *reader)
{
    unsigned flags = live->request->print_flags | (live->is_terminal ? CTFP_PRINT_TERMINAL : 0) |
                     (wants_color(STDOUT_FILENO) ? CTFP_PRINT_COLOR : 0);
    ctfp_printer *printer =
        ctfp_printer_new(reader, live->request->format, flags, write_live, live);
    if (!printer)
        return "out of memory";
    ctfp_reader_on_wait(reader, flush_before_waiting, printer);
    bool good = true;
    for (enum ctfp_item item; good && (item = ctfp_reader_next(reader)) > CTFP_END;)
        good = item == CTFP_EVENT ? ctfp_printer_event(printer, ctfp_reader_event(reader))
                                  : print_loss(live, printer, ctfp_reader_loss(reader));
    const char *problem = good && ctfp_printer_finish(printer) ? NULL : strerror(errno);
    ctfp_printer_free(printer);
    const ctfp_message *error = ctfp_reader_error(reader);
    return !problem && error ? ctfp_message_cause(error) : problem;
}

bool print_live(ctfp_capture *capture, const struct capture_request *request)
{
    struct live live = {.request = request, .is_terminal = isatty(STDOUT_FILENO)};
    tzset();
    for (ctfp_reader *reader; (reader = ctfp_capture_follow(capture));) {
        errno = 0;
        const char *problem = print_run(&live, reader);
        if (problem) {
            bool has_lost_interest = errno == EPIPE;
            take_terminal();
            warn("live output has ended (%s), but the capture has not", problem);
            leave_terminal(false);
            return has_lost_interest;
        }
        live.skips_heading = strcmp(request->format, "csv") == 0;
    }
    return true;
}

bool print_afterwards(const struct capture_request *request)
{
    char *folder = (char *)request->options.folder;
    struct printing printing = {.format = request->format, .flags = request->print_flags};
    int code = start_reading(&printing.reading, "capture");
    optind = 0;
    if (code == GO_ON)
        code = print_inputs(&printing, 1, &folder);
    stop_reading(&printing.reading);
    return code == EXIT_DONE || code == EXIT_DAMAGED;
}
