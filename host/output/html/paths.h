/* A page is passed on, so it names files without the folders that they are in. */
#ifndef CTFP_OUTPUT_HTML_PATHS_H
#define CTFP_OUTPUT_HTML_PATHS_H

#include "output/format.h"

/* What follows the last slash. */
const char *ctfp_html_file_name(const char *path);

/*
 * Writes, as a JSON array, the arguments with which a command reads the same inputs in the folder
 * that holds the first trace. The word FOLDER stands for any other folder.
 */
void ctfp_html_arguments(struct ctfp_out *out, struct ctfp_arena *arena,
                         const struct ctfp_buffer *arguments);

#endif
