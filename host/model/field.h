/*
 * A field: one node in the tree that describes a scope, such as the payload of an event class.
 *
 * Type names are gone by now, so no node is shared. A decoded scope is a flat run of 64-bit
 * values, in the order of the fields; each kind says what it puts there.
 */
#ifndef CTFP_MODEL_FIELD_H
#define CTFP_MODEL_FIELD_H

#include "base/message.h"
#include "model/clock.h"
#include "model/ranges.h"
#include "model/text.h"

enum ctfp_field_kind {
    CTFP_INTEGER, /* its words, lowest first; a sign fills the last */
    CTFP_FLOAT,   /* its bits, as an unsigned integer */
    CTFP_STRING,  /* ends at a NUL: a struct ctfp_text */
    CTFP_TEXT,    /* an array of characters: a struct ctfp_text */
    CTFP_STRUCT,  /* nothing but its children's */
    CTFP_ARRAY,   /* its length if that is not fixed, then each element's */
    CTFP_VARIANT, /* the index of the chosen child, then that child's */
};

/* A special case of a kind. Its values lie as that kind's always do. */
enum ctfp_form {
    CTFP_FORM_PLAIN,
    CTFP_FORM_BIT_ARRAY, /* an unsigned integer that is no quantity */
    CTFP_FORM_BIT_MAP,   /* the same, with labels whose ranges are of bit numbers */
    CTFP_FORM_BOOLEAN,   /* an unsigned integer with the labels "false", for 0, and "true" */
    CTFP_FORM_BLOB,      /* an array of bytes */
    CTFP_FORM_NULL,      /* an empty structure that stands for no value */
    CTFP_FORM_UNION,     /* a structure whose members all take the same bits */
    CTFP_FORM_OPTIONAL,  /* a variant of the field itself, and then a null */
};

/* What a field means to a reader. Only a front end looks at names. */
enum ctfp_role {
    CTFP_ROLE_NONE,
    CTFP_ROLE_MAGIC,
    CTFP_ROLE_UUID,
    CTFP_ROLE_STREAM_ID,
    CTFP_ROLE_STREAM_INSTANCE,
    CTFP_ROLE_PACKET_SIZE,
    CTFP_ROLE_CONTENT_SIZE,
    CTFP_ROLE_PACKET_BEGIN,
    CTFP_ROLE_PACKET_END,
    CTFP_ROLE_SEQUENCE,
    CTFP_ROLE_SEQUENCE_BITS,
    CTFP_ROLE_DISCARDED,
    CTFP_ROLE_COMPRESSION,
    CTFP_ROLE_ENCRYPTION,
    CTFP_ROLE_CHECKSUM_SCHEME,
    CTFP_ROLE_CHECKSUM, /* an integer of any width, or an array of bytes */
    CTFP_ROLE_EVENT_ID,
    CTFP_ROLE_TIMESTAMP,
    CTFP_ROLE_PADDING,
    CTFP_ROLE_COUNT,
};

static inline bool ctfp_is_scheme_role(enum ctfp_role role)
{
    return role >= CTFP_ROLE_COMPRESSION && role <= CTFP_ROLE_CHECKSUM;
}

struct ctfp_field {
    enum ctfp_field_kind kind;
    enum ctfp_form form;
    enum ctfp_role role;
    uint32_t other_roles; /* a bit for each, if it has several */
    bool is_shown;        /* despite its role, since other readers take it for an ordinary field */
    bool holds_only_framing; /* a part of a scope, all of whose children are framing */
    uint32_t align;
    const char *name;          /* NULL for a scope, an element or padding */
    const char *declared_name; /* as TSDL spells it, with any underscore; or NULL */
    struct ctfp_place place;
    const struct ctfp_field *parent; /* NULL for a scope */

    /* Numbers. */
    uint32_t bits;
    uint8_t exponent_bits;
    uint8_t base;
    bool is_signed;
    bool big_endian;
    bool is_character;
    bool is_reversed; /* its bits lie in the opposite order to what its byte order gives */
    bool is_leb128;   /* it takes as many bytes as it needs; `bits` is 64 */
    enum ctfp_encoding encoding; /* of a text, with `big_endian` */
    const struct ctfp_clock *clock;
    const struct ctfp_enumeration *enumeration;

