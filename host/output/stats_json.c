#include "output/json.h"
#include "output/numbers.h"
#include "output/stats.h"

static void out_key(struct ctfp_out *out, const char *before, const char *name)
{
    ctfp_out_text(out, before);
    ctfp_out_json_text(out, name);
    ctfp_out_text(out, ": ");
}

static void out_bound(struct ctfp_out *out, const char *prefix,
                      const struct ctfp_field_stats *stats, bool most)
{
    uint64_t word;
    const uint64_t *values = ctfp_field_stats_bound(stats, most, &word);
    ctfp_out_text(out, prefix);
    if (stats->count == 0)
        ctfp_out_text(out, "null");
    else if (stats->field->kind == CTFP_FLOAT)
        ctfp_out_float(out, stats->field, values, true);
    else
        ctfp_out_decimal(out, stats->field, values);
}

static void out_field(struct ctfp_out *out, const struct ctfp_field_stats *stats)
{
    const struct ctfp_enumeration *enumeration = stats->field->enumeration;
    bool is_text = stats->field->bits == 0;
    ctfp_out_json_count(out, "{\"count\": ", stats->count + stats->not_finite, true);
    out_bound(out, is_text ? ", \"min_length\": " : ", \"min\": ", stats, false);
    out_bound(out, is_text ? ", \"max_length\": " : ", \"max\": ", stats, true);
    ctfp_out_json_real(
        out, is_text ? ", \"mean_length\": " : ", \"mean\": ", ctfp_field_stats_mean(stats));
    if (stats->not_finite)
        ctfp_out_json_count(out, ", \"not_finite\": ", stats->not_finite, true);
    for (size_t i = 0; enumeration && i < enumeration->label_count; i++) {
        out_key(out, i ? ", " : ", \"labels\": {", enumeration->labels[i]);
        ctfp_out_json_count(out, "", stats->label_counts[i], true);
    }
    if (enumeration)
        ctfp_out_json_count(
            out, "}, \"unlabelled\": ", stats->label_counts[enumeration->label_count], true);
    ctfp_out_text(out, "}");
}

static void out_class(struct ctfp_out *out, const struct ctfp_class_stats *class)
{
    ctfp_out_json_count(out, "{\"count\": ", class->count, true);
    ctfp_out_json_real(out, ", \"per_second\": ", class->per_second);
    ctfp_out_json_real(out, ", \"bits\": ", (double)class->bits / (double)class->count);
    ctfp_out_text(out, ", \"fields\": {");
    for (size_t i = 0; i < class->field_count; i++) {
        out_key(out, i ? ",\n      " : "\n      ", class->fields[i]->name);
        out_field(out, class->fields[i]);
    }
    ctfp_out_text(out, "}}");
}

static void out_instant(struct ctfp_out *out, const char *prefix,
                        const struct ctfp_instant *instant, bool is_known)
{
    ctfp_out_text(out, prefix);
    if (!is_known) {
        ctfp_out_text(out, "null");
        return;
    }
    ctfp_out_json_count(out, "{\"cycles\": ", instant->cycles, true);
    ctfp_out_json_time(out, ", \"ns\": ", instant->time, true);
    ctfp_out_json_count(out, ", \"run\": ", instant->run, true);
    ctfp_out_text(out, "}");
}

static void out_latencies(struct ctfp_out *out, const struct ctfp_latency *stats)
{
    const struct ctfp_histogram *latencies = &stats->histogram;
    bool has_any = latencies->count;
    ctfp_out_json_count(out, ",\n     \"min\": ", latencies->least, has_any);
    ctfp_out_json_count(out, ", \"max\": ", latencies->most, has_any);
    ctfp_out_json_real(out,
                       ", \"mean\": ", has_any ? latencies->sum / (double)latencies->count : NAN);
    for (size_t i = 0; i < CTFP_PERCENTILES; i++) {
        out_key(out, ", ", ctfp_percentiles[i].name);
        ctfp_out_json_count(out, "",
                            ctfp_histogram_percentile(latencies, ctfp_percentiles[i].thousandths),
                            has_any);
    }
    out_instant(out, ",\n     \"worst_start\": ", &stats->worst.start, has_any);
    out_instant(out, ", \"worst_end\": ", &stats->worst.end, has_any);

    struct ctfp_bar bars[CTFP_MOST_BARS];
    ctfp_out_text(out, ",\n     \"histogram\": [");
    for (size_t i = 0, count = ctfp_histogram_bars(latencies, bars); i < count; i++) {
        ctfp_out_json_count(out, i ? ", {\"low\": " : "{\"low\": ", bars[i].low, true);
        ctfp_out_json_count(out, ", \"high\": ", bars[i].high, true);
        ctfp_out_json_count(out, ", \"count\": ", bars[i].count, true);
        ctfp_out_text(out, "}");
    }
    ctfp_out_text(out, "]");
}

