#include "encode/encoder.h"

#include <stdlib.h>

#include "base/limits.h"

enum {
    LEB128_BITS = 7,
    LEB128_MORE = 0x80,
    LONGEST_LEB128 = 10, /* bytes, for 64 bits */
    GROWTH_BYTES = 256,
};

/* The late ones are known only when a packet closes. */
enum {
    SIZE_ROLES = CTFP_ROLE_BIT(CTFP_ROLE_PACKET_SIZE) | CTFP_ROLE_BIT(CTFP_ROLE_CONTENT_SIZE),
    LATE_ROLES = SIZE_ROLES | CTFP_ROLE_BIT(CTFP_ROLE_PACKET_END),
};

bool ctfp_encoder_init(struct ctfp_encoder *encoder, const struct ctfp_model *model,
                       struct ctfp_message *error)
{
    *encoder = (struct ctfp_encoder){.model = model, .error = error};
    encoder->keys = calloc((size_t)model->key_count + 1, sizeof *encoder->keys);
    return encoder->keys ? ctfp_encoder_reach(encoder, 0) : ctfp_fail_memory(error);
}

void ctfp_encoder_free(struct ctfp_encoder *encoder)
{
    free(encoder->keys);
    ctfp_buffer_free(&encoder->bytes);
    ctfp_buffer_free(&encoder->fixups);
    ctfp_buffer_free(&encoder->text);
}

bool ctfp_encoder_reach(struct ctfp_encoder *encoder, uint64_t bits)
{
    struct ctfp_buffer *bytes = &encoder->bytes;
    if (bits / 8 < bytes->size)
        return true;
    if (bits > (uint64_t)CTFP_MAX_PACKET_BYTES * 8)
        return ctfp_fail(encoder->error, NULL, "the packet would pass the limit of %d MiB",
                         CTFP_MAX_PACKET_BYTES >> 20);
    size_t more = CTFP_MIN((size_t)(bits / 8) + GROWTH_BYTES, (size_t)CTFP_MAX_PACKET_BYTES + 1) -
                  bytes->size;
    if (!ctfp_buffer_reserve(bytes, more))
        return ctfp_fail_memory(encoder->error);
    memset(bytes->data + bytes->size, 0, more);
    bytes->size += more;
    return true;
}

struct ctfp_undo ctfp_encoder_mark(const struct ctfp_encoder *encoder)
{
    return (struct ctfp_undo){encoder->position, encoder->clock, encoder->last,
                              encoder->bytes.data[encoder->position / 8]};
}

void ctfp_encoder_undo(struct ctfp_encoder *encoder, struct ctfp_undo mark)
{
    size_t first = (size_t)(mark.position / 8);
    memset(encoder->bytes.data + first, 0, (size_t)(encoder->position / 8) - first + 1);
    encoder->bytes.data[first] = mark.last_byte;
    encoder->position = mark.position;
    encoder->clock = mark.clock;
    encoder->last = mark.last;
}

/* Moves on, over bits that are there to be written. */
CTFP_INLINE bool claim(struct ctfp_encoder *encoder, uint64_t bits)
{
    uint64_t end = encoder->position + bits;
    if (end / 8 >= encoder->bytes.size && !ctfp_encoder_reach(encoder, end))
        return false;
    encoder->position = end;
    return true;
}

/* 1 to 64 bits. False if one that it wants clear was set already. It only ever sets bits. */
CTFP_INLINE bool put_bits(uint8_t *data, uint64_t position, unsigned bits, bool big_endian,
                          uint64_t value)
{
    bool is_right = !(ctfp_read_bits(data, position, bits, big_endian) & ~value);
    uint8_t *first = data + position / 8;
    unsigned skip = position & 7;
    value = big_endian ? value << (64 - bits) : value & ctfp_mask(bits);
    uint64_t word = ctfp_load_le64(first);
    word = ctfp_le64(word | (big_endian ? __builtin_bswap64(value >> skip) : value << skip));
    memcpy(first, &word, sizeof word);
    if (skip + bits > 64)
        first[8] |= (uint8_t)(big_endian ? value << (8 - skip) : value >> (64 - skip));
    return is_right;
}

static bool put_number(uint8_t *data, uint64_t position, const struct ctfp_field *field,
                       const uint64_t *words)
{
    bool is_right = true;
    uint32_t step = field->is_reversed ? 1 : 64;
    bool top_first = field->big_endian != field->is_reversed;
    for (uint32_t low = 0; low < field->bits; low += step) {
        uint32_t bits = CTFP_MIN(field->bits - low, step);
        is_right &= put_bits(data, position + (top_first ? field->bits - low - bits : low), bits,
                             field->big_endian, words[low / 64] >> low % 64);
    }
    return is_right;
}

static uint64_t leb128_rest(uint64_t value, bool is_signed)
{
    uint64_t sign = is_signed ? -(value >> 63) : 0;
    return value >> LEB128_BITS | sign << (64 - LEB128_BITS);
}

