/* ctfprobe gen: writes a probe and its metadata from an events file. */
#include "gen.h"

#include <limits.h>
#include <unistd.h>

#include "base/si.h"
#include "rate.h"

static const char usage[] =
    "Usage: ctfprobe gen --name NAME --clock-hz HZ [OPTION]... -o DIR EVENTS.tsdl\n"
    "Writes a Verilog module with a port for each field of each event, and its metadata.\n"
    "Prints an instance to paste, and what the probe costs.\n"
    "\n"
    "  echo 'event { name = sample; fields := struct { int12_t level; }; };' >events.tsdl\n"
    "  ctfprobe gen --name tracer --clock-hz 100000000 -o probe events.tsdl\n";

static const char notes[] =
    "\n"
    "Fields are uintN_t, intN_t or hexN_t of any width N, bool, float, double, enum { A, B },\n"
    "char text[8], arrays and structures. 'monitor { name = cpu; type = wishbone; };' adds the\n"
    "events of a bus; the types are apb, axi4, axi_lite, change, counter, log, stream and\n"
    "wishbone, or \"PATH.tsdl\" for one of your own.\n"
    "For another clock, declare 'domain { name = rx; freq = 125000000; };', and give its\n"
    "events and monitors 'domain = rx;'.\n"
    "If the file names the design's signals, as for 'ctfprobe insert', then NAME_instance.vh\n"
    "has the instance with every port connected.\n"
    "\n"
    "Exit: 0 done; 1 refused or failed; 2 wrong usage.";

static int take_frequency(const struct argument *argument, void *hertz)
{
    return parse_rate(argument->value, "Hz", hertz)
               ? GO_ON
               : fail_value(argument, "whole hertz, such as 12500000 or 12.5M");
}

void add_probe_options(struct gen_request *request)
{
    static const char *const ports[] = {"xilinx", "intel", "ecp5", "gowin", "pins", NULL};
    static const char *const phys[] = {"rmii", "mii", "gmii", NULL};
    struct ctfp_gen_options *probe = &request->options;
    const struct option_spec options[] = {
        {"--clock-hz HZ", "the frequency of its clock, such as 12000000 or 12M",
         .handler = take_frequency, &probe->clock_hz},
        {"--link LINK", "that link takes the place of the byte stream", link_choices(),
         .choice = &probe->link},
        {"--baud N", "by default, the fastest usual rate that suits the clock",
         .handler = take_baud, &probe->baud},
        {"--flow-control", "the UART waits for ctfp_cts_n", .flag = &probe->flow_control},
        {"--jtag PORT",
         "xilinx, intel, ecp5 or gowin for the device's own JTAG port, or pins for a TAP on four "
         "ordinary ones (pins)",
         ports, .text = &probe->jtag},
        {"--jtag-user N", "which of that port's user instructions (1)",
         .number = &probe->jtag_user},
        {"--phy NAME", "the interface of the Ethernet PHY: rmii, mii or gmii (rmii)", phys,
         .text = &probe->phy},
        {"--ip ADDRESS", "the Ethernet link's own, such as 192.168.1.50",
         .text = &probe->ip_address},
        {"--mac ADDRESS", "its MAC address (02:00 and then the IP address)",
         .text = &probe->mac_address},
        {"--udp-port N", "its port (49660)", .number = &probe->udp_port},
        {"--width BITS",
         "of the link's data: 8, 32 or 64 for axis (8); 32, or 16 for an FT600, for ft601 (32); 8 "
         "or 32 for ethernet (the least that fills the line)",
         .number = &probe->width},
        {"--depth N",
         "the longest burst to absorb, in cycles with events (1); 'depth = N;' in an event gives "
         "only that one a queue",
         .number = &probe->depth},
        {"--packet-bytes N", "the largest packet: a power of two from 128 to 4096 (1024)",
         .number = &probe->packet_bytes},
        {"--packets N",
         "packets in the ring: a power of two (2, or 4 for a link of 32 bits or more)",
         .number = &probe->packets},
        {"--flush TIME",
         "the longest that a part-filled packet waits (20ms), in s, ms, us or ns, or in cycles as "
         "4096c",
         .text = &request->flush},
        {"--trigger-bits N",
         "the low bits of an event's fields that a trigger can match: a multiple of 8 up to 512 "
         "(all fields that start in the first 32 bits)",
         .number = &probe->trigger_bits},
        {"--comparators N", "conditions on fields that can be set at one time: 1 or 2 (1)",
         .number = &probe->comparators},
        {"--trigger-pin", "add the input ctfp_trigger", .flag = &probe->trigger_pin},
        {"--flight-recorder", "keep the newest packets from reset on, until the host asks",
         .flag = &probe->flight_recorder},
        {"--no-triggers", "leave out the triggers", .flag = &probe->no_triggers},
        {"--no-rom", "leave out the metadata, so that a capture needs -m", .flag = &probe->no_rom},
        {"--no-control", "leave out commands, and so triggers and the metadata too",
         .flag = &probe->no_control},
    };
    ADD_OPTIONS(options);
    add_help_option();
}

