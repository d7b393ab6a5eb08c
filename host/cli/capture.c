/* ctfprobe capture: records what a probe sends. */
#include "capture.h"

#include <string.h>

#include "options.h"

static const char usage[] =
    "Usage: ctfprobe capture [OPTION]... -o DIR\n"
    "Records a probe's events into DIR, which becomes a CTF trace, until Ctrl-C or a limit.\n"
    "\n"
    "  ctfprobe capture -f text -o trace1\n"
    "  ctfprobe capture -d /dev/ttyUSB1 --baud 3000000 -e 'dma_*' --duration 10s -o trace2\n"
    "  ctfprobe capture --snapshot-on 'bus_access#3 where op == WRITE' -o trace3\n"
    "  ctfprobe sim --board uart -- ctfprobe capture --duration 3s -o trace4   # no hardware\n"
    "\n"
    "Where from:";

/* K, M, G and T are powers of 1,024. */
static int take_size(const struct argument *argument, void *target)
{
    uint64_t *size = target;
    static const char units[] = "KMGT";
    char digits[24];
    size_t length = strspn(argument->value, "0123456789");
    const char *rest = argument->value + length;
    const char *unit = *rest ? strchr(units, *rest & ~0x20) : NULL;
    unsigned shift = unit && *unit ? 10 * (unsigned)(unit - units + 1) : 0;
    rest += shift != 0;
    snprintf(digits, sizeof digits, "%.*s", (int)length, argument->value);
    if ((*rest && strcmp(rest, "B") != 0 && !(shift && strcmp(rest, "iB") == 0)) ||
        !parse_number(digits, 1, UINT64_MAX >> shift, size))
        return fail_value(argument, "a size such as 500K, 20M or 4G");
    *size <<= shift;
    return GO_ON;
}

static int take_duration(const struct argument *argument, void *target)
{
    struct ctfp_moment *duration = target;
    bool is_good =
        ctfp_moment_parse(argument->value, duration) &&
        (duration->in_cycles ? duration->cycles > 0
                             : duration->time.seconds > 0 ||
                                   (duration->time.seconds == 0 && duration->time.nanoseconds));
    return is_good ? GO_ON : fail_value(argument, "a time above 0, such as 1.5s, 20ms or 1200c");
}

static int take_timeout(const struct argument *argument, void *target)
{
    uint32_t *milliseconds = target;
    struct ctfp_moment moment;
    bool is_good = ctfp_moment_parse(argument->value, &moment) && !moment.in_cycles &&
                   moment.time.seconds >= 0 && moment.time.seconds <= 1000000;
    *milliseconds =
        is_good ? (uint32_t)moment.time.seconds * 1000 + moment.time.nanoseconds / 1000000 : 0;
    return *milliseconds ? GO_ON : fail_value(argument, "a time such as 500ms or 10s");
}

static int take_packets_after(const struct argument *argument, void *count)
{
    uint64_t number;
    if (!parse_number(argument->value, 1, INT32_MAX, &number))
        return fail_value(argument, "a number from 1 up");
    *(uint32_t *)count = (uint32_t)number;
    return GO_ON;
}

static int take_trigger(const struct argument *argument, void *target)
{
    const char **trigger = target;
    if (*trigger)
        return fail_usage("capture", "the probe has room for one %s", argument->name);
    *trigger = argument->value;
    return GO_ON;
}

