/* metadata/probe.tsdl followed by metadata/demo.tsdl. embed_metadata.cmake writes the bytes. */
#ifndef CTFP_SIM_DEMO_METADATA_H
#define CTFP_SIM_DEMO_METADATA_H

#include <stddef.h>

extern const unsigned char demo_metadata[];
extern const size_t demo_metadata_size;

#endif
