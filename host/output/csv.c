/* The csv format, after RFC 4180: a row an event, and a column for each name of a field. */
#include <stdlib.h>

#include "base/map.h"
#include "output/format.h"
#include "output/json.h"
#include "output/numbers.h"
#include "output/times.h"
#include "query/columns.h"

struct cell {
    size_t column;
    struct ctfp_path path;
    const struct ctfp_step *json; /* for an array */
};

struct row {
    struct ctfp_body
        body; /* from its name to its last comma; it has steps if all is at fixed places */
    struct cell *cells; /* by column */
    size_t count;
};

struct csv {
    struct row *rows; /* by class index */
    size_t column_count;
    bool has_instances; /* and so a last column for them */
    unsigned run;
    struct ctfp_time_pattern times;
};

/* A spreadsheet takes a cell that starts with one of these, even after spaces, for a formula. */
static bool starts_formula(char first)
{
    return first == '=' || first == '+' || first == '-' || first == '@';
}

struct quoted_cell {
    struct ctfp_out *out;
    enum {
        WITHIN,
        AT_SPLIT,
        SPACES_AFTER_SPLIT
    } place;
};

/*
 * Doubles each quote. A spreadsheet that splits on semicolons does not see that the cell is quoted,
 * so it starts another after a semicolon or a line feed, and that must not be a formula either.
 * Prose such as "done; -5 left" stays as it is.
 */
static bool quote(void *context, const char *bytes, size_t size)
{
    struct quoted_cell *cell = context;
    const char *start = bytes;
    for (const char *at = bytes; at < bytes + size; at++) {
        bool is_formula = cell->place == AT_SPLIT ? starts_formula(*at)
                                                  : cell->place == SPACES_AFTER_SPLIT && *at == '=';
        if (is_formula || *at == '"') {
            ctfp_out_bytes(cell->out, start, (size_t)(at - start));
            ctfp_out_text(cell->out, is_formula ? "'" : "\"");
            start = at;
        }
        if (*at == ';' || *at == '\n')
            cell->place = AT_SPLIT;
        else if (*at != '"')
            cell->place = *at == ' ' && cell->place != WITHIN ? SPACES_AFTER_SPLIT : WITHIN;
    }
    ctfp_out_bytes(cell->out, start, (size_t)(bytes + size - start));
    return true;
}

static bool is_plain(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] <= ' ' || text[i] > '~' || strchr("\",;", text[i]))
            return false;
    return true;
}

static bool is_like_formula(const char *text, size_t size)
{
    size_t at = 0;
    while (at < size && (text[at] == ' ' || text[at] == '\n'))
        at++;
    return at < size && starts_formula(text[at]);
}

/* `mark` is ours, and goes in front. Line feeds stay, and other controls are escaped. */
static void out_text(struct ctfp_out *out, const char *mark, const char *text, size_t size)
{
    if (!*mark && is_like_formula(text, size))
        mark = "'";
    if (!*mark && is_plain(text, size)) {
        ctfp_out_bytes(out, text, size);
        return;
    }
    ctfp_out_text(out, "\"");
    ctfp_out_text(out, mark);
    struct ctfp_out inner;
    struct quoted_cell quoted = {out, WITHIN};
    ctfp_out_start(&inner, 0, quote, &quoted);
    for (const char *end; (end = memchr(text, '\n', size)); text = end + 1) {
        ctfp_out_printable(&inner, text, (size_t)(end - text));
        ctfp_out_text(&inner, "\n");
        size -= (size_t)(end + 1 - text);
    }
    ctfp_out_printable(&inner, text, size);
    ctfp_out_flush(&inner);
    ctfp_out_text(out, "\"");
}

static int by_column(const void *left, const void *right)
{
    const struct cell *a = left;
    const struct cell *b = right;
    return (a->column > b->column) - (a->column < b->column);
}

static bool is_fixed_column(const struct csv *csv, const char *name)
{
    return !strcmp(name, "cycles") || !strcmp(name, "ns") || !strcmp(name, "stream") ||
           !strcmp(name, "name") || (csv->has_instances && !strcmp(name, "instance"));
}

/* A column is named in the header when it is first met. */
static size_t column_for(struct ctfp_print *print, struct ctfp_map *columns, const char *name)
{
    static const char prefix[] = "fields.";
    struct csv *csv = print->state;
    size_t *column = CTFP_NEW(&print->arena, size_t);
    const size_t *known = ctfp_map_add(columns, &print->arena, NULL, name, column);
    if (known)
        return *known;
    if (is_fixed_column(csv, name))
        name = ctfp_arena_join(&print->arena, prefix, name, "");
    else if (strncmp(name, prefix, strlen(prefix)) == 0 &&
             is_fixed_column(csv, name + strlen(prefix)))
        name = ctfp_arena_join(&print->arena, name, "'", "");
    ctfp_out_text(&print->out, ",");
    out_text(&print->out, "", name, strlen(name));
    return *column = csv->column_count++;
}

