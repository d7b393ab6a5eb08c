/* The careful path: runs any program, and checks every step against the end of the data. */
#include <stdlib.h>

#include "base/limits.h"
#include "decode/decoder.h"

/* An array, or a union. */
struct loop {
    uint64_t left; /* or where the union's first member ended */
    uint64_t element_start;
};

struct machine {
    struct ctfp_decoder *decoder;
    size_t next;
    size_t size_limit;    /* of the values, in bytes */
    uint64_t leb128_mask; /* of the latest such integer */
    unsigned empty_elements;
    unsigned depth;
    struct loop loops[CTFP_MAX_NESTING + 1];
};

bool ctfp_decoder_init(struct ctfp_decoder *decoder, const struct ctfp_plan *plan)
{
    *decoder = (struct ctfp_decoder){.plan = plan};
    decoder->registers = calloc(plan->register_count, sizeof *decoder->registers);
    return decoder->registers && ctfp_buffer_reserve(&decoder->values, 64 * sizeof(uint64_t));
}

void ctfp_decoder_free(struct ctfp_decoder *decoder)
{
    free(decoder->registers);
    decoder->registers = NULL;
    ctfp_buffer_free(&decoder->values);
}

static bool fail(struct ctfp_decoder *decoder, enum ctfp_fault_kind kind,
                 const struct ctfp_field *field, uint64_t found)
{
    decoder->fault = (struct ctfp_fault){
        .kind = kind, .position = decoder->position, .field = field, .found = found};
    return false;
}

CTFP_INLINE uint64_t *add_values(struct machine *m, size_t count)
{
    struct ctfp_buffer *values = &m->decoder->values;
    size_t size = count * sizeof(uint64_t);
    if (CTFP_UNLIKELY(values->size + size > m->size_limit)) {
        fail(m->decoder, CTFP_FAULT_TOO_MANY_VALUES, NULL, 0);
        return NULL;
    }
    if (CTFP_UNLIKELY(size > values->capacity - values->size) &&
        !ctfp_buffer_reserve(values, size)) {
        fail(m->decoder, CTFP_FAULT_MEMORY, NULL, 0);
        return NULL;
    }
    values->size += size;
    return (uint64_t *)(void *)(values->data + values->size - size);
}

static bool add_value(struct machine *m, uint64_t value)
{
    uint64_t *slot = add_values(m, 1);
    if (slot)
        *slot = value;
    return slot;
}

static const uint64_t *value_for(const struct ctfp_decoder *decoder, const struct ctfp_op *op)
{
    return ctfp_decoder_values(decoder) + CTFP_ITEM_COUNT(decoder->values, uint64_t) - op->back;
}

CTFP_INLINE uint64_t read_leaf(const uint8_t *data, uint64_t start, const struct ctfp_leaf *leaf)
{
    return ctfp_leaf_value(
        leaf, ctfp_read_bits(data, start + leaf->offset, leaf->bits, leaf->big_endian));
}

/* Shows an observer the leaves that fit. Gives the first that does not, or NULL. */
static const struct ctfp_leaf *observe_run(const struct ctfp_decoder *decoder,
                                           const struct ctfp_op *run, uint64_t start)
{
    const struct ctfp_observer *observer = decoder->observer;
    for (uint32_t i = 0; i < run->leaf_count; i++) {
        const struct ctfp_leaf *leaf = &run->leaves[i];
        if (start + leaf->offset + leaf->bits > decoder->end)
            return leaf;
        if (observer)
            observer->number(observer->context, leaf, start + leaf->offset,
                             read_leaf(decoder->data, start, leaf));
    }
    return NULL;
}

