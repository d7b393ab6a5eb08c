/* Prints what a replay has found, for people or as JSON. */
#include <inttypes.h>
#include <math.h>

#include "base/si.h"
#include "base/utf8.h"
#include "gen/link/link.h"
#include "gen/replay.h"

static const char headers_name[] = "(packet headers)";

static const char *name_of(const struct ctfp_replay *replay, size_t source)
{
    const char *name = replay->design->points[source].event->class.name;
    size_t room = 4 * strlen(name) + 1;
    char *printable = ctfp_arena_alloc(&replay->design->arena, room, 1);
    ctfp_copy_printable(printable, room, name, strlen(name));
    return printable;
}

static uint64_t bytes_of(const struct ctfp_replay *replay, size_t source)
{
    return replay->sources[source].count * ctfp_gen_event_bytes(&replay->design->points[source]);
}

static uint64_t all_bytes(const struct ctfp_replay *replay)
{
    uint64_t bytes = replay->header_bytes;
    for (size_t i = 0; i < replay->design->point_count; i++)
        bytes += bytes_of(replay, i);
    return bytes;
}

static double seconds_of(const struct ctfp_replay *replay)
{
    return (double)replay->cycles / (double)replay->design->options.clock_hz;
}

/* Of all that the link could carry in the trace's span. */
static double share_of(const struct ctfp_replay *replay, uint64_t bytes)
{
    return (double)bytes / seconds_of(replay) / replay->bytes_a_second;
}

static void print_scaled(struct ctfp_page *page, double value, const char *after)
{
    const char *prefix = ctfp_si_scale(&value, 3, CTFP_NANO, CTFP_GIGA);
    ctfp_print(page, "%.3g %s%s", value, prefix, after);
}

/* Those that take most of the link come first. */
static size_t *rank(const struct ctfp_replay *replay)
{
    size_t count = replay->design->point_count;
    size_t *order = ctfp_arena_alloc(&replay->design->arena, count, sizeof *order);
    for (size_t i = 0, at; i < count; order[at] = i++)
        for (at = i; at && bytes_of(replay, order[at - 1]) < bytes_of(replay, i); at--)
            order[at] = order[at - 1];
    return order;
}

static void print_table(const struct ctfp_replay *replay, bool has_depths, struct ctfp_page *page)
{
    size_t count = replay->design->point_count;
    const size_t *order = rank(replay);
    int width = (int)strlen(headers_name);
    for (size_t i = 0; i < count; i++)
        width = CTFP_MAX(width, (int)strlen(name_of(replay, i)));
    ctfp_print(page, "  %-*s %11s %12s %8s%s\n", width, "event", "count", "bytes", "of link",
               has_depths ? "  depth" : "");
    for (const size_t *source = order; source < order + count && bytes_of(replay, *source);
         source++) {
        ctfp_print(page, "  %-*s %11" PRIu64 " %12" PRIu64 " %7.1f%%", width,
                   name_of(replay, *source), replay->sources[*source].count,
                   bytes_of(replay, *source), 100 * share_of(replay, bytes_of(replay, *source)));
        if (has_depths)
            ctfp_print(page, " %6" PRIu64, replay->sources[*source].depth);
        ctfp_print(page, "\n");
    }
    ctfp_print(page, "  %-*s %11" PRIu64 " %12" PRIu64 " %7.1f%%\n\n", width, headers_name,
               replay->header_bytes / replay->bytes_a_header, replay->header_bytes,
               100 * share_of(replay, replay->header_bytes));
}

static const char *depth_advice(const struct ctfp_replay *replay, unsigned flags)
{
    if (flags & CTFP_ADVISE_FILTERED)
        return "Depths are left out, since a probe must pack an event before it can filter it.";
    if (!replay->has_depths)
        return "No 'depth' is enough: events fire faster than the probe packs them, for too long.";
    for (size_t i = 0; i < replay->design->point_count; i++)
        if (replay->sources[i].depth > 1)
            return "In the events file, give each event with a depth above 1 its 'depth = N;'.\n"
                   "A monitor's events have queues already: 'queue_depth = N;' sets their length.";
    return "No event needs a 'depth'.";
}

