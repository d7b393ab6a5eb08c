/*
 * Draws a run of boxes, 32 bits to a row, and lists them below.
 *
 *      0               8               16              24
 *     +---------+-----------------------------------------------------+
 *   0 |id       |timestamp                                            |
 *     +-+-------+-----------+-----------------------------------------+
 *  32 |a|target             |
 *     +-+-------------------+
 */
#include <inttypes.h>

#include "model/layout.h"

enum {
    ROW_BITS = 32,
    ROW_COLUMNS = 2 * ROW_BITS + 1,
    MOST_ROWS = 4, /* of one box; beyond that its middle is left out */
};

struct row {
    char text[ROW_COLUMNS + 1];
    size_t length;
};

/* The part of a box that lies in the row from bit `start`, in columns between its two edges. */
struct span {
    size_t left, right;
};

static struct span span_of(const struct ctfp_box *box, uint64_t start)
{
    uint64_t first = CTFP_MAX(box->first, start) - start;
    uint64_t end = CTFP_MIN(box->first + box->bits - start, (uint64_t)ROW_BITS);
    return (struct span){(size_t)(2 * first), (size_t)(2 * end)};
}

/* A box that is too narrow for its name, in the row where it starts, has a letter. */
static bool needs_key(const struct ctfp_box *box)
{
    struct span span = span_of(box, box->first - box->first % ROW_BITS);
    return box->field && strlen(box->name) >= span.right - span.left;
}

static const char *assign_keys(struct ctfp_arena *arena, const struct ctfp_box *boxes, size_t count)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char *keys = ctfp_arena_alloc(arena, count, 1);
    for (size_t i = 0, used = 0; i < count; i++)
        if (needs_key(&boxes[i]))
            keys[i] = letters[used++ % strlen(letters)];
    return keys;
}

static void put_box(struct row *row, const struct ctfp_box *box, char key, uint64_t start)
{
    struct span span = span_of(box, start);
    size_t room = span.right - span.left - 1;
    char *inside = memset(row->text + span.left + 1, box->field ? ' ' : '/', room);
    if (box->field && strlen(box->name) <= room)
        memcpy(inside, box->name, strlen(box->name));
    else if (key)
        *inside = key;
    if (box->first >= start)
        row->text[span.left] = '|';
    else
        row->text[span.left] = ':';
    row->text[span.right] = box->first + box->bits <= start + ROW_BITS ? '|' : ':';
    row->length = span.right + 1;
}

static bool has_edge(const struct row *row, size_t column)
{
    return column < row->length && (row->text[column] == '|' || row->text[column] == ':');
}

static void print_rule(struct ctfp_page *page, const struct row *above, const struct row *below)
{
    ctfp_print(page, "%8s", "");
    for (size_t i = 0; i < CTFP_MAX(above->length, below->length); i++)
        ctfp_print(page, "%c", has_edge(above, i) || has_edge(below, i) ? '+' : '-');
    ctfp_print(page, "\n");
}

static void print_rows(struct ctfp_page *page, const struct ctfp_box *boxes, size_t count,
                       const char *keys)
{
    struct row above = {0};
    ctfp_print(page, "%9s%-16d%-16d%-16d%d\n", "", 0, 8, 16, 24);
    size_t next = 0; /* the first box that is not finished */
    for (uint64_t start = 0; next < count; start += ROW_BITS) {
        uint64_t full_rows = (boxes[next].first + boxes[next].bits - start) / ROW_BITS;
        if (boxes[next].first < start && full_rows >= MOST_ROWS) {
            ctfp_print(page, "%7s :\n", "...");
            start += (full_rows - 1) * ROW_BITS;
        }
        struct row row = {0};
        for (size_t i = next; i < count && boxes[i].first < start + ROW_BITS; i++) {
            put_box(&row, &boxes[i], keys[i], start);
            next += boxes[i].first + boxes[i].bits <= start + ROW_BITS;
        }
        print_rule(page, &above, &row);
        ctfp_print(page, "%7" PRIu64 " %s\n", start, row.text);
        above = row;
    }
    print_rule(page, &above, &(struct row){0});
}

static void print_table(struct ctfp_page *page, const struct ctfp_box *boxes, size_t count,
                        const char *keys)
{
    int width = 0;
    for (size_t i = 0; i < count; i++)
        width = CTFP_MAX(width, (int)strlen(boxes[i].name));
    for (size_t i = 0; i < count; i++) {
        const struct ctfp_box *box = &boxes[i];
        const char *range = ctfp_format(page->arena, "[%" PRIu64 ":%" PRIu64 "]",
                                        box->first + box->bits - 1, box->first);
        ctfp_print(page, "%18s %5" PRIu64 "  %c %-*s  %s\n", range, box->bits,
                   keys[i] ? keys[i] : ' ', width, box->name, box->kind);
    }
}

void ctfp_draw_boxes(struct ctfp_page *page, const struct ctfp_box *boxes, size_t count)
{
    if (count == 0)
        return;
    const char *keys = assign_keys(page->arena, boxes, count);
    print_rows(page, boxes, count, keys);
    print_table(page, boxes, count, keys);
}
