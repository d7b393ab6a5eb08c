/* A compressed body is a whole file of its format, as gzip, bzip2 or xz would write it. */
#include <libdeflate.h>
#ifdef CTFP_HAVE_LZMA
#include <lzma.h>
#endif
#ifdef CTFP_HAVE_BZIP2
#include <bzlib.h>
#endif

#include "base/limits.h"
#include "scheme/scheme.h"
#include "source/forms.h"

enum {
    LEVEL = 6, /* the default of gzip and of xz */
    BZIP2_BLOCK_STEP = 100000,
    BZIP2_LARGEST_BLOCK = 9,
    FORMAT_OVERHEAD = 1024,
};

/* Gives the size, or 0 if memory is short. */
typedef size_t compressor(struct ctfp_bytes plain, uint8_t *out, size_t room);

static size_t compress_gzip(struct ctfp_bytes plain, uint8_t *out, size_t room)
{
    struct libdeflate_compressor *state = libdeflate_alloc_compressor(LEVEL);
    size_t size = state ? libdeflate_gzip_compress(state, plain.data, plain.size, out, room) : 0;
    libdeflate_free_compressor(state);
    return size;
}

/* In these two, a window larger than the packet would only cost time and memory to set up. */
#ifdef CTFP_HAVE_BZIP2
static size_t compress_bzip2(struct ctfp_bytes plain, uint8_t *out, size_t room)
{
    unsigned size = (unsigned)room;
    int block = (int)CTFP_MIN(plain.size / BZIP2_BLOCK_STEP + 1, (size_t)BZIP2_LARGEST_BLOCK);
    int result = BZ2_bzBuffToBuffCompress((char *)out, &size, (char *)plain.data,
                                          (unsigned)plain.size, block, 0, 0);
    return result == BZ_OK ? size : 0;
}
#endif

#ifdef CTFP_HAVE_LZMA
static size_t compress_xz(struct ctfp_bytes plain, uint8_t *out, size_t room)
{
    lzma_options_lzma options;
    lzma_lzma_preset(&options, LEVEL);
    options.dict_size =
        (uint32_t)CTFP_MAX(CTFP_MIN(plain.size, options.dict_size), LZMA_DICT_SIZE_MIN);
    lzma_filter filters[] = {{LZMA_FILTER_LZMA2, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t size = 0;
    lzma_ret result = lzma_stream_buffer_encode(filters, LZMA_CHECK_CRC32, NULL, plain.data,
                                                plain.size, out, &size, room);
    return result == LZMA_OK ? size : 0;
}
#endif

static compressor *const compressors[CTFP_COMPRESSION_XZ + 1] = {
    [CTFP_COMPRESSION_GZIP] = compress_gzip,
#ifdef CTFP_HAVE_BZIP2
    [CTFP_COMPRESSION_BZIP2] = compress_bzip2,
#endif
#ifdef CTFP_HAVE_LZMA
    [CTFP_COMPRESSION_XZ] = compress_xz,
#endif
};

bool ctfp_has_compression(enum ctfp_compression scheme)
{
    return scheme == CTFP_COMPRESSION_NONE || compressors[scheme];
}

bool ctfp_compress(enum ctfp_compression scheme, struct ctfp_bytes plain, struct ctfp_buffer *out)
{
    size_t room = plain.size + plain.size / 64 + FORMAT_OVERHEAD;
    if (!ctfp_buffer_reserve(out, room))
        return false;
    size_t size = compressors[scheme](plain, out->data + out->size, room);
    out->size += size;
    return size;
}

size_t ctfp_expansion_limit(size_t compressed)
{
    uint64_t limit = CTFP_FREE_EXPANSION_BYTES + (uint64_t)compressed * CTFP_MAX_EXPANSION;
    return (size_t)CTFP_MIN(limit, (uint64_t)CTFP_MAX_PACKET_BYTES);
}

struct ctfp_fault ctfp_expand(enum ctfp_compression scheme, struct ctfp_bytes compressed,
                              struct ctfp_buffer *out)
{
    static const enum ctfp_fault_kind faults[] = {
        [CTFP_INFLATED] = CTFP_FAULT_NONE,
        [CTFP_INFLATE_DAMAGED] = CTFP_FAULT_COMPRESSION,
        [CTFP_INFLATE_TOO_LARGE] = CTFP_FAULT_EXPANSION,
        [CTFP_INFLATE_NO_LIBRARY] = CTFP_FAULT_NO_LIBRARY,
        [CTFP_INFLATE_NO_MEMORY] = CTFP_FAULT_MEMORY,
    };
    const char *name = ctfp_scheme_name(CTFP_ROLE_COMPRESSION, scheme);
    size_t limit = ctfp_expansion_limit(compressed.size);
    enum ctfp_inflation result = ctfp_inflate(name, compressed.data, compressed.size, limit, out);
    return (struct ctfp_fault){
        .kind = faults[result], .scheme = name, .found = compressed.size, .expected = limit};
}