static unsigned leb128_size(uint64_t value, bool is_signed)
{
    uint64_t magnitude = is_signed ? (value ^ -(value >> 63)) << 1 : value;
    unsigned size = 1;
    while (magnitude >>= LEB128_BITS)
        size++;
    return size;
}

static void put_leb128(uint8_t *out, unsigned size, uint64_t value, bool is_signed)
{
    for (unsigned i = 0; i < size; i++, value = leb128_rest(value, is_signed))
        out[i] |= (uint8_t)((value & (LEB128_MORE - 1)) | (i + 1 < size ? LEB128_MORE : 0));
}

void ctfp_encoder_fill(struct ctfp_encoder *encoder, const struct ctfp_fixup *fixup, uint64_t value)
{
    if (fixup->field->is_leb128)
        put_leb128(encoder->bytes.data + fixup->position / 8, LONGEST_LEB128, value, false);
    else
        put_number(encoder->bytes.data, fixup->position, fixup->field, &value);
}

static bool refuse(struct ctfp_encoder *encoder, const struct ctfp_field *field, const char *why)
{
    char path[CTFP_CAUSE_SIZE] = "";
    ctfp_field_add_path(path, field);
    return ctfp_fail(encoder->error, NULL, "'%s' %s", path, why);
}

/* Of a packet's head. Gives the value that is to be written now. */
static bool settle_role(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                        uint64_t *value)
{
    uint32_t roles = ctfp_field_roles(field);
    bool has_two_masters =
        (roles & (roles - 1) && roles != SIZE_ROLES) || (roles & LATE_ROLES && field->key_number);
    if (has_two_masters)
        return refuse(encoder, field,
                      "has several meanings, and no one value would serve them all");
    uint32_t replaced = roles & encoder->overrides->roles;
    if (replaced)
        *value = encoder->overrides->values[__builtin_ctz(replaced)] & ctfp_mask(field->bits);
    struct ctfp_fixup fixup = {field, encoder->position, *value};
    if (roles & LATE_ROLES)
        *value = 0;
    return ctfp_buffer_append(&encoder->fixups, &fixup, sizeof fixup) ||
           ctfp_fail_memory(encoder->error);
}

static bool encode_number(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                          const uint64_t *words)
{
    uint32_t roles = ctfp_field_roles(field) & ~CTFP_ROLE_BIT(CTFP_ROLE_PADDING);
    uint64_t value = words[0];
    if (roles && encoder->overrides && field->bits <= 64) {
        if (!settle_role(encoder, field, &value))
            return false;
        words = &value;
    }

    uint64_t start = encoder->position;
    unsigned size = !field->is_leb128    ? 0
                    : roles & LATE_ROLES ? LONGEST_LEB128
                                         : leb128_size(value, field->is_signed);
    if (start % 8 && encoder->last && encoder->last->big_endian != field->big_endian)
        return refuse(encoder, field, "would share a byte with a field of the other byte order");
    encoder->last = field;
    if (!claim(encoder, field->is_leb128 ? size * 8 : field->bits))
        return false;
    if (field->is_leb128)
        put_leb128(encoder->bytes.data + start / 8, size, value, field->is_signed);
    else if (!put_number(encoder->bytes.data, start, field, words))
        return refuse(encoder, field, "does not agree with the other members of its union");

    uint64_t mask = ctfp_mask(field->is_leb128 ? size * LEB128_BITS : field->bits);
    encoder->keys[field->key_number] = field->is_signed ? value : value & mask;
    if (roles & CTFP_ROLE_BIT(CTFP_ROLE_TIMESTAMP))
        encoder->clock = ctfp_clock_move(encoder->clock, value, mask, &encoder->slip);
    if (roles & CTFP_ROLE_BIT(CTFP_ROLE_EVENT_ID))
        encoder->event_id = value & mask;
    return true;
}

static uint64_t key_of(const struct ctfp_encoder *encoder, const struct ctfp_field *field)
{
    return encoder->keys[field->key->key_number];
}

static bool widen_text(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                       struct ctfp_text *text)
{
    size_t size = ctfp_text_encode(*text, field->encoding, field->big_endian, NULL);
    if (size == SIZE_MAX)
        return refuse(encoder, field, "takes only Unicode text");
    if (!ctfp_buffer_reserve(&encoder->text, size))
        return ctfp_fail_memory(encoder->error);
    ctfp_text_encode(*text, field->encoding, field->big_endian, encoder->text.data);
    *text = (struct ctfp_text){(const char *)encoder->text.data, size};
    return true;
}

