/* The transform for dumps that are hexadecimal text. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "source/forms.h"
#include "source/hex_line.h"

enum {
    LONGEST_PADDED_WORD = 256,  /* digits */
    LONGEST_WORD_IN_ORDER = 16, /* a longer one that is in file order is a row of bytes */
    SHORTEST_ROW = 4,           /* words; fewer beside other text could be part of it */
    LONGEST_HEX_ENDING = 16,    /* of other text, as "Loaded" has one */
    LINE_BYTES = CTFP_SOURCE_CHUNK / 2,
};

/* od counts in octal unless told otherwise, and the others in hexadecimal. */
static const int radixes[] = {16, 8, 10};

#define LONGEST_REPEAT (UINT64_C(1) << 32)

struct hex {
    struct ctfp_hex_style style;
    struct ctfp_hex_line line;
    uint64_t line_number, other_lines, first_other_line;
    bool after_return;
    size_t row_digits; /* of each word in the latest line that was all data */

    /* The latest line's bytes are held back if an address may yet show that the last is padding. */
    uint8_t bytes[LINE_BYTES];
    size_t size;
    bool is_held;
    bool is_pending; /* `line` waits to take their place */
    bool has_address, is_repeating;
    char address[32];   /* the held line's */
    unsigned ruled_out; /* a bit for each of the radixes that addresses are not in */
    uint64_t repeats;
};

/* Of a character that is known to be a digit. */
static uint8_t value_of(char digit)
{
    return (uint8_t)((digit & 15) + 9 * (digit >> 6));
}

static size_t put_word(uint8_t *out, struct ctfp_hex_word word, const struct hex *hex)
{
    size_t digits = word.length;
    size_t width = hex->style.word_digits;
    if (!hex->line.address.length && (hex->style.low_byte_last || width <= LONGEST_WORD_IN_ORDER) &&
        hex->line.word_count * width <= LINE_BYTES)
        digits = CTFP_MAX(digits, width);
    size_t size = (digits + 1) / 2;
    size_t own = (word.length + 1) / 2, odd = word.length % 2;
    if (own < size)
        memset(out, 0, size);
    uint8_t *bytes = hex->style.low_byte_last ? out : out + size - own;
    const char *pairs = word.digits + odd;
    if (odd)
        bytes[0] = value_of(word.digits[0]);
    for (size_t i = 0; i < word.length / 2; i++)
        bytes[odd + i] = (uint8_t)(value_of(pairs[2 * i]) << 4 | value_of(pairs[2 * i + 1]));
    if (hex->style.low_byte_last)
        ctfp_reverse_words(bytes, own, own);
    return size;
}

static uint64_t distance_to(const struct hex *hex, const char *address, int radix)
{
    return strtoull(address, NULL, radix) - strtoull(hex->address, NULL, radix);
}

/* The likeliest that the addresses so far allow. od's and hexdump's have seven digits. */
static int learn_radix(struct hex *hex, const char *address)
{
    for (unsigned i = 0; i < CTFP_COUNT(radixes) && hex->line.word_count; i++) {
        if (hex->ruled_out >> i & 1)
            continue;
        uint64_t distance = distance_to(hex, address, radixes[i]);
        if (hex->is_repeating ? distance % hex->size : distance != hex->size)
            hex->ruled_out |= 1U << i;
    }
    if (strlen(address) == 7 && !(hex->ruled_out & 2))
        return 8;
    for (unsigned i = 0; i < CTFP_COUNT(radixes); i++)
        if (!(hex->ruled_out >> i & 1))
            return radixes[i];
    return 16;
}

/* The next address says how often the held line stands, or that its end is padding. */
static void settle_held_line(struct hex *hex)
{
    char address[sizeof hex->address] = "";
    memcpy(address, hex->line.address.digits,
           CTFP_MIN(hex->line.address.length, sizeof address - 1));
    int radix = hex->is_held ? learn_radix(hex, address) : 0;
    if (radix && (hex->is_repeating || hex->line.word_count == 0)) {
        uint64_t distance = distance_to(hex, address, radix);
        if (hex->is_repeating && distance <= LONGEST_REPEAT)
            hex->repeats = CTFP_MAX(distance / hex->size, 1);
        else if (hex->line.word_count == 0 && distance < hex->size && hex->size - distance < 8)
            hex->size = (size_t)distance;
    }
    hex->is_repeating = false;
    memcpy(hex->address, address, sizeof address);
}

