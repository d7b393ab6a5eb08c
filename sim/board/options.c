#include "options.h"

#include <string.h>

#include "../arguments.h"
#include "adapter.h"
#include "cli/rate.h"
#include "ft60x.h"
#include "phy.h"
#include "report.h"
#include "say.h"
#include "words.h"

#define ANY_CHANNEL MOST_CHANNELS
#define MOST_TCK_HZ UINT64_C(10000000000)

enum {
    OPTION_AT = 256,
    OPTION_BAUD,
    OPTION_BOARD,
    OPTION_CANNED,
    OPTION_CHANNEL,
    OPTION_CHIP,
    OPTION_FAULT,
    OPTION_FPGA,
    OPTION_LOG,
    OPTION_MANUFACTURER,
    OPTION_NEIGHBOUR,
    OPTION_PHY,
    OPTION_REPORT,
    OPTION_SCENARIO,
    OPTION_SEED,
    OPTION_SERIAL,
    OPTION_TCK,
    OPTION_TELL,
    OPTION_UPTIME,
};

static const struct option long_options[] = {
    {"at", required_argument, NULL, OPTION_AT},
    {"baud", required_argument, NULL, OPTION_BAUD},
    {"board", required_argument, NULL, OPTION_BOARD},
    {"canned", required_argument, NULL, OPTION_CANNED},
    {"channel", required_argument, NULL, OPTION_CHANNEL},
    {"chip", required_argument, NULL, OPTION_CHIP},
    {"fault", required_argument, NULL, OPTION_FAULT},
    {"fpga", required_argument, NULL, OPTION_FPGA},
    {"log", required_argument, NULL, OPTION_LOG},
    {"manufacturer", required_argument, NULL, OPTION_MANUFACTURER},
    {"neighbour", required_argument, NULL, OPTION_NEIGHBOUR},
    {"phy", required_argument, NULL, OPTION_PHY},
    {"report", required_argument, NULL, OPTION_REPORT},
    {"scenario", required_argument, NULL, OPTION_SCENARIO},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"serial", required_argument, NULL, OPTION_SERIAL},
    {"tck", required_argument, NULL, OPTION_TCK},
    {"tell", required_argument, NULL, OPTION_TELL},
    {"uptime", required_argument, NULL, OPTION_UPTIME},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

static bool take_link(struct options *options, const char *text)
{
    if (strcmp(text, "--help") == 0 || strcmp(text, "-h") == 0) {
        options->help = true;
        return true;
    }
    options->link = link_find(text);
    return options->link;
}

static bool take_baud(struct options *options, const char *text)
{
    return (parse_rate(text, "", &options->baud) && options->baud >= 300 &&
            options->baud <= BUILT_BAUD) ||
           refuse("--baud takes a rate from 300 to 12M, not '%s'", text);
}

