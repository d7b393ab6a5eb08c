/* From a metadata file as it was saved, to plain text. */
#ifndef CTFP_TSDL_TEXT_H
#define CTFP_TSDL_TEXT_H

#include "tsdl/tsdl.h"

struct ctfp_tsdl_text {
    const char *file;
    const char *text; /* terminated, with "\n" at line ends */
    size_t size;
    bool in_packets;
    bool big_endian; /* of those packets */
};

bool ctfp_tsdl_extract(struct ctfp_arena *arena, const struct ctfp_tsdl_file *file,
                       struct ctfp_tsdl_text *text, struct ctfp_message *error);

#endif
