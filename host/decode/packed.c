/*
 * An event's offset is known only from the id of the one before, so a walk through one packet
 * mostly waits for loads. Several packets are walked in step, to fill that time.
 */
#include "decode/packed.h"

#include "base/vectors.h"

enum {
    MOST_EVENTS = 1 << 18, /* that one call may have to make room for */
    NO_WINDOW = 1 << 30,
};

/* From before this, the clock cannot overflow in steps that a walk takes. */
#define LATEST_BEGIN ctfp_mask(63)

void ctfp_packed_free(struct ctfp_packed *packed)
{
    ctfp_buffer_free(&packed->event_room);
    ctfp_buffer_free(&packed->group_room);
    ctfp_buffer_free(&packed->member_room);
    ctfp_buffer_free(&packed->tallies);
}

void ctfp_packed_start(struct ctfp_packed *packed, const struct ctfp_stream_plan *plan,
                       const uint8_t *data)
{
    packed->plan = plan;
    packed->data = data;
    packed->count = packed->group_count = 0;
}

struct cursor {
    uint64_t position, end, clock;
    struct ctfp_packed_event *event;
};

CTFP_INLINE uint64_t peek_leaf(const struct ctfp_leaf *leaf, const uint8_t *data, uint64_t start,
                               enum ctfp_walk_form form)
{
    return form == CTFP_WALK_ANY ? ctfp_peek_bits(data, start + leaf->offset)
                                 : ctfp_peek_bits(data, start) >> leaf->offset;
}

/* Returns the step in time, if it can be too long. There is no branch, since ids come in no order
 * that can be foreseen. */
CTFP_INLINE uint64_t take_event(const struct ctfp_walk *walk, const uint8_t *data,
                                struct cursor *cursor, size_t index, enum ctfp_walk_form form)
{
    uint64_t start = cursor->position;
    uint64_t key =
        ctfp_peek_bits(data, start + (form == CTFP_WALK_ANY ? walk->id.offset : 0)) & walk->id.mask;
    if (form != CTFP_WALK_ONE_ID) {
        uint64_t second = peek_leaf(&walk->second_id, data, start, form) & walk->second_id.mask;
        uint64_t escapes = -(uint64_t)(key == walk->escape_id);
        key = form == CTFP_WALK_ANY ? CTFP_MIN(key, walk->first_escaped - 1) : key;
        second = form == CTFP_WALK_ANY ? CTFP_MIN(second, walk->escaped_count) : second;
        key ^= (key ^ (walk->first_escaped + second)) & escapes;
    }
    uint64_t step = (peek_leaf(&walk->stamp, data, start, form) - cursor->clock) & walk->stamp.mask;
    const struct ctfp_stride *stride = &walk->strides[key];
    cursor->clock += step;
    cursor->position += stride->bits;
    cursor->event[index] = (struct ctfp_packed_event){cursor->clock, (uint32_t)start, stride->key};
    return form == CTFP_WALK_ANY ? step : 0;
}

CTFP_INLINE bool is_over(const struct cursor *cursor)
{
    return cursor->position >= cursor->end;
}

CTFP_INLINE void put_back(struct cursor *place, struct cursor cursor, size_t count)
{
    place->position = cursor.position;
    place->clock = cursor.clock;
    place->event = cursor.event + count;
}

/*
 * Returns all the bits that any step in time had. Where a packet ends, the next takes its place; or
 * else one that is still under way, which is then walked twice over.
 */
CTFP_INLINE uint64_t walk_packets(const struct ctfp_walk *given, const uint8_t *data,
                                  struct cursor *next, const struct cursor *end,
                                  enum ctfp_walk_form form)
{
    const struct ctfp_walk walk = *given;
    struct cursor none = {0}, *walked[CTFP_PACKETS_IN_STEP] = {&none, &none, &none, &none};
    for (uint64_t steps = 0;;) {
        struct cursor *any = NULL;
        for (size_t i = 0; i < CTFP_PACKETS_IN_STEP; i++) {
            while (is_over(walked[i]) && next < end)
                walked[i] = next++;
            any = is_over(walked[i]) ? any : walked[i];
        }
        if (!any)
            return steps;
        for (size_t i = 0; i < CTFP_PACKETS_IN_STEP; i++)
            walked[i] = is_over(walked[i]) ? any : walked[i];

        struct cursor a = *walked[0], b = *walked[1], c = *walked[2], d = *walked[3];
        size_t count = 0;
        do {
            steps |= take_event(&walk, data, &a, count, form);
            steps |= take_event(&walk, data, &b, count, form);
            steps |= take_event(&walk, data, &c, count, form);
            steps |= take_event(&walk, data, &d, count, form);
            count++;
        } while (!is_over(&a) && !is_over(&b) && !is_over(&c) && !is_over(&d));
        put_back(walked[0], a, count);
        put_back(walked[1], b, count);
        put_back(walked[2], c, count);
        put_back(walked[3], d, count);
    }
}

