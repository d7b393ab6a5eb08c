#include "output/display.h"

#include <inttypes.h>

#include "base/limits.h"
#include "model/display.h"
#include "output/numbers.h"

enum {
    TIME_WIDTH = 20
};

static const uint64_t fs_a_second = 1000000000000000;

_Static_assert((int)CTFP_OUT_BYTES >= (int)CTFP_MAX_NUMBER_BITS, "a number in binary must fit");

/* Some text, and then a conversion unless its letter is 0. */
struct piece {
    const char *text;
    size_t size;
    struct ctfp_conversion conversion;
    const struct ctfp_field *field;
};

struct ctfp_display {
    struct piece *pieces;
    size_t count;
    struct ctfp_clock clock; /* from 0, whatever wall-clock time a capture has given it */
    int unit, precision;
    uint64_t start_fs;
};

static const struct ctfp_env_entry *find(struct ctfp_displays *displays,
                                         const struct ctfp_model *model, const char *key,
                                         const char *name)
{
    struct ctfp_map *env = &displays->env;
    if (!ctfp_map_add(env, displays->arena, &model->env, "", env))
        for (size_t i = 0; i < model->env_count; i++)
            ctfp_map_add(env, displays->arena, model, model->env[i].name, &model->env[i]);
    return ctfp_map_get(env, model, ctfp_arena_join(displays->arena, key, name, ""));
}

const char *ctfp_display_format(struct ctfp_displays *displays,
                                const struct ctfp_event_class *class)
{
    const struct ctfp_env_entry *entry =
        find(displays, class->stream->model, CTFP_DISPLAY_FORMAT, class->name);
    return entry ? entry->text : NULL;
}

static bool take_timescale(struct ctfp_displays *displays, const struct ctfp_event_class *class,
                           struct ctfp_display *display)
{
    const struct ctfp_model *model = class->stream->model;
    const struct ctfp_env_entry *unit = find(displays, model, CTFP_DISPLAY_UNIT, class->name);
    const struct ctfp_env_entry *precision = find(displays, model, CTFP_DISPLAY_PRECISION, "");
    const struct ctfp_env_entry *start = find(displays, model, CTFP_DISPLAY_START, "");
    if (!unit || !precision || !class->stream->clock || unit->number > 0 ||
        precision->number > unit->number || precision->number < CTFP_FINEST_TIME)
        return false;
    ctfp_clock_init(&display->clock, class->stream->clock->frequency, 0, 0, false);
    display->unit = (int)unit->number;
    display->precision = (int)precision->number;
    display->start_fs = start ? (uint64_t)start->number : 0;
    return true;
}

/* False unless the format and the fields agree. */
static bool compile(struct ctfp_displays *displays, const struct ctfp_event_class *class,
                    const char *at, struct ctfp_display *display)
{
    size_t fields = class->payload ? class->payload->child_count : 0;
    size_t used = 0;
    while (*at) {
        struct piece *piece = CTFP_PUSH(displays->arena, display->pieces, display->count);
        *piece = (struct piece){.text = at, .size = strcspn(at, "%")};
        at += piece->size;
        if (!*at || at[1] == '%') {
            piece->size += *at != '\0';
            at += *at ? 2 : 0;
            continue;
        }
        at = ctfp_read_conversion(at + 1, &piece->conversion);
        char letter = piece->conversion.letter;
        bool has_field = piece->conversion.operand == CTFP_OPERAND_FIELD;
        if (!letter || !strchr(has_field ? "dhobcst" : "dt", letter) ||
            ((!has_field || letter == 't') && !take_timescale(displays, class, display)))
            return false;
        if (!has_field)
            continue;
        if (used == fields || class->payload->children[used].kind != CTFP_INTEGER)
            return false;
        piece->field = &class->payload->children[used++];
    }
    return used == fields;
}

const struct ctfp_display *ctfp_display_new(struct ctfp_displays *displays,
                                            const struct ctfp_event_class *class)
{
    const char *format = ctfp_display_format(displays, class);
    struct ctfp_display *display = CTFP_NEW(displays->arena, struct ctfp_display);
    return format && compile(displays, class, format, display) ? display : NULL;
}

static void put_text(struct ctfp_out *out, const char *text, size_t size)
{
    if (!(out->flags & CTFP_PRINT_TERMINAL)) {
        ctfp_out_bytes(out, text, size);
        return;
    }
    for (const char *end = text + size; text < end;) {
        const char *stop = text;
        while (stop < end && *stop != '\n' && *stop != '\t')
            stop++;
        ctfp_out_printable(out, text, (size_t)(stop - text));
        text = stop + (stop < end);
        ctfp_out_bytes(out, stop, (size_t)(text - stop));
    }
}

/* What a conversion has made, and how it is to be padded. */
struct cell {
    const char *sign, *text;
    size_t size;
    size_t usual_width;
    char filler;
};

static void put_filler(struct ctfp_out *out, char filler, size_t count)
{
    while (count--)
        ctfp_out_bytes(out, &filler, 1);
}

static void put_cell(struct ctfp_out *out, const struct ctfp_conversion *conversion,
                     struct cell cell)
{
    size_t width = conversion->width != CTFP_NO_WIDTH ? (size_t)conversion->width
                   : conversion->has_zero             ? 0
                                                      : cell.usual_width;
    size_t size = strlen(cell.sign) + cell.size;
    size_t spare = width > size ? width - size : 0;
    bool has_zeros = conversion->has_zero && !conversion->is_left && cell.filler == '0';
    put_filler(out, ' ', conversion->is_left || has_zeros ? 0 : spare);
    ctfp_out_text(out, cell.sign);
    put_filler(out, '0', has_zeros ? spare : 0);
    put_text(out, cell.text, cell.size);
    put_filler(out, ' ', conversion->is_left ? spare : 0);
}

