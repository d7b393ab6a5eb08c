#include "base/uuid.h"

#include "base/ascii.h"

static bool dash_precedes(unsigned byte)
{
    return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

bool ctfp_uuid_parse(const char *text, uint8_t uuid[CTFP_UUID_BYTES])
{
    for (unsigned i = 0; i < CTFP_UUID_BYTES; i++, text += 2) {
        if (dash_precedes(i) && *text++ != '-')
            return false;
        if (ctfp_hex_digit(text[0]) < 0 || ctfp_hex_digit(text[1]) < 0)
            return false;
        uuid[i] = (uint8_t)(ctfp_hex_digit(text[0]) * 16 + ctfp_hex_digit(text[1]));
    }
    return *text == '\0';
}

struct ctfp_uuid_text ctfp_uuid_format(const uint8_t uuid[CTFP_UUID_BYTES])
{
    static const char digits[] = "0123456789abcdef";
    struct ctfp_uuid_text result = {{0}};
    char *out = result.text;
    for (unsigned i = 0; i < CTFP_UUID_BYTES; i++) {
        if (dash_precedes(i))
            *out++ = '-';
        *out++ = digits[uuid[i] >> 4];
        *out++ = digits[uuid[i] & 15];
    }
    return result;
}