static bool encode_text(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                        struct ctfp_text text)
{
    if (field->encoding != CTFP_UTF8 && !widen_text(encoder, field, &text))
        return false;
    uint64_t size = field->kind == CTFP_STRING ? text.length + ctfp_unit_bytes(field->encoding)
                    : field->key               ? key_of(encoder, field)
                                               : field->length;
    if (text.length > size)
        return refuse(encoder, field, "is longer than its field");

    uint64_t start = encoder->position;
    if (!claim(encoder, CTFP_MIN(size, UINT32_MAX) * 8))
        return false;
    /* What follows its NUL may be anything. */
    for (size_t i = 0; i < CTFP_MIN(text.length + 1, size); i++)
        if (!put_bits(encoder->bytes.data, start + i * 8, 8, field->big_endian,
                      i < text.length ? (uint8_t)text.bytes[i] : 0))
            return refuse(encoder, field, "does not agree with the other members of its union");
    return true;
}

/* Most fields are such, and need none of the cases of encode_number(). */
static bool is_plain_number(const struct ctfp_encoder *encoder, const struct ctfp_field *field)
{
    return field->kind == CTFP_INTEGER && field->bits <= 64 && !field->is_leb128 &&
           !field->is_reversed && !field->key_number && !ctfp_field_roles(field) && encoder->last &&
           encoder->last->big_endian == field->big_endian;
}

static bool encode_plain_number(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                                uint64_t value)
{
    uint64_t start = ctfp_align_up(encoder->position, field->align);
    encoder->last = field;
    return claim(encoder, start - encoder->position + field->bits) &&
           (put_bits(encoder->bytes.data, start, field->bits, field->big_endian, value) ||
            refuse(encoder, field, "does not agree with the other members of its union"));
}

static bool encode_members(struct ctfp_encoder *encoder, const struct ctfp_field *structure,
                           const uint64_t **values)
{
    for (size_t i = 0; i < structure->child_count; i++) {
        const struct ctfp_field *member = &structure->children[i];
        if (!(is_plain_number(encoder, member) ? encode_plain_number(encoder, member, *(*values)++)
                                               : ctfp_encode(encoder, member, values)))
            return false;
    }
    return true;
}

/* Each member from the same start. They must all end in one place. */
static bool overlay_members(struct ctfp_encoder *encoder, const struct ctfp_field *structure,
                            uint64_t start, const uint64_t **values)
{
    for (size_t i = 0; i < structure->child_count; i++) {
        uint64_t end = encoder->position;
        encoder->position = start;
        encoder->last = NULL;
        bool good = ctfp_encode(encoder, &structure->children[i], values);
        bool ends_apart = i && encoder->position != end;
        encoder->position = CTFP_MAX(encoder->position, end);
        if (!good || ends_apart)
            return good && refuse(encoder, structure, "has members of different sizes");
    }
    return true;
}

/* Writing only sets bits. So a second pass looks for one that a member wants clear. */
static bool encode_union(struct ctfp_encoder *encoder, const struct ctfp_field *structure,
                         const uint64_t **values)
{
    const uint64_t *again = *values;
    uint64_t start = encoder->position;
    if (!overlay_members(encoder, structure, start, values))
        return false;
    if (encoder->is_checking) /* or unions within unions would double the work at each level */
        return true;
    encoder->is_checking = true;
    bool good = overlay_members(encoder, structure, start, &again);
    encoder->is_checking = false;
    return good;
}

static bool encode_array(struct ctfp_encoder *encoder, const struct ctfp_field *array,
                         const uint64_t **values)
{
    uint64_t length = array->key ? *(*values)++ : array->length;
    if (array->key && length != key_of(encoder, array))
        return refuse(encoder, array, "has another length than its length field says");
    for (; length; length--)
        if (!ctfp_encode(encoder, array->children, values))
            return false;
    return true;
}

static bool encode_variant(struct ctfp_encoder *encoder, const struct ctfp_field *variant,
                           const uint64_t **values)
{
    uint64_t option = *(*values)++;
    if (option != ctfp_ranges_find(&variant->choices, key_of(encoder, variant), 0))
        return refuse(encoder, variant, "has another option than its tag says");
    return ctfp_encode(encoder, &variant->children[option], values);
}

bool ctfp_encode(struct ctfp_encoder *encoder, const struct ctfp_field *field,
                 const uint64_t **values)
{
    if (!field)
        return true;
    if (!claim(encoder, ctfp_align_up(encoder->position, field->align) - encoder->position))
        return false;
    const uint64_t *first = *values;
    switch (field->kind) {
    case CTFP_STRUCT:
        return (field->form == CTFP_FORM_UNION ? encode_union : encode_members)(encoder, field,
                                                                                values);
    case CTFP_ARRAY:
        return encode_array(encoder, field, values);
    case CTFP_VARIANT:
        return encode_variant(encoder, field, values);
    case CTFP_STRING:
    case CTFP_TEXT:
        *values += ctfp_text_value_count(first);
        return encode_text(encoder, field, ctfp_text_load(first));
    default:
        *values += ctfp_words_for(field->bits);
        return encode_number(encoder, field, first);
    }
}
