/*
 * Finds the records that can be decoded in one step.
 *
 * For each event id, this follows the header's and the body's programs as far as the id alone
 * decides. If that reaches the end, with every field little-endian and at a known offset, the
 * record gets a shortcut. Nothing here depends on a particular layout.
 */
#include "decode/plan.h"

enum {
    LARGEST_ID = 0xffff,
    MOST_LEAVES = 128,
    WIDEST_BATCH = 8
};

struct walk {
    const struct ctfp_field *id_field;
    uint64_t id;
    uint32_t align;
    uint32_t steps;

    struct ctfp_shortcut shortcut;
    struct ctfp_leaf leaves[MOST_LEAVES];
    const struct ctfp_op *run; /* the latest, and where it starts */
    uint32_t run_offset;
};

static const struct ctfp_leaf *leaf_of(const struct ctfp_op *run, const struct ctfp_op *user)
{
    return &run->leaves[run->leaf_count - user->back];
}

static bool walk_run(struct walk *walk, const struct ctfp_op *run, bool keep_values)
{
    struct ctfp_shortcut *shortcut = &walk->shortcut;
    if (run->align > walk->align || shortcut->leaf_count + run->leaf_count > MOST_LEAVES)
        return false;
    walk->run = run;
    walk->run_offset = (uint32_t)ctfp_align_up(shortcut->bits, run->align);
    shortcut->bits = walk->run_offset + (uint32_t)run->amount;
    for (uint32_t i = 0; i < run->leaf_count; i++) {
        if (run->leaves[i].big_endian)
            return false;
        if (keep_values) {
            walk->leaves[shortcut->leaf_count] = run->leaves[i];
            walk->leaves[shortcut->leaf_count++].offset += walk->run_offset;
        }
    }
    return shortcut->bits < 1 << 24;
}

/* The index of the op after a header's op, or CTFP_NO_INDEX if the id does not decide it. */
static size_t walk_header_op(struct walk *walk, const struct ctfp_op *op, size_t next)
{
    switch (op->code) {
    case CTFP_OP_KEEP:
        return leaf_of(walk->run, op)->field == walk->id_field ? next : CTFP_NO_INDEX;
    case CTFP_OP_CLOCK:
        if (walk->shortcut.stamp_mask)
            return CTFP_NO_INDEX;
        walk->shortcut.stamp_mask = op->amount;
        walk->shortcut.stamp_offset = walk->run_offset + leaf_of(walk->run, op)->offset;
        return next;
    case CTFP_OP_CHOOSE: {
        size_t option = ctfp_ranges_find(&op->field->choices, walk->id, 0);
        bool is_decided = op->field->key == walk->id_field && option != CTFP_NO_INDEX;
        return is_decided ? op->options[option] : CTFP_NO_INDEX;
    }
    case CTFP_OP_JUMP:
        return op->target;
    default:
        return CTFP_NO_INDEX;
    }
}

static bool walk_program(struct walk *walk, const struct ctfp_op *program, bool is_header)
{
    for (size_t at = 0; at != CTFP_NO_INDEX && walk->steps++ < MOST_LEAVES;) {
        const struct ctfp_op *op = &program[at++];
        if (op->code == CTFP_OP_END)
            return true;
        if (op->code == CTFP_OP_RUN ? !walk_run(walk, op, !is_header) : !is_header)
            return false;
        if (op->code != CTFP_OP_RUN)
            at = walk_header_op(walk, op, at);
    }
    return false;
}

/* The id must be in the header's first run, so that it can be read before anything is known. */
static const struct ctfp_leaf *find_id(const struct ctfp_op *header)
{
    for (uint32_t i = 0; header->code == CTFP_OP_RUN && i < header->leaf_count; i++) {
        const struct ctfp_leaf *leaf = &header->leaves[i];
        if (leaf->field->role == CTFP_ROLE_EVENT_ID)
            return leaf->bits <= CTFP_BITS_IN_ONE_LOAD && !leaf->sign ? leaf : NULL;
    }
    return NULL;
}

static void keep(struct ctfp_arena *arena, struct ctfp_shortcuts *shortcuts, struct walk *walk)
{
    uint32_t count = walk->shortcut.leaf_count;
    size_t size = CTFP_MAX(count, (uint32_t)WIDEST_BATCH) * sizeof *walk->leaves;
    walk->shortcut.leaves = memcpy(ctfp_arena_alloc(arena, 1, size), walk->leaves, size);
    shortcuts->most_leaves = CTFP_MAX(shortcuts->most_leaves, count);
    shortcuts->batch_width = CTFP_MIN(shortcuts->most_leaves, (uint32_t)WIDEST_BATCH);
    for (uint32_t i = 0; i < count; i++)
        shortcuts->has_long_leaves |= walk->leaves[i].bits > CTFP_BITS_IN_ONE_LOAD;
}

void ctfp_plan_shortcuts(struct ctfp_arena *arena, struct ctfp_stream_plan *plan)
{
    const struct ctfp_stream_class *stream = plan->stream;
    const struct ctfp_leaf *id = find_id(plan->event_header);
    if (!id)
        return;
    /* The table stays in proportion to the classes, however sparse their ids. */
    uint64_t limit = CTFP_MIN(id->mask, CTFP_MIN(stream->event_count * 8 + 32, (size_t)LARGEST_ID));
    struct ctfp_shortcut *by_id = ctfp_arena_alloc(arena, (size_t)limit + 1, sizeof *by_id);
    struct ctfp_shortcuts *shortcuts = &plan->shortcuts;
    *shortcuts = (struct ctfp_shortcuts){
        .by_id = by_id,
        .count = (size_t)limit + 1,
        .id_mask = id->mask,
        .id_offset = id->offset,
        .id_end = id->offset + id->bits,
        .align = plan->event_header->align,
    };

    for (size_t i = 0; i < stream->event_count && stream->events[i].id <= limit; i++) {
        const struct ctfp_event_class *event = &stream->events[i];
        struct walk walk = {
            .id_field = id->field,
            .id = event->id,
            .align = shortcuts->align,
            .run = plan->event_header,
            .shortcut.event = event,
        };
        if (walk_program(&walk, plan->event_header, true) &&
            walk_program(&walk, plan->event_context, false) &&
            walk_program(&walk, plan->bodies[i], false)) {
            keep(arena, shortcuts, &walk);
            by_id[event->id] = walk.shortcut;
        }
    }
}
