#include <inttypes.h>
#include <stdio.h>

#include "base/si.h"
#include "output/numbers.h"
#include "output/stats.h"
#include "output/times.h"

enum {
    WIDEST_NAME = 40,
    BAR_WIDTH = 40,
    SHOWN_LABELS = 8
};

struct phrase {
    char text[64];
};

/* Three or four digits, with a prefix such as m or k before the unit. */
static struct phrase scaled(double value, const char *unit, enum ctfp_si_prefix smallest,
                            enum ctfp_si_prefix largest)
{
    struct phrase phrase = {"-"};
    const char *prefix = ctfp_si_scale(&value, 4, smallest, largest);
    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text, value < 1e4 ? "%.4g %s%s" : "%.0f %s%s", value,
                 prefix, unit);
    return phrase;
}

static struct phrase duration(double seconds)
{
    return scaled(seconds, "s", CTFP_NANO, CTFP_NO_PREFIX);
}

static struct phrase rate(double per_second)
{
    return scaled(per_second, "/s", CTFP_NO_PREFIX, CTFP_GIGA);
}

static void out_name(struct ctfp_out *out, const char *name, size_t width)
{
    ctfp_out_printable(out, name, strlen(name));
    ctfp_out_print(out, "%*s", (int)(width - CTFP_MIN(width, strlen(name))), "");
}

static void out_instant(struct ctfp_out *out, uint64_t cycles, struct ctfp_time time)
{
    out->at = ctfp_put_seconds(ctfp_out_room(out), time);
    ctfp_out_print(out, " s (cycle %" PRIu64 ")", cycles);
}

static void out_heading(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    ctfp_out_print(out, "%" PRIu64 " event%s", stats->events, CTFP_PLURAL(stats->events));
    if (stats->salvaged_events)
        ctfp_out_print(out, " (%" PRIu64 " salvaged)", stats->salvaged_events);
    if (stats->has_time) {
        ctfp_out_print(out, " in %s", duration(stats->coverage.seconds).text);
        if (stats->runs > 1)
            ctfp_out_print(out, " of %u runs", stats->runs);
        ctfp_out_text(out, ", from ");
        out_instant(out, stats->first.cycles, stats->first.time);
        ctfp_out_text(out, " to ");
        out_instant(out, stats->last.cycles, stats->last.time);
    }
    if (stats->lost_seconds > 0)
        ctfp_out_print(out, "\nrates leave out %s that losses took",
                       duration(stats->lost_seconds).text);
    ctfp_out_text(out, "\n");
}

static void out_counts(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    size_t width = strlen("event");
    for (size_t i = 0; i < stats->class_count; i++)
        width = CTFP_MAX(width, CTFP_MIN(strlen(stats->classes[i]->name), (size_t)WIDEST_NAME));
    ctfp_out_print(out, "\n%-*s %13s %7s %12s %8s\n", (int)width, "event", "count", "share", "rate",
                   "bits");
    for (size_t i = 0; i < stats->class_count; i++) {
        const struct ctfp_class_stats *class = stats->classes[i];
        out_name(out, class->name, width);
        ctfp_out_print(out, " %13" PRIu64 " %6.1f%% %12s %8.1f\n", class->count,
                       100.0 * (double)class->count / (double)stats->events,
                       rate(class->per_second).text, (double)class->bits / (double)class->count);
    }
}

/* The commonest first. */
static void out_shares(struct ctfp_out *out, const struct ctfp_field_stats *stats)
{
    const struct ctfp_enumeration *enumeration = stats->field->enumeration;
    const uint64_t *counts = stats->label_counts;
    size_t last = CTFP_NO_INDEX;
    for (unsigned shown = 0;; shown++) {
        size_t best = CTFP_NO_INDEX;
        for (size_t i = 0; i <= enumeration->label_count; i++) {
            bool is_left = last == CTFP_NO_INDEX || counts[i] < counts[last] ||
                           (counts[i] == counts[last] && i > last);
            if (counts[i] && is_left && (best == CTFP_NO_INDEX || counts[i] > counts[best]))
                best = i;
        }
        if (best == CTFP_NO_INDEX)
            return;
        ctfp_out_text(out, shown == 0 ? "" : shown < SHOWN_LABELS ? ", " : ", and others");
        if (shown == SHOWN_LABELS)
            return;
        out_name(out, best < enumeration->label_count ? enumeration->labels[best] : "(no label)",
                 0);
        ctfp_out_print(out, " %.3g%%", 100.0 * (double)counts[best] / (double)stats->count);
        last = best;
    }
}

