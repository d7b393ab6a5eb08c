/* Metadata of any dialect, to the model. This is where the dialect is detected. */
#ifndef CTFP_METADATA_METADATA_H
#define CTFP_METADATA_METADATA_H

#include "tsdl/tsdl.h"

/* Reads the files as one text. NULL, with `error` set, if it is wrong. `listener` may be NULL. */
struct ctfp_model *ctfp_metadata_parse(const struct ctfp_tsdl_file *files, size_t count,
                                       const struct ctfp_listener *listener,
                                       struct ctfp_message *error);

#endif
