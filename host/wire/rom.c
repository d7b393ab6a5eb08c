#include "wire/rom.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/limits.h"

enum {
    STEP_BYTES = 1 << 16
};

static const char signature[] = "/* CTF 1.8 */\n";

static bool starts_with(const char *at, const char *end, const char *pair)
{
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

/* `at` itself if no comment starts there. A line's comment leaves its newline. */
static const char *past_comment(const char *at, const char *end)
{
    if (starts_with(at, end, "//")) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        return newline ? newline : end;
    }
    if (!starts_with(at, end, "/*"))
        return at;
    for (at += 2; at < end; at++)
        if (starts_with(at, end, "*/"))
            return at + 2;
    return end;
}

/* Past a whole string or character constant, or else past one byte. */
static const char *past_piece(const char *at, const char *end)
{
    char quote = *at++;
    if (quote != '"' && quote != '\'')
        return at;
    while (at < end && *at != quote)
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end ? at + 1 : end;
}

/* Drops blanks at the end of the line, and all but one of several empty lines. */
static bool end_line(struct ctfp_buffer *text)
{
    while (strchr(" \t\r", text->data[text->size - 1]))
        text->size--;
    return memcmp(text->data + text->size - 2, "\n\n", 2) == 0 || ctfp_buffer_append(text, "\n", 1);
}

static bool strip_comments(const char *at, const char *end, struct ctfp_buffer *text)
{
    bool good = ctfp_buffer_append(text, signature, strlen(signature));
    for (const char *next; good && at < end; at = next) {
        next = past_comment(at, end);
        if (next != at) {
            good = ctfp_buffer_append(text, " ", 1);
            continue;
        }
        next = past_piece(at, end);
        good = *at == '\n' ? end_line(text) : ctfp_buffer_append(text, at, (size_t)(next - at));
    }
    return good;
}

static bool compress_text(const struct ctfp_buffer *text, struct ctfp_buffer *rom)
{
    z_stream stream = {.next_in = text->data, .avail_in = (uInt)text->size};
    if (deflateInit(&stream, Z_BEST_COMPRESSION) != Z_OK)
        return false;
    deflateSetDictionary(&stream, ctfp_rom_dictionary, (uInt)ctfp_rom_dictionary_size);
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    bool good = ctfp_buffer_reserve(rom, stream.avail_out);
    if (good) {
        stream.next_out = rom->data + rom->size;
        good = deflate(&stream, Z_FINISH) == Z_STREAM_END;
        rom->size += stream.total_out;
    }
    deflateEnd(&stream);
    return good;
}

bool ctfp_rom_pack(const char *metadata, size_t size, struct ctfp_buffer *rom,
                   struct ctfp_message *error)
{
    struct ctfp_buffer text = {0};
    bool good = strip_comments(metadata, metadata + size, &text) && compress_text(&text, rom);
    ctfp_buffer_free(&text);
    return good || ctfp_fail_memory(error);
}

static int inflate_all(z_stream *stream, struct ctfp_buffer *metadata)
{
    int result = Z_OK;
    while (result == Z_OK && stream->total_out <= CTFP_MAX_METADATA_BYTES) {
        if (!ctfp_buffer_reserve(metadata, STEP_BYTES))
            return Z_MEM_ERROR;
        stream->next_out = metadata->data + metadata->size;
        stream->avail_out = STEP_BYTES;
        result = inflate(stream, Z_NO_FLUSH);
        metadata->size += STEP_BYTES - stream->avail_out;
        if (result == Z_NEED_DICT)
            result =
                inflateSetDictionary(stream, ctfp_rom_dictionary, (uInt)ctfp_rom_dictionary_size);
    }
    return result;
}

bool ctfp_rom_unpack(const uint8_t *rom, size_t size, struct ctfp_buffer *metadata,
                     struct ctfp_message *error)
{
    z_stream stream = {.next_in = rom, .avail_in = (uInt)size};
    int result = inflateInit(&stream);
    if (result == Z_OK) {
        result = inflate_all(&stream, metadata);
        inflateEnd(&stream);
    }
    if (result == Z_MEM_ERROR)
        return ctfp_fail_memory(error);
    if (result == Z_STREAM_END)
        return true;
    ctfp_fail(error, NULL, "the probe's ROM does not hold metadata that this version can read");
    return ctfp_hint(error, "name the metadata with -m");
}