static void flush_held(struct hex *hex, struct ctfp_buffer *out, size_t limit)
{
    for (; hex->repeats && out->size + hex->size <= limit; hex->repeats--) {
        memcpy(out->data + out->size, hex->bytes, hex->size);
        out->size += hex->size;
    }
    hex->is_held = hex->repeats;
}

static void hold_line(struct hex *hex)
{
    hex->size = 0;
    for (size_t i = 0; i < hex->line.word_count; i++)
        hex->size += put_word(hex->bytes + hex->size, hex->line.words[i], hex);
    hex->is_held = hex->size;
    hex->repeats = hex->is_held;
}

static bool is_row(const struct hex *hex)
{
    const struct ctfp_hex_line *line = &hex->line;
    for (size_t i = 0; i < line->word_count; i++)
        if (line->words[i].length != hex->row_digits)
            return false;
    return line->word_count >= SHORTEST_ROW;
}

/* A line of few bytes may hold only the start of the magic number, if they stand apart. */
static bool starts_packet(const struct hex *hex, bool stands_apart)
{
    const struct ctfp_magic *magic = &hex->style.magic;
    uint8_t bytes[sizeof magic->bytes + LINE_BYTES];
    size_t size = 0;
    for (size_t i = 0; i < hex->line.word_count && size < sizeof magic->bytes; i++)
        size += put_word(bytes + size, hex->line.words[i], hex);
    return size >= (stands_apart ? 1 : sizeof magic->bytes) &&
           memcmp(bytes, magic->bytes, CTFP_MIN(size, sizeof magic->bytes)) == 0;
}

static bool read_part(struct hex *hex, const char *text, size_t size)
{
    bool is_unfinished = hex->line.is_unfinished;
    ctfp_hex_read_line(&hex->line, (const uint8_t *)text, size, true, false);
    hex->line.is_unfinished = is_unfinished;
    return hex->line.kind == CTFP_HEX_DATA;
}

/* A message with no line end of its own shares a line with data. Makes that the line, if it can. */
static void find_data_beside_text(struct hex *hex)
{
    static const char in_data[] = "0123456789abcdefABCDEF \t,";
    char text[sizeof hex->line.text];
    size_t size = strlen(hex->line.text);
    memcpy(text, hex->line.text, size + 1);
    size_t first = size;
    while (first && strchr(in_data, text[first - 1]))
        first--;
    for (size_t at = first; at && at < CTFP_MIN(size, first + LONGEST_HEX_ENDING); at++) {
        bool stands_apart = !isalnum((unsigned char)text[at - 1]);
        if (read_part(hex, text + at, size - at) &&
            (starts_packet(hex, stands_apart) || (stands_apart && is_row(hex))))
            return;
    }
    size_t end = strspn(text, in_data);
    for (size_t at = end; at && at + LONGEST_HEX_ENDING > end; at--)
        if (read_part(hex, text, at) && is_row(hex))
            return;
    hex->line.kind = CTFP_HEX_OTHER;
}

static size_t next_line(struct hex *hex, const uint8_t *text, size_t size, bool is_whole)
{
    size_t used = ctfp_hex_read_line(&hex->line, text, size, is_whole, hex->has_address);
    if (used == 0)
        return 0;
    bool ends_pair = hex->after_return && text[used - 1] == '\n' && hex->line.text[0] == '\0';
    hex->after_return = text[used - 1] == '\r';
    if (hex->line.kind == CTFP_HEX_OTHER && hex->other_lines++ == 0)
        hex->first_other_line = hex->line_number + 1;
    if (hex->line.kind == CTFP_HEX_DATA && hex->line.word_count)
        hex->row_digits = hex->line.words[0].length;
    else if (hex->line.kind == CTFP_HEX_OTHER && hex->style.magic.exists && !hex->has_address)
        find_data_beside_text(hex);
    hex->line_number += !ends_pair && !hex->line.is_unfinished;
    return used;
}

/* Adds to `out` up to `limit`, and returns how much of the text it used. */
static size_t convert_lines(struct hex *hex, const uint8_t *text, size_t size, bool is_whole,
                            struct ctfp_buffer *out, size_t limit)
{
    size_t used = 0;
    for (;;) {
        if (hex->is_pending) {
            flush_held(hex, out, limit);
            if (hex->is_held)
                return used;
            hold_line(hex);
            hex->is_pending = false;
        }
        if (!hex->has_address || (is_whole && used == size))
            flush_held(hex, out, limit);

        size_t length = next_line(hex, text + used, size - used, is_whole);
        if (length == 0 || (hex->other_lines && !hex->style.magic.exists))
            return used;
        used += length;
        hex->is_repeating |= hex->line.kind == CTFP_HEX_REPEAT;
        hex->is_pending =
            hex->line.kind == CTFP_HEX_DATA && (hex->line.word_count || hex->line.address.length);
        if (hex->is_pending && hex->line.address.length) {
            settle_held_line(hex);
            hex->has_address = true;
        }
    }
}

