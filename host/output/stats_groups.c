/* The groups of the statistics, for people and as JSON. */
#include <inttypes.h>

#include "base/si.h"
#include "output/json.h"
#include "output/numbers.h"
#include "output/stats.h"
#include "query/groups.h"
#include "query/latency_groups.h"

enum {
    SHOWN_GROUPS = 100
};

static void out_key_text(struct ctfp_out *out, const struct ctfp_keys *keys, const uint64_t *key)
{
    for (size_t part = 0; part < keys->part_count; part++) {
        struct ctfp_key_value value = ctfp_key_value(keys, key, part);
        ctfp_out_text(out, part ? ", " : "  ");
        if (value.field->form == CTFP_FORM_BOOLEAN)
            ctfp_out_text(out, *value.values ? "true" : "false");
        else if (value.field->kind == CTFP_INTEGER)
            ctfp_out_integer(out, value.field, value.values);
        else if (value.field->kind == CTFP_FLOAT)
            ctfp_out_float(out, value.field, value.values, true);
        else if (ctfp_text_load(value.values).length == 0)
            ctfp_out_text(out, "\"\"");
        else
            ctfp_out_printable(out, ctfp_text_load(value.values).bytes,
                               ctfp_text_load(value.values).length);
    }
    ctfp_out_text(out, "\n");
}

static void out_key_heading(struct ctfp_out *out, const struct ctfp_keys *keys)
{
    for (size_t part = 0; part < keys->part_count; part++) {
        ctfp_out_text(out, part ? ", " : "  ");
        ctfp_out_printable(out, keys->texts[part], strlen(keys->texts[part]));
    }
    ctfp_out_text(out, "\n");
}

static void out_key_json(struct ctfp_out *out, bool is_first, const struct ctfp_keys *keys,
                         const uint64_t *key)
{
    ctfp_out_text(out, is_first ? "\n    {\"key\": [" : ",\n    {\"key\": [");
    for (size_t part = 0; part < keys->part_count; part++) {
        struct ctfp_key_value value = ctfp_key_value(keys, key, part);
        ctfp_out_text(out, part ? ", " : "");
        ctfp_out_json_scalar(out, value.field, value.values);
    }
    ctfp_out_text(out, "]");
}

static void out_others_text(struct ctfp_out *out, const struct ctfp_table *table)
{
    ctfp_out_print(out,
                   "  (others, which came when %zu groups had taken all the room;"
                   " one of them may be larger than those above)\n",
                   table->count);
}

static const char *unit_of(const struct ctfp_groups *groups)
{
    return groups->cycles_per_second ? "cycles" : "ns";
}

static void out_share(struct ctfp_out *out, uint64_t part, uint64_t whole)
{
    ctfp_out_print(out, "%13" PRIu64, part);
    if (whole)
        ctfp_out_print(out, " %6.1f%%", 100.0 * (double)part / (double)whole);
    else
        ctfp_out_print(out, " %7s", "-");
}

static void out_group_text(struct ctfp_out *out, const struct ctfp_groups *groups,
                           struct ctfp_group group)
{
    if (!groups->intervals) {
        out_share(out, group.count, groups->count);
        return;
    }
    out_share(out, group.time, groups->time);
    ctfp_out_print(out, " %12" PRIu64 " %12" PRIu64, group.time_apart, group.count);
}

static void out_apart_text(struct ctfp_out *out, const struct ctfp_groups *groups)
{
    static const char *const causes[] = {"across a loss", "before a reset",
                                         "at the end of the trace"};
    for (size_t i = 0; i < CTFP_APART_CAUSES; i++)
        if (groups->apart[i].count)
            ctfp_out_print(out, "apart: %" PRIu64 " %s after %" PRIu64 " event%s %s\n",
                           groups->apart[i].time,
                           ctfp_time_unit(groups->cycles_per_second, groups->apart[i].time),
                           groups->apart[i].count, CTFP_PLURAL(groups->apart[i].count), causes[i]);
}

void ctfp_out_groups_text(struct ctfp_out *out, const struct ctfp_groups *groups)
{
    if (groups->intervals)
        ctfp_out_print(out, "\n%13s %7s %12s %12s", unit_of(groups), "share", "apart", "count");
    else
        ctfp_out_print(out, "\n%13s %7s", "count", "share");
    out_key_heading(out, &groups->keys);
    struct ctfp_group rest = {0};
    for (size_t i = 0; i < groups->table.count; i++) {
        struct ctfp_group group = ctfp_group_read(groups, groups->ranking[i]);
        if (i < SHOWN_GROUPS) {
            out_group_text(out, groups, group);
            out_key_text(out, &groups->keys, ctfp_table_row(&groups->table, groups->ranking[i]));
        } else {
            rest = (struct ctfp_group){rest.count + group.count, rest.time + group.time,
                                       rest.time_apart + group.time_apart};
        }
    }
    if (rest.count) {
        out_group_text(out, groups, rest);
        ctfp_out_print(out, "  (%zu more, which -f json lists)\n",
                       groups->table.count - SHOWN_GROUPS);
    }
    if (ctfp_group_read(groups, 0).count) {
        out_group_text(out, groups, ctfp_group_read(groups, 0));
        out_others_text(out, &groups->table);
    }
    out_apart_text(out, groups);
    if (groups->ungrouped)
        ctfp_out_print(out, "%" PRIu64 " other event%s no such field\n", groups->ungrouped,
                       groups->ungrouped == 1 ? " has" : "s have");
}

