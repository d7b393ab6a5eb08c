/*
 * Turns an events file into a Verilog module around the probe, and its metadata.
 *
 *     ctfp_gen *gen = ctfp_gen_new();
 *     struct ctfp_gen_options options = {.name = "tracer", .clock_hz = 100000000};
 *     if (ctfp_gen_read(gen, "events.tsdl", &options) && ctfp_gen_write(gen, "probe"))
 *         fputs(ctfp_gen_report(gen), stdout);
 *     ctfp_gen_free(gen);
 *
 * A handle reads one file. A call that fails leaves its reason in ctfp_gen_error(), and all later
 * calls fail too. docs/events.md describes the input, and docs/gen.md the output.
 */
#ifndef CTFPROBE_GEN_H
#define CTFPROBE_GEN_H

#include <ctfprobe/link.h>
#include <ctfprobe/message.h>
#include <ctfprobe/printer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_gen ctfp_gen;

enum ctfp_language {
    CTFP_LANGUAGE_VERILOG,
    CTFP_LANGUAGE_VHDL, /* adds a package, and an entity for simulation */
};

/* The first two are required. Any other that is 0 takes its default. */
struct ctfp_gen_options {
    const char *name; /* of the module */
    uint64_t clock_hz;
    uint64_t depth;        /* the longest burst to absorb, in cycles with events */
    uint64_t packet_bytes; /* of the largest packet */
    uint64_t packets;      /* in the buffer */
    uint64_t flush_cycles; /* the longest that a part-filled packet may wait */
    uint64_t trigger_bits; /* the low bits of a payload that a trigger can match */
    bool trigger_pin;      /* add the input ctfp_trigger */
    bool flight_recorder;  /* hold packets back from reset on */
    bool no_triggers;
    bool no_rom;
    bool no_control; /* leave out commands, and so triggers and the ROM too */

    enum ctfp_link_kind link; /* its pins take the place of the byte stream */
    uint32_t baud;            /* by default, the fastest usual rate that suits the clock */
    bool flow_control;        /* add the UART's input ctfp_cts_n */

    uint64_t comparators; /* conditions on fields that can be set at one time: 1 or 2 */

    uint64_t language; /* of the design: a ctfp_language */

    const char *jtag;   /* the port: "xilinx", "intel", "ecp5", "gowin", or by default "pins" */
    uint64_t jtag_user; /* which of its user instructions, from 1 */

    uint64_t width; /* of the link's data, in bits, where it has a choice */

    const char *phy;         /* its interface: "mii", "gmii", or by default "rmii" */
    const char *ip_address;  /* which Ethernet requires, such as "192.168.1.50" */
    const char *mac_address; /* by default, 02:00 and then the IP address */
    uint64_t udp_port;

    uint64_t reserved[7]; /* must be 0 */
};

/* NULL if memory is short. */
ctfp_gen *ctfp_gen_new(void);
void ctfp_gen_free(ctfp_gen *gen);

/* Receives warnings and notes. Without a handler they are dropped. */
void ctfp_gen_on_message(ctfp_gen *gen, ctfp_message_handler *handler, void *context);

/* NULL if the options are good; else a sentence that says what is wrong with one. */
const char *ctfp_gen_check_options(const struct ctfp_gen_options *options);

/* Whether `path` is a regular file that holds events, but not complete metadata. */
bool ctfp_gen_is_events_file(const char *path);

/*
 * Reads the file ("-" is standard input) and works everything out, but writes nothing. Fails if the
 * file or an option is wrong, or if an event does not fit the probe.
 */
bool ctfp_gen_read(ctfp_gen *gen, const char *path, const struct ctfp_gen_options *options);

/*
 * Writes the files into `folder`, which it makes if need be. It replaces or removes only what it
 * wrote there before and nobody has changed. If anything else is in the way, it writes nothing,
 * and fails.
 */
bool ctfp_gen_write(ctfp_gen *gen, const char *folder);

/* How many event classes there are. This and the next two need a successful ctfp_gen_read(). */
size_t ctfp_gen_class_count(const ctfp_gen *gen);

/* For people: an instance to paste, and the budget. It lasts as long as the handle. */
const char *ctfp_gen_report(const ctfp_gen *gen);

/* As ctfp_reader_layout(), but without the UUID, so that no option makes a difference. */
bool ctfp_gen_layout(ctfp_gen *gen, ctfp_write_handler *write, void *context);

/*
 * In place of ctfp_gen_read(): reads complete metadata, and gives Verilog constants for the ROM of
 * a probe that is instantiated by hand. They last as long as the handle. NULL if it fails.
 */
const char *ctfp_gen_rom(ctfp_gen *gen, const char *const *paths, size_t count);

enum {
    CTFP_ADVISE_JSON = 1,
    CTFP_ADVISE_FILTERED = 2, /* the reader leaves events out by their fields: give no depths */
};

/*
 * In place of ctfp_gen_read(): reads all of a probe's trace, and says how much of the link in
 * `options` it needs, and how much buffer would lose nothing. Their name, clock, depth and packets
 * are not used. The text lasts as long as the handle. NULL if it fails, as it does if the trace
 * lacks events. `on_loss` may be NULL.
 */
const char *ctfp_gen_advise(ctfp_gen *gen, ctfp_reader *reader,
                            const struct ctfp_gen_options *options, unsigned flags,
                            ctfp_loss_handler *on_loss, void *context);

/* NULL while nothing has failed. */
const ctfp_message *ctfp_gen_error(const ctfp_gen *gen);

#ifdef __cplusplus
}
#endif

#endif