/* Rounded down. 0 if it is negative, or too many. */
static uint64_t cycles_in(struct ctfp_moment moment, uint64_t hertz)
{
    if (moment.in_cycles)
        return moment.cycles;
    uint64_t cycles = ctfp_cycles_in((uint64_t)moment.time.seconds, moment.time.nanoseconds, hertz);
    return moment.time.seconds < 0 || cycles == UINT64_MAX ? 0 : cycles;
}

static int take_flush(struct gen_request *request)
{
    struct ctfp_moment moment;
    if (ctfp_moment_parse(request->flush, &moment))
        request->options.flush_cycles = cycles_in(moment, request->options.clock_hz);
    if (request->options.flush_cycles < 2)
        return fail_usage(request->command,
                          "--flush takes 2 cycles or more, such as 5ms or 4096c, not '%s'",
                          request->flush);
    return GO_ON;
}

int check_gen_request(struct gen_request *request)
{
    if (!request->options.name)
        return fail_usage(request->command, "give the module a name with --name NAME");
    if (!request->options.clock_hz)
        return fail_usage(request->command, "give the frequency of the clock with --clock-hz HZ");
    if (!request->folder || !*request->folder)
        return fail_usage(request->command, "name a folder for the files with -o DIR");
    const char *fault = ctfp_gen_check_options(&request->options);
    if (fault)
        return fail_usage(request->command, "%s", fault);
    return request->flush ? take_flush(request) : GO_ON;
}

static int take_options(struct gen_request *request, int argc, char **argv)
{
    static const char *const languages[] = {
        [CTFP_LANGUAGE_VERILOG] = "verilog", [CTFP_LANGUAGE_VHDL] = "vhdl", NULL};
    unsigned language = CTFP_LANGUAGE_VERILOG;
    const struct option_spec options[] = {
        {.help = usage},
        {"--name NAME", "of the module", .text = &request->options.name},
        {"-o, --output DIR", "gets NAME.v, NAME.vh, NAME.f, metadata and the probe's Verilog",
         .text = &request->folder},
        {"--language vhdl", "also write a VHDL package, and an entity for simulation", languages,
         .choice = &language},
    };
    ADD_OPTIONS(options);
    add_probe_options(request);
    add_help_text(notes);
    add_link_names();
    int code = parse_options(argc, argv);
    if (code != GO_ON)
        return code;
    request->options.language = language;
    if (argc - optind != 1)
        return fail_usage("gen", "name one events file");
    return check_gen_request(request);
}

ctfp_gen *start_gen(void)
{
    ctfp_gen *gen = ctfp_gen_new();
    if (gen)
        ctfp_gen_on_message(gen, hear_message, NULL);
    else
        fail("out of memory");
    return gen;
}

int finish_gen(ctfp_gen *gen)
{
    int code = gen && !ctfp_gen_error(gen) ? finish_stdout(EXIT_DONE) : EXIT_FAILED;
    if (gen && ctfp_gen_error(gen))
        show_message(ctfp_gen_error(gen));
    ctfp_gen_free(gen);
    return code;
}

int check_events_file(const char *path, ctfp_write_handler *write_layout)
{
    /* Neither changes a layout, and no port has a name without an underscore. */
    static const struct ctfp_gen_options any = {.name = "probe", .clock_hz = 100000000};
    ctfp_gen *gen = start_gen();
    if (gen && ctfp_gen_read(gen, path, &any)) {
        size_t count = ctfp_gen_class_count(gen);
        if (write_layout)
            ctfp_gen_layout(gen, write_layout, NULL);
        else
            printf("the events file is valid, with %zu event class%s; 'ctfprobe gen' makes "
                   "metadata of it\n",
                   count, count == 1 ? "" : "es");
    }
    return finish_gen(gen);
}

/* An events file with a monitor gets none. */
static bool has_entity(const struct gen_request *request)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s_sim.vhd", request->folder, request->options.name);
    return request->options.language == CTFP_LANGUAGE_VHDL && access(path, F_OK) == 0;
}

static void print_report(const ctfp_gen *gen, const struct gen_request *request)
{
    printf("%s\nSimulate with %s ", ctfp_gen_report(gen),
           has_entity(request) ? "the .vhd files in" : "-DCTFP_SINK -y");
    put_printable(stdout, request->folder);
    printf(", then: ctfprobe decode -m ");
    put_printable(stdout, request->folder);
    printf("/metadata %s.ctf\n", request->options.name);
}

int command_gen(int argc, char **argv)
{
    struct gen_request request = {.command = "gen"};
    int code = take_options(&request, argc, argv);
    if (code != GO_ON)
        return code;
    ctfp_gen *gen = start_gen();
    if (gen && ctfp_gen_read(gen, argv[optind], &request.options) &&
        ctfp_gen_write(gen, request.folder))
        print_report(gen, &request);
    return finish_gen(gen);
}
