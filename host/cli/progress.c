#include <time.h>
#include <unistd.h>

#include "cli.h"

enum {
    QUIET_MILLISECONDS = 500,
    REDRAW_MILLISECONDS = 100
};

/* There is one standard error, and so one line of progress. */
static struct {
    bool is_shown;
    double next_draw;
} line;

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Output that flows is progress enough, so the line comes back only after a pause. */
void clear_progress(void)
{
    if (line.is_shown) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    line.is_shown = false;
    line.next_draw = milliseconds() + QUIET_MILLISECONDS;
}

static void draw(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    if (milliseconds() < line.next_draw)
        return;
    fprintf(stderr, "\rread %.0f MiB", (double)done / (1 << 20));
    if (total)
        fprintf(stderr, " of %.0f, %.0f%%", (double)total / (1 << 20),
                100 * (double)done / (double)total);
    fputs("\033[K", stderr);
    fflush(stderr);
    line.is_shown = true;
    line.next_draw = milliseconds() + REDRAW_MILLISECONDS;
}

void watch_progress(ctfp_reader *reader)
{
    clear_progress();
    if (isatty(STDERR_FILENO))
        ctfp_reader_on_progress(reader, draw, NULL);
}