CTFP_MULTIVERSION(walk_in_step,
                  (const struct ctfp_walk *walk, const uint8_t *data, struct cursor *cursors,
                   size_t count, uint64_t *steps),
                  (walk, data, cursors, count, steps))
{
    if (walk->form == CTFP_WALK_ONE_ID)
        *steps = walk_packets(walk, data, cursors, cursors + count, CTFP_WALK_ONE_ID);
    else if (walk->form == CTFP_WALK_TWO_IDS)
        *steps = walk_packets(walk, data, cursors, cursors + count, CTFP_WALK_TWO_IDS);
    else
        *steps = walk_packets(walk, data, cursors, cursors + count, CTFP_WALK_ANY);
}

/* An id with no fixed layout has led far past the end. */
static bool ends_well(const struct cursor *cursor, const struct ctfp_content *packet, size_t count)
{
    if (count == 0)
        return packet->from == packet->to || cursor->position == packet->to;
    return cursor->clock <= packet->latest && packet->begin <= LATEST_BEGIN &&
           (cursor->position == packet->to ||
            cursor->position - cursor->event[-1].key.padding == packet->to);
}

bool ctfp_packed_list(struct ctfp_packed *packed, const struct ctfp_content *packets, size_t count,
                      uint32_t *ends)
{
    const struct ctfp_shortcuts *shortcuts = &packed->plan->shortcuts;
    size_t firsts[CTFP_MOST_LISTED + 1];
    firsts[0] = packed->count;
    if (!shortcuts->walk.strides)
        return false;
    for (size_t i = 0; i < count; i++)
        firsts[i + 1] =
            firsts[i] + (packets[i].to - packets[i].from) / shortcuts->walk.least_stride + 1;
    /* One more comes before the first, to hold the padding after it. */
    if (firsts[count] - firsts[0] > MOST_EVENTS ||
        !ctfp_buffer_reserve(&packed->event_room, (1 + firsts[count]) * sizeof *packed->events))
        return false;
    struct ctfp_packed_event *events = CTFP_ITEMS(packed->event_room, struct ctfp_packed_event) + 1;
    packed->events = events;

    struct cursor cursors[CTFP_MOST_LISTED];
    for (size_t i = 0; i < count; i++) {
        uint64_t origin = (uint64_t)packets[i].offset * 8;
        cursors[i] =
            (struct cursor){origin + ctfp_align_up(packets[i].from - origin, shortcuts->align),
                            packets[i].to, packets[i].begin, events + firsts[i]};
    }
    uint64_t steps;
    walk_in_step(&shortcuts->walk, packed->data, cursors, count, &steps);
    bool is_good = steps <= shortcuts->walk.longest_step;
    for (size_t i = 0; i < count; i++)
        is_good &=
            ends_well(&cursors[i], &packets[i], (size_t)(cursors[i].event - (events + firsts[i])));

    for (size_t i = 0; i < count && is_good; i++) {
        size_t listed = (size_t)(cursors[i].event - (events + firsts[i]));
        struct ctfp_packed_event *first = events + packed->count;
        memmove(first, events + firsts[i], listed * sizeof *events);
        if (listed)
            first[-1].key.padding = (uint16_t)(first->start - packets[i].from);
        packed->count += listed;
        ends[i] = (uint32_t)packed->count;
    }
    return is_good;
}

/* Each half of the events has its own tally, so that a run of one class is not one long wait. */
struct tally {
    uint32_t halves[2];
};

bool ctfp_packed_group(struct ctfp_packed *packed)
{
    const struct ctfp_shortcuts *shortcuts = &packed->plan->shortcuts;
    size_t key_count = shortcuts->walk.key_count;
    if (!ctfp_buffer_reserve(&packed->tallies, key_count * sizeof(struct tally)) ||
        !ctfp_buffer_reserve(&packed->group_room, key_count * sizeof *packed->groups) ||
        !ctfp_buffer_reserve(&packed->member_room, packed->count * sizeof(uint32_t)))
        return false;
    struct tally *tallies = memset(packed->tallies.data, 0, key_count * sizeof *tallies);
    const struct ctfp_packed_event *events = packed->events;
    size_t half = packed->count / 2;
#pragma GCC unroll 4
    for (size_t i = 0; i < half; i++) {
        tallies[events[i].key.index].halves[0]++;
        tallies[events[half + i].key.index].halves[1]++;
    }
    if (packed->count % 2)
        tallies[events[2 * half].key.index].halves[1]++;

    packed->groups = CTFP_ITEMS(packed->group_room, struct ctfp_event_group);
    packed->group_count = 0;
    for (uint32_t key = 0, first = 0; key < key_count; key++) {
        uint32_t count = tallies[key].halves[0] + tallies[key].halves[1];
        if (count)
            packed->groups[packed->group_count++] =
                (struct ctfp_event_group){ctfp_shortcut_of(shortcuts, key), NULL, count};
        tallies[key] = (struct tally){{first, first + tallies[key].halves[0]}};
        first += count;
    }
    return true;
}

