/* The state of the careful path, for program.c and rare_ops.c alone. */
#ifndef CTFP_DECODE_MACHINE_H
#define CTFP_DECODE_MACHINE_H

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

static inline bool fail(struct ctfp_decoder *decoder, enum ctfp_fault_kind kind,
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

static inline bool add_value(struct machine *m, uint64_t value)
{
    uint64_t *slot = add_values(m, 1);
    if (slot)
        *slot = value;
    return slot;
}

CTFP_INLINE uint64_t read_leaf(const uint8_t *data, uint64_t start, const struct ctfp_leaf *leaf)
{
    return ctfp_leaf_value(
        leaf, ctfp_read_bits(data, start + leaf->offset, leaf->bits, leaf->big_endian));
}

static inline uint64_t length_of(const struct ctfp_decoder *decoder, const struct ctfp_op *op)
{
    return op->reg ? decoder->registers[op->reg] : op->amount;
}

/* rare_ops.c: those after CTFP_OP_JUMP. */
bool ctfp_rare_step(struct machine *m, const struct ctfp_op *op);

#endif