static void add_capture_options(struct capture_request *request)
{
    struct ctfp_capture_options *capture = &request->options;
    const struct option_spec options[] = {
        {.help = usage},
        {"-d, --device DEVICE",
         "by default, the one FTDI device that is attached. Or a name from 'ctfprobe devices', a "
         "serial port, a named pipe, - for standard input, tcp:HOST:PORT, or tcp:PORT or udp:PORT "
         "to listen on loopback. With --link ethernet, the link's ADDRESS[:PORT]",
         .text = &capture->device},
        {"--link LINK", "by default, the FTDI chip's FIFO or UART, whichever answers",
         link_choices(), .choice = &capture->link},
        {"--baud N", "by default, the usual rate that answers", .handler = take_baud,
         &capture->baud},
        {"--flow-control", "the UART's RTS and CTS are wired", .flag = &capture->flow_control},
        {"--jtag-tap NAME",
         "with --link jtag, DEVICE is a board file of OpenOCD's, or openocd:PORT to join one that "
         "is running; NAME is the FPGA, if there are several",
         .text = &capture->jtag_tap},
        {"--jtag-user N", "the user instruction that gen was given (1)",
         .number = &capture->jtag_user},
        {"--jtag-instruction CODE", "that instruction, for an FPGA that capture does not know",
         .number = &capture->jtag_instruction},
        {"-m, --metadata FILE", "for a probe that has no ROM, or only transmits; may be repeated",
         .list = &capture->metadata, .count = &capture->metadata_count},
        {"--listen-only", "send the probe no commands; needs -m", .flag = &capture->listen_only},
        {"--timeout TIME",
         "how long the probe may take to answer (5s), or to be first heard by a capture that "
         "listens (no limit)",
         .handler = take_timeout, &capture->timeout_ms},
        {"--self-test", "record nothing: check the link, and name any faulty data line",
         .flag = &request->is_self_test},

        {.help = "\nWhat:"},
        {"-e, --event GLOB", "only events so named, chosen in the probe; may be repeated",
         .list = &capture->events, .count = &capture->event_count},
        {"-w, --where EXPR",
         "only events for which it holds, chosen in the probe by masks and ranges: 'address >= "
         "0x4000 && address < 0x4c00'; may be repeated",
         .list = &capture->where, .count = &capture->where_count},
        {"--backlog", "also what the probe still holds from before", .flag = &capture->backlog},

        {.help = "\nWhen, with TRIGGER as EVENT[#N] [where EXPR], or @pin[#N]:"},
        {"--start-on TRIGGER", "record from the event that fires it", .handler = take_trigger,
         &capture->start_on},
        {"--stop-on TRIGGER", "record up to the end of the cycle in which it fires",
         .handler = take_trigger, &capture->stop_on},
        {"--snapshot-on TRIGGER",
         "only what the probe's buffer holds of the time around it, however slow the link is",
         .handler = take_trigger, &capture->snapshot_on},
        {"--packets-after N", "go on for N packets after either of those two",
         .handler = take_packets_after, &capture->packets_after},
        {"--flight-recorder", "only the newest events, when the capture ends",
         .flag = &capture->flight_recorder},
        {"--dump", "only what a flight recorder already holds", .flag = &capture->dump},

        {.help = "\nUntil:"},
        {"--duration TIME", "1.5s, 20ms, or the probe's cycles as 1200c", .handler = take_duration,
         &capture->duration},
        {"-n, --limit N", "there are at least N events", .number = &capture->event_limit},
        {"--max-size SIZE", "there are at least SIZE bytes: 500K, 20M, 4G", .handler = take_size,
         &capture->byte_limit},

        {.help = "\nWhere to:"},
        {"-o, --output DIR", "a new or empty folder", .text = &capture->folder},
        {"--force", "replace a capture that is there", .flag = &capture->force},
        {"--rotate SIZE", "remove the oldest data, to keep DIR within SIZE", .handler = take_size,
         &capture->rotate_bytes},
        {"--no-wall-clock", "count time from the probe's reset, which Trace Compass shows exactly",
         .flag = &capture->no_wall_clock},
        {"--strict", "exit with 1 on any loss", .flag = &request->strict},
        {"-f, --format FORMAT",
         "also print the events: text, jsonl, csv or log as they come; vcd, perfetto or html at "
         "the end",
         event_format_choices(), .text = &request->format},
    };
    ADD_OPTIONS(options);
    add_print_flag_options(&request->print_flags);
    add_help_option();
    add_help_text("\nExit: 0 done; 1 refused or failed; 2 wrong usage; 3 done, but the link "
                  "damaged some data.");
    add_link_names();
}

static int check_request(const struct capture_request *request, const char *extra)
{
    const char *mistake = ctfp_capture_check_options(&request->options);
    if (extra)
        return fail_usage(
            "capture", "'%s' follows no option: a device goes after -d, a folder after -o", extra);
    if (mistake)
        return fail_usage("capture", "%s", mistake);
    if (request->is_self_test && (request->options.folder || request->format))
        return fail_usage("capture", "--self-test records nothing, so it takes no -o or -f");
    if (!request->is_self_test && !request->options.folder)
        return fail_usage("capture", "name a folder for the trace with -o DIR");
    return GO_ON;
}

int command_capture(int argc, char **argv)
{
    struct capture_request request = {0};
    add_capture_options(&request);
    int code = parse_options(argc, argv);
    if (code == GO_ON)
        code = check_request(&request, argv[optind]);
    request.options.will_follow = request.format && is_live_format(request.format);
    return code == GO_ON ? run_capture(&request) : code;
}
