/* ctfprobe insert: writes a design back with a probe in it. */
#include "gen.h"

static const char usage[] =
    "Usage: ctfprobe insert --top TOP --clock-hz HZ [OPTION]... -o DIR EVENTS.tsdl SOURCE...\n"
    "Reads a design through Yosys, and writes it back with a probe on the signals that the\n"
    "events file names. The sources stay as they are.\n"
    "\n"
    "  ctfprobe insert --top soc --list-signals soc.v cpu.v\n"
    "  ctfprobe insert --top soc --clock-hz 48M -o traced events.tsdl soc.v cpu.v\n"
    "  ctfprobe insert --top soc --clock-hz 48M --displays --link uart -o traced events.tsdl *.v\n"
    "\n"
    "The design:";

static const char notes[] = "\n"
                            "An events file names signals from the top module down:\n"
                            "\n"
                            "  probe { clock = \"clk\"; reset = \"!resetn\"; };\n"
                            "  event { name = jump; when = \"cpu.taken\"; fields := struct { "
                            "hex32_t pc = \"cpu.pc\"; }; };\n"
                            "  monitor { name = dma; type = axi4; prefix = \"dma.m_axi_\"; };\n"
                            "\n"
                            "Exit: 0 done; 1 refused or failed; 2 wrong usage.";

struct request {
    struct gen_request gen;
    struct ctfp_insert_options design;
    const char *events;
    bool lists_signals;
};

/* These go among the sources, as they would stand in a file list. */
static void add_source_options(struct ctfp_insert_options *design)
{
    struct option_spec options[] = {
        {"-I, --include DIR", .help = "look there for `include"},
        {"-D, --define NAME", .help = "define a macro; NAME=VALUE gives it a value"},
        {"-y, --library DIR", .help = "look there for a missing module, as NAME.v or NAME.sv"},
        {"-f, --file-list FILE",
         .help = "read sources, -I, -D, -y, +incdir+ and +define+ from FILE"},
        {"-F, --relative-list FILE", .help = "the same, with paths that start from FILE's folder"},
    };
    for (size_t i = 0; i < CTFP_COUNT(options); i++) {
        options[i].list = &design->sources;
        options[i].lists_name = true;
    }
    ADD_OPTIONS(options);
}

static void add_insert_options(struct request *request)
{
    struct ctfp_insert_options *design = &request->design;
    const struct option_spec first[] = {
        {.help = usage},
        {"--top TOP", "its top module", .text = &design->top},
        {"-G, --parameter NAME=VALUE", "set a parameter of the top module",
         .list = &design->parameters},
    };
    const struct option_spec rest[] = {
        {"--black-box FILE", "take only the ports of its modules, and leave them out",
         .list = &design->black_boxes},
        {"--systemverilog", "read it as that, though no file ends in .sv",
         .flag = &design->systemverilog},
        {"--simulation-code", "also read what translate_off and `ifndef SYNTHESIS hide",
         .flag = &design->simulation_code},
        {"--list-signals", "print each signal's width and name, and write nothing",
         .flag = &request->lists_signals},
        {.help = "\nIts $display, $write and assertions:"},
        {"--displays", "make an event of each; 'decode -f log' prints their text",
         .flag = &design->displays},
        {"--displays-in PATTERN", "only of those in such an instance, file or FILE:LINE",
         .flag = &design->displays, .list = &design->displays_in},
        {"--no-displays-in PATTERN", "not of those", .flag = &design->displays,
         .list = &design->no_displays_in},
        {"--scope PATH", "what %m prints for the top module, such as bench.dut",
         .text = &design->scope},
        {"--start-time TIME", "what $time is in the probe's first cycle, such as 25ns",
         .text = &design->start_time},
        {"--timescale UNITS", "for sources that have none (1ns/1ns)", .text = &design->timescale},
        {.help = "\nThe probe:"},
        {"--name NAME", "of its module (tracer)", .text = &request->gen.options.name},
        {"-o, --output DIR", "gets TOP.v, TOP.f and metadata", .text = &request->gen.folder},
    };
    ADD_OPTIONS(first);
    add_source_options(design);
    ADD_OPTIONS(rest);
    add_probe_options(&request->gen);
    add_help_text(notes);
    add_link_names();
}

static int take_operands(struct request *request, int argc, char **argv)
{
    /* So that --list-signals can be added to any command. */
    if (optind < argc && (!request->lists_signals || ctfp_ends_with(argv[optind], ".tsdl")))
        request->events = argv[optind++];
    while (optind < argc)
        if (!append_word(&request->design.sources, NULL, argv[optind++]))
            return fail("out of memory");

    if (!request->design.top)
        return fail_usage("insert", "name the top module with --top TOP");
    if (!request->design.sources || (!request->events && !request->lists_signals))
        return fail_usage("insert", "name %sthe design's sources",
                          request->lists_signals ? "" : "an events file, and then ");
    const char *fault = ctfp_gen_check_insert_options(&request->design);
    if (fault)
        return fail_usage("insert", "%s", fault);
    return request->lists_signals ? GO_ON : check_gen_request(&request->gen);
}

static void print_report(const ctfp_gen *gen, const struct request *request)
{
    printf("%s\nSimulate ", ctfp_gen_report(gen));
    put_printable(stdout, request->gen.folder);
    printf("/%s.v with -DCTFP_SINK, then: ctfprobe decode%s -m ", request->design.top,
           request->design.displays ? " -f log" : "");
    put_printable(stdout, request->gen.folder);
    printf("/metadata %s.ctf\n", request->gen.options.name);
}

static int run(const struct request *request)
{
    ctfp_gen *gen = start_gen();
    if (gen && request->lists_signals) {
        const char *list = ctfp_gen_list_signals(gen, &request->design);
        fputs(list ? list : "", stdout);
    } else if (gen &&
               ctfp_gen_insert(gen, request->events, &request->gen.options, &request->design) &&
               ctfp_gen_write(gen, request->gen.folder)) {
        print_report(gen, request);
    }
    return finish_gen(gen);
}

int command_insert(int argc, char **argv)
{
    struct request request = {.gen = {"insert", {.name = "tracer"}}};
    add_insert_options(&request);
    int code = parse_options(argc, argv);
    if (code == GO_ON)
        code = take_operands(&request, argc, argv);
    return code == GO_ON ? run(&request) : code;
}