static bool take_chip(struct options *options, const char *text)
{
    static const struct chip_type *const types[] = {&ft232h, &ft2232h,       &ft2232d,
                                                    &ft601,  &ft601_on_usb2, &ft600};
    const char *names[G_N_ELEMENTS(types) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        names[i] = types[i]->name;
    unsigned index = 0;
    bool known = parse_choice("--chip", text, names, &index);
    options->chip = types[index];
    return known;
}

static bool take_string(const char *option, const char *text, const char **string)
{
    *string = text;
    return (strlen(text) <= LONGEST_STRING && g_str_is_ascii(text)) ||
           refuse("%s takes up to %d ASCII characters, not '%s'", option, LONGEST_STRING, text);
}

static bool take_neighbour(struct options *options, const char *text)
{
    static const char *const names[] = {"plain", "twin", "locked", "mute", NULL};
    if (options->neighbour_count == MOST_NEIGHBOURS)
        return refuse("the bus has room for %d neighbours", MOST_NEIGHBOURS);
    unsigned index = 0;
    bool known = parse_choice("--neighbour", text, names, &index);
    options->neighbours[options->neighbour_count++] = (enum neighbour)index;
    return known;
}

static bool take_cue(struct options *options, const char *text)
{
    struct cue cue = {0};
    bool understood = cue_parse(text, &cue);
    g_array_append_val(options->cues, cue);
    return understood;
}

static bool take_message(struct options *options, const char *text)
{
    options->message = text;
    return strcmp(text, REPORT_MESSAGE) == 0 || action_parse(text, &(struct action){0});
}

static bool apply(struct options *options, int option, const char *word)
{
    if (option >= OPTION_AT)
        options->given |= UINT64_C(1) << (option - OPTION_AT);
    switch (option) {
    case OPTION_AT:
        return take_cue(options, optarg);
    case OPTION_BAUD:
        return take_baud(options, optarg);
    case OPTION_BOARD:
        return take_link(options, optarg);
    case OPTION_CANNED:
        options->canned_path = optarg;
        return true;
    case OPTION_CHANNEL:
        return parse_choice("--channel", optarg, (const char *const[]){"A", "B", NULL},
                            &options->channel);
    case OPTION_CHIP:
        return take_chip(options, optarg);
    case OPTION_FAULT:
        return faults_add(&options->faults, optarg);
    case OPTION_FPGA:
        options->fpga = optarg;
        return jtag_knows_fpga(optarg);
    case OPTION_LOG:
        options->log_path = optarg;
        return true;
    case OPTION_MANUFACTURER:
        return take_string("--manufacturer", optarg, &options->manufacturer);
    case OPTION_NEIGHBOUR:
        return take_neighbour(options, optarg);
    case OPTION_PHY:
        options->phy = optarg;
        return phy_type_find(optarg);
    case OPTION_REPORT:
        options->report_path = optarg;
        return true;
    case OPTION_SCENARIO:
        options->scenario = scenario_find(optarg);
        return options->scenario;
    case OPTION_SEED:
        return parse_number("--seed", optarg, 0, UINT64_MAX, &options->seed);
    case OPTION_SERIAL:
        return take_string("--serial", optarg, &options->serial);
    case OPTION_TCK:
        return (parse_rate(optarg, "Hz", &options->tck_hz) && options->tck_hz <= MOST_TCK_HZ) ||
               refuse("--tck takes a frequency up to 10G, not '%s'", optarg);
    case OPTION_TELL:
        return take_message(options, optarg);
    case OPTION_UPTIME:
        return parse_time("--uptime", optarg, &options->uptime);
    case 'h':
        options->help = true;
        return true;
    case ':':
        return refuse("a value must follow '%s'", word);
    default:
        return refuse("unknown option '%s'; the command and its options go after '--'", word);
    }
}

static bool settle_wiring(struct options *options)
{
    if (options->link->mode == MODE_NONE)
        return true;
    bool is_ft60x = options->link->mode == MODE_FT60X;
    if (options->chip && (options->chip->word_bytes > 0) != is_ft60x)
        return refuse("an %s cannot have the link %s", options->chip->name, options->link->name);
    bool synchronous = options->link->mode == MODE_SYNC_FIFO;
    if (!options->chip)
        options->chip = is_ft60x ? &ft601 : synchronous ? &ft232h : &ft2232h;
    if (options->channel == ANY_CHANNEL)
        options->channel = synchronous ? 0 : options->chip->channels - 1;
    if (options->channel > 0 && synchronous)
        return refuse("only channel A can be a synchronous FIFO");
    if (options->chip == &ft2232d && synchronous)
        return refuse("an ft2232d has no synchronous FIFO");
    if (options->chip == &ft2232d && options->link->mode == MODE_UART && options->baud > 3000000)
        return refuse("an ft2232d needs a --baud of 3000000 or less");
    if (options->channel >= options->chip->channels)
        return refuse("an %s has only channel A", options->chip->name);
    if (options->baud != BUILT_BAUD && options->link->mode != MODE_UART)
        return refuse("only a UART has a baud rate");
    return true;
}

static bool settle(struct options *options)
{
    if (options->message)
        return (!options->link && !*options->command) ||
               refuse("--tell goes alone, in a command under the board");
    if (!options->link)
        return refuse("say which link the board has, with --board LINK");
    if (!*options->command)
        return refuse("say what to run, as in '--board uart -- ctfprobe devices'");
    if (options->canned_path && (options->log_path || options->uptime))
        return refuse("with --canned there is no design for --log or --uptime");
    for (const struct option *option = long_options; option->val >= OPTION_AT; option++)
        if (options->given >> (option->val - OPTION_AT) & 1 &&
            !link_suits(options->link, option->name))
            return false;
    return settle_wiring(options) &&
           faults_suit(&options->faults, options->link->mode, options->canned_path);
}

bool options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){.channel = ANY_CHANNEL,
                                .serial = "CTFP0001",
                                .manufacturer = "FTDI",
                                .baud = BUILT_BAUD,
                                .tck_hz = 30000000,
                                .scenario = scenarios,
                                .seed = 1,
                                .cues = g_array_new(false, false, sizeof(struct cue))};
    for (;;) {
        const char *word;
        int option = next_option(argc, argv, "+:h", long_options, &word);
        if (option == -1)
            break;
        if (!apply(options, option, word))
            return false;
    }
    options->command = argv + optind;
    return options->help || settle(options);
}

void options_free(struct options *options)
{
    g_array_unref(options->cues);
}
