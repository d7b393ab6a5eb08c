/* From a metadata file as it was saved, to plain text. */
#ifndef CTFP_TSDL_TEXT_H
#define CTFP_TSDL_TEXT_H

#include "tsdl/tsdl.h"

struct ctfp_tsdl_text {
    const char *file;
    const char *text; /* terminated, with "\n" at line ends */
    size_t size;
    bool in_packets;
    bool big_endian;               /* of those packets */
    bool is_draft;                 /* they are of the draft from before 1.7 */
    uint8_t uuid[CTFP_UUID_BYTES]; /* of such packets */
};

bool ctfp_tsdl_extract(struct ctfp_arena *arena, const struct ctfp_tsdl_file *file,
                       struct ctfp_tsdl_text *text, struct ctfp_message *error);

/* draft_packets.c. Of a file that starts with a stream's magic number; false if it is a stream. */
bool ctfp_tsdl_join_draft_packets(const struct ctfp_tsdl_file *file, struct ctfp_tsdl_text *text,
                                  char *out);

#endif
