/* The html format: a page that draws the trace, then the trace as records. See docs/timeline.md. */
#include <errno.h>
#include <inttypes.h>

#include "output/format.h"
#include "output/html/blocks.h"
#include "output/html/page.h"
#include "output/html/pairs.h"
#include "output/html/paths.h"
#include "output/html/summary.h"
#include "output/json.h"
#include "output/stats.h"

/* What a browser holds with ease. The rest is summarised. */
enum {
    MOST_EVENTS = 2000000,
    MOST_BYTES = 256 << 20,
    MOST_LOSSES = 50000
};

struct html {
    struct ctfp_html_blocks blocks;
    struct ctfp_html_summary summary;
    struct ctfp_html_pairs pairs;
    struct ctfp_html_displays *displays;
    struct ctfp_stats *stats;
    uint64_t events; /* that are listed */
    uint64_t losses;

    /* Of the last event. */
    struct ctfp_origin origin;
    uint64_t cycles;
    uint64_t clockless_events; /* in its run */
};

static bool check(struct ctfp_print *print, bool had_memory)
{
    if (!had_memory)
        print->out.error = ENOMEM;
    return had_memory;
}

/* A search is checked against every class, also those with no events. */
static void write_head(struct ctfp_print *print)
{
    struct html *html = print->state;
    struct ctfp_out *records = &html->blocks.records;
    ctfp_html_number(records, CTFP_HTML_HEAD);
    ctfp_out_text(records, "{\"arguments\":");
    ctfp_html_arguments(records, &print->arena, print->arguments);
    ctfp_out_text(records, ",\"pairs\":");
    ctfp_html_pairs_describe(&html->pairs, records);
    ctfp_out_text(records, "}");
    ctfp_html_end_json(records);
    for (size_t i = 0; i < print->catalog->count; i++)
        ctfp_html_class(records, html->displays, print->catalog->classes[i]);
}

static void begin(struct ctfp_print *print)
{
    struct html *html = print->state;
    ctfp_html_summary_start(&html->summary, &print->arena, print->catalog->count);
    ctfp_html_blocks_start(&html->blocks, &print->out);
    ctfp_html_pairs_start(&html->pairs, &print->arena, print->catalog);
    html->displays = ctfp_html_displays_new(&print->arena, print->catalog);
    html->stats = ctfp_stats_new(print->catalog);
    check(print, html->stats);
    ctfp_out_bytes(&print->out, (const char *)ctfp_html_page, ctfp_html_page_size);
    write_head(print);
}

static void list_origin(struct html *html, const struct ctfp_origin *origin)
{
    struct ctfp_out *records = &html->blocks.records;
    if (origin->run == html->origin.run && origin->trust == html->origin.trust &&
        origin->stream_instance == html->origin.stream_instance)
        return;
    ctfp_html_number(records, CTFP_HTML_ORIGIN);
    ctfp_html_number(records, origin->run);
    ctfp_html_number(records, origin->trust);
    ctfp_html_number(records, origin->stream_instance);
}

static void list_event(struct html *html, const struct ctfp_event *event)
{
    struct ctfp_out *records = &html->blocks.records;
    uint64_t cycles = event->class->stream->clock ? event->cycles : html->cycles;
    list_origin(html, event->origin);
    if (cycles >> 32 != html->cycles >> 32) {
        ctfp_html_number(records, CTFP_HTML_EPOCH);
        ctfp_html_number(records, cycles >> 32);
    }
    ctfp_html_number(records, CTFP_HTML_EVENT + event->class->index);
    ctfp_html_number(records, (uint32_t)(cycles - html->cycles));
    ctfp_html_values(records, html->displays, event);
    html->cycles = cycles;
    html->events++;
}

static void add_event(struct ctfp_print *print, void *prepared, const struct ctfp_event *event)
{
    (void)prepared;
    struct html *html = print->state;
    if (event->origin->run != html->origin.run)
        html->clockless_events = 0;
    uint64_t place = event->class->stream->clock ? event->cycles : ++html->clockless_events;
    if (html->events < MOST_EVENTS && ctfp_html_blocks_size(&html->blocks) < MOST_BYTES) {
        list_event(html, event);
    } else {
        if (!html->pairs.limit.run && event->class->stream->clock)
            html->pairs.limit = ctfp_instant_of(event);
        ctfp_html_summary_event(&html->summary, &html->blocks.records, event, place);
    }
    ctfp_html_pairs_write(&html->pairs, &html->blocks.records);
    html->origin = *event->origin;
    check(print, ctfp_stats_event(html->stats, event));
}

static void add_loss(struct ctfp_print *print, const struct ctfp_loss *given)
{
    struct html *html = print->state;
    struct ctfp_out *records = &html->blocks.records;
    struct ctfp_loss loss = *given;
    loss.file = ctfp_html_file_name(loss.file);
    if (html->losses++ < MOST_LOSSES) {
        ctfp_html_number(records, CTFP_HTML_LOSS);
        ctfp_out_json_loss(records, &loss);
        ctfp_html_end_json(records);
    } else {
        ctfp_html_summary_loss(&html->summary, records, &loss);
    }
    check(print, ctfp_stats_loss(html->stats, &loss));
}

static void finish(struct ctfp_print *print)
{
    struct html *html = print->state;
    struct ctfp_out *records = &html->blocks.records;
    if (!check(print, ctfp_stats_finish(html->stats)))
        return;
    ctfp_html_pairs_write(&html->pairs, records);
    ctfp_html_summary_flush(&html->summary, records);
    ctfp_html_number(records, CTFP_HTML_END);
    ctfp_out_stats_json(records, html->stats);
    ctfp_html_end_json(records);
    ctfp_out_flush(records);
    if (html->events < html->stats->events)
        ctfp_tell(print->listener, CTFP_WARNING, ctfp_whole_file(NULL),
                  "choose fewer with --begin, --end, --event or --where",
                  "the page lists only the first %" PRIu64 " of %" PRIu64
                  " events; the rest show as density, and in the statistics",
                  html->events, html->stats->events);
    if (html->losses > MOST_LOSSES)
        ctfp_tell(print->listener, CTFP_WARNING, ctfp_whole_file(NULL), NULL,
                  "the page lists only the first %d of %" PRIu64 " losses, and merges the rest",
                  MOST_LOSSES, html->losses);
}

static void release(void *html)
{
    ctfp_stats_free(((struct html *)html)->stats);
}

static void print_batch(struct ctfp_print *print, const struct ctfp_batch *batch)
{
    ctfp_print_each(print, batch, add_event);
}

const struct ctfp_format ctfp_html_format = {
    .name = "html",
    .state_size = sizeof(struct html),
    .begin = begin,
    .print = print_batch,
    .loss = add_loss,
    .finish = finish,
    .release = release,
};
