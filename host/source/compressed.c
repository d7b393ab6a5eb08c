/*
 * Transforms for gzip, and for xz, bzip2 and Zstandard if their libraries were there to build with.
 *
 * libarchive's raw format (3.6) would do all four, but not as a dump needs: it drops up to 64 KiB
 * that came out before a cut, it does not check gzip's CRC, and it blocks on an empty pipe.
 */
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#ifdef CTFP_HAVE_LZMA
#include <lzma.h>
#endif
#ifdef CTFP_HAVE_BZIP2
#include <bzlib.h>
#endif
#ifdef CTFP_HAVE_ZSTD
#include <zstd.h>
#endif

#include "source/forms.h"

enum {
    INFLATE_STEP = 4096
};

enum step {
    STEP_BAD,
    STEP_GOING,
    STEP_MEMBER_DONE
};

/* A step lowers the sizes by what it used. */
struct flow {
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t out_size;
};

struct inflater {
    const struct codec *codec;
    bool in_member; /* files may be several compressed members, end to end */
    union {
        z_stream gzip;
#ifdef CTFP_HAVE_LZMA
        lzma_stream xz;
#endif
#ifdef CTFP_HAVE_BZIP2
        bz_stream bzip2;
#endif
#ifdef CTFP_HAVE_ZSTD
        ZSTD_DStream *zstd;
#endif
    } stream;
};

struct codec {
    const char *name;
    const char *signature;
    bool (*start)(struct inflater *inflater); /* NULL if it was left out of the build */
    enum step (*step)(struct inflater *inflater, struct flow *flow);
    void (*stop)(struct inflater *inflater);
};

static bool start_gzip(struct inflater *inflater)
{
    return inflateInit2(&inflater->stream.gzip, 16 + MAX_WBITS) == Z_OK;
}

static enum step step_gzip(struct inflater *inflater, struct flow *flow)
{
    z_stream *stream = &inflater->stream.gzip;
    stream->next_in = flow->in;
    stream->avail_in = (uInt)flow->in_size;
    stream->next_out = flow->out;
    stream->avail_out = (uInt)flow->out_size;
    int result = inflate(stream, Z_NO_FLUSH);
    flow->in_size = stream->avail_in;
    flow->out_size = stream->avail_out;
    if (result == Z_STREAM_END)
        return STEP_MEMBER_DONE;
    return result == Z_OK || result == Z_BUF_ERROR ? STEP_GOING : STEP_BAD;
}

static void stop_gzip(struct inflater *inflater)
{
    inflateEnd(&inflater->stream.gzip);
}

#ifdef CTFP_HAVE_LZMA
static bool start_xz(struct inflater *inflater)
{
    uint64_t memory_limit = 256 << 20; /* `xz -9` needs 65 MiB */
    return lzma_stream_decoder(&inflater->stream.xz, memory_limit, 0) == LZMA_OK;
}

static enum step step_xz(struct inflater *inflater, struct flow *flow)
{
    lzma_stream *stream = &inflater->stream.xz;
    stream->next_in = flow->in;
    stream->avail_in = flow->in_size;
    stream->next_out = flow->out;
    stream->avail_out = flow->out_size;
    lzma_ret result = lzma_code(stream, LZMA_RUN);
    flow->in_size = stream->avail_in;
    flow->out_size = stream->avail_out;
    if (result == LZMA_STREAM_END)
        return STEP_MEMBER_DONE;
    return result == LZMA_OK || result == LZMA_BUF_ERROR ? STEP_GOING : STEP_BAD;
}

static void stop_xz(struct inflater *inflater)
{
    lzma_end(&inflater->stream.xz);
}
#define XZ_STEPS start_xz, step_xz, stop_xz
#else
#define XZ_STEPS NULL, NULL, NULL
#endif

#ifdef CTFP_HAVE_BZIP2
static bool start_bzip2(struct inflater *inflater)
{
    return BZ2_bzDecompressInit(&inflater->stream.bzip2, 0, 0) == BZ_OK;
}

static enum step step_bzip2(struct inflater *inflater, struct flow *flow)
{
    bz_stream *stream = &inflater->stream.bzip2;
    stream->next_in = (char *)flow->in;
    stream->avail_in = (unsigned)flow->in_size;
    stream->next_out = (char *)flow->out;
    stream->avail_out = (unsigned)flow->out_size;
    int result = BZ2_bzDecompress(stream);
    flow->in_size = stream->avail_in;
    flow->out_size = stream->avail_out;
    if (result == BZ_STREAM_END)
        return STEP_MEMBER_DONE;
    return result == BZ_OK ? STEP_GOING : STEP_BAD;
}

static void stop_bzip2(struct inflater *inflater)
{
    BZ2_bzDecompressEnd(&inflater->stream.bzip2);
}
#define BZIP2_STEPS start_bzip2, step_bzip2, stop_bzip2
#else
#define BZIP2_STEPS NULL, NULL, NULL
#endif

#ifdef CTFP_HAVE_ZSTD
static bool start_zstd(struct inflater *inflater)
{
    inflater->stream.zstd = ZSTD_createDStream();
    return inflater->stream.zstd;
}

static enum step step_zstd(struct inflater *inflater, struct flow *flow)
{
    ZSTD_inBuffer in = {flow->in, flow->in_size, 0};
    ZSTD_outBuffer out = {flow->out, flow->out_size, 0};
    size_t result = ZSTD_decompressStream(inflater->stream.zstd, &out, &in);
    flow->in_size -= in.pos;
    flow->out_size -= out.pos;
    if (result == 0)
        return STEP_MEMBER_DONE;
    return ZSTD_isError(result) ? STEP_BAD : STEP_GOING;
}

