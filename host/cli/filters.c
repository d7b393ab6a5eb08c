#include "filters.h"

#include <limits.h>

static bool is_backwards(const struct ctfp_moment *begin, const struct ctfp_moment *end)
{
    if (begin->in_cycles || end->in_cycles)
        return begin->in_cycles && end->in_cycles && begin->cycles > end->cycles;
    return begin->time.seconds != end->time.seconds
               ? begin->time.seconds > end->time.seconds
               : begin->time.nanoseconds > end->time.nanoseconds;
}

static int check_range(const struct argument *argument, const struct filters *filters)
{
    if (filters->has_begin && filters->has_end && is_backwards(&filters->begin, &filters->end))
        return fail_usage(argument->command, "--begin is after --end");
    return GO_ON;
}

static int take_begin(const struct argument *argument, void *target)
{
    struct filters *filters = target;
    return take_time(argument, &filters->begin) == GO_ON ? check_range(argument, filters)
                                                         : EXIT_USAGE;
}

static int take_end(const struct argument *argument, void *target)
{
    struct filters *filters = target;
    return take_time(argument, &filters->end) == GO_ON ? check_range(argument, filters)
                                                       : EXIT_USAGE;
}

static int take_count(const struct argument *argument, void *count)
{
    return parse_number(argument->value, 0, UINT64_MAX, count)
               ? GO_ON
               : fail_usage(argument->command, "'%s' is not a number of events", argument->value);
}

static int take_context(const struct argument *argument, void *target)
{
    struct filters *filters = target;
    int code = take_count(argument, &filters->before);
    filters->after = filters->before;
    return code;
}

static int refuse_count(const struct argument *argument, void *target)
{
    (void)target;
    return fail_usage(argument->command, "%s chooses events by --begin, --end, --event and --where",
                      argument->command);
}

void add_filter_options(struct filters *filters, bool may_count)
{
    const struct option_spec choosing[] = {
        {.help = "\nFilters:"},
        {"-e, --event GLOB", "only events so named; may be repeated", .list = &filters->events,
         .count = &filters->event_count},
        {"-w, --where EXPR", "only events for which it holds: 'op == WRITE && data & 0xff == 4'",
         .list = &filters->where, .count = &filters->where_count},
        {"--begin TIME", "from then on: 1.5s, 20ms, 3us, 40ns, or cycles as 1200c",
         .flag = &filters->has_begin, .handler = take_begin, filters},
        {"--end TIME", "up to and including then", .flag = &filters->has_end, .handler = take_end,
         filters},
        {"--run N", "only this run; each reset of the producer starts another",
         .number = &filters->run, .most = UINT_MAX},
    };
    struct option_spec counting[] = {
        {"-n, --limit N", "stop after N matches", .flag = &filters->has_limit,
         .handler = take_count, &filters->limit},
        {"--last N", "only the last N matches", .flag = &filters->has_last, .handler = take_count,
         &filters->last},
        {"-B, --before N", "also the N events before each match", .flag = &filters->has_context,
         .handler = take_count, &filters->before},
        {"-A, --after N", "also the N events after it", .flag = &filters->has_context,
         .handler = take_count, &filters->after},
        {"-C, --context N", "also the N events before it and after it",
         .flag = &filters->has_context, .handler = take_context, filters},
    };
    for (size_t i = 0; !may_count && i < CTFP_COUNT(counting); i++)
        counting[i] = (struct option_spec){counting[i].usage, .handler = refuse_count};
    ADD_OPTIONS(choosing);
    ADD_OPTIONS(counting);
}

void add_pair_options(struct filters *filters)
{
    const struct option_spec options[] = {
        {"--pair START,END[,KEY]...",
         "latency from each START to its END, oldest first, matched on each KEY: a field, an "
         "expression, or START_KEY=END_KEY",
         .list = &filters->pairs, .count = &filters->pair_words, .lists_name = true},
        {"--pair-latest START,END[,KEY]...", "the same, but an END answers only the latest START",
         .list = &filters->pairs, .count = &filters->pair_words, .lists_name = true},
        {"--pair-within TIME",
         "no request takes longer, so pairs are certain again after a loss and a longer pause",
         .flag = &filters->has_within, .handler = take_time, &filters->within},
    };
    ADD_OPTIONS(options);
}

void add_symbol_options(struct filters *filters)
{
    const struct option_spec options[] = {
        {.help = "\nAddresses:"},
        {"--elf FILE", "show addresses as the functions and variables of that program",
         .text = &filters->elf},
        {"--address GLOB",
         "the fields that hold them; by default, those named like pc or address; may be repeated",
         .list = &filters->addresses, .count = &filters->address_count},
    };
    ADD_OPTIONS(options);
}

bool has_filters(const struct filters *filters)
{
    return filters->event_count || filters->where_count || filters->has_begin || filters->has_end ||
           filters->run || filters->has_limit || filters->has_last || filters->has_context;
}

/* A call that fails makes all later ones fail, so one check at the end will do. */
bool apply_filters(const struct filters *filters, ctfp_reader *reader, bool is_thorough)
{
    ctfp_reader_select_range(reader, filters->has_begin ? &filters->begin : NULL,
                             filters->has_end ? &filters->end : NULL);
    for (size_t i = 0; i < filters->event_count; i++)
        ctfp_reader_select_events(reader, filters->events[i]);
    for (size_t i = 0; i < filters->where_count; i++)
        ctfp_reader_select_where(reader, filters->where[i]);
    ctfp_reader_select_context(reader, filters->before, filters->after);
    if (filters->has_limit)
        ctfp_reader_select_first(reader, filters->limit);
    if (filters->has_last)
        (is_thorough ? ctfp_reader_select_last : ctfp_reader_select_tail)(reader, filters->last);
    for (size_t i = 0; i < filters->pair_words; i += 2)
        ctfp_reader_pair(reader, filters->pairs[i + 1],
                         strcmp(filters->pairs[i], "--pair") == 0 ? CTFP_PAIR_OLDEST
                                                                  : CTFP_PAIR_LATEST);
    if (filters->has_within)
        ctfp_reader_pair_within(reader, &filters->within);
    return !ctfp_reader_error(reader);
}
