#include "options.h"
#include "rate.h"

enum {
    MOST_CHOICES = 32
};

const char *const *link_choices(void)
{
    static const char *names[MOST_CHOICES] = {[CTFP_LINK_ANY] = ""};
    for (enum ctfp_link_kind link = CTFP_LINK_ANY + 1; ctfp_link_name(link); link++)
        names[link] = ctfp_link_name(link);
    return names;
}

void add_link_names(void)
{
    static char line[CTFP_CAUSE_SIZE];
    ctfp_line_add(line, "LINK is %s.", list_choices(link_choices()));
    add_help_text("");
    add_help_text(line);
}

const char *const *event_format_choices(void)
{
    static const char *names[MOST_CHOICES];
    size_t count = 0;
    for (size_t i = 0; ctfp_printer_format(i); i++)
        if (!strstr(ctfp_printer_format(i), "stats"))
            names[count++] = ctfp_printer_format(i);
    return names;
}

static int set_bits(const struct argument *argument, void *flags)
{
    *(unsigned *)flags |= argument->spec->bits;
    return GO_ON;
}

void add_print_flag_options(unsigned *flags)
{
    struct option_spec options[] = {
        {"--clock-cycles", "text: times in cycles", .bits = CTFP_PRINT_CLOCK_CYCLES},
        {"--clock-seconds", "text: times in seconds", .bits = CTFP_PRINT_CLOCK_SECONDS},
        {"--clock-date", "text: times with their date", .bits = CTFP_PRINT_CLOCK_DATE},
        {"--clock-gmt", "text: times in UTC, not in local time", .bits = CTFP_PRINT_CLOCK_GMT},
        {"--no-delta", "text: leave out the time since the event before",
         .bits = CTFP_PRINT_NO_DELTA},
        {"--join-wide", "text: one number for an integer declared in 64-bit pieces",
         .bits = CTFP_PRINT_JOIN_WIDE},
    };
    for (size_t i = 0; i < CTFP_COUNT(options); i++) {
        options[i].handler = set_bits;
        options[i].target = flags;
    }
    ADD_OPTIONS(options);
}

int take_baud(const struct argument *argument, void *baud)
{
    uint64_t rate;
    if (!parse_rate(argument->value, "", &rate) || rate > INT32_MAX)
        return fail_value(argument, "a rate such as 115200 or 3M");
    *(uint32_t *)baud = (uint32_t)rate;
    return GO_ON;
}

int take_time(const struct argument *argument, void *moment)
{
    return ctfp_moment_parse(argument->value, moment)
               ? GO_ON
               : fail_value(argument, "a time such as 1.5s, 20ms, 3us, 40ns or 1200c");
}
