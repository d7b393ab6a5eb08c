/*
 * One line of a hexadecimal dump, as testbenches, terminals, debuggers, xxd, od and hexdump write
 * it: an optional address, words of digits, and an optional comment or column of characters.
 */
#ifndef CTFP_SOURCE_HEX_LINE_H
#define CTFP_SOURCE_HEX_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CTFP_HEX_LONGEST_LINE = 4096
}; /* a longer one is read in pieces */

struct ctfp_hex_word {
    const char *digits;
    size_t length;
};

enum ctfp_hex_line_kind {
    CTFP_HEX_DATA,   /* it may have no words */
    CTFP_HEX_REPEAT, /* "*": the last line again, up to the next address */
    CTFP_HEX_OTHER,
};

struct ctfp_hex_line {
    enum ctfp_hex_line_kind kind;
    bool is_unfinished;           /* it is a piece of a longer line */
    bool has_colon;               /* after the address, as xxd writes it */
    struct ctfp_hex_word address; /* of no length if there is none */
    size_t word_count;
    struct ctfp_hex_word words[CTFP_HEX_LONGEST_LINE / 2 + 1];
    char text[CTFP_HEX_LONGEST_LINE + 1];
};

/*
 * Returns the bytes that it used, or 0 if the line is not all there yet. `after_address` says
 * that earlier lines had one, which makes a word on its own an address too.
 */
size_t ctfp_hex_read_line(struct ctfp_hex_line *line, const uint8_t *text, size_t size,
                          bool is_whole, bool after_address);

#endif
