/* ctfprobe stats --link: what a probe needs to send a trace over that link. */
#include "stats_link.h"

#include <errno.h>
#include <string.h>

#include "destination.h"

static int advise(struct printing *printing, const struct ctfp_gen_options *options,
                  struct destination *destination)
{
    struct reading *reading = &printing->reading;
    unsigned flags = (strcmp(printing->format, "stats-json") == 0 ? CTFP_ADVISE_JSON : 0U) |
                     (reading->filters.where_count ? CTFP_ADVISE_FILTERED : 0U);
    ctfp_gen *gen = start_gen();
    if (!gen)
        return EXIT_FAILED;
    const char *text =
        ctfp_gen_advise(gen, reading->reader, options, flags, hear_of_loss, &reading->losses);
    clear_progress();
    int code = EXIT_FAILED;
    if (!text)
        show_message(ctfp_gen_error(gen));
    else if (!write_destination(destination, text, strlen(text)) ||
             !commit_destination(destination))
        fail("%s: %s", destination->name, strerror(errno));
    else
        code = finish_losses(&reading->losses, reading->strict);
    ctfp_gen_free(gen);
    return code;
}

int print_link_needs(struct printing *printing, const struct ctfp_gen_options *options, int argc,
                     char **argv)
{
    struct reading *reading = &printing->reading;
    if (!options->link)
        return fail_usage("stats", "--baud, --phy and --width go with --link");
    if (reading->filters.pair_words)
        return fail_usage("stats", "--link prints no latencies, so it takes no pairs");
    if (printing->key_count)
        return fail_usage("stats", "--link prints no groups, so it takes no --by");
    if (optind == argc)
        return fail_usage("stats", "name a trace folder, a dump, or - for standard input");
    watch_progress(reading->reader);
    int code = open_inputs(reading, argv + optind, argc - optind);
    if (code != GO_ON)
        return code;

    struct destination destination = {0};
    code = open_destination(&destination, printing->path, reading->reader);
    if (code == GO_ON)
        code = advise(printing, options, &destination);
    return close_destination(&destination) ? code
                                           : fail("%s: %s", destination.name, strerror(errno));
}
