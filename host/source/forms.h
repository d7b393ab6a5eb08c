/* The forms in which people save a dump, and the transforms that undo them. */
#ifndef CTFP_SOURCE_FORMS_H
#define CTFP_SOURCE_FORMS_H

#include "source/source.h"

/* The bytes that every packet starts with, if the metadata says that there are any. */
struct ctfp_magic {
    bool exists;
    uint8_t bytes[4];
};

/* The index of the first magic number, or of a start of one that the end cuts; else `size`. */
size_t ctfp_magic_find(const struct ctfp_magic *magic, const uint8_t *bytes, size_t size);

static inline bool ctfp_magic_occurs(const struct ctfp_magic *magic, const uint8_t *bytes,
                                     size_t size)
{
    return ctfp_magic_find(magic, bytes, size) + sizeof magic->bytes <= size;
}

/* Opens a dump, as ctfp_source_open_input() does, under the transforms that it needs. NULL sets
 * `error`. */
struct ctfp_source *ctfp_open_dump(const char *name, const struct ctfp_input *input,
                                   enum ctfp_saved_as form, const struct ctfp_magic *magic,
                                   const struct ctfp_listener *listener,
                                   struct ctfp_message *error);

static inline bool ctfp_is_console_text(uint8_t c)
{
    return (uint8_t)(c - ' ') < 95 || (uint8_t)(c - '\t') < 5;
}

/* Lines of printable characters, in any of the usual encodings. */
bool ctfp_is_text(const uint8_t *bytes, size_t size);

/* compressed.c: adds a transform if the source starts as a compressed file does. */
bool ctfp_undo_compression(struct ctfp_source **source, struct ctfp_message *error);

enum ctfp_inflation {
    CTFP_INFLATED,
    CTFP_INFLATE_DAMAGED,
    CTFP_INFLATE_TOO_LARGE,
    CTFP_INFLATE_NO_LIBRARY,
    CTFP_INFLATE_NO_MEMORY,
};

/* Adds what a whole file of "gzip", "xz" or "bzip2" holds to `out`, stopping soon after `limit`. */
enum ctfp_inflation ctfp_inflate(const char *format, const uint8_t *bytes, size_t size,
                                 size_t limit, struct ctfp_buffer *out);

/* words.c */
enum {
    CTFP_USB_PACKET = 512,
    CTFP_FTDI_STATUS = 2
};

void ctfp_reverse_words(uint8_t *bytes, size_t size, size_t word);
bool ctfp_undo_swap(struct ctfp_source **source, size_t word, struct ctfp_message *error);
bool ctfp_has_ftdi_status(const uint8_t *bytes, size_t size);
bool ctfp_undo_ftdi_status(struct ctfp_source **source, struct ctfp_message *error);

/* hex.c */
struct ctfp_hex_style {
    bool low_byte_last;      /* within a word */
    struct ctfp_magic magic; /* with one, other text is passed over, and is no error */
    size_t word_digits;      /* shorter words are padded to this many, if it is not 0 */
};

struct ctfp_hex_sample {
    size_t bytes, other_lines;
    size_t word_digits;
    bool has_words; /* so their byte order matters */
};

struct ctfp_hex_sample ctfp_hex_sample(const uint8_t *text, size_t size, bool is_whole);
bool ctfp_hex_holds_magic(const uint8_t *text, size_t size, bool is_whole,
                          struct ctfp_hex_style style);
bool ctfp_undo_hex(struct ctfp_source **source, struct ctfp_hex_style style,
                   struct ctfp_message *error);

#endif