static struct row make_row(struct ctfp_print *print, struct ctfp_map *names,
                           const struct ctfp_event_class *class)
{
    struct ctfp_columns columns = ctfp_columns_of(&print->arena, class, 0);
    struct row row = {.cells = ctfp_arena_alloc(&print->arena, columns.count, sizeof *row.cells),
                      .count = columns.count};
    for (size_t i = 0; i < columns.count; i++) {
        struct cell *cell = &row.cells[i];
        *cell = (struct cell){column_for(print, names, columns.items[i].name),
                              columns.items[i].path, NULL};
        if (cell->path.field->kind == CTFP_ARRAY) {
            struct ctfp_builder builder = ctfp_template_start(&print->arena, 0);
            ctfp_add_json_field(&builder, cell->path.field);
            cell->json = ctfp_template_finish(&builder);
        }
    }
    qsort(row.cells, row.count, sizeof *row.cells, by_column);
    return row;
}

static void begin(struct ctfp_print *print)
{
    struct csv *csv = print->state;
    const struct ctfp_catalog *catalog = print->catalog;
    csv->run = 1;
    for (size_t i = 0; i < print->stream_count; i++)
        csv->has_instances |= print->streams[i].instance != 0;

    struct ctfp_map names = {0};
    csv->rows = ctfp_arena_alloc(&print->arena, catalog->count, sizeof *csv->rows);
    ctfp_out_text(&print->out, "cycles,ns,stream,name");
    for (size_t i = 0; i < catalog->count; i++)
        if (ctfp_may_appear(catalog, i))
            csv->rows[i] = make_row(print, &names, catalog->classes[i]);
    ctfp_out_text(&print->out, csv->has_instances ? ",instance\r\n" : "\r\n");
}

/* Any but an array. */
static void out_value(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *values)
{
    bool is_named = field->enumeration && field->form != CTFP_FORM_BIT_MAP;
    size_t label = is_named ? ctfp_field_label(field, values, 0) : CTFP_NO_INDEX;
    if (label != CTFP_NO_INDEX) {
        out_text(out, "", field->enumeration->labels[label],
                 strlen(field->enumeration->labels[label]));
    } else if (field->kind == CTFP_INTEGER) {
        ctfp_out_decimal(out, field, values);
    } else if (field->kind == CTFP_FLOAT) {
        struct ctfp_float_parts parts = ctfp_float_split(field, values);
        const char *special = !parts.fraction_is_zero ? "NaN"
                              : parts.negative        ? "-Infinity"
                                                      : "Infinity";
        if (parts.is_finite)
            ctfp_out_float(out, field, values, true);
        else
            out_text(out, "", special, strlen(special));
    } else {
        struct ctfp_text text = ctfp_text_load(values);
        out_text(out, "", text.bytes, text.length);
    }
}

static void out_array(struct ctfp_out *out, const struct ctfp_step *json, const uint64_t *values)
{
    struct ctfp_out inner;
    struct quoted_cell quoted = {out, WITHIN};
    ctfp_out_start(&inner, 0, quote, &quoted);
    ctfp_out_text(out, "\"");
    ctfp_template_print(&inner, json, values);
    ctfp_out_flush(&inner);
    ctfp_out_text(out, "\"");
}

static void add_commas(struct ctfp_builder *builder, size_t count)
{
    while (count--)
        ctfp_add_text(builder, ",");
}

/* A row of numbers at fixed places is one template. */
static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *class)
{
    const struct csv *csv = print->state;
    struct row *row = &csv->rows[class->index];
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i].path.offset > INT32_MAX || !row->cells[i].path.field->bits)
            return row;
    size_t length = strlen(class->name), commas = 0, offset = 0;
    if (!is_plain(class->name, length) || is_like_formula(class->name, length))
        return row;
    struct ctfp_builder builder = ctfp_template_start(&print->arena, 0);
    ctfp_add_text(&builder, class->name);
    for (size_t i = 0; i < row->count; i++) {
        const struct ctfp_path *path = &row->cells[i].path;
        ctfp_add_move(&builder, (int32_t)path->offset - (int32_t)offset);
        add_commas(&builder, row->cells[i].column + 1 - commas);
        if (path->field->enumeration)
            ctfp_add_labelled(&builder, out_value, path->field);
        else if (path->field->kind == CTFP_FLOAT)
            ctfp_add_call(&builder, out_value, path->field);
        else
            ctfp_add_decimal(&builder, path->field);
        commas = row->cells[i].column + 1;
        offset = path->offset + ctfp_words_for(path->field->bits);
    }
    add_commas(&builder, csv->column_count - commas);
    row->body.steps = ctfp_template_finish(&builder);
    return row;
}

