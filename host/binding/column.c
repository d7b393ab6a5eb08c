#include "binding/column.h"

#include "base/utf8.h"
#include "base/vectors.h"

void ctfp_arrow_column_free(struct ctfp_arrow_column *column)
{
    for (size_t i = 0; i < column->child_count; i++)
        ctfp_arrow_column_free(&column->children[i]);
    ctfp_buffer_free(&column->validity);
    ctfp_buffer_free(&column->offsets);
    ctfp_buffer_free(&column->data);
}

void ctfp_arrow_clear(struct ctfp_arrow_column *column)
{
    for (size_t i = 0; i < column->child_count; i++)
        ctfp_arrow_clear(&column->children[i]);
    column->length = column->null_count = 0;
    column->validity.size = column->offsets.size = column->data.size = 0;
}

size_t ctfp_arrow_bytes(const struct ctfp_arrow_column *column)
{
    size_t bytes = column->validity.size + column->offsets.size + column->data.size;
    for (size_t i = 0; i < column->child_count; i++)
        bytes += ctfp_arrow_bytes(&column->children[i]);
    return bytes;
}

CTFP_INLINE bool add_bit(struct ctfp_buffer *bits, size_t index, bool bit)
{
    if (index % 8 == 0 && !ctfp_buffer_append(bits, "", 1))
        return false;
    bits->data[index / 8] |= (uint8_t)(bit ? 1U << index % 8 : 0);
    return true;
}

/* Counts one more value. */
CTFP_INLINE bool add_validity(struct ctfp_arrow_column *column, bool is_valid)
{
    size_t index = column->length++;
    if (is_valid && column->null_count == 0)
        return true;
    for (size_t i = column->null_count ? index : 0; i < index; i++)
        if (!add_bit(&column->validity, i, true))
            return false;
    column->null_count += !is_valid;
    return add_bit(&column->validity, index, is_valid);
}

static size_t end_offset(const struct ctfp_arrow_column *column)
{
    return column->child_count ? column->children->length : column->data.size;
}

static bool put_offset(struct ctfp_arrow_column *column, size_t offset)
{
    return offset <= INT32_MAX &&
           ctfp_buffer_append(&column->offsets, &(int32_t){(int32_t)offset}, sizeof(int32_t));
}

bool ctfp_arrow_add_offset(struct ctfp_arrow_column *column)
{
    return put_offset(column, end_offset(column));
}

static bool is_plain_integer(const struct ctfp_arrow_column *column, const struct ctfp_field *field)
{
    return field->kind == CTFP_INTEGER && column->width && !column->dictionary &&
           !column->null_count;
}

/* The index of the value's first label; NULL if it has none. */
static const uint64_t *find_label(const struct ctfp_arrow_dictionary *dictionary,
                                  const struct ctfp_field *field, const uint64_t *values)
{
    const struct ctfp_translation *translation = dictionary->translations;
    while (translation->enumeration != field->enumeration)
        translation++;
    size_t label = ctfp_field_label(field, values, 0);
    return label == CTFP_NO_INDEX ? NULL : &translation->indexes[label];
}

static bool add_number(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                       const uint64_t *values)
{
    struct ctfp_buffer *data = &column->data;
    if (column->width > data->capacity - data->size && !ctfp_buffer_reserve(data, column->width))
        return false;
    uint8_t *at = data->data + data->size;
    data->size += column->width;
    if (!values) {
        memset(at, 0, column->width);
    } else if (field->kind == CTFP_FLOAT) {
        memcpy(at, &(double){ctfp_float_to_double(field, values)}, sizeof(double));
    } else if (column->width <=
               sizeof *values) { /* the buffer's slack takes the rest of the word */
        unsigned spare =
            __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 64 - 8 * (unsigned)column->width : 0;
        memcpy(at, &(uint64_t){*values << spare}, sizeof *values);
    } else {
        for (size_t i = 0; i < column->width; i++)
            at[i] = (uint8_t)(values[i / 8] >> i % 8 * 8);
    }
    return true;
}

static bool add_text(struct ctfp_buffer *data, struct ctfp_text text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    size_t good = 0;
    for (size_t at = 0, length; at < text.length; at += CTFP_MAX(length, 1U)) {
        length = ctfp_utf8_read(text.bytes + at, text.length - at, &(uint32_t){0});
        if (length == 0 && !(ctfp_buffer_append(data, text.bytes + good, at - good) &&
                             ctfp_buffer_append(data, replacement, sizeof replacement - 1)))
            return false;
        good = length ? good : at + 1;
    }
    return ctfp_buffer_append(data, text.bytes + good, text.length - good);
}