void ctfp_packed_sort(struct ctfp_packed *packed)
{
    if (packed->group_count == 0 || packed->groups->members)
        return;
    uint32_t *members = CTFP_ITEMS(packed->member_room, uint32_t);
    struct tally *next = CTFP_ITEMS(packed->tallies, struct tally);
    const struct ctfp_packed_event *events = packed->events;
    uint32_t half = (uint32_t)packed->count / 2;
#pragma GCC unroll 2
    for (uint32_t i = 0; i < half; i++) {
        members[next[events[i].key.index].halves[0]++] = i;
        members[next[events[half + i].key.index].halves[1]++] = half + i;
    }
    if (packed->count % 2)
        members[next[events[2 * half].key.index].halves[1]] = 2 * half;
    for (size_t i = 0; i < packed->group_count; members += packed->groups[i++].count)
        packed->groups[i].members = members;
}

bool ctfp_packed_pick(struct ctfp_packed *packed, size_t key)
{
    if (!ctfp_buffer_reserve(&packed->group_room, sizeof *packed->groups) ||
        !ctfp_buffer_reserve(&packed->member_room, packed->count * sizeof(uint32_t)))
        return false;
    uint32_t *members = CTFP_ITEMS(packed->member_room, uint32_t);
    const struct ctfp_packed_event *event = packed->events, *end = event + packed->count;
    size_t count = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; event != end; event++, i++) {
        members[count] = i;
        count += event->key.index == key;
    }
    packed->groups = CTFP_ITEMS(packed->group_room, struct ctfp_event_group);
    *packed->groups =
        (struct ctfp_event_group){ctfp_shortcut_of(&packed->plan->shortcuts, key), members, count};
    packed->group_count = count != 0;
    return true;
}

uint64_t ctfp_group_bits(const struct ctfp_packed *packed, const struct ctfp_event_group *group)
{
    uint64_t bits = (uint64_t)group->count * group->shortcut->bits;
    const struct ctfp_packed_event *before = packed->events - 1;
    for (size_t i = 0; packed->plan->shortcuts.align > 1 && i < group->count; i++)
        bits += before[group->members[i]].key.padding;
    return bits;
}

void ctfp_block_start(struct ctfp_block *block, const struct ctfp_packed *packed,
                      const struct ctfp_event_group *group, size_t first)
{
    block->packed = packed;
    block->shortcut = group->shortcut;
    block->members = group->members + first;
    block->count = CTFP_MIN(group->count - first, (size_t)CTFP_COLUMN_LENGTH);
    block->window = NO_WINDOW;
}

/* One load for each event serves all the fields that lie within it. */
CTFP_MULTIVERSION(read_column,
                  (struct ctfp_block *restrict block, struct ctfp_leaf leaf,
                   uint64_t *restrict column),
                  (block, leaf, column))
{
    const struct ctfp_packed_event *events = block->packed->events;
    const uint8_t *data = block->packed->data;
    const uint32_t *members = block->members;
    size_t count = block->count;
    if (leaf.big_endian || leaf.bits > CTFP_BITS_IN_ONE_LOAD) {
        for (size_t i = 0; i < count; i++)
            column[i] =
                ctfp_leaf_value(&leaf, ctfp_read_bits(data, events[members[i]].start + leaf.offset,
                                                      leaf.bits, leaf.big_endian));
        return;
    }
    if (leaf.offset < block->window ||
        leaf.offset + leaf.bits > block->window + CTFP_BITS_IN_ONE_LOAD) {
        block->window = leaf.offset;

#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            uint64_t position = (uint64_t)events[members[i]].start + leaf.offset;
            CTFP_KEEP_SCALAR(position);
            block->words[i] = ctfp_peek_bits(data, position);
        }
    }
    uint32_t shift = leaf.offset - block->window;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        column[i] = ctfp_leaf_value(&leaf, block->words[i] >> shift);
}

void ctfp_block_column(struct ctfp_block *block, size_t offset, uint64_t *column)
{
    read_column(block, block->shortcut->leaves[offset], column);
}
