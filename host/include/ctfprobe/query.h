/*
 * Narrows what a reader gives. docs/filters.md describes the languages.
 *
 * Call these after the last input is added, for they are checked against its metadata, and before
 * the first ctfp_reader_next(). False leaves the reason in ctfp_reader_error(). Only the range
 * ever hides a loss: one that lies wholly outside it.
 */
#ifndef CTFPROBE_QUERY_H
#define CTFPROBE_QUERY_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ctfp_moment {
    bool in_cycles; /* so `cycles` counts; else `time` does */
    uint64_t cycles;
    struct ctfp_time time;
};

/* "1.5s", "20ms", "3us", "40ns" or "1200c". False if it is none, or finer than a nanosecond. */
bool ctfp_moment_parse(const char *text, struct ctfp_moment *moment);

/*
 * Keeps the events of each run from `begin` to `end`, both inclusive; either may be NULL. Packets
 * outside the range are passed by their headers. Fails if no stream has a clock.
 */
bool ctfp_reader_select_range(ctfp_reader *reader, const struct ctfp_moment *begin,
                              const struct ctfp_moment *end);

/*
 * Starts again with `begin` as the range's beginning. Unlike the others it may be called at any
 * time, to go forward or back; but it fails if reading from a pipe has begun.
 */
bool ctfp_reader_seek(ctfp_reader *reader, const struct ctfp_moment *begin);

/*
 * Finds rising moments that cut the range into parts of about one size, and of about `least_bytes`
 * or more, and returns how many. Each begins a part that another reader can select and reach by the
 * index. They are in cycles if the range is. There are none if the inputs cannot be cut by time.
 */
size_t ctfp_reader_split(ctfp_reader *reader, uint64_t least_bytes, struct ctfp_moment *cuts,
                         size_t most_cuts);

/* An event matches if its name fits any glob. Fails if the glob fits no name. */
bool ctfp_reader_select_events(ctfp_reader *reader, const char *glob);

/* It must also satisfy every expression. Give the globs first. Fails if it is wrong. */
bool ctfp_reader_select_where(ctfp_reader *reader, const char *expression);

/* Also keeps this many events, whatever they are, before and after each match. */
bool ctfp_reader_select_context(ctfp_reader *reader, uint64_t before, uint64_t after);

/* Stops after this many matches; and of those, keeps only the last so many. */
bool ctfp_reader_select_first(ctfp_reader *reader, uint64_t count);
bool ctfp_reader_select_last(ctfp_reader *reader, uint64_t count);

/*
 * As ctfp_reader_select_last(), but it may pass earlier packets by their headers, as a range does.
 * Damage within those goes unreported; other losses do not.
 */
bool ctfp_reader_select_tail(ctfp_reader *reader, uint64_t count);

typedef void ctfp_event_handler(void *context, const ctfp_event *event);

/*
 * Has ctfp_reader_next() give the handler, in their order, the events that the globs and
 * expressions leave out. Call it after all filters. It does nothing with context, with only the
 * last matches, or with groups. A NULL handler ends it, and may be given at any time.
 */
bool ctfp_reader_on_hidden(ctfp_reader *reader, ctfp_event_handler *handler, void *context);

/* Which of several open starts with its key an end belongs to. */
enum ctfp_pairing {
    CTFP_PAIR_OLDEST, /* as on a pipelined bus */
    CTFP_PAIR_LATEST, /* and the earlier ones were never answered */
};

/*
 * Names two events whose latency printers are to measure: "START,END", "START,END,KEY" or
 * "START,END,START_KEY=END_KEY". A key is an expression, and more may follow after commas. Fails if
 * there is no such event or key, if the filters leave one out, or if one has no time.
 *
 * The reader pairs events before it chooses any by time or number, so a range then makes it no
 * quicker. Printers count the pairs that are certain, and whose start the reader gives.
 */
bool ctfp_reader_pair(ctfp_reader *reader, const char *pair, enum ctfp_pairing pairing);

/*
 * Says of the pairs so far that no request takes longer than this. After a loss, a longer pause
 * then shows that none is open. Fails if there is no pair, or if it is in cycles and a pair is on
 * several clocks.
 */
bool ctfp_reader_pair_within(ctfp_reader *reader, const struct ctfp_moment *longest);

enum ctfp_weight {
    CTFP_WEIGHT_COUNT,
    CTFP_WEIGHT_TIME, /* each event weighs the time until the next of its kind */
};

/*
 * Has the statistics count the events, and measure the pairs, for each value of these expressions.
 * docs/statistics.md has the rules. Call it once, after the filters and pairs. Fails if no event
 * has them all, or if time is weighed with context, with only the last matches, or with no clock.
 */
bool ctfp_reader_group(ctfp_reader *reader, const char *const *expressions, size_t count,
                       enum ctfp_weight weight);

/*
 * Gives the fields that hold addresses the symbols of an ELF file as their labels. `fields` are
 * globs for their names; if `count` is 0, they are those that are named like an address. Call it
 * before any filter but the range, and before a cursor is made. Fails if the file has no symbols,
 * or if there is no such field.
 */
bool ctfp_reader_set_symbols(ctfp_reader *reader, const char *elf_path, const char *const *fields,
                             size_t count);

#ifdef __cplusplus
}
#endif

#endif