static bool add_elements(struct ctfp_arrow_column *column, const struct ctfp_field *array,
                         const uint64_t *values)
{
    for (uint64_t left = array->key ? *values++ : array->length; left; left--) {
        if (!ctfp_arrow_add(column->children, array->children, values))
            return false;
        values = ctfp_field_skip(array->children, values);
    }
    return true;
}

static bool add_members(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                        const uint64_t *values)
{
    bool good = true;
    for (size_t i = 0; !values && i < column->child_count; i++)
        good &= ctfp_arrow_add(&column->children[i], NULL, NULL);
    struct ctfp_arrow_column *inner = column->children;
    for (size_t i = 0; values && i < field->child_count; i++) {
        const struct ctfp_field *member = &field->children[i];
        const uint64_t *own = field->kind == CTFP_STRUCT ? values
                              : *values == i             ? values + 1
                                                         : NULL;
        if (member->role != CTFP_ROLE_PADDING)
            good &= ctfp_arrow_add(inner++, member, own);
        if (member->role != CTFP_ROLE_PADDING && ctfp_arrow_has_labels(member))
            good &= ctfp_arrow_add(inner++, member, own);
        values = field->kind == CTFP_STRUCT ? ctfp_field_skip(member, values) : values;
    }
    return good;
}

bool ctfp_arrow_add(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                    const uint64_t *values)
{
    for (; values && field->form == CTFP_FORM_OPTIONAL; field = field->children)
        values = *values == 0 ? values + 1 : NULL;
    if (values && column->dictionary)
        values = find_label(column->dictionary, field, values);
    size_t index = column->length;
    if (!add_validity(column, values && column->format[0] != 'n'))
        return false;
    if (column->width)
        return add_number(column, field, values);
    if (column->format[0] == 'b')
        return add_bit(&column->data, index, values && ctfp_field_is_true(field, values));
    if (!ctfp_arrow_has_offsets(column))
        return add_members(column, field, values);
    return ctfp_arrow_add_offset(column) &&
           (!values || (column->child_count ? add_elements(column, field, values)
                                            : add_text(&column->data, ctfp_text_load(values))));
}

CTFP_MULTIVERSION(narrow,
                  (void *restrict to, const uint64_t *restrict values, size_t count, size_t width),
                  (to, values, count, width))
{
    for (size_t i = 0; width == 1 && i < count; i++)
        ((uint8_t *)to)[i] = (uint8_t)values[i];
    for (size_t i = 0; width == 2 && i < count; i++)
        ((uint16_t *)to)[i] = (uint16_t)values[i];
    for (size_t i = 0; width == 4 && i < count; i++)
        ((uint32_t *)to)[i] = (uint32_t)values[i];
    if (width == 8)
        memcpy(to, values, count * sizeof *values);
}

bool ctfp_arrow_add_words(struct ctfp_arrow_column *column, const struct ctfp_field *field,
                          const uint64_t *values, size_t count)
{
    if (!values || !is_plain_integer(column, field)) {
        bool good = true;
        for (size_t i = 0; good && i < count; i++)
            good = ctfp_arrow_add(column, field, values ? &values[i] : NULL);
        return good;
    }
    if (!ctfp_buffer_reserve(&column->data, count * column->width))
        return false;
    narrow(column->data.data + column->data.size, values, count, column->width);
    column->data.size += count * column->width;
    column->length += count;
    return true;
}

static bool bit_at(const struct ctfp_buffer *bits, size_t index)
{
    return bits->data[index / 8] >> index % 8 & 1;
}

bool ctfp_arrow_append(struct ctfp_arrow_column *column, const struct ctfp_arrow_column *more)
{
    size_t length = column->length, base = end_offset(column);
    bool good = true;
    for (size_t i = 0; good && i < CTFP_ITEM_COUNT(more->offsets, int32_t); i++)
        good = put_offset(column, base + (size_t)CTFP_ITEMS(more->offsets, int32_t)[i]);
    for (size_t i = 0; good && (column->null_count || more->null_count) && i < more->length; i++)
        good = add_validity(column, !more->null_count || bit_at(&more->validity, i));
    column->length = length + more->length;
    for (size_t i = 0; good && i < column->child_count; i++)
        good = ctfp_arrow_append(&column->children[i], &more->children[i]);
    if (column->format[0] != 'b')
        return good && (!more->data.size ||
                        ctfp_buffer_append(&column->data, more->data.data, more->data.size));
    for (size_t i = 0; good && i < more->length; i++)
        good = add_bit(&column->data, length + i, bit_at(&more->data, i));
    return good;
}