static void out_range(struct ctfp_out *out, const struct ctfp_field_stats *stats)
{
    const struct ctfp_field *field = stats->field;
    for (int most = 0; most < 2; most++) {
        uint64_t word;
        const uint64_t *values = ctfp_field_stats_bound(stats, most, &word);
        ctfp_out_text(out, most ? " to " : "");
        if (field->kind == CTFP_FLOAT)
            ctfp_out_float(out, field, values, false);
        else if (field->bits && !field->is_signed)
            ctfp_out_integer(out, field, values);
        else
            ctfp_out_decimal(out, field, values);
    }
    double mean = ctfp_field_stats_mean(stats);
    ctfp_out_text(out, isnan(mean)   ? ", too large for a mean"
                       : field->bits ? ", mean "
                                     : " bytes, mean ");
    if (!isnan(mean))
        ctfp_out_double(out, mean, false);
}

static void out_fields(struct ctfp_out *out, const struct ctfp_class_stats *class)
{
    size_t width = 0;
    for (size_t i = 0; i < class->field_count; i++)
        width = CTFP_MAX(width, CTFP_MIN(strlen(class->fields[i]->name), (size_t)WIDEST_NAME));
    ctfp_out_text(out, "\n");
    out_name(out, class->name, 0);
    for (size_t i = 0; i < class->field_count; i++) {
        const struct ctfp_field_stats *field = class->fields[i];
        ctfp_out_text(out, "\n  ");
        out_name(out, field->name, width);
        ctfp_out_text(out, field->count ? "  " : "  no values");
        if (field->count)
            (field->field->enumeration ? out_shares : out_range)(out, field);
        if (field->not_finite)
            ctfp_out_print(out, "; %" PRIu64 " not finite", field->not_finite);
    }
    ctfp_out_text(out, "\n");
}

static void out_histogram(struct ctfp_out *out, const struct ctfp_histogram *latencies)
{
    struct ctfp_bar bars[CTFP_MOST_BARS];
    size_t count = ctfp_histogram_bars(latencies, bars);
    uint64_t tallest = 0;
    for (size_t i = 0; i < count; i++)
        tallest = CTFP_MAX(tallest, bars[i].count);
    int digits = snprintf(NULL, 0, "%" PRIu64, latencies->most);
    for (const struct ctfp_bar *bar = bars; bar < bars + count; bar++) {
        ctfp_out_print(out, "  %*" PRIu64 " to %*" PRIu64 " %11" PRIu64 "%s", digits, bar->low,
                       digits, bar->high, bar->count, bar->count ? " " : "");
        /* Even one in a billion gets a mark: the rare ones are what is looked for. */
        for (int marks = (int)ceil(BAR_WIDTH * (double)bar->count / (double)tallest); marks;
             marks--)
            ctfp_out_text(out, "#");
        ctfp_out_text(out, "\n");
    }
}

static void out_latencies(struct ctfp_out *out, const struct ctfp_latency *stats)
{
    const struct ctfp_histogram *latencies = &stats->histogram;
    const struct ctfp_clock *clock = stats->matcher.pair->clock;
    ctfp_out_print(out, "  min %" PRIu64 ", mean %.1f", latencies->least,
                   latencies->sum / (double)latencies->count);
    for (size_t i = 0; i < CTFP_PERCENTILES; i++)
        ctfp_out_print(out, ", %s %" PRIu64, ctfp_percentiles[i].name,
                       ctfp_histogram_percentile(latencies, ctfp_percentiles[i].thousandths));
    double worst =
        (double)latencies->most / (double)(clock ? clock->frequency : CTFP_NS_PER_SECOND);
    ctfp_out_print(out, ", max %" PRIu64 "\n  the worst, %s, starts at ", latencies->most,
                   duration(worst).text);
    out_instant(out, stats->worst.start.cycles, stats->worst.start.time);
    if (stats->worst.start.run > 1)
        ctfp_out_print(out, " of run %u", stats->worst.start.run);
    ctfp_out_text(out, "\n");
    out_histogram(out, latencies);
}

