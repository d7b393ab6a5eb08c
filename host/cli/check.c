/* ctfprobe check: validates metadata, decodes every field, and prints counts. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "check_assertions.h"

static const char usage[] =
    "Usage: ctfprobe check [OPTION]... [INPUT]...\n"
    "Validates metadata, warns of what is suspect in it, decodes every field, and prints counts.\n"
    "\n"
    "  ctfprobe check trace\n"
    "  ctfprobe check trace/metadata\n"
    "  ctfprobe check --never 'status != OK' --expect '$name == \"job_done\"' trace\n"
    "  ctfprobe check --pair request,response,id --max-latency 2us trace\n"
    "  ctfprobe check --explain=3 trace\n"
    "  ctfprobe check --layout events.tsdl\n";

struct check {
    struct reading reading;
    struct assertions assertions;
    bool explains, has_packet, draws_layout;
    enum ctfp_packet_choice choice;
    uint64_t packet;
};

static bool take_packet(struct check *check, const char *text)
{
    check->choice = *text == '@' ? CTFP_PACKET_BY_OFFSET : CTFP_PACKET_BY_INDEX;
    check->has_packet = parse_number(text + (*text == '@'), 0, UINT64_MAX, &check->packet);
    return check->has_packet;
}

static int take_explained(const struct argument *argument, void *check)
{
    return !argument->value || take_packet(check, argument->value)
               ? GO_ON
               : fail_value(argument, "N or @BYTE");
}

static int take_options(struct check *check, int argc, char **argv)
{
    const struct option_spec options[] = {
        {.help = usage},
        {"--explain[=N]",
         "show packet N (from 0) bit by bit beside its fields; or pick it as @BYTE, by a byte that "
         "a warning names",
         .flag = &check->explains, .handler = take_explained, check},
        {"--layout", "draw the bits of each event, from metadata or an events file",
         .flag = &check->draws_layout},
    };
    ADD_OPTIONS(options);
    add_assertion_options(&check->assertions, &check->reading.filters);
    add_symbol_options(&check->reading.filters);
    add_reading_options(&check->reading, true);
    int code = parse_options(argc, argv);
    if (code != GO_ON)
        return code;
    if (check->explains && check->draws_layout)
        return fail_usage("check", "give --explain or --layout, not both");
    /* As in `--explain 3 trace`. */
    if (check->explains && !check->has_packet && argc - optind == 2)
        optind += take_packet(check, argv[optind]);
    if (check->explains && !check->has_packet && argc - optind == 2 &&
        take_packet(check, argv[argc - 1]))
        argc--;
    if (check->explains && argc - optind != 1)
        return fail_usage("check", "--explain takes one input");
    if (optind == argc && check->reading.metadata_count == 0)
        return fail_usage("check", "name a trace or a dump, or metadata with -m FILE");
    return GO_ON;
}

static int explain(struct check *check, const char *path)
{
    bool is_good;
    if (!ctfp_reader_explain(check->reading.reader, path, check->choice, check->packet,
                             write_stdout, NULL, &is_good))
        return fail_reading(&check->reading);
    return finish_stdout(is_good ? EXIT_DONE : check->reading.strict ? EXIT_FAILED : EXIT_DAMAGED);
}

static void print_totals(const struct reading *reading, uint64_t events)
{
    const struct ctfp_totals *totals = ctfp_reader_totals(reading->reader);
    printf(
        "%" PRIu64 " event%s in %" PRIu64 " packet%s of %" PRIu64 " stream%s, %" PRIu64 " byte%s",
        events, CTFP_PLURAL(events), totals->packets, CTFP_PLURAL(totals->packets), totals->streams,
        CTFP_PLURAL(totals->streams), totals->bytes, CTFP_PLURAL(totals->bytes));
    if (totals->runs > 1)
        printf(", %u runs", totals->runs);
    if (totals->crc_packets)
        printf("; %" PRIu64 " verified by CRC", totals->crc_packets);
    if (totals->sealed_packets)
        printf("; %" PRIu64 " verified by checksum or key", totals->sealed_packets);

    char losses[256];
    describe_losses(&reading->losses, losses, sizeof losses);
    printf("\n%s\n", reading->losses.count ? losses : "no loss or damage found");
}

struct class_name {
    const char *name;
    size_t index;
};

