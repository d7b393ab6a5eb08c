/* What gen knows of one kind of link. wire/links.h lists them, and each has a file here. */
#ifndef CTFP_GEN_LINK_LINK_H
#define CTFP_GEN_LINK_LINK_H

#include "gen/design.h"
#include "wire/links.h"

struct ctfp_fixed_ports {
    struct ctfp_fixed_port *items;
    size_t count;
};

struct ctfp_gen_link {
    unsigned logic_cells, block_rams; /* of its module alone, on an iCE40 */
    bool crosses_clocks;              /* so it needs the crossings' constraints */
    bool has_width;                   /* the user can choose it */

    void (*add_ports)(struct ctfp_design *design, struct ctfp_fixed_ports *ports);
    void (*print_instance)(const struct ctfp_gen_options *options, struct ctfp_page *page);
    double (*bytes_a_second)(const struct ctfp_gen_options *options);

    /* The others may be NULL. */

    /* How many bytes of the probe's stream it takes at once. NULL means one. */
    unsigned (*stream_bytes)(const struct ctfp_gen_options *options);

    /* What the link itself adds to a packet, which counts against `bytes_a_second`. */
    unsigned (*frame_bytes)(const struct ctfp_gen_options *options);

    /* What its options add to `logic_cells`. */
    unsigned (*more_cells)(const struct ctfp_gen_options *options);

    /* A fault of the options, or NULL. It is asked of every row, so that a link can refuse its own
     * options where another link is chosen. */
    const char *(*check)(const struct ctfp_gen_options *options);

    /* Warns of, or refuses, what takes more than a fixed sentence. */
    void (*settle)(struct ctfp_design *design);

    /* The setting that the rate is for, which follows the name in the report's table. */
    void (*print_setting)(const struct ctfp_gen_options *options, struct ctfp_page *page);

    /* What `ctfprobe capture` needs after --link NAME. */
    void (*print_capture_options)(const struct ctfp_gen_options *options, struct ctfp_page *page);
};

#define CTFP_DECLARE_LINK(kind, name, has_baud, link, ...) extern const struct ctfp_gen_link link;
CTFP_LINKS(CTFP_DECLARE_LINK)

/* With no link, a row for the plain byte stream, which has only ports. */
const struct ctfp_gen_link *ctfp_gen_link_of(const struct ctfp_gen_options *options);

unsigned ctfp_gen_frame_bytes(const struct ctfp_gen_options *options);

/* A port with no name ends the group. */
void ctfp_gen_add_ports(struct ctfp_design *design, struct ctfp_fixed_ports *ports,
                        const struct ctfp_fixed_port *group);

/* The instance's name and its first connections, for after the module's name and parameters. */
extern const char ctfp_gen_probe_side[];

#endif
