/* The statistics of a range, and the range as a trace: what `stats` and `convert` would give. */
#include <ctfprobe/writer.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/page.h"
#include "view/request.h"

struct reading {
    struct ctfp_request *request;
    ctfp_reader *cursor;
};

static void check_wanted(void *context, uint64_t done, uint64_t total)
{
    (void)done;
    (void)total;
    const struct reading *reading = context;
    if (reading->request->is_abandoned(reading->request->connection))
        ctfp_reader_refuse(reading->cursor, "the page no longer waits for it");
}

/* With no section, the whole trace. */
static struct ctfp_excerpt asked_excerpt(struct ctfp_request *request)
{
    if (!ctfp_request_has(request, "section"))
        return (struct ctfp_excerpt){0, UINT64_MAX, .ticks = CTFP_ALL_TICKS};
    uint64_t section = ctfp_request_number(request, "section", UINT32_MAX);
    if (ctfp_is_clockless(section))
        ctfp_request_fail(request, "these events have no times to choose a range by");
    return (struct ctfp_excerpt){section, section,
                                 .ticks = {ctfp_request_number(request, "first", UINT64_MAX),
                                           ctfp_request_number(request, "last", UINT64_MAX)}};
}

static void start_reading(struct reading *reading, struct ctfp_excerpt *excerpt)
{
    struct ctfp_request *request = reading->request;
    excerpt->is_exclusive = excerpt->first_section == excerpt->last_section;
    reading->cursor = ctfp_snapshot_cursor(request->snapshot, excerpt, &request->error);
    ctfp_request_check(request, reading->cursor);
    ctfp_reader_on_progress(reading->cursor, check_wanted, reading);
}

static bool pass_on(void *out, const char *bytes, size_t size)
{
    ctfp_out_bytes(out, bytes, size);
    return true;
}

void ctfp_answer_statistics(struct ctfp_request *request)
{
    struct ctfp_excerpt excerpt = asked_excerpt(request);
    struct reading reading = {.request = request};
    excerpt.with_pairs = true;
    start_reading(&reading, &excerpt);
    ctfp_printer *printer =
        ctfp_printer_new(reading.cursor, "stats-json", 0, pass_on, request->out);
    bool good =
        printer && ctfp_printer_read_all(printer, NULL, NULL) && ctfp_printer_finish(printer);
    ctfp_printer_free(printer);
    ctfp_request_check(request, ctfp_close_reader(reading.cursor, &request->error) && good);
}

/* There it would be read with the inputs, and its events would show twice. */
static bool is_within_inputs(const struct ctfp_view_options *options, const char *folder)
{
    for (size_t i = 0; i < options->input_count; i++) {
        char input[PATH_MAX];
        size_t length = realpath(options->inputs[i], input) ? strlen(input) : 0;
        if (length && strncmp(folder, input, length) == 0 && strchr("/", folder[length]))
            return true;
    }
    return false;
}

/* The page has no say in it, but for the numbers. */
static const char *path_for(struct ctfp_request *request, const struct ctfp_excerpt *excerpt)
{
    char folder[PATH_MAX];
    ctfp_request_check(request, getcwd(folder, sizeof folder) ||
                                    ctfp_fail_errno(&request->error, "the current folder"));
    if (is_within_inputs(request->snapshot->options, folder))
        ctfp_request_fail(request, "a range is saved in the current folder, and that is within the "
                                   "trace; start the view from another");
    unsigned run = ctfp_section_run(excerpt->first_section);
    return ctfp_format(&request->arena, "%s/range%s-%" PRIu64 "-%" PRIu64, folder,
                       run > 1 ? ctfp_format(&request->arena, "-run%u", run) : "",
                       excerpt->ticks.first, excerpt->ticks.last);
}

void ctfp_answer_save(struct ctfp_request *request)
{
    ctfp_request_text(request, "section");
    struct ctfp_excerpt excerpt = asked_excerpt(request);
    const char *path = path_for(request, &excerpt);
    struct reading reading = {.request = request};
    start_reading(&reading, &excerpt);
    ctfp_writer *writer = ctfp_writer_new();
    uint64_t events = 0;
    bool good = writer && ctfp_writer_open(writer, path, CTFP_WRITE_CTF) &&
                ctfp_writer_copy(writer, reading.cursor);
    for (enum ctfp_item item; good && !ctfp_writer_error(writer) &&
                              (item = ctfp_reader_next(reading.cursor)) > CTFP_END;)
        events += item == CTFP_EVENT;
    good = good && ctfp_writer_finish(writer);
    if (writer && ctfp_writer_error(writer))
        request->error = *ctfp_writer_error(writer);
    ctfp_writer_free(writer);
    ctfp_request_check(request, ctfp_close_reader(reading.cursor, &request->error) && good);
    ctfp_out_json_count(request->out, "{\"events\":", events, true);
    ctfp_out_text(request->out, ",\"path\":");
    ctfp_out_json_text(request->out, path);
    ctfp_out_text(request->out, "}");
}
