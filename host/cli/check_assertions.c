#include "check_assertions.h"

#include <string.h>
#include <unistd.h>

enum {
    USUAL_CONTEXT = 10
};

void add_assertion_options(struct assertions *assertions, struct filters *filters)
{
    const struct option_spec options[] = {
        {.help =
             "\nAssertions, which exit with 1 if they fail, or if a loss leaves them undecided:"},
        {"--never EXPR",
         "no event may match; a failure shows the first, and the 10 events before it or as many as "
         "--before says",
         .list = &assertions->words, .count = &assertions->word_count, .lists_name = true},
        {"--expect EXPR", "some event must match", .list = &assertions->words,
         .count = &assertions->word_count, .lists_name = true},
        {"--max-latency TIME", "each start of a pair must have its end within that time",
         .flag = &assertions->has_max_latency, .handler = take_time, &assertions->max_latency},
    };
    ADD_OPTIONS(options);
    add_pair_options(filters);
}

static bool print_excerpt(ctfp_reader *reader, const struct ctfp_excerpt_line *const *lines)
{
    unsigned flags = CTFP_PRINT_CLOCK_CYCLES | CTFP_PRINT_NO_DELTA |
                     (isatty(STDOUT_FILENO) ? CTFP_PRINT_TERMINAL : 0);
    ctfp_printer *printer = ctfp_printer_new(reader, "text", flags, write_stdout, NULL);
    for (; printer && *lines; lines++) {
        const struct ctfp_excerpt_line *line = *lines;
        printf("%s  %c ", line->follows_gap ? "    ...\n" : "", line->is_offender ? '>' : ' ');
        if (line->loss)
            printf("(loss) %s\n", line->loss->cause);
        else if (!ctfp_printer_event(printer, line->event) || !ctfp_printer_flush(printer))
            break;
    }
    ctfp_printer_free(printer);
    return !*lines;
}

static int print_findings(struct reading *reading, const struct ctfp_finding *const *findings)
{
    static const char *const outcomes[] = {
        [CTFP_PASSED] = "passed", [CTFP_VIOLATED] = "FAILED", [CTFP_UNDECIDED] = "UNDECIDED"};
    int code = finish_losses(&reading->losses, reading->strict);
    for (; *findings; findings++) {
        const struct ctfp_finding *finding = *findings;
        printf("%s: %s: %s\n", outcomes[finding->outcome], finding->assertion, finding->reason);
        if (!print_excerpt(reading->reader, finding->excerpt) && !ferror(stdout))
            return fail("out of memory");
        code = finding->outcome == CTFP_PASSED ? code : EXIT_FAILED;
    }
    return finish_stdout(code);
}

int check_assertions(const struct assertions *assertions, struct reading *reading, char **paths,
                     int count)
{
    struct filters *filters = &reading->filters;
    if (!assertions->has_max_latency != !filters->pair_words)
        return fail_usage("check", "--max-latency and --pair go together");
    if (filters->after)
        return fail_usage("check", "a failure shows only what led up to it, so give --before");
    uint64_t context = filters->has_context ? filters->before : USUAL_CONTEXT;
    filters->before = 0;
    reading->losses.in_cycles = true;
    int code = open_inputs(reading, paths, count);
    if (code != GO_ON)
        return code;

    /* A call that fails makes all later ones fail, so one check at the end will do. */
    ctfp_assertions *all = ctfp_assertions_new(reading->reader, context);
    if (!all)
        return fail("out of memory");
    for (size_t i = 0; i < assertions->word_count; i += 2)
        (strcmp(assertions->words[i], "--never") == 0 ? ctfp_assert_never : ctfp_assert_expect)(
            all, assertions->words[i + 1]);
    if (assertions->has_max_latency)
        ctfp_assert_max_latency(all, &assertions->max_latency);
    const struct ctfp_finding *const *findings =
        ctfp_assertions_check(all, hear_of_loss, &reading->losses);
    clear_progress();
    code = findings ? print_findings(reading, findings) : fail_reading(reading);
    ctfp_assertions_free(all);
    return code;
}