static void out_pair(struct ctfp_out *out, const struct ctfp_latency *stats)
{
    const struct ctfp_pair *pair = stats->matcher.pair;
    ctfp_out_text(out, "{\"start\": ");
    ctfp_out_json_text(out, pair->start);
    ctfp_out_text(out, ", \"end\": ");
    ctfp_out_json_text(out, pair->end);
    ctfp_out_text(out, pair->key ? ", \"key\": " : ", \"key\": null");
    if (pair->key)
        ctfp_out_json_text(out, pair->key);
    ctfp_out_text(out, pair->clock ? ", \"unit\": \"cycles\"" : ", \"unit\": \"ns\"");
    ctfp_out_json_count(out, ", \"units_per_second\": ",
                        pair->clock ? pair->clock->frequency : CTFP_NS_PER_SECOND, true);
    ctfp_out_json_count(out, ", \"count\": ", stats->histogram.count, true);
    ctfp_out_json_count(out, ", \"unanswered\": ", stats->counts[CTFP_UNANSWERED], true);
    ctfp_out_json_count(out, ", \"interrupted\": ", stats->counts[CTFP_INTERRUPTED], true);
    ctfp_out_json_count(out, ", \"unasked\": ", stats->counts[CTFP_UNASKED], true);
    ctfp_out_json_count(out, ", \"uncertain\": ", stats->counts[CTFP_UNCERTAIN], true);
    ctfp_out_json_count(out, ", \"disputed\": ", ctfp_latency_disputed(stats), true);
    struct ctfp_remarks remarks = ctfp_latency_remarks(stats);
    ctfp_out_text(out, ",\n     \"remarks\": [");
    for (size_t i = 0; i < remarks.count; i++) {
        ctfp_out_text(out, i ? ", " : "");
        ctfp_out_json_text(out, remarks.lines[i]);
    }
    ctfp_out_text(out, "]");
    out_latencies(out, stats);
    if (pair->groups)
        ctfp_out_latency_groups_json(out, pair->groups);
    ctfp_out_text(out, "}");
}

static void out_losses(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    ctfp_out_json_count(out, ",\n  \"loss_count\": ", stats->loss_count, true);
    ctfp_out_json_count(out, ", \"dropped_events\": ", stats->dropped_events, true);
    ctfp_out_text(out, stats->dropped_at_least ? ", \"dropped_at_least\": true" : "");
    ctfp_out_json_count(out, ", \"lost_packets\": ", stats->lost_packets, true);
    ctfp_out_json_count(out, ", \"damaged_places\": ", stats->damaged_places, true);
    ctfp_out_json_count(out, ", \"skipped_bytes\": ", stats->skipped_bytes, true);
    ctfp_out_text(out, ",\n  \"losses\": [");
    for (size_t i = 0; i < CTFP_MIN(stats->loss_count, (uint64_t)CTFP_LISTED_LOSSES); i++) {
        ctfp_out_text(out, i ? ",\n    " : "\n    ");
        ctfp_out_json_loss(out, &stats->losses[i]);
    }
    ctfp_out_text(out, "]");
}

void ctfp_out_stats_json(struct ctfp_out *out, const struct ctfp_stats *stats)
{
    ctfp_out_json_count(out, "{\n  \"events\": ", stats->events, true);
    ctfp_out_json_count(out, ", \"salvaged_events\": ", stats->salvaged_events, true);
    ctfp_out_json_real(out, ", \"seconds\": ", stats->has_time ? stats->coverage.seconds : NAN);
    ctfp_out_json_real(out, ", \"lost_seconds\": ", stats->has_time ? stats->lost_seconds : NAN);
    ctfp_out_json_real(out, ", \"per_second\": ", stats->per_second);
    out_instant(out, ",\n  \"first\": ", &stats->first, stats->has_time);
    out_instant(out, ", \"last\": ", &stats->last, stats->has_time);
    ctfp_out_text(out, ",\n  \"classes\": {");
    for (size_t i = 0; i < stats->class_count; i++) {
        out_key(out, i ? ",\n    " : "\n    ", stats->classes[i]->name);
        out_class(out, stats->classes[i]);
    }
    ctfp_out_text(out, "},\n  \"pairs\": [");
    for (size_t i = 0; i < stats->catalog->pair_count; i++) {
        ctfp_out_text(out, i ? ",\n    " : "\n    ");
        out_pair(out, stats->catalog->pairs[i]->latency);
    }
    ctfp_out_text(out, "]");
    if (stats->catalog->groups)
        ctfp_out_groups_json(out, stats->catalog->groups);
    out_losses(out, stats);
    ctfp_out_text(out, "\n}");
}