static void stop_zstd(struct inflater *inflater)
{
    ZSTD_freeDStream(inflater->stream.zstd);
}
#define ZSTD_STEPS start_zstd, step_zstd, stop_zstd
#else
#define ZSTD_STEPS NULL, NULL, NULL
#endif

static const struct codec codecs[] = {
    {"gzip", "\x1f\x8b\x08", start_gzip, step_gzip, stop_gzip},
    {"xz", "\xfd\x37\x7a\x58\x5a", XZ_STEPS},
    {"bzip2", "BZh", BZIP2_STEPS},
    {"zstd", "\x28\xb5\x2f\xfd", ZSTD_STEPS},
    {"unzip", "PK\x03\x04", NULL, NULL, NULL},
};

static void release(void *state)
{
    struct inflater *inflater = state;
    if (inflater->in_member)
        inflater->codec->stop(inflater);
    inflater->in_member = false;
    memset(&inflater->stream, 0, sizeof inflater->stream);
}

static bool convert(struct ctfp_source *source, struct ctfp_message *error)
{
    struct inflater *inflater = source->state;
    struct ctfp_source *inner = source->inner;
    if (!inflater->in_member) {
        while (ctfp_source_size(inner) && ctfp_source_bytes(inner)[0] == 0)
            ctfp_source_take(inner, 1); /* padding after a member */
        if (ctfp_source_size(inner) == 0)
            return true;
        if (!inflater->codec->start(inflater))
            return ctfp_fail_memory(error);
        inflater->in_member = true;
    }

    size_t offered = CTFP_MIN(ctfp_source_size(inner), (size_t)CTFP_SOURCE_CHUNK);
    struct flow flow = {ctfp_source_bytes(inner), offered,
                        source->buffer.data + source->buffer.size, CTFP_SOURCE_CHUNK};
    enum step step = inflater->codec->step(inflater, &flow);
    ctfp_source_take(inner, offered - flow.in_size);
    source->buffer.size += CTFP_SOURCE_CHUNK - flow.out_size;

    /* It stands unless the member goes on to its end. */
    source->damage = step == STEP_GOING ? "the compressed file is cut short" : NULL;
    if (step == STEP_BAD) {
        source->damage = "the compressed file is damaged: the rest is lost, and what came out "
                         "of it is only as sure as the packets' own checks";
        source->ended = true;
    }
    if (step != STEP_GOING)
        release(inflater);
    return true;
}

/* Waits for no more bytes than it takes to tell, since a pipe's first event may be short. */
static bool starts_with(struct ctfp_source *source, const char *signature, bool *matches,
                        struct ctfp_message *error)
{
    *matches = true;
    for (size_t i = 0; signature[i] && *matches; i++) {
        if (!ctfp_source_gather(source, i + 1, error))
            return false;
        *matches =
            i < ctfp_source_size(source) && ctfp_source_bytes(source)[i] == (uint8_t)signature[i];
    }
    return true;
}

bool ctfp_undo_compression(struct ctfp_source **source, struct ctfp_message *error)
{
    static const struct ctfp_transform transform = {convert, .release = release};
    for (const struct codec *codec = codecs; codec < codecs + CTFP_COUNT(codecs); codec++) {
        bool matches;
        if (!starts_with(*source, codec->signature, &matches, error))
            return false;
        if (!matches)
            continue;
        if (!codec->start) {
            ctfp_fail(error, (*source)->name, "this build cannot undo the file's compression");
            return ctfp_hint(error, "unpack it with %s first", codec->name);
        }
        if (!ctfp_source_wrap(source, &transform, sizeof(struct inflater), error))
            return false;
        ((struct inflater *)(*source)->state)->codec = codec;
        break;
    }
    return true;
}

static enum ctfp_inflation inflate_member(struct inflater *inflater, struct flow *flow, size_t end,
                                          struct ctfp_buffer *out)
{
    inflater->in_member = inflater->codec->start(inflater);
    while (inflater->in_member && ctfp_buffer_reserve(out, INFLATE_STEP)) {
        size_t offered = flow->in_size;
        size_t room = CTFP_MIN(out->capacity, end + 1) - out->size;
        *flow = (struct flow){flow->in, offered, out->data + out->size, room};
        enum step step = inflater->codec->step(inflater, flow);
        flow->in += offered - flow->in_size;
        out->size += room - flow->out_size;
        if (out->size > end)
            return CTFP_INFLATE_TOO_LARGE;
        if (step == STEP_MEMBER_DONE)
            return CTFP_INFLATED;
        if (step == STEP_BAD || (flow->in_size == offered && flow->out_size == room))
            return CTFP_INFLATE_DAMAGED;
    }
    return CTFP_INFLATE_NO_MEMORY;
}

enum ctfp_inflation ctfp_inflate(const char *format, const uint8_t *bytes, size_t size,
                                 size_t limit, struct ctfp_buffer *out)
{
    struct inflater inflater = {.codec = codecs};
    while (strcmp(inflater.codec->name, format) != 0)
        inflater.codec++;
    if (!inflater.codec->start)
        return CTFP_INFLATE_NO_LIBRARY;

    struct flow flow = {.in = bytes, .in_size = size};
    size_t end = out->size + limit;
    enum ctfp_inflation result = CTFP_INFLATED;
    while (flow.in_size && result == CTFP_INFLATED) {
        release(&inflater);
        result = inflate_member(&inflater, &flow, end, out);
        for (; flow.in_size && *flow.in == 0; flow.in_size--)
            flow.in++; /* padding after a member */
    }
    release(&inflater);
    return result;
}
