#include "source/hex_line.h"

#include <string.h>

#include "base/ascii.h"
#include "base/bits.h"
#include "base/compiler.h"

enum {
    SHORTEST_BARE_ADDRESS = 6,
    LONGEST_ADDRESS = 22
};

enum character_class {
    OTHER,
    DIGIT,
    SEPARATOR,
    COMMENT, /* or the column of characters: ends the line, if no word has begun */
};

/* A table, since the calls of <string.h> cost more than a short word does. */
static const uint8_t classes[256] = {
    [' '] = SEPARATOR, ['\t'] = SEPARATOR, [','] = SEPARATOR, ['{'] = SEPARATOR, ['}'] = SEPARATOR,
    [':'] = SEPARATOR, ['|'] = COMMENT,    ['>'] = COMMENT,   ['#'] = COMMENT,   [';'] = COMMENT,
    ['\0'] = COMMENT,  ['0'] = DIGIT,      ['1'] = DIGIT,     ['2'] = DIGIT,     ['3'] = DIGIT,
    ['4'] = DIGIT,     ['5'] = DIGIT,      ['6'] = DIGIT,     ['7'] = DIGIT,     ['8'] = DIGIT,
    ['9'] = DIGIT,     ['a'] = DIGIT,      ['b'] = DIGIT,     ['c'] = DIGIT,     ['d'] = DIGIT,
    ['e'] = DIGIT,     ['f'] = DIGIT,      ['A'] = DIGIT,     ['B'] = DIGIT,     ['C'] = DIGIT,
    ['D'] = DIGIT,     ['E'] = DIGIT,      ['F'] = DIGIT,
};

static enum character_class class_of(char c)
{
    return classes[(uint8_t)c];
}

/* Leaving out NULs and byte order marks is all that UTF-16 takes, for text that is ASCII. */
static bool is_ignored(uint8_t c)
{
    return c == 0 || c == 0x1a || c == 0xfe || c == 0xff || c == 0xef || c == 0xbb || c == 0xbf;
}

/* As copy_line(), for the usual line: whole, short, and all printable ASCII. Else 0. */
static size_t copy_plain_line(struct ctfp_hex_line *line, const uint8_t *text, size_t size)
{
    size_t length = 0;
    for (size = CTFP_MIN(size, (size_t)CTFP_HEX_LONGEST_LINE); length + sizeof(uint64_t) <= size;) {
        const uint64_t ones = UINT64_MAX / 0xff, word = ctfp_load_le64(text + length);
        uint64_t unprintable = ((word - ones * ' ') | word) & ones * 0x80;
        memcpy(line->text + length, text + length, sizeof word);
        length += unprintable ? (size_t)__builtin_ctzll(unprintable) / 8 : sizeof word;
        if (unprintable) {
            line->text[length] = '\0';
            line->is_unfinished = false;
            return text[length] == '\n' || text[length] == '\r' ? length + 1 : 0;
        }
    }
    return 0;
}

/* A piece of a long line ends between words, or after an even number of digits. */
static size_t copy_line(struct ctfp_hex_line *line, const uint8_t *text, size_t size, bool is_whole)
{
    size_t length = 0, used = 0;
    size_t cut_length = 0, cut_used = 0;
    line->is_unfinished = false;
    for (; used < size && length < CTFP_HEX_LONGEST_LINE; used++) {
        uint8_t c = text[used];
        if (c == '\n' || c == '\r') {
            line->text[length] = '\0';
            return used + 1;
        }
        if (is_ignored(c))
            continue;
        line->text[length++] = (char)c;
        if (class_of((char)c) == SEPARATOR) {
            cut_length = length;
            cut_used = used + 1;
        }
    }
    line->is_unfinished = length == CTFP_HEX_LONGEST_LINE;
    if (line->is_unfinished && cut_length) {
        length = cut_length;
        used = cut_used;
    }
    line->text[length] = '\0';
    return line->is_unfinished || is_whole || length == 0 ? used : 0;
}