static void out_commas(struct ctfp_out *out, size_t count)
{
    static const char commas[] = ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,";
    for (size_t piece; count; count -= piece) {
        piece = CTFP_MIN(count, sizeof commas - 1);
        out->at = (char *)memcpy(ctfp_out_room(out), commas, sizeof commas) + piece;
    }
}

/* An instance that came too late to get its column goes beside the stream. */
CTFP_INLINE char *put_stream(char *at, const struct csv *csv, uint64_t stream, uint64_t instance)
{
    at = ctfp_put_small(CTFP_PUT(at, ","), stream);
    if (instance && !csv->has_instances)
        at = ctfp_put_unsigned(CTFP_PUT(at, " instance "), instance);
    return CTFP_PUT(at, ",");
}

CTFP_INLINE char *put_end(char *at, const struct csv *csv, uint64_t instance)
{
    if (csv->has_instances)
        at = ctfp_put_unsigned(CTFP_PUT(at, ","), instance);
    return CTFP_PUT(at, "\r\n");
}

/* A row that is no event has a name in brackets, and no fields. */
static void out_remark(struct ctfp_print *print, struct ctfp_loss_edge when, uint64_t stream,
                       uint64_t instance, const char *mark, const char *text)
{
    const struct csv *csv = print->state;
    struct ctfp_out *out = &print->out;
    char *at = ctfp_out_room(out);
    at = CTFP_PUT(when.known ? ctfp_put_unsigned(at, when.cycles) : at, ",");
    out->at =
        put_stream(when.known ? ctfp_put_nanoseconds(at, when.time) : at, csv, stream, instance);
    out_text(out, mark, text, strlen(text));
    out_commas(out, csv->column_count);
    out->at = put_end(ctfp_out_room(out), csv, instance);
}

static void print_body(struct ctfp_print *print, const struct ctfp_body *body,
                       const struct ctfp_event *event)
{
    const struct row *row = (const struct row *)body;
    const struct csv *csv = print->state;
    struct ctfp_out *out = &print->out;
    out_text(out, event->origin->trust == CTFP_SALVAGED ? "(salvaged) " : "", event->class->name,
             strlen(event->class->name));
    size_t commas = 0;
    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    for (size_t i = 0; i < row->count; i++) {
        const struct cell *cell = &row->cells[i];
        const uint64_t *values = ctfp_path_follow_on(&cell->path, event, &trail);
        out_commas(out, cell->column + 1 - commas);
        commas = cell->column + 1;
        if (values && cell->json)
            out_array(out, cell->json, values);
        else if (values)
            out_value(out, cell->path.field, values);
    }
    out_commas(out, csv->column_count - commas);
}

CTFP_INLINE void print_lines(struct ctfp_print *print, const struct ctfp_batch batch,
                             const char *bodies)
{
    struct csv *csv = print->state;
    const struct ctfp_stream_class *stream = batch.records->event->stream;
    uint64_t instance = batch.origin.stream_instance;
    if (batch.origin.run != csv->run) {
        char number[32];
        csv->run = batch.origin.run;
        *ctfp_put_unsigned(number, csv->run) = '\0';
        out_remark(print, (struct ctfp_loss_edge){0}, stream->id, instance, "(run) ", number);
    }

    struct ctfp_out *out = &print->out;
    ctfp_time_pattern_enter(&csv->times, stream->clock);
    char *at = out->at;
    for (size_t i = 0; i < batch.count; i++) {
        const struct ctfp_record *record = &batch.records[i];
        const struct ctfp_body *body = bodies ? NULL : ctfp_prepared(print, record->event);
        if (CTFP_UNLIKELY(!bodies && !body))
            break;
        at = ctfp_out_room_at(out, at);
        at = ctfp_put_cycles_and_ns(at, &csv->times, stream->clock, record->cycles, ",", ",");
        at = put_stream(at, csv, stream->id, instance);
        if (bodies) {
            at = ctfp_copy_body(out, at, ctfp_record_body(bodies, record));
        } else if (body->steps && batch.origin.trust != CTFP_SALVAGED) {
            at = ctfp_template_put(out, at, body->steps, batch.values + record->first_value);
        } else {
            struct ctfp_event event = ctfp_batch_event(&batch, i);
            out->at = at;
            print_body(print, body, &event);
            at = out->at;
        }
        at = put_end(ctfp_out_room_at(out, at), csv, instance);
    }
    out->at = at;
}

CTFP_PRINT_BATCH(print_batch, print_lines)

static void print_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    out_remark(print, loss->begin, loss->stream, loss->stream_instance, "(loss) ", loss->cause);
}

const struct ctfp_format ctfp_csv_format = {
    .name = "csv",
    .state_size = sizeof(struct csv),
    .has_bodies = true,
    .begin = begin,
    .prepare = prepare,
    .print = print_batch,
    .print_body = print_body,
    .loss = print_loss,
};