static int by_name_then_index(const void *one, const void *other)
{
    const struct class_name *a = one, *b = other;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Each run may have classes of its own. The first of a name counts for all. */
static bool join_namesakes(const ctfp_reader *reader, uint64_t *counts)
{
    size_t count = ctfp_reader_class_count(reader);
    struct class_name *names = calloc(count + 1, sizeof *names);
    if (!names)
        return false;
    for (size_t i = 0; i < count; i++)
        names[i] = (struct class_name){ctfp_reader_class_name(reader, i), i};
    qsort(names, count, sizeof *names, by_name_then_index);
    for (size_t i = count; i > 1; i--) {
        const struct class_name *earlier = &names[i - 2], *later = &names[i - 1];
        if (strcmp(earlier->name, later->name) == 0) {
            counts[earlier->index] += counts[later->index];
            counts[later->index] = 0;
        }
    }
    free(names);
    return true;
}

static void print_counts(const struct reading *reading, const uint64_t *counts)
{
    uint64_t events = 0;
    for (size_t i = 0; i < ctfp_reader_class_count(reading->reader); i++) {
        events += counts[i];
        if (counts[i]) {
            printf("%12" PRIu64 "  ", counts[i]);
            put_printable(stdout, ctfp_reader_class_name(reading->reader, i));
            putchar('\n');
        }
    }
    print_totals(reading, events);
}

static int count_all(struct reading *reading)
{
    ctfp_reader *reader = reading->reader;
    uint64_t *counts = calloc(ctfp_reader_class_count(reader) + 1, sizeof *counts);
    if (!counts)
        return fail("out of memory");
    bool good = ctfp_reader_count_all(reader, counts, hear_of_loss, &reading->losses);
    clear_progress();
    int code = finish_losses(&reading->losses, reading->strict);
    if (!good)
        code = fail_reading(reading);
    else if (!join_namesakes(reader, counts))
        code = fail("out of memory");
    else
        print_counts(reading, counts);
    free(counts);
    return finish_stdout(code);
}

/* As in `check events.tsdl` or `check probe/metadata`, which can be no trace. */
static bool names_metadata(const char *path)
{
    return !ctfp_is_folder(path) &&
           (ctfp_ends_with(path, ".tsdl") || strcmp(path, "metadata") == 0 ||
            ctfp_ends_with(path, "/metadata"));
}

/* A file named `metadata` is a trace's, and has to be complete. */
static bool has_only_events(const struct reading *reading)
{
    const char *path = reading->metadata_count == 1 ? reading->metadata[0] : NULL;
    return path && !ctfp_ends_with(path, "metadata") && ctfp_gen_is_events_file(path);
}

static int run(struct check *check, char **paths, int count)
{
    struct reading *reading = &check->reading;
    reading->wants_advice = true;
    if (!check->explains)
        watch_progress(reading->reader);
    if (count == 1 && !check->explains && reading->metadata_count == 0 &&
        names_metadata(paths[0])) {
        reading->metadata = (const char *const *)paths;
        reading->metadata_count = 1;
        count = 0;
    }
    if ((has_filters(&reading->filters) || reading->filters.elf) &&
        (count == 0 || check->explains || check->draws_layout))
        return fail_usage("check", "filters apply only when the events of a trace are counted");
    if (has_assertions(&check->assertions) || reading->filters.pair_words)
        return count == 0 || check->explains || check->draws_layout
                   ? fail_usage("check", "assertions are about the events of a trace")
                   : check_assertions(&check->assertions, reading, paths, count);
    if (count == 0 && has_only_events(reading))
        return check_events_file(reading->metadata[0], check->draws_layout ? write_stdout : NULL);

    int code = open_inputs(reading, paths, check->explains ? 0 : count);
    if (code != GO_ON)
        return code;
    if (check->explains)
        return explain(check, paths[0]);
    if (check->draws_layout)
        return ctfp_reader_layout(reading->reader, write_stdout, NULL) ? finish_stdout(EXIT_DONE)
                                                                       : fail_reading(reading);
    if (count)
        return count_all(reading);
    size_t classes = ctfp_reader_class_count(reading->reader);
    printf("the metadata is valid, with %zu event class%s\n", classes, classes == 1 ? "" : "es");
    return finish_stdout(EXIT_DONE);
}

int command_check(int argc, char **argv)
{
    struct check check = {0};
    int code = start_reading(&check.reading, "check");
    if (code == GO_ON)
        code = take_options(&check, argc, argv);
    if (code == GO_ON)
        code = run(&check, argv + optind, argc - optind);
    stop_reading(&check.reading);
    return code;
}