/* Takes any 0x and the digits after it. Returns where they end. */
CTFP_INLINE const char *read_word(const char *text, struct ctfp_hex_word *word)
{
    if (text[0] == '0' && (text[1] | 0x20) == 'x' && class_of(text[2]) == DIGIT)
        text += 2;
    const char *end = text;
    while (class_of(*end) == DIGIT)
        end++;
    *word = (struct ctfp_hex_word){text, (size_t)(end - text)};
    return end;
}

/* "00000010:" or "0x2000 <buffer+16>:". Returns what follows it. */
static const char *read_address(struct ctfp_hex_line *line, const char *text)
{
    const char *colon = read_word(text, &line->address);
    size_t length = (size_t)(colon - text);
    if (strncmp(colon, " <", 2) == 0 && strchr(colon, '>'))
        colon = strchr(colon, '>') + 1;
    /* Two digits before a colon are a byte of "c1:1f", or an hour. */
    line->has_colon = *colon == ':' && length > 2;
    if (!line->has_colon)
        line->address.length = 0;
    return line->has_colon ? colon + 1 : text;
}

/* xxd's column of characters follows two spaces, and has one for each byte. */
static bool is_character_column(const struct ctfp_hex_line *line, const char *text, size_t digits)
{
    return line->has_colon && digits && strncmp(text, "  ", 2) == 0 &&
           strlen(text + strspn(text, " ")) <= digits / 2;
}

static bool read_words(struct ctfp_hex_line *line, const char *text)
{
    for (size_t digits = 0; !is_character_column(line, text, digits);) {
        while (class_of(*text) == SEPARATOR)
            text++;
        if (strncmp(text, "/*", 2) == 0 && strstr(text, "*/")) {
            text = strstr(text, "*/") + 2;
            continue;
        }
        if (class_of(*text) == COMMENT || strncmp(text, "//", 2) == 0)
            break;
        bool is_origin = *text == '@'; /* $writememh's; the words are taken to follow on */
        struct ctfp_hex_word *word = &line->words[line->word_count];
        text = read_word(text + is_origin, word);
        if (!word->length ||
            !(class_of(*text) == SEPARATOR || !*text || *text == ';' || *text == '/'))
            return false;
        line->word_count += !is_origin;
        digits += word->length;
    }
    return true;
}

/* od and hexdump start with an address that has no colon, but is not as long as the words. */
static void find_bare_address(struct ctfp_hex_line *line, bool after_address)
{
    if (line->has_colon || line->word_count == 0)
        return;
    size_t length = line->words[0].length;
    bool differs = line->word_count > 1 && line->words[1].length != length &&
                   line->words[1].length % 2 == 0 &&
                   line->words[line->word_count - 1].length != length;
    bool starts_at_zero = differs && strspn(line->words[0].digits, "0") >= length;
    if (length < SHORTEST_BARE_ADDRESS || length > LONGEST_ADDRESS ||
        !(after_address ? line->word_count == 1 || differs : starts_at_zero))
        return;
    line->address = line->words[0];
    memmove(line->words, line->words + 1, --line->word_count * sizeof *line->words);
}

size_t ctfp_hex_read_line(struct ctfp_hex_line *line, const uint8_t *text, size_t size,
                          bool is_whole, bool after_address)
{
    size_t used = copy_plain_line(line, text, size);
    used = used ? used : copy_line(line, text, size, is_whole);
    const char *start = line->text;
    while (*start == ' ' || *start == '\t')
        start++;
    line->word_count = 0;
    line->kind = read_words(line, read_address(line, start)) ? CTFP_HEX_DATA : CTFP_HEX_OTHER;
    if (after_address && strcmp(start, "*") == 0)
        line->kind = CTFP_HEX_REPEAT;
    if (line->kind == CTFP_HEX_DATA)
        find_bare_address(line, after_address);
    return used;
}
