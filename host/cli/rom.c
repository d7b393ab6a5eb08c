/* ctfprobe rom: turns hand-written metadata into the constants for a probe's ROM. */
#include "options.h"

static const char usage[] =
    "Usage: ctfprobe rom METADATA...\n"
    "Prints Verilog constants for the METADATA and METADATA_BYTES of a ctfp_probe that is\n"
    "instantiated by hand. Several files are read as one text. 'ctfprobe gen' does this itself.\n"
    "\n"
    "  ctfprobe rom metadata/probe.tsdl metadata/demo.tsdl >demo_rom.vh\n";

static const char notes[] = "\n"
                            "Exit: 0 done; 1 refused or failed; 2 wrong usage.";

int command_rom(int argc, char **argv)
{
    add_help_text(usage);
    add_help_option();
    add_help_text(notes);
    int code = parse_options(argc, argv);
    if (code != GO_ON)
        return code;
    if (optind == argc)
        return fail_usage("rom", "name the metadata");

    ctfp_gen *gen = start_gen();
    const char *verilog =
        gen ? ctfp_gen_rom(gen, (const char *const *)argv + optind, (size_t)(argc - optind)) : NULL;
    if (verilog)
        fputs(verilog, stdout);
    return finish_gen(gen);
}