static bool read_run(struct machine *m, const struct ctfp_op *run)
{
    struct ctfp_decoder *decoder = m->decoder;
    uint64_t start = ctfp_align_up(decoder->position, run->align);
    if (CTFP_UNLIKELY(start + run->amount > decoder->end)) {
        const struct ctfp_leaf *leaf = observe_run(decoder, run, start);
        decoder->position = leaf ? start + leaf->offset : decoder->position;
        return fail(decoder, CTFP_FAULT_OVERRUN, leaf ? leaf->field : NULL, 0);
    }
    if (CTFP_UNLIKELY(decoder->observer))
        observe_run(decoder, run, start);

    uint64_t *values = add_values(m, run->leaf_count);
    if (!values)
        return false;
    const uint8_t *data = decoder->data;
    const struct ctfp_leaf *leaves = run->leaves;
    uint32_t count = run->leaf_count;
    if (run->is_plain)
        for (uint32_t i = 0; i < count; i++)
            values[i] = ctfp_leaf_value(&leaves[i], ctfp_peek_bits(data, start + leaves[i].offset));
    else
        for (uint32_t i = 0; i < count; i++)
            values[i] = read_leaf(data, start, &leaves[i]);
    decoder->position = start + run->amount;
    return true;
}

static uint64_t length_of(const struct ctfp_decoder *decoder, const struct ctfp_op *op)
{
    return op->reg ? decoder->registers[op->reg] : op->amount;
}

/* The run before has aligned the position to a byte. */
static bool read_text(struct machine *m, const struct ctfp_op *op)
{
    struct ctfp_decoder *decoder = m->decoder;
    struct ctfp_text text = {(const char *)decoder->data + decoder->position / 8, 0};
    size_t room = (size_t)((decoder->end - decoder->position) / 8);
    uint64_t size;
    if (op->code == CTFP_OP_STRING) {
        text.length = strnlen(text.bytes, room);
        size = (uint64_t)text.length + 1;
    } else {
        size = length_of(decoder, op);
        text.length = size <= room ? strnlen(text.bytes, (size_t)size) : 0;
    }
    if (size > room)
        return fail(decoder, CTFP_FAULT_OVERRUN, op->field, 0);

    uint64_t *values = add_values(m, CTFP_TEXT_VALUES);
    if (!values)
        return false;
    memcpy(values, &text, sizeof text);
    if (CTFP_UNLIKELY(decoder->observer))
        decoder->observer->text(decoder->observer->context, op->field, decoder->position, size * 8);
    decoder->position += size * 8;
    return true;
}

/* An array whose element is one run, all at once. False leaves it to the loop, and its faults. */
static bool read_elements(struct machine *m, const struct ctfp_op *run, uint64_t length)
{
    struct ctfp_decoder *decoder = m->decoder;
    if (run->code != CTFP_OP_RUN || run[1].code != CTFP_OP_NEXT || run->amount == 0 ||
        length > CTFP_MAX_EVENT_VALUES || decoder->careful || decoder->observer)
        return false;
    uint64_t start = ctfp_align_up(decoder->position, run->align);
    uint64_t stride = ctfp_align_up(run->amount, run->align);
    uint64_t end = start + (length - 1) * stride + run->amount;
    uint64_t size = length * run->leaf_count * sizeof(uint64_t);
    if (end > decoder->end || size > m->size_limit - decoder->values.size ||
        !ctfp_buffer_reserve(&decoder->values, (size_t)size))
        return false;

    uint64_t *values = add_values(m, (size_t)length * run->leaf_count);
    for (size_t i = 0, count = run->leaf_count; i < count; i++) {
        const struct ctfp_leaf leaf = run->leaves[i];
        const uint8_t *data = decoder->data;
        for (uint64_t element = 0; element < length; element++)
            values[element * count + i] = read_leaf(data, start + element * stride, &leaf);
    }
    decoder->position = end;
    return true;
}

