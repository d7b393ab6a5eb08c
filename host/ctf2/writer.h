/* What the files of the CTF 2 back end share. Whatever cannot be written jumps straight out. */
#ifndef CTFP_CTF2_WRITER_H
#define CTFP_CTF2_WRITER_H

#include "base/map.h"
#include "base/page.h"
#include "ctf2/ctf2.h"
#include "ctf2/words.h"

struct ctf2_writer {
    struct ctfp_arena arena;
    const struct ctfp_model *model;
    struct ctfp_message *error;

    /* Clocks are met within the classes, and must be declared before them. */
    struct ctfp_page head, classes;
    struct ctfp_map clocks;

    const struct ctfp_stream_class *stream; /* NULL in the packet header */
    const struct ctfp_field *scopes[CTF2_SCOPE_COUNT];
    enum ctf2_scope scope;
    bool big_endian; /* of the latest number */
};

/* write.c. Each gives JSON. */
const char *ctfp_ctf2_quote(struct ctf2_writer *w, const char *text);
const char *ctfp_ctf2_clock_id(struct ctf2_writer *w, const struct ctfp_clock *clock);

/* write_fields.c. Lines after the first are indented by `depth` steps. */
void ctfp_ctf2_write_field(struct ctf2_writer *w, const struct ctfp_field *field, int depth);

/* write_ranges.c: JSON for each of `count` labels or options; NULL for one that has no range. */
const char **ctfp_ctf2_range_sets(struct ctf2_writer *w, const struct ctfp_ranges *ranges,
                                  size_t count);

/* The same for a variant's options, such that none is NULL and no two overlap. */
const char **ctfp_ctf2_option_sets(struct ctf2_writer *w, const struct ctfp_field *variant);

#endif
