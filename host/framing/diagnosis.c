/* Why a file has no packet that fits its metadata. Each guess is tried on the file's first bytes.
 */
#include <inttypes.h>

#include "framing/evidence.h"
#include "framing/scanner.h"

enum {
    CANDIDATES = 16
};

struct sample {
    struct ctfp_framer *framer;
    const char *file;
    struct ctfp_window window;
};

/* The offset of the next magic number from `at` on, or the size. With none, only 0 can start. */
static size_t next_start(const struct sample *sample, size_t at)
{
    const struct ctfp_window *window = &sample->window;
    if (at >= window->size || !sample->framer->magic.exists)
        return at ? window->size : 0;
    return at + ctfp_magic_find(&sample->framer->magic, window->bytes + at, window->size - at);
}

static bool has_sound_header(const struct sample *sample)
{
    size_t at = next_start(sample, 0);
    for (int i = 0; i < CANDIDATES && at < sample->window.size;
         i++, at = next_start(sample, at + 1)) {
        struct ctfp_header header;
        if (ctfp_read_header_at(sample->framer, &sample->window, at, &header) == CTFP_YES)
            return true;
    }
    return false;
}

static bool has_sizes_in_bytes(const struct sample *sample)
{
    const struct ctfp_window *window = &sample->window;
    size_t at = next_start(sample, 0);
    struct ctfp_header header;
    ctfp_read_header_at(sample->framer, window, at, &header);
    if (!header.stream || sample->framer->decoder.fault.kind == CTFP_FAULT_UUID)
        return false;
    bool has_packet_size = header.stream->roles[CTFP_ROLE_PACKET_SIZE];
    uint64_t size = header.roles[has_packet_size ? CTFP_ROLE_PACKET_SIZE : CTFP_ROLE_CONTENT_SIZE];
    uint64_t content = header.roles[CTFP_ROLE_CONTENT_SIZE];

    /* The packet's size may be right, and the content's alone in bytes. */
    if (content && content < header.header_bits && content <= size / 8 &&
        content * 8 >= header.header_bits)
        return true;
    if (size < header.header_bits / 8 || size > window->size - at)
        return false;
    size_t end = at + (size_t)size;
    return sample->framer->magic.exists ? next_start(sample, end) == end
                                        : size < header.header_bits;
}

static void reverse_bits(uint8_t *bytes, size_t size, size_t unused)
{
    (void)unused;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)ctfp_reverse_bits(bytes[i], 8);
}

static void invert_bits(uint8_t *bytes, size_t size, size_t unused)
{
    (void)unused;
    for (size_t i = 0; i < size; i++)
        bytes[i] ^= 0xff;
}

/* Each undoes itself. */
static const struct scramble {
    void (*apply)(uint8_t *bytes, size_t size, size_t word);
    size_t word;
    const char *cause, *hint;
} scrambles[] = {
    {ctfp_reverse_words, 2, "the bytes of each 16-bit word are swapped",
     "'--saved-as swap16' swaps them back"},
    {ctfp_reverse_words, 4, "the bytes of each 32-bit word are swapped",
     "'--saved-as swap32' swaps them back"},
    {ctfp_reverse_words, 8, "the bytes of each 64-bit word are swapped",
     "'--saved-as swap64' swaps them back"},
    {reverse_bits, 0, "the bits of each byte are reversed", "check the order of the data lines"},
    {invert_bits, 0, "every bit is inverted", "check the polarity of the data lines"},
};

static bool find_scramble(const struct sample *sample, uint8_t *bytes, struct ctfp_message *error)
{
    const struct ctfp_model *model = sample->framer->decoder.plan->model;
    for (const struct scramble *s = scrambles; s < scrambles + CTFP_COUNT(scrambles); s++) {
        s->apply(bytes, sample->window.size, s->word);
        bool fits = has_sound_header(sample);
        s->apply(bytes, sample->window.size, s->word);
        if (!fits)
            continue;
        ctfp_fail(error, sample->file, "%s", s->cause);
        ctfp_hint(error, "%s", s->hint);
        if (s->word == 4 && !model->roles[CTFP_ROLE_UUID])
            ctfp_hint(error, ", unless it is the metadata's 'byte_order' that is wrong");
        return true;
    }
    return false;
}

static bool find_other_order(const struct sample *sample, struct ctfp_message *error)
{
    struct ctfp_magic reversed = sample->framer->magic;
    ctfp_reverse_words(reversed.bytes, sizeof reversed.bytes, sizeof reversed.bytes);
    if (!ctfp_magic_occurs(&reversed, sample->window.bytes, sample->window.size))
        return false;
    bool is_big = sample->framer->decoder.plan->model->roles[CTFP_ROLE_MAGIC]->big_endian;
    ctfp_fail(error, sample->file, "the packets are %s-endian, and the metadata says otherwise",
              is_big ? "little" : "big");
    ctfp_hint(error, "write 'byte_order = %s;' in its trace block", is_big ? "le" : "be");
    return true;
}

