/* The ops that only CTF 2 needs. They are apart so that they take nothing from the usual ones. */
#include "decode/machine.h"

static void observe_number(const struct ctfp_decoder *decoder, const struct ctfp_leaf *leaf,
                           uint64_t position, uint64_t value)
{
    if (decoder->observer)
        decoder->observer->number(decoder->observer->context, leaf, position, value);
}

static bool read_reversed(struct machine *m, const struct ctfp_op *run)
{
    struct ctfp_decoder *decoder = m->decoder;
    if (run->amount > decoder->end - decoder->position)
        return fail(decoder, CTFP_FAULT_OVERRUN, run->leaves->field, 0);
    for (const struct ctfp_leaf *leaf = run->leaves; leaf < run->leaves + run->leaf_count; leaf++) {
        uint64_t stored = read_leaf(decoder->data, decoder->position, leaf);
        uint64_t value = ctfp_leaf_value(leaf, ctfp_reverse_bits(stored, leaf->bits));
        observe_number(decoder, leaf, decoder->position + leaf->offset, value);
        if (!add_value(m, value))
            return false;
    }
    decoder->position += run->amount;
    return true;
}

/* Whether the bits of a group that lie above 64 are all as the sign, or 0, would have them. */
static bool is_only_fill(uint64_t group, uint64_t shift, uint64_t value, bool is_signed)
{
    unsigned used = shift < 64 ? (unsigned)(64 - shift) : 0;
    uint64_t fill = is_signed && value >> 63 ? 0x7f : 0;
    return used >= 7 || group >> used == fill >> used;
}

/* The run before has aligned the position to a byte. */
static bool read_leb128(struct machine *m, const struct ctfp_op *op)
{
    struct ctfp_decoder *decoder = m->decoder;
    const struct ctfp_field *field = op->leaves->field;
    uint64_t position = decoder->position;
    uint64_t value = 0;
    uint64_t shift = 0;
    uint64_t byte;
    do {
        if (position + 8 > decoder->end)
            return fail(decoder, CTFP_FAULT_OVERRUN, field, 0);
        byte = decoder->data[position / 8];
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
        if (!is_only_fill(byte & 0x7f, shift, value, field->is_signed))
            return fail(decoder, CTFP_FAULT_TOO_WIDE, field, 0);
        position += 8;
        shift += 7;
    } while (byte & 0x80);

    m->leb128_mask = ctfp_mask((unsigned)CTFP_MIN(shift, 64));
    if (field->is_signed && byte & 0x40)
        value |= ~m->leb128_mask;
    struct ctfp_leaf taken = *op->leaves;
    taken.bits = (uint8_t)CTFP_MIN(position - decoder->position, UINT8_MAX / 8 * 8);
    observe_number(decoder, &taken, decoder->position, value);
    decoder->position = position;
    return add_value(m, value);
}

static bool add_copy(struct machine *m, struct ctfp_units units)
{
    struct ctfp_text text = {NULL, ctfp_units_to_utf8(units, NULL)};
    size_t count = CTFP_TEXT_VALUES + (text.length + 7) / 8;
    uint64_t *values = add_values(m, count);
    if (!values)
        return false;
    values[count - 1] = 0;
    memcpy(values, &text, sizeof text);
    ctfp_units_to_utf8(units, (char *)(values + CTFP_TEXT_VALUES));
    return true;
}

static bool copy_text(struct machine *m, const struct ctfp_op *op)
{
    struct ctfp_decoder *decoder = m->decoder;
    const struct ctfp_field *field = op->field;
    uint64_t unit = ctfp_unit_bytes(field->encoding);
    uint64_t room = (decoder->end - decoder->position) / 8;
    uint64_t size = field->kind == CTFP_STRING ? room : length_of(decoder, op);
    struct ctfp_units units = {decoder->data, decoder->position, CTFP_MIN(size, room) / unit,
                               field->encoding, field->big_endian};
    units.count = ctfp_units_before_nul(units);
    if (field->kind == CTFP_STRING)
        size = (units.count + 1) * unit;
    if (size > room)
        return fail(decoder, CTFP_FAULT_OVERRUN, field, 0);
    if (size % unit && units.count == size / unit)
        return fail(decoder, CTFP_FAULT_PART_OF_CHARACTER, field, size);
    if (decoder->observer)
        decoder->observer->text(decoder->observer->context, field, decoder->position, size * 8);
    if (!add_copy(m, units))
        return false;
    decoder->position += size * 8;
    return true;
}

static bool end_member(struct machine *m, const struct ctfp_field *member)
{
    struct loop *loop = &m->loops[m->depth];
    const struct ctfp_field *first = member->parent->children;
    if (member != first && m->decoder->position != loop->left)
        return fail(m->decoder, CTFP_FAULT_UNEVEN_UNION, member, 0);
    loop->left = m->decoder->position;
    if (member + 1 < first + member->parent->child_count)
        m->decoder->position = loop->element_start;
    else
        m->depth--;
    return true;
}

bool ctfp_rare_step(struct machine *m, const struct ctfp_op *op)
{
    uint64_t *registers = m->decoder->registers;
    switch (op->code) {
    case CTFP_OP_REVERSED:
        return read_reversed(m, op);
    case CTFP_OP_LEB128:
        return read_leb128(m, op);
    case CTFP_OP_COPY:
        return copy_text(m, op);
    case CTFP_OP_SET:
        registers[op->reg] = op->amount;
        return true;
    case CTFP_OP_REQUIRE:
        return registers[op->reg] || fail(m->decoder, CTFP_FAULT_ABSENT_KEY, op->field, 0);
    case CTFP_OP_UNION:
        m->loops[++m->depth] = (struct loop){0, m->decoder->position};
        return true;
    default:
        return end_member(m, op->field);
    }
}