    const char *media_type; /* of a BLOB; may be NULL */

    const struct ctfp_expression *value; /* in an events file: its source in the design, or NULL */

    /* Members, options, or the one element. An integer has some if it was declared in pieces. */
    struct ctfp_field *children;
    size_t child_count;

    uint64_t length;              /* of an array or text without a key */
    const struct ctfp_field *key; /* the earlier field that holds the length, or the tag */
    struct ctfp_ranges choices;   /* from a variant's tag to its children */

    /*
     * If another field has this one as its key: its number among the trace's keys, from 1. Where
     * each option of a variant offers a key, they share one number, and `key` is any of them.
     */
    uint32_t key_number;
    bool key_may_be_absent; /* then the next number is its too, to say whether it came */
};

static inline const char *ctfp_declared_name(const struct ctfp_field *field)
{
    return field->declared_name ? field->declared_name : field->name;
}

/* All its roles, a bit for each. */
static inline uint32_t ctfp_field_roles(const struct ctfp_field *field)
{
    return (field->other_roles | 1U << field->role) & ~(1U << CTFP_ROLE_NONE);
}

/* Whether a field is there for the reader, to frame and time packets, rather than for the user. */
static inline bool ctfp_is_framing(const struct ctfp_field *field)
{
    bool has_role = field->role != CTFP_ROLE_NONE && field->role != CTFP_ROLE_TIMESTAMP;
    return (has_role && !field->is_shown && !field->key_number) || field->holds_only_framing;
}

/* Whether a text's decoded value is a copy: see struct ctfp_text. */
static inline bool ctfp_text_is_copied(const struct ctfp_field *field)
{
    return field->encoding != CTFP_UTF8 || field->align < 8;
}

/* The index of the first label, from `first` on, that an integer has; or CTFP_NO_INDEX. */
size_t ctfp_field_label(const struct ctfp_field *field, const uint64_t *words, size_t first);

/* The next after `index`. */
static inline size_t ctfp_field_next_label(const struct ctfp_field *field, const uint64_t *words,
                                           size_t index)
{
    bool has_several = field->enumeration->ranges.overlap || field->form == CTFP_FORM_BIT_MAP;
    return has_several ? ctfp_field_label(field, words, index + 1) : CTFP_NO_INDEX;
}

/* Of a boolean. */
static inline bool ctfp_field_is_true(const struct ctfp_field *field, const uint64_t *words)
{
    return ctfp_field_label(field, words, 0) != 0;
}

/* Makes one integer of a structure of bits_63_0, bits_127_64 and so on: see docs/dialects.md. */
void ctfp_field_join_pieces(struct ctfp_field *structure);

#define CTFP_VARIABLE_SIZE UINT64_MAX

/*
 * Where the field ends if what precedes it ends at `position`, counted from a point that is
 * aligned for it. CTFP_VARIABLE_SIZE if that depends on the data.
 */
uint64_t ctfp_field_end(const struct ctfp_field *field, uint64_t position);

/* Adds its name within its scope to `line`, as in "lanes[].data". */
void ctfp_field_add_path(char line[CTFP_CAUSE_SIZE], const struct ctfp_field *field);

/* Steps over the decoded values of a field. */
const uint64_t *ctfp_field_skip(const struct ctfp_field *field, const uint64_t *values);

/* A float's parts. Its significand is bits 0 to `fraction_bits` - 1 of its words. */
struct ctfp_float_parts {
    bool negative, is_finite;
    bool leading_one; /* the bit above the fraction */
    bool fraction_is_zero;
    unsigned fraction_bits;
    int64_t exponent; /* of the lowest bit */
};

struct ctfp_float_parts ctfp_float_split(const struct ctfp_field *field, const uint64_t *words);
double ctfp_float_to_double(const struct ctfp_field *field, const uint64_t *words);

#endif