static void out_group_json(struct ctfp_out *out, const char *before,
                           const struct ctfp_groups *groups, size_t row)
{
    struct ctfp_group group = ctfp_group_read(groups, row);
    ctfp_out_json_count(out, before, group.count, true);
    if (groups->intervals) {
        ctfp_out_json_count(out, ", \"time\": ", group.time, true);
        ctfp_out_json_count(out, ", \"time_apart\": ", group.time_apart, true);
    }
    ctfp_out_text(out, "}");
}

static void out_apart_json(struct ctfp_out *out, const struct ctfp_groups *groups)
{
    static const char *const causes[] = {"loss", "reset", "end"};
    ctfp_out_print(out, ",\n  \"unit\": \"%s\"", unit_of(groups));
    ctfp_out_json_count(out, ", \"units_per_second\": ", ctfp_groups_units_per_second(groups),
                        true);
    for (size_t i = 0; i < CTFP_APART_CAUSES; i++)
        ctfp_out_print(out, "%s\"%s\": {\"count\": %" PRIu64 ", \"time\": %" PRIu64 "}",
                       i ? ", " : ",\n  \"apart\": {", causes[i], groups->apart[i].count,
                       groups->apart[i].time);
    ctfp_out_text(out, "}");
}

void ctfp_out_groups_json(struct ctfp_out *out, const struct ctfp_groups *groups)
{
    for (size_t part = 0; part < groups->keys.part_count; part++) {
        ctfp_out_text(out, part ? ", " : ",\n  \"by\": [");
        ctfp_out_json_text(out, groups->keys.texts[part]);
    }
    ctfp_out_text(out, "],\n  \"groups\": [");
    for (size_t i = 0; i < groups->table.count; i++) {
        out_key_json(out, i == 0, &groups->keys,
                     ctfp_table_row(&groups->table, groups->ranking[i]));
        out_group_json(out, ", \"count\": ", groups, groups->ranking[i]);
    }
    out_group_json(out, "],\n  \"other_groups\": {\"count\": ", groups, 0);
    ctfp_out_json_count(out, ", \"ungrouped_events\": ", groups->ungrouped, true);
    if (groups->intervals)
        out_apart_json(out, groups);
}

static void out_latencies_text(struct ctfp_out *out, const struct ctfp_latency_groups *groups,
                               size_t row)
{
    const struct ctfp_latency_group *group = ctfp_latency_group_at(groups, row);
    ctfp_out_print(out, "%13" PRIu64 " %8" PRIu64 " %10.1f", group->count, group->least,
                   ctfp_latency_group_mean(group));
    for (size_t i = 0; i < CTFP_PERCENTILES; i++) {
        uint64_t latency;
        if (ctfp_latency_group_percentile(groups, row, ctfp_percentiles[i].thousandths, &latency))
            ctfp_out_print(out, " %8" PRIu64, latency);
        else
            ctfp_out_print(out, " %8s", "-");
    }
    ctfp_out_print(out, " %8" PRIu64, group->most);
}

void ctfp_out_latency_groups_text(struct ctfp_out *out, const struct ctfp_latency_groups *groups)
{
    ctfp_out_print(out, "\n%13s %8s %10s", "pairs", "min", "mean");
    for (size_t i = 0; i < CTFP_PERCENTILES; i++)
        ctfp_out_print(out, " %8s", ctfp_percentiles[i].name);
    ctfp_out_print(out, " %8s", "max");
    out_key_heading(out, &groups->keys);
    for (size_t i = 0; i < groups->count && i < SHOWN_GROUPS; i++) {
        out_latencies_text(out, groups, groups->ranking[i]);
        out_key_text(out, &groups->keys, ctfp_table_row(&groups->table, groups->ranking[i]));
    }
    if (groups->count > SHOWN_GROUPS)
        ctfp_out_print(out, "  (%zu more, which -f json lists)\n", groups->count - SHOWN_GROUPS);
    if (ctfp_latency_group_at(groups, 0)->count) {
        out_latencies_text(out, groups, 0);
        out_others_text(out, &groups->table);
    }
}

static void out_latencies_json(struct ctfp_out *out, const char *before,
                               const struct ctfp_latency_groups *groups, size_t row)
{
    const struct ctfp_latency_group *group = ctfp_latency_group_at(groups, row);
    ctfp_out_json_count(out, before, group->count, true);
    ctfp_out_json_count(out, ", \"min\": ", group->least, group->count);
    ctfp_out_json_count(out, ", \"max\": ", group->most, group->count);
    ctfp_out_json_real(out, ", \"mean\": ", ctfp_latency_group_mean(group));
    for (size_t i = 0; i < CTFP_PERCENTILES; i++) {
        uint64_t latency = 0;
        bool is_known =
            ctfp_latency_group_percentile(groups, row, ctfp_percentiles[i].thousandths, &latency);
        ctfp_out_print(out, ", \"%s\": ", ctfp_percentiles[i].name);
        ctfp_out_json_count(out, "", latency, is_known);
    }
    ctfp_out_text(out, "}");
}

void ctfp_out_latency_groups_json(struct ctfp_out *out, const struct ctfp_latency_groups *groups)
{
    ctfp_out_text(out, ",\n     \"groups\": [");
    for (size_t i = 0; i < groups->count; i++) {
        out_key_json(out, i == 0, &groups->keys,
                     ctfp_table_row(&groups->table, groups->ranking[i]));
        out_latencies_json(out, ", \"count\": ", groups, groups->ranking[i]);
    }
    out_latencies_json(out, "],\n     \"other_groups\": {\"count\": ", groups, 0);
}
