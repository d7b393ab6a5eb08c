/* Draws where each bit of a packet and an event lies, for people who write their own emitter. */
#ifndef CTFPROBE_LAYOUT_H
#define CTFPROBE_LAYOUT_H

#include <ctfprobe/printer.h>
#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Covers all the metadata that the reader has so far. False if it could not be written. */
bool ctfp_reader_layout(ctfp_reader *reader, ctfp_write_handler *write, void *context);

#ifdef __cplusplus
}
#endif

#endif