static struct cell cell_of(const struct ctfp_out *scratch, size_t usual_width)
{
    return (struct cell){"", scratch->bytes, (size_t)(scratch->at - scratch->bytes), usual_width,
                         '0'};
}

static void drop_leading(struct cell *cell, char character, size_t least_size)
{
    for (; cell->size > least_size && *cell->text == character; cell->size--)
        cell->text++;
}

/* Its digits, from the seconds down to that power of ten. */
static void write_time(struct ctfp_out *scratch, const struct ctfp_display *display,
                       uint64_t cycles, int exponent)
{
    uint64_t step = 1;
    for (int i = CTFP_FINEST_TIME; i < exponent; i++)
        step *= 10;
    int64_t seconds;
    uint64_t fs = ctfp_clock_fraction(&display->clock, cycles, fs_a_second, &seconds) +
                  display->start_fs % fs_a_second + step / 2;
    ctfp_out_print(scratch, "%" PRIu64 "%015" PRIu64,
                   (uint64_t)seconds + display->start_fs / fs_a_second + fs / fs_a_second,
                   fs % fs_a_second);
    scratch->at -= exponent - CTFP_FINEST_TIME;
}

/* Enough for the type's largest value: log10(2) is 0.30103. */
static size_t decimal_width(const struct ctfp_field *field)
{
    return ((size_t)(field->bits - field->is_signed) * 30103 + 99999) / 100000 + field->is_signed;
}

static struct cell decimal_cell(struct ctfp_out *scratch, const struct ctfp_display *display,
                                const struct piece *piece, uint64_t cycles, const uint64_t *words)
{
    const struct ctfp_conversion *conversion = &piece->conversion;
    int exponent =
        conversion->operand == CTFP_OPERAND_REALTIME ? display->precision : display->unit;
    if (piece->field)
        ctfp_out_decimal(scratch, piece->field, words);
    else
        write_time(scratch, display, cycles, exponent);
    if (conversion->letter == 't')
        put_filler(scratch, '0', (size_t)(exponent - display->precision));

    bool is_number = piece->field && conversion->letter == 'd';
    struct cell cell = cell_of(scratch, is_number ? decimal_width(piece->field) : TIME_WIDTH);
    drop_leading(&cell, '0', 1);
    if (conversion->letter == 'd') {
        cell.sign = *cell.text == '-' ? "-" : conversion->has_plus ? "+" : "";
        drop_leading(&cell, '-', 1);
    }
    return cell;
}

/* Each `step` bits make a digit, or a character if that is 8. */
static struct cell digits_cell(struct ctfp_out *scratch, unsigned bits, const uint64_t *words,
                               unsigned step)
{
    for (unsigned digit = (bits + step - 1) / step; digit--;) {
        uint64_t value = ctfp_word_bits(words, digit * step, CTFP_MIN(step, bits - digit * step));
        *scratch->at++ = (char)(step == 8 ? (char)value : "0123456789abcdef"[value]);
    }
    return cell_of(scratch, 0);
}

static struct cell string_cell(struct ctfp_out *scratch, unsigned bits, const uint64_t *words)
{
    struct cell cell = digits_cell(scratch, bits, words, 8);
    cell.usual_width = cell.size;
    cell.filler = ' ';
    drop_leading(&cell, '\0', 0);
    for (char *at = scratch->bytes; at < scratch->at; at++)
        if (!*at)
            *at = ' ';
    return cell;
}

static struct cell make_cell(struct ctfp_out *scratch, const struct ctfp_display *display,
                             const struct piece *piece, uint64_t cycles, const uint64_t *words)
{
    const struct ctfp_conversion *conversion = &piece->conversion;
    char letter = conversion->letter;
    ctfp_out_start(scratch, 0, NULL, NULL);
    if (!piece->field || letter == 'd' || letter == 't')
        return decimal_cell(scratch, display, piece, cycles, words);
    if (letter == 's')
        return string_cell(scratch, piece->field->bits, words);
    if (letter == 'c')
        return digits_cell(scratch, 8, words, 8);
    struct cell cell = digits_cell(scratch, piece->field->bits, words,
                                   letter == 'h'   ? 4
                                   : letter == 'o' ? 3
                                                   : 1);
    if (conversion->has_zero && (conversion->width == CTFP_NO_WIDTH || conversion->is_left))
        drop_leading(&cell, '0', 1);
    return cell;
}

void ctfp_out_display(struct ctfp_out *out, struct ctfp_displays *displays,
                      const struct ctfp_display *display, const struct ctfp_event *event)
{
    const uint64_t *words = display->count ? ctfp_scope_values(event, CTFP_SCOPE_PAYLOAD) : NULL;
    for (size_t i = 0; i < display->count; i++) {
        const struct piece *piece = &display->pieces[i];
        put_text(out, piece->text, piece->size);
        if (piece->conversion.letter)
            put_cell(out, &piece->conversion,
                     make_cell(&displays->scratch, display, piece, event->cycles, words));
        if (piece->field)
            words = ctfp_field_skip(piece->field, words);
    }
}
