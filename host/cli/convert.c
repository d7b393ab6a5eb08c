/* ctfprobe convert: writes a trace again, in part or in another form. */
#include <signal.h>
#include <string.h>

#include "reading.h"

static const char usage[] =
    "Usage: ctfprobe convert -f FORM [OPTION]... -o OUT INPUT...\n"
    "Writes a trace again: a part of it, without its damage, or in another form.\n"
    "\n"
    "  ctfprobe convert -f ctf --begin 21000c --end 22100c -o cut trace\n"
    "  ctfprobe convert -f ctf -m metadata -o clean dump.bin\n"
    "  ctfprobe convert -f json -o trace.json trace\n"
    "  ctfprobe convert -f ctf --compress xz --encrypt secret.key -o sealed trace\n"
    "\n"
    "Output:";

struct conversion {
    struct reading reading;
    ctfp_writer *writer;
    const char *path;
    bool has_form, is_external;
    enum ctfp_write_form form;
    enum ctfp_compression compression;
    const char *key_path;
    enum ctfp_checksum checksum;
};

static void add_convert_options(struct conversion *conversion)
{
    static const char *const forms[] = {
        [CTFP_WRITE_CTF] = "ctf", [CTFP_WRITE_CTF2] = "ctf2", [CTFP_WRITE_JSON] = "json", NULL};
    /* CTF numbers the schemes of each kind from 1. */
    static const char *const compressions[] = {"", "bzip2", "gzip", "xz", NULL};
    static const char *const checksums[] = {"", "md5", "sha1", "crc32", NULL};
    const struct option_spec options[] = {
        {.help = usage},
        {"-f, --format FORM", "ctf (a folder, CTF 1.8), ctf2 (a folder) or json (JSON CTF)", forms,
         .flag = &conversion->has_form, .choice = &conversion->form},
        {"-o, --output OUT",
         "must not exist yet, and appears whole or not at all; for json, - is standard output",
         .text = &conversion->path},
        {"--external", "json: put the metadata in a file beside it, as NAME.tsdl",
         .flag = &conversion->is_external},
        {"--compress HOW", "ctf: compress each packet with bzip2, gzip or xz", compressions,
         .choice = &conversion->compression},
        {"--encrypt FILE", "ctf: encrypt each packet with the AES key in this file",
         .text = &conversion->key_path},
        {"--checksum HOW", "ctf: give each packet a checksum: crc32, md5 or sha1", checksums,
         .choice = &conversion->checksum},
        {.help = "\nWithout those, the output is neither compressed nor encrypted, whatever the "
                 "input is."},
    };
    ADD_OPTIONS(options);
    add_reading_options(&conversion->reading, false);
}

static int check_usage(struct conversion *conversion, int input_count)
{
    if (!conversion->has_form)
        return fail_usage("convert", "say what to write: -f ctf, -f ctf2 or -f json");
    if (!conversion->path)
        return fail_usage("convert", "say where to write it, with -o");
    if (input_count == 0)
        return fail_usage("convert",
                          "name a trace folder, dump or JSON file, or - for standard input");
    if (conversion->is_external && conversion->form != CTFP_WRITE_JSON)
        return fail_usage("convert", "--external is for -f json");
    if ((conversion->compression || conversion->key_path || conversion->checksum) &&
        conversion->form != CTFP_WRITE_CTF)
        return fail_usage("convert", "--compress, --encrypt and --checksum are for -f ctf");
    if (conversion->is_external)
        conversion->form = CTFP_WRITE_JSON_EXTERNAL;
    return GO_ON;
}

static int fail_writing(const struct conversion *conversion)
{
    show_message(ctfp_writer_error(conversion->writer));
    return EXIT_FAILED;
}

/* Until now nothing has had a name, so an interrupt left nothing behind. Now it has to wait. */
static bool finish_writing(const struct conversion *conversion)
{
    sigset_t held, before;
    sigemptyset(&held);
    if (strcmp(conversion->path, "-") != 0) {
        sigaddset(&held, SIGINT);
        sigaddset(&held, SIGTERM);
        sigaddset(&held, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &held, &before);
    bool good = ctfp_writer_finish(conversion->writer);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return good;
}

static int copy_all(struct conversion *conversion)
{
    struct reading *reading = &conversion->reading;
    bool has_events;
    ctfp_writer_copy_all(conversion->writer, &has_events, hear_of_loss, &reading->losses);
    clear_progress();
    int code = finish_losses(&reading->losses, reading->strict);
    if (code == EXIT_FAILED)
        return fail("%s: not written, because of --strict", conversion->path);
    if (!finish_writing(conversion))
        return fail_writing(conversion);
    if (!has_events)
        warn("there are no events to write, so the output has none");
    return code;
}

static int convert(struct conversion *conversion, char **inputs, int count)
{
    struct reading *reading = &conversion->reading;
    conversion->writer = ctfp_writer_new();
    if (!conversion->writer)
        return fail("out of memory");
    ctfp_writer_on_message(conversion->writer, hear_message, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that it is an error like a full disk */
    if (!ctfp_writer_open(conversion->writer, conversion->path, conversion->form) ||
        !ctfp_writer_set_schemes(conversion->writer, conversion->compression, conversion->key_path,
                                 conversion->checksum))
        return fail_writing(conversion);
    watch_progress(reading->reader);
    int code = open_inputs(reading, inputs, count);
    if (code != GO_ON)
        return code;
    return ctfp_writer_copy(conversion->writer, reading->reader) ? copy_all(conversion)
                                                                 : fail_writing(conversion);
}

int command_convert(int argc, char **argv)
{
    struct conversion conversion = {0};
    add_convert_options(&conversion);
    int code = start_reading(&conversion.reading, "convert");
    if (code == GO_ON)
        code = parse_options(argc, argv);
    if (code == GO_ON)
        code = check_usage(&conversion, argc - optind);
    if (code == GO_ON)
        code = convert(&conversion, argv + optind, argc - optind);
    ctfp_writer_free(conversion.writer);
    stop_reading(&conversion.reading);
    return code;
}