/* Then it is a stream that lost its magic number, and no stray. Metadata in packets has it too. */
static bool holds_uuid(const struct sample *sample)
{
    const struct ctfp_model *model = sample->framer->decoder.plan->model;
    const struct ctfp_window *window = &sample->window;
    bool is_metadata =
        window->size >= 4 && ctfp_load32(window->bytes, model->big_endian) == CTFP_METADATA_MAGIC;
    for (size_t at = 0; model->has_uuid && !is_metadata && at + CTFP_UUID_BYTES <= window->size;
         at++)
        if (memcmp(window->bytes + at, model->uuid, CTFP_UUID_BYTES) == 0)
            return true;
    return false;
}

static const char *hint_for(enum ctfp_fault_kind kind)
{
    switch (kind) {
    case CTFP_FAULT_UUID:
        return "the metadata is of another build of the design: use the one made with this build";
    case CTFP_FAULT_UNSIZED:
        return "";
    default:
        return "a field of the packet's header or context may be missing or of the wrong width: "
               "'ctfprobe check --explain' shows the bits";
    }
}

static enum ctfp_diagnosis explain(const struct sample *sample, uint8_t *bytes,
                                   const struct ctfp_skip *skip, struct ctfp_message *error)
{
    const struct ctfp_framer *framer = sample->framer;
    if (!framer->decoder.plan->model->has_sizes_in_bytes && has_sizes_in_bytes(sample)) {
        ctfp_fail(error, sample->file, "the packets give their sizes in bytes, and CTF wants bits");
        ctfp_hint(error, "make the producer multiply 'content_size' and 'packet_size' by 8");
        return CTFP_MISMATCHED;
    }
    bool is_cut = skip->packets && (skip->fault.kind == CTFP_FAULT_CUT ||
                                    skip->fault.kind == CTFP_FAULT_NEVER_CLOSED);
    if (framer->saw_header || is_cut)
        return CTFP_ONLY_DAMAGED;
    if (framer->magic.exists && (find_scramble(sample, bytes, error) ||
                                 (!skip->packets && find_other_order(sample, error))))
        return CTFP_MISMATCHED;

    if (skip->packets) {
        char cause[CTFP_CAUSE_SIZE] = "";
        ctfp_fault_describe(cause, &skip->fault, framer->decoder.plan->model);
        ctfp_fail(error, sample->file, "no packet fits the metadata: at byte %" PRIu64 ", %s",
                  skip->fault_offset, cause);
        ctfp_hint(error, "%s", hint_for(skip->fault.kind));
        return CTFP_MISMATCHED;
    }
    if (holds_uuid(sample))
        return CTFP_ONLY_DAMAGED;
    ctfp_fail(error, sample->file, "there is no magic number in its %" PRIu64 " byte%s",
              skip->bytes, CTFP_PLURAL(skip->bytes));
    if (skip->is_uniform)
        ctfp_hint(error, "every byte is 0x%02x: check that the producer runs", skip->first_byte);
    else if (ctfp_is_text(bytes, sample->window.size))
        ctfp_hint(error, "it is text: a dump is bytes or hexadecimal, and metadata goes after -m");
    else
        ctfp_hint(error, "if it came over a serial line, check the baud rate");
    return CTFP_NO_STREAM;
}

void ctfp_fail_locked(const struct ctfp_scanner *scanner, const struct ctfp_skip *skip,
                      struct ctfp_message *error)
{
    const struct ctfp_checked *latest = &scanner->framer.checked;
    if (skip->bytes && ctfp_is_lock(skip->fault.kind))
        ctfp_fail_fault(error, scanner->source->name, skip->fault_offset, &skip->fault);
    else
        ctfp_fail_fault(error, scanner->source->name, latest->packet - 1, &latest->fault);
}

enum ctfp_diagnosis ctfp_diagnose(struct ctfp_scanner *scanner, const struct ctfp_skip *skip,
                                  struct ctfp_message *error)
{
    if (skip->bytes == 0 || scanner->sample.size == 0)
        return CTFP_ONLY_DAMAGED;
    if (ctfp_is_lock(skip->fault.kind) || ctfp_is_lock(scanner->framer.checked.fault.kind)) {
        ctfp_fail_locked(scanner, skip, error);
        return CTFP_MISMATCHED;
    }
    struct sample sample = {
        .framer = &scanner->framer,
        .file = scanner->source->name,
        .window = {.bytes = scanner->sample.data, .size = scanner->sample.size, .is_last = true},
    };
    return explain(&sample, scanner->sample.data, skip, error);
}
