/* The status line and the closing summary of a capture. */
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "capture.h"

/* There is one terminal, and so one status line. */
static pthread_mutex_t terminal_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool is_shown, is_within_line;
    struct ctfp_capture_counts measured; /* when the rate last was */
    double rate;
} line;

struct phrase {
    char text[512];
};

__attribute__((format(printf, 2, 3))) static void add(struct phrase *phrase, const char *format,
                                                      ...)
{
    size_t used = strlen(phrase->text);
    if (used && used + 2 < sizeof phrase->text) {
        memcpy(phrase->text + used, ", ", 2);
        used += 2;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

static void add_count(struct phrase *phrase, uint64_t count, const char *noun, const char *rest)
{
    if (count)
        add(phrase, "%" PRIu64 " %s%s%s", count, noun, CTFP_PLURAL(count), rest);
}

static struct phrase amount(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < CTFP_COUNT(units); unit++)
        bytes /= 1000;
    struct phrase phrase = {""};
    add(&phrase, "%.*f %s", unit > 0, bytes, units[unit]);
    return phrase;
}

static double seconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / 1e9;
}

void take_terminal(void)
{
    pthread_mutex_lock(&terminal_lock);
    if (line.is_shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    line.is_shown = false;
}

void leave_terminal(bool is_within_line)
{
    line.is_within_line = is_within_line;
    pthread_mutex_unlock(&terminal_lock);
}

bool has_losses(const struct ctfp_capture_counts *status)
{
    return status->dropped_events || status->uncounted_gaps || status->lost_packets ||
           status->rejected_bytes || status->overruns || status->ignored_datagrams ||
           status->unwritten_packets || status->runs > 1;
}

static struct phrase status_phrase(const struct ctfp_capture_counts *status)
{
    double span = seconds(status->elapsed_ns - line.measured.elapsed_ns);
    if (span >= 1 || (span > 0 && line.measured.elapsed_ns == 0))
        line.rate = (double)(status->bytes - line.measured.bytes) / span;
    if (span >= 1)
        line.measured = *status;

    struct phrase phrase = {""};
    add(&phrase, "%.0f s", seconds(status->elapsed_ns));
    add(&phrase, "%s at %s/s", amount((double)status->bytes).text, amount(line.rate).text);
    add(&phrase, "%" PRIu64 " event%s", status->events, CTFP_PLURAL(status->events));
    add_count(&phrase, status->runs - 1, "reset", "");
    if (status->dropped_events || status->uncounted_gaps)
        add(&phrase, "%s%" PRIu64 " dropped", status->uncounted_gaps ? "at least " : "",
            status->dropped_events);
    add_count(&phrase, status->lost_packets, "packet", " lost");
    add_count(&phrase, status->rejected_bytes, "bad byte", "");
    add_count(&phrase, status->overruns, "overrun", "");
    add_count(&phrase, status->ignored_datagrams, "datagram", " ignored");
    if (!has_losses(status))
        add(&phrase, "no loss");
    if ((double)status->unfollowed_bytes > line.rate / 2 + (64 << 10))
        add(&phrase, "output %s behind", amount((double)status->unfollowed_bytes).text);
    return phrase;
}

void show_status(const struct ctfp_capture_counts *status)
{
    if (!status->runs || !isatty(STDERR_FILENO))
        return;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    pthread_mutex_lock(&terminal_lock);
    if (!line.is_within_line) {
        /* A line that wrapped could not be taken back. */
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79,
                status_phrase(status).text);
        fflush(stderr);
        line.is_shown = true;
    }
    pthread_mutex_unlock(&terminal_lock);
}

void show_lag(const struct ctfp_capture_counts *status)
{
    take_terminal();
    warn("live output has fallen %s behind; the trace loses nothing by that",
         amount((double)status->unfollowed_bytes).text);
    leave_terminal(false);
}

void tell_of_waiting(void)
{
    take_terminal();
    warn("the capture is complete, and live output is still behind; Ctrl-C skips the rest");
    leave_terminal(false);
}

static void show_place(const char *place, const struct phrase *losses, const char *cure)
{
    fprintf(stderr, "  %s: %s", place, *losses->text ? losses->text : "nothing");
    fprintf(stderr, *losses->text && *cure ? " (%s)\n" : "%.0s\n", cure);
}

/* Packets that an overrun cost cannot be told from those that the link did. */
static void show_losses(const struct ctfp_capture_counts *status)
{
    struct phrase probe = {""}, link = {""}, host = {""};
    add_count(&probe, status->runs - 1, "reset", "");
    if (status->uncounted_gaps)
        add(&probe, "at least %" PRIu64 " event%s dropped", status->dropped_events,
            CTFP_PLURAL(status->dropped_events));
    else
        add_count(&probe, status->dropped_events, "event", " dropped");
    struct phrase *carrier = status->overruns ? &host : &link;
    add_count(carrier, status->lost_packets, "packet", " missing");
    add_count(carrier, status->rejected_bytes, "byte", " damaged");
    add_count(&host, status->overruns, "overrun", " of a buffer that was read too late");
    add_count(&host, status->ignored_datagrams, "datagram", " from another sender ignored");
    add_count(&host, status->unwritten_packets, "packet", " not written");
    if (status->held_up_ns && (status->dropped_events || status->overruns))
        add(&host, "%.1f s in which the disk held the link up", seconds(status->held_up_ns));

    show_place("lost in the probe", &probe,
               status->uncounted_gaps ? "it lost count while its clock was stopped"
               : status->dropped_events
                   ? "they came faster than the link took them; --event records fewer"
                   : "");
    show_place("lost on the link", &link,
               status->rejected_bytes ? "'decode --salvage' reads what is left of them" : "");
    show_place("lost on the host", &host,
               status->overruns ? "flow control or a lower rate prevents that" : "");
}

void show_summary(const struct ctfp_capture_counts *status, const char *folder, bool has_failed)
{
    take_terminal();
    fputs("ctfprobe: ", stderr);
    put_printable(stderr, folder);
    fprintf(stderr, ": %" PRIu64 " event%s, %s in %.1f s", status->events,
            CTFP_PLURAL(status->events), amount((double)status->bytes).text,
            seconds(status->elapsed_ns));
    if (status->runs > 1)
        fprintf(stderr, ", in %u runs", status->runs);
    if (status->removed_bytes)
        fprintf(stderr, ", of which rotation removed %s",
                amount((double)status->removed_bytes).text);
    fputs(has_losses(status) || has_failed ? "\n" : "; nothing was lost\n", stderr);
    if (has_losses(status))
        show_losses(status);
    leave_terminal(false);
}
