/* UUIDs as text. */
#ifndef CTFP_BASE_UUID_H
#define CTFP_BASE_UUID_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CTFP_UUID_BYTES = 16
};

struct ctfp_uuid_text {
    char text[37];
};

bool ctfp_uuid_parse(const char *text, uint8_t uuid[CTFP_UUID_BYTES]);
struct ctfp_uuid_text ctfp_uuid_format(const uint8_t uuid[CTFP_UUID_BYTES]);

#endif