static bool convert(struct ctfp_source *source, struct ctfp_message *error)
{
    struct hex *hex = source->state;
    struct ctfp_source *inner = source->inner;
    size_t had = source->buffer.size;
    bool is_stuck = hex->other_lines && !hex->style.magic.exists;
    if (!is_stuck)
        ctfp_source_take(inner,
                         convert_lines(hex, ctfp_source_bytes(inner), ctfp_source_size(inner),
                                       inner->ended, &source->buffer, had + CTFP_SOURCE_CHUNK));
    if (source->buffer.size > had || !hex->other_lines)
        return true;

    struct ctfp_place place = {.file = source->name, .line = (uint32_t)hex->first_other_line};
    if (!hex->style.magic.exists)
        return ctfp_fail_at(error, place, "'%.60s' is not hexadecimal", hex->line.text);
    if (inner->ended && ctfp_source_size(inner) == 0) {
        ctfp_tell(source->listener, CTFP_NOTE, place, NULL,
                  "passed over %" PRIu64 " line%s of other text, from this one on",
                  hex->other_lines, CTFP_PLURAL(hex->other_lines));
        hex->other_lines = 0;
    }
    return true;
}

bool ctfp_undo_hex(struct ctfp_source **source, struct ctfp_hex_style style,
                   struct ctfp_message *error)
{
    static const struct ctfp_transform transform = {convert, .has_messages = true};
    if (!ctfp_source_wrap(source, &transform, sizeof(struct hex), error))
        return false;
    ((struct hex *)(*source)->state)->style = style;
    return true;
}

bool ctfp_hex_holds_magic(const uint8_t *text, size_t size, bool is_whole,
                          struct ctfp_hex_style style)
{
    struct hex *hex = calloc(1, sizeof *hex);
    struct ctfp_buffer bytes = {0};
    bool holds = false;
    if (hex && ctfp_buffer_reserve(&bytes, size * 8 + LINE_BYTES)) {
        hex->style = style;
        convert_lines(hex, text, size, is_whole, &bytes, bytes.capacity);
        holds = ctfp_magic_occurs(&style.magic, bytes.data, bytes.size);
    }
    ctfp_buffer_free(&bytes);
    free(hex);
    return holds;
}

/* xxd's pairs of bytes are in file order, and so are long rows of digits. */
static bool order_matters(const struct ctfp_hex_line *line, size_t digits)
{
    bool is_row = line->is_unfinished || (digits > 16 && digits != 32 && digits != 64);
    return digits > 2 && !is_row && !(line->has_colon && digits == 4);
}

struct ctfp_hex_sample ctfp_hex_sample(const uint8_t *text, size_t size, bool is_whole)
{
    struct ctfp_hex_sample sample = {0};
    struct hex *hex = calloc(1, sizeof *hex);
    size_t longest = 0, previous = 0;
    size_t votes[LONGEST_PADDED_WORD / 2 + 2] = {0};
    bool varies = false;
    for (size_t used = 0, length;
         hex && (length = next_line(hex, text + used, size - used, is_whole)); used += length) {
        const struct ctfp_hex_line *line = &hex->line;
        hex->has_address |= line->kind == CTFP_HEX_DATA && line->address.length;
        for (size_t i = 0; line->kind == CTFP_HEX_DATA && i < line->word_count; i++) {
            size_t digits = line->words[i].length;
            sample.bytes += (digits + 1) / 2;
            sample.has_words |= digits > longest && order_matters(line, digits);
            /* Only the very last word may be short because the data ran out. */
            varies |= previous && (previous < longest || digits > longest);
            longest = CTFP_MAX(longest, digits);
            previous = digits;
            votes[CTFP_MIN((digits + 1) / 2, CTFP_COUNT(votes) - 1)]++;
        }
    }
    sample.other_lines = hex ? (size_t)hex->other_lines : 0;
    free(hex);

    /* Verilog's %0h leaves out leading zeros. The widest that is not a stray sets the width. */
    size_t bytes = CTFP_COUNT(votes) - 1;
    while (bytes > 1 && votes[bytes] * bytes * 16 < sample.bytes)
        bytes--;
    if (varies && bytes * 2 <= LONGEST_PADDED_WORD)
        sample.word_digits = bytes * 2;
    return sample;
}