static void print_text(const struct ctfp_replay *replay, unsigned flags, bool has_depths,
                       struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &replay->design->options;
    const struct ctfp_gen_link *link = ctfp_gen_link_of(options);
    double share = share_of(replay, all_bytes(replay));
    ctfp_print(page, "%s", ctfp_link_name(options->link));
    if (link->print_setting)
        link->print_setting(options, page);
    ctfp_print(page, " carries ");
    print_scaled(page, replay->bytes_a_second, "B/s. Over its ");
    print_scaled(page, seconds_of(replay), "s, the trace needs ");
    print_scaled(page, share * replay->bytes_a_second, "B/s");
    ctfp_print(page, ", or %.1f%% of that.\n\n", 100 * share);
    print_table(replay, has_depths, page);

    if (replay->packets)
        ctfp_print(page, "For a ring that loses nothing, give gen --packets %" PRIu64 ".\n",
                   replay->packets);
    else
        ctfp_print(page, "No ring is large enough.\n");
    ctfp_print(page, "%s\n", depth_advice(replay, flags));
    if (share > 1)
        ctfp_print(
            page,
            "The link is too slow, so a longer run would overflow any ring. Capture fewer events,\n"
            "with --event or --where, or only a part, with --snapshot-on.\n");
}

static void print_json_name(struct ctfp_page *page, const char *printable)
{
    for (; *printable; printable++)
        ctfp_print(page, "%s%c", strchr("\"\\", *printable) ? "\\" : "", *printable);
}

/* The share is printed in two parts, so that no locale puts a comma in it. */
static void print_json_bytes(const struct ctfp_replay *replay, uint64_t bytes,
                             struct ctfp_page *page)
{
    double millionths = round(1e6 * share_of(replay, bytes));
    ctfp_print(page, "\"bytes\": %" PRIu64 ", \"link_share\": %.0f.%06.0f", bytes,
               floor(millionths / 1e6), fmod(millionths, 1e6));
}

static const char *count_or_null(const struct ctfp_replay *replay, uint64_t count)
{
    return count ? ctfp_format(&replay->design->arena, "%" PRIu64, count) : "null";
}

static void print_json(const struct ctfp_replay *replay, bool has_depths, struct ctfp_page *page)
{
    const struct ctfp_gen_options *options = &replay->design->options;
    ctfp_print(page,
               "{\n  \"link\": \"%s\", \"link_bytes_per_second\": %.0f, \"clock_hz\": %" PRIu64
               ", \"cycles\": %" PRIu64 ",\n  ",
               ctfp_link_name(options->link), replay->bytes_a_second, options->clock_hz,
               replay->cycles);
    print_json_bytes(replay, all_bytes(replay), page);
    ctfp_print(page, ", \"header_bytes\": %" PRIu64 ", \"packets\": %s,\n  \"classes\": {",
               replay->header_bytes, count_or_null(replay, replay->packets));
    for (size_t i = 0; i < replay->design->point_count; i++) {
        ctfp_print(page, "%s\n    \"", i ? "," : "");
        print_json_name(page, name_of(replay, i));
        ctfp_print(page, "\": {\"count\": %" PRIu64 ", ", replay->sources[i].count);
        print_json_bytes(replay, bytes_of(replay, i), page);
        ctfp_print(page, ", \"depth\": %s}",
                   count_or_null(replay, has_depths ? replay->sources[i].depth : 0));
    }
    ctfp_print(page, "\n  }\n}\n");
}

void ctfp_print_advice(const struct ctfp_replay *replay, unsigned flags, struct ctfp_page *page)
{
    bool has_depths = replay->has_depths && !(flags & CTFP_ADVISE_FILTERED);
    if (flags & CTFP_ADVISE_JSON)
        print_json(replay, has_depths, page);
    else
        print_text(replay, flags, has_depths, page);
}
