#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity() */
#include "reading.h"

#include <limits.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SHOWN_MESSAGES = 20
};

static void hear(void *context, const ctfp_message *message)
{
    struct reading *reading = context;
    if (ctfp_message_severity(message) == CTFP_ADVICE && !reading->wants_advice)
        return;
    if (reading->messages < SHOWN_MESSAGES)
        show_message(message);
    else if (reading->messages == SHOWN_MESSAGES)
        warn("further warnings and notes are not shown");
    reading->messages++;
}

/* Each stream of a trace is an open file, and the usual soft limit is only 1,024. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static unsigned usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

int start_reading(struct reading *reading, const char *command)
{
    *reading = (struct reading){.command = command, .reader = ctfp_reader_new()};
    if (!reading->reader)
        return fail("out of memory");
    ctfp_reader_on_message(reading->reader, hear, reading);
    reading->threads = usable_cores();
    allow_many_files();
    return GO_ON;
}

void stop_reading(struct reading *reading)
{
    ctfp_reader_free(reading->reader);
}

static int refuse_salvage(const struct argument *argument, void *target)
{
    (void)target;
    return fail_usage(argument->command,
                      "salvaged events may be wrong, and a trace cannot mark them");
}

void add_input_options(struct reading *reading, bool only_reads)
{
    static const char *const forms[] = {
        [CTFP_SAVED_AUTO] = "auto",
        [CTFP_SAVED_RAW] = "raw",
        [CTFP_SAVED_HEX_LE] = "hex-le",
        [CTFP_SAVED_HEX_BE] = "hex-be",
        [CTFP_SAVED_SWAP16] = "swap16",
        [CTFP_SAVED_SWAP32] = "swap32",
        [CTFP_SAVED_SWAP64] = "swap64",
        [CTFP_SAVED_FTDI] = "ftdi",
        NULL,
    };
    const struct option_spec options[] = {
        {.help = "\nInput:"},
        {"-m, --metadata FILE", "the metadata for a dump; several are read as one text",
         .list = &reading->metadata, .count = &reading->metadata_count},
        {"--saved-as FORM",
         "how a dump was saved, where that cannot be seen: raw, hex-le, hex-be, swap16, swap32, "
         "swap64 or ftdi",
         forms, .choice = &reading->saved_as},
        {"--key FILE", "the AES key, if packets are encrypted", .text = &reading->key},
        {"--salvage",
         only_reads ? "also what can be read of damaged packets, marked as such" : NULL,
         .flag = &reading->salvages, .handler = only_reads ? NULL : refuse_salvage},
        {"-j, --threads N", "use at most N threads; by default, one for each core",
         .number = &reading->threads, .most = UINT_MAX},
    };
    ADD_OPTIONS(options);
}

void add_reading_options(struct reading *reading, bool only_reads)
{
    const struct option_spec options[] = {
        {"--strict", "exit with 1 on any loss or damage", .flag = &reading->strict},
        {"--all-losses", "a line for every loss, not only the first 20",
         .flag = &reading->losses.show_all},
    };
    add_filter_options(&reading->filters, only_reads);
    add_input_options(reading, only_reads);
    ADD_OPTIONS(options);
    add_help_option();
    add_help_text(
        "\n"
        "INPUT is a trace folder (searched recursively), a dump, JSON CTF, or - for standard "
        "input.\n"
        "A dump may be compressed, or hexadecimal text.\n"
        "\n"
        "Exit: 0 done; 1 refused or failed; 2 wrong usage; 3 done, but some input was damaged.");
}

int fail_reading(const struct reading *reading)
{
    show_message(ctfp_reader_error(reading->reader));
    return EXIT_FAILED;
}

/* A call that fails makes all later ones fail, so one check at the end will do. */
bool add_inputs(const struct reading *reading, ctfp_reader *reader, char **paths, int count)
{
    if (reading->key)
        ctfp_reader_set_key(reader, reading->key);
    ctfp_reader_set_threads(reader, (unsigned)reading->threads);
    ctfp_reader_set_saved_as(reader, reading->saved_as);
    ctfp_reader_set_salvage(reader, reading->salvages);
    ctfp_reader_set_run(reader, (unsigned)reading->filters.run);
    ctfp_reader_set_metadata(reader, reading->metadata, reading->metadata_count);
    for (int i = 0; i < count; i++)
        ctfp_reader_add_input(reader, paths[i]);
    const struct filters *filters = &reading->filters;
    if (count && filters->elf)
        ctfp_reader_set_symbols(reader, filters->elf, filters->addresses, filters->address_count);
    return !ctfp_reader_error(reader);
}

int check_inputs(const struct reading *reading, char **paths, int count)
{
    for (int i = 0; i < count; i++)
        if (!*paths[i])
            return fail_usage(reading->command, "the name of an input is empty");
    if (reading->filters.address_count && !reading->filters.elf)
        return fail_usage(reading->command, "--address goes with --elf");
    return GO_ON;
}

int open_inputs(struct reading *reading, char **paths, int count)
{
    int code = check_inputs(reading, paths, count);
    if (code != GO_ON)
        return code;
    bool is_thorough = reading->strict || strcmp(reading->command, "check") == 0;
    if (!add_inputs(reading, reading->reader, paths, count) ||
        (count && !apply_filters(&reading->filters, reading->reader, is_thorough)))
        return fail_reading(reading);
    return GO_ON;
}