static void out_pair(struct ctfp_out *out, const struct ctfp_latency *stats)
{
    const struct ctfp_pair *pair = stats->matcher.pair;
    char title[CTFP_CAUSE_SIZE] = "";
    ctfp_line_add(title, "latency from %s to %s%s%s", pair->start, pair->end,
                  pair->key ? " by " : "", pair->key ? pair->key : "");
    ctfp_out_text(out, "\n");
    ctfp_out_text(out, title);
    ctfp_out_print(out, ", in %s\n  %" PRIu64 " pair%s", pair->clock ? "cycles" : "nanoseconds",
                   stats->histogram.count, CTFP_PLURAL(stats->histogram.count));
    uint64_t unanswered = stats->counts[CTFP_UNANSWERED], unasked = stats->counts[CTFP_UNASKED];
    if (stats->counts[CTFP_UNCERTAIN])
        ctfp_out_print(out, "; %" PRIu64 " left out as uncertain", stats->counts[CTFP_UNCERTAIN]);
    if (unanswered)
        ctfp_out_print(out, "; %" PRIu64 " start%s with no end", unanswered,
                       CTFP_PLURAL(unanswered));
    if (stats->counts[CTFP_INTERRUPTED])
        ctfp_out_print(out, "; %" PRIu64 " cut off by a loss, reset or limit",
                       stats->counts[CTFP_INTERRUPTED]);
    if (unasked)
        ctfp_out_print(out, "; %" PRIu64 " end%s with no start", unasked, CTFP_PLURAL(unasked));
    ctfp_out_text(out, "\n");
    struct ctfp_remarks remarks = ctfp_latency_remarks(stats);
    for (size_t i = 0; i < remarks.count; i++)
        ctfp_out_print(out, "  (%s)\n", remarks.lines[i]);
    if (stats->histogram.count)
        out_latencies(out, stats);
    if (stats->histogram.count && pair->groups)
        ctfp_out_latency_groups_text(out, pair->groups);
}

static void out_losses(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    if (stats->loss_count == 0) {
        ctfp_out_text(out, "\nno loss or damage found\n");
        return;
    }
    ctfp_out_print(out,
                   "\n%" PRIu64 " loss%s: events dropped %s%" PRIu64 ", packets lost %" PRIu64
                   ", bytes skipped %" PRIu64 "\n",
                   stats->loss_count, stats->loss_count == 1 ? "" : "es",
                   stats->dropped_at_least ? "at least " : "", stats->dropped_events,
                   stats->lost_packets, stats->skipped_bytes);
    size_t listed = (size_t)CTFP_MIN(stats->loss_count, (uint64_t)CTFP_LISTED_LOSSES);
    for (const struct ctfp_loss *loss = stats->losses; loss < stats->losses + listed; loss++) {
        const struct ctfp_loss_edge *edge = loss->begin.known ? &loss->begin : &loss->end;
        ctfp_out_text(out, !edge->known ? "  " : loss->begin.known ? "  from " : "  before ");
        if (edge->known)
            out_instant(out, edge->cycles, edge->time);
        ctfp_out_text(out, edge->known ? ": " : "");
        ctfp_out_text(out, loss->cause);
        ctfp_out_text(out, "\n");
    }
    if (listed < stats->loss_count)
        ctfp_out_print(out, "  and %" PRIu64 " more; --all-losses shows each\n",
                       stats->loss_count - listed);
}

void ctfp_out_stats_text(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    out_heading(out, stats);
    if (stats->class_count)
        out_counts(out, stats);
    for (size_t i = 0; i < stats->class_count; i++)
        if (stats->classes[i]->field_count)
            out_fields(out, stats->classes[i]);
    if (stats->catalog->groups)
        ctfp_out_groups_text(out, stats->catalog->groups);
    for (size_t i = 0; i < stats->catalog->pair_count; i++)
        out_pair(out, stats->catalog->pairs[i]->latency);
    out_losses(out, stats);
}