static bool start_loop(struct machine *m, const struct ctfp_op *op)
{
    struct ctfp_decoder *decoder = m->decoder;
    uint64_t length = length_of(decoder, op);
    /* Each element takes a bit, or counts as empty: a wrong length fails here and now. */
    if (length > decoder->end - decoder->position + CTFP_MAX_EMPTY_ELEMENTS)
        return fail(decoder, CTFP_FAULT_OVERRUN, op->field, 0);
    if (op->reg && !add_value(m, length))
        return false;
    if (length && !read_elements(m, op + 1, length))
        m->loops[++m->depth] = (struct loop){length, decoder->position};
    else
        m->next = op->target;
    return true;
}

static bool end_element(struct machine *m, const struct ctfp_op *op)
{
    struct loop *loop = &m->loops[m->depth];
    if (m->decoder->position == loop->element_start &&
        ++m->empty_elements > CTFP_MAX_EMPTY_ELEMENTS)
        return fail(m->decoder, CTFP_FAULT_TOO_MANY_EMPTY, op->field, 0);
    loop->element_start = m->decoder->position;
    if (--loop->left)
        m->next = op->target;
    else
        m->depth--;
    return true;
}

static bool choose(struct machine *m, const struct ctfp_op *op)
{
    uint64_t tag = m->decoder->registers[op->reg];
    size_t option = ctfp_ranges_find(&op->field->choices, tag, 0);
    if (option == CTFP_NO_INDEX)
        return fail(m->decoder, CTFP_FAULT_NO_OPTION, op->field, tag);
    m->next = op->options[option];
    return add_value(m, option);
}

static void keep_uuid(uint8_t *restrict uuid, const uint64_t *restrict values)
{
    for (size_t i = 0; i < CTFP_UUID_BYTES; i++)
        uuid[i] = (uint8_t)values[i];
}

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
    else if (m->depth)
        m->depth--;
    return true;
}

/* Out of line, so that it takes nothing from the usual ops. */
CTFP_NOINLINE static bool rare_step(struct machine *m, const struct ctfp_op *op)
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

static uint64_t advance(const struct machine *m, const struct ctfp_op *op, uint64_t now)
{
    return ctfp_clock_advance(now, *value_for(m->decoder, op),
                              op->amount ? op->amount : m->leb128_mask);
}

static bool step(struct machine *m, const struct ctfp_op *op)
{
    struct ctfp_decoder *decoder = m->decoder;
    switch (op->code) {
    case CTFP_OP_RUN:
        return read_run(m, op);
    case CTFP_OP_KEEP:
        decoder->registers[op->reg] = *value_for(decoder, op) & ~op->amount;
        return true;
    case CTFP_OP_CLOCK:
        decoder->clock = advance(m, op, decoder->clock);
        return true;
    case CTFP_OP_ADVANCE:
        decoder->registers[op->reg] = advance(m, op, decoder->registers[op->reg]);
        return true;
    case CTFP_OP_UUID:
        keep_uuid(decoder->uuid, value_for(decoder, op));
        return true;
    case CTFP_OP_STRING:
    case CTFP_OP_TEXT:
        return read_text(m, op);
    case CTFP_OP_LOOP:
        return start_loop(m, op);
    case CTFP_OP_NEXT:
        return end_element(m, op);
    case CTFP_OP_CHOOSE:
        return choose(m, op);
    case CTFP_OP_JUMP:
        m->next = op->target;
        return true;
    default:
        return rare_step(m, op);
    }
}

bool ctfp_run_program(struct ctfp_decoder *decoder, const struct ctfp_op *program)
{
    struct machine m; /* not cleared: `loops` is large, and each is set before it is used */
    m.decoder = decoder;
    m.next = 0;
    m.leb128_mask = 0;
    m.size_limit = decoder->values.size + CTFP_MAX_EVENT_VALUES * sizeof(uint64_t);
    m.empty_elements = m.depth = 0;
    m.loops[0] = (struct loop){0};
    while (program[m.next].code != CTFP_OP_END)
        if (!step(&m, &program[m.next++]))
            return false;
    return true;
}
