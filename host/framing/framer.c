#include "framing/framer.h"

#include "framing/evidence.h"
#include "scheme/packet.h"

enum {
    LARGEST_SIZE_IN_BYTES = 128 << 10,
    LOCKED_FOR_CERTAIN = 2, /* one such packet may only be damaged */
};

/* What to do with the front of the window. */
struct verdict {
    enum {
        WAIT,
        LINGER,
        KEEP,
        DROP
    } action;
    enum ctfp_frame_kind kind; /* if kept */
    size_t size;
    struct ctfp_fault fault; /* if dropped; NONE for what is no packet at all */
    bool is_readable;        /* if dropped: its events could be salvaged */
};

struct ctfp_magic ctfp_magic_of(const struct ctfp_model *model)
{
    const struct ctfp_field *field = model->roles[CTFP_ROLE_MAGIC];
    struct ctfp_magic magic = {.exists = field};
    uint64_t stored =
        field && field->is_reversed ? ctfp_reverse_bits(CTFP_PACKET_MAGIC, 32) : CTFP_PACKET_MAGIC;
    for (unsigned i = 0; field && i < sizeof magic.bytes; i++)
        magic.bytes[field->big_endian ? 3 - i : i] = (uint8_t)(stored >> 8 * i);
    return magic;
}

bool ctfp_framer_init(struct ctfp_framer *framer, const struct ctfp_plan *plan, bool salvage)
{
    *framer = (struct ctfp_framer){.magic = ctfp_magic_of(plan->model), .salvage = salvage};
    return ctfp_decoder_init(&framer->decoder, plan);
}

void ctfp_framer_free(struct ctfp_framer *framer)
{
    ctfp_decoder_free(&framer->decoder);
    ctfp_history_free(&framer->history);
}

void ctfp_framer_next_file(struct ctfp_framer *framer)
{
    framer->is_endless = framer->is_lost = false;
    framer->search = (struct ctfp_search){0};
    framer->wasted_bytes = framer->checked.packet = 0;
}

static struct verdict keep(enum ctfp_frame_kind kind, size_t size)
{
    return (struct verdict){.action = KEEP, .kind = kind, .size = size};
}

static struct verdict drop_packet(size_t size, struct ctfp_fault fault)
{
    return (struct verdict){.action = DROP, .size = size, .fault = fault, .is_readable = true};
}

static struct verdict drop_short(enum ctfp_fault_kind kind, size_t size,
                                 const struct ctfp_header *header)
{
    return drop_packet(
        size, (struct ctfp_fault){.kind = kind, .found = size, .expected = header->packet_bytes});
}

static const struct verdict wait = {.action = WAIT};
static const struct verdict linger = {.action = LINGER};

/* Up to the next magic number. Without one, nothing shows where a packet starts. */
static struct verdict drop_to_next_start(struct ctfp_framer *framer,
                                         const struct ctfp_window *window, struct ctfp_fault fault)
{
    struct verdict verdict = {.action = DROP, .size = window->size, .fault = fault};
    if (framer->magic.exists)
        verdict.size = 1 + ctfp_magic_find(&framer->magic, window->bytes + 1, window->size - 1);
    else
        framer->is_lost = true;
    if (fault.kind == CTFP_FAULT_MAGIC)
        verdict.fault.kind = CTFP_FAULT_NONE;
    return verdict;
}

/* The header claims more bytes than there are. */
static struct verdict judge_partial(struct ctfp_framer *framer, const struct ctfp_window *window,
                                    const struct ctfp_header *header)
{
    /* A wrong size must not hold up a live link, so an unusual one is doubted at once. */
    uint64_t usual = CTFP_MAX(framer->largest_packet, window->is_patient ? CTFP_AWAITED_BYTES : 0U);
    if (!window->is_last && !window->is_idle && header->packet_bytes <= usual)
        return linger;
    size_t inner;
    if (ctfp_find_inner(framer, window, header, 1, &inner) == CTFP_YES) {
        /* Now that it is known to be bad, what was passed over within it may count after all. */
        struct ctfp_header bad = *header;
        bad.packet_bytes = inner;
        size_t earlier;
        enum ctfp_answer answer = ctfp_find_inner(framer, window, &bad, 1, &earlier);
        if (answer == CTFP_NOT_YET && !window->is_idle)
            return linger;
        return drop_short(CTFP_FAULT_OVERLAP, answer == CTFP_YES ? earlier : inner, header);
    }
    if (!window->is_last)
        return linger;
    /* To a CRC, a cut looks the same as a dropped byte. */
    if (framer->decoder.plan->model->has_crc_trailer || ctfp_is_sealed(header))
        return drop_short(CTFP_FAULT_CUT, window->size, header);
    return keep(CTFP_FRAME_CUT, window->size);
}

/* The packet is bad. It ends where it says, unless another starts within it. */
static struct verdict drop_whole(struct ctfp_framer *framer, const struct ctfp_window *window,
                                 const struct ctfp_header *header, struct ctfp_fault fault)
{
    size_t inner;
    enum ctfp_answer answer = ctfp_find_inner(framer, window, header, 1, &inner);
    if (answer == CTFP_NOT_YET)
        return linger;
    return answer == CTFP_YES ? drop_short(CTFP_FAULT_OVERLAP, inner, header)
                              : drop_packet((size_t)header->packet_bytes, fault);
}

/* A whole packet's worth of bytes can go missing too, so a header's number must also be right. */
static bool is_next_in_turn(struct ctfp_framer *framer, const struct ctfp_header *header,
                            const struct ctfp_header *next)
{
    const struct ctfp_header *before = ctfp_same_key(ctfp_key_of(header), ctfp_key_of(next))
                                           ? header
                                           : ctfp_history_last(&framer->history, ctfp_key_of(next));
    return !before || ctfp_leaves_no_gap(before, next);
}

/* A size in bytes, read as bits, can by chance end a packet between two of its events. */
static enum ctfp_answer has_size_in_bytes(struct ctfp_framer *framer,
                                          const struct ctfp_window *window,
                                          const struct ctfp_header *header)
{
    uint64_t real_size = header->packet_bytes * 8;
    if (framer->largest_packet || real_size > LARGEST_SIZE_IN_BYTES ||
        header->stream->model->has_sizes_in_bytes)
        return CTFP_NO;
    struct ctfp_after_packet next;
    if (real_size > window->size)
        return window->is_last || window->is_idle ? CTFP_NO : CTFP_NOT_YET;
    if (!ctfp_look_after(framer, window, (size_t)real_size, &next))
        return CTFP_NOT_YET;
    bool is_numbered = header->stream->roles[CTFP_ROLE_SEQUENCE];
    return is_numbered && next.is_header && ctfp_leaves_no_gap(header, &next.header) ? CTFP_YES
                                                                                     : CTFP_NO;
}

/* A size that is too large can end on a later header, and pass the packets between as padding. */
static struct verdict judge_padding(struct ctfp_framer *framer, const struct ctfp_window *window,
                                    const struct ctfp_header *header)
{
    size_t content = (size_t)CTFP_MAX((header->content_bits + 7) / 8, 2);
    size_t inner;
    enum ctfp_answer answer = ctfp_find_inner(framer, window, header, content, &inner);
    if (answer == CTFP_NOT_YET && !window->is_idle)
        return linger;
    return answer == CTFP_YES ? drop_short(CTFP_FAULT_OVERLAP, inner, header)
                              : keep(CTFP_FRAME_GOOD, (size_t)header->packet_bytes);
}

static bool is_proved(const struct ctfp_framer *framer, const struct ctfp_window *window)
{
    return framer->checked.packet == window->offset + 1 && framer->checked.is_proved;
}

static struct verdict judge_by_neighbours(struct ctfp_framer *framer,
                                          const struct ctfp_window *window,
                                          const struct ctfp_header *header)
{
    size_t size = (size_t)header->packet_bytes;
    struct ctfp_after_packet next;
    if (!ctfp_look_after(framer, window, size, &next))
        return linger;
    if (next.is_header && is_next_in_turn(framer, header, &next.header))
        return judge_padding(framer, window, header);

    struct verdict if_bad = drop_whole(framer, window, header, (struct ctfp_fault){0});
    bool is_all_there_is = window->is_idle && window->size == size;
    if (if_bad.action == DROP ? if_bad.size < size : !is_all_there_is)
        return if_bad;
    if (next.is_end || is_proved(framer, window))
        return keep(CTFP_FRAME_GOOD, size);
    enum ctfp_answer in_bytes = next.is_noise ? has_size_in_bytes(framer, window, header) : CTFP_NO;
    if (in_bytes == CTFP_NOT_YET)
        return linger;
    if (in_bytes == CTFP_YES)
        return drop_packet(size, (struct ctfp_fault){.kind = CTFP_FAULT_SIZE_IN_BYTES});
    if (ctfp_comes_out_right(framer, window->bytes, size))
        return keep(next.is_noise ? CTFP_FRAME_SUSPECT : CTFP_FRAME_GOOD, size);
    if (!next.is_header && !next.is_noise)
        return wait; /* what follows may yet clear it */
    return drop_packet(size, framer->decoder.fault);
}

/* KEEP if neither the CRC nor any scheme speaks against it. */
static struct verdict judge_by_checks(struct ctfp_framer *framer, const struct ctfp_window *window,
                                      const struct ctfp_header *header)
{
    size_t size = (size_t)header->packet_bytes;
    size_t inner;
    if (ctfp_has_wasted_much(framer, window, size) &&
        ctfp_find_inner(framer, window, header, 1, &inner) == CTFP_YES)
        return drop_short(CTFP_FAULT_OVERLAP, inner, header);
    if (framer->checked.packet != window->offset + 1)
        ctfp_check_packet(framer, window, header);
    if (framer->checked.fault.kind == CTFP_FAULT_NONE)
        return keep(CTFP_FRAME_GOOD, size);
    return drop_whole(framer, window, header, framer->checked.fault);
}

static struct verdict judge_header(struct ctfp_framer *framer, const struct ctfp_window *window,
                                   struct ctfp_header *header)
{
    enum ctfp_answer answer = ctfp_read_header_at(framer, window, 0, header);
    struct ctfp_fault fault = framer->decoder.fault;
    if (answer == CTFP_NOT_YET && !window->is_last)
        return wait;
    if (answer == CTFP_NOT_YET) {
        bool is_chance = framer->skip.bytes && window->size < sizeof framer->magic.bytes;
        fault = (struct ctfp_fault){.kind = is_chance ? CTFP_FAULT_NONE : CTFP_FAULT_CUT};
    }
    bool is_readable =
        (fault.kind == CTFP_FAULT_NEVER_CLOSED && header->packet_bytes) ||
        (fault.kind == CTFP_FAULT_ENDS_BEFORE_BEGIN && header->packet_bytes != CTFP_ENDLESS);
    if (answer != CTFP_YES && !is_readable)
        return drop_to_next_start(framer, window, fault);

    framer->saw_header = true;
    if (header->packet_bytes == CTFP_ENDLESS)
        return keep(CTFP_FRAME_ENDLESS, window->size);
    if (header->packet_bytes > window->size) {
        struct verdict verdict = judge_partial(framer, window, header);
        return is_readable && verdict.action != LINGER ? drop_packet(verdict.size, fault) : verdict;
    }
    if (is_readable)
        return drop_whole(framer, window, header, fault);
    bool has_crc = framer->decoder.plan->model->has_crc_trailer;
    if (has_crc || ctfp_has_schemes(header->stream)) {
        struct verdict verdict = judge_by_checks(framer, window, header);
        if (has_crc || verdict.action != KEEP) /* a scheme says nothing of the padding */
            return verdict;
    }
    if (framer->magic.exists)
        return judge_by_neighbours(framer, window, header);
    return keep(CTFP_FRAME_GOOD, (size_t)header->packet_bytes);
}

/* Places a packet that is to be kept among the earlier ones of its stream. */
static struct verdict judge_order(struct ctfp_framer *framer, const struct ctfp_window *window,
                                  struct verdict verdict, struct ctfp_frame *frame)
{
    struct ctfp_arrival arrival = {
        .header = &frame->header,
        .fingerprint = ctfp_fingerprint_whole(window->bytes, verdict.size),
        .is_after_skip = framer->skip.bytes,
        .is_verified = framer->decoder.plan->model->has_crc_trailer || is_proved(framer, window),
    };
    frame->is_proved = is_proved(framer, window);
    struct ctfp_header followers[CTFP_FOLLOWERS];
    arrival.followers = followers;
    if (verdict.kind != CTFP_FRAME_ENDLESS && ctfp_history_doubts(&framer->history, &arrival) &&
        !ctfp_look_ahead(framer, window, verdict.size, followers, &arrival.follower_count))
        return linger;

    frame->progress = ctfp_history_judge(&framer->history, &arrival);
    enum ctfp_fault_kind fault =
        frame->progress.order == CTFP_ORDER_IMPOSSIBLE
            ? CTFP_FAULT_OUT_OF_PLACE
            : ctfp_history_add(&framer->history, &arrival, frame->progress.order);
    if (fault != CTFP_FAULT_NONE)
        return drop_packet(verdict.size, (struct ctfp_fault){.kind = fault});
    return verdict;
}

/* A damaged packet has no say in the runs, but its salvage belongs to the one that it would begin.
 */
static struct verdict place_salvage(struct ctfp_framer *framer, const struct ctfp_window *window,
                                    struct verdict verdict, struct ctfp_frame *frame)
{
    if (ctfp_history_expects(&framer->history, &frame->header))
        return verdict;
    struct ctfp_header followers[CTFP_FOLLOWERS];
    struct ctfp_arrival arrival = {.header = &frame->header, .followers = followers};
    if (!ctfp_look_ahead(framer, window, verdict.size, followers, &arrival.follower_count))
        return linger;
    frame->is_after_reset =
        arrival.follower_count && ctfp_goes_straight_on(&frame->header, followers) &&
        !ctfp_history_expects(&framer->history, followers) &&
        ctfp_history_judge(&framer->history, &arrival).order == CTFP_ORDER_RESET;
    return verdict;
}

static struct verdict judge(struct ctfp_framer *framer, const struct ctfp_window *window,
                            struct ctfp_frame *frame)
{
    if (window->size == 0 && !window->is_last && framer->is_endless && !framer->has_paused)
        return window->is_idle ? keep(CTFP_FRAME_MORE, 0) : linger;
    if (window->size == 0)
        return window->is_last ? keep(CTFP_FRAME_END, 0) : wait;
    if (framer->is_endless)
        return keep(CTFP_FRAME_MORE, window->size);
    if (framer->is_lost)
        return (struct verdict){.action = DROP, .size = window->size};
    struct verdict verdict = judge_header(framer, window, &frame->header);
    if (verdict.action == DROP && verdict.is_readable && framer->salvage)
        return place_salvage(framer, window, verdict, frame);
    return verdict.action == KEEP ? judge_order(framer, window, verdict, frame) : verdict;
}

/* Two starts with no more than a magic number and a UUID between them are not two packets. */
static void count_start(struct ctfp_framer *framer, uint64_t offset, struct ctfp_fault fault)
{
    struct ctfp_skip *skip = &framer->skip;
    uint64_t too_close = framer->magic.exists ? sizeof framer->magic.bytes : 0;
    too_close += framer->decoder.plan->model->roles[CTFP_ROLE_UUID] ? CTFP_UUID_BYTES : 0;
    if (skip->packets == 0) {
        skip->fault = fault;
        skip->fault_offset = offset;
    }
    skip->packets += skip->packets == 0 || offset - skip->last_start > too_close;
    skip->last_start = offset;
}

void ctfp_skip_add(struct ctfp_skip *skip, uint64_t offset, const uint8_t *bytes, size_t size)
{
    if (skip->bytes == 0)
        *skip = (struct ctfp_skip){.offset = offset, .is_uniform = true, .first_byte = bytes[0]};
    skip->bytes += size;

    uint8_t differences = 0;
    size_t printable = 0;
    for (size_t i = 0; skip->packets == 0 && i < size; i++) {
        differences |= bytes[i] ^ skip->first_byte;
        printable += ctfp_is_console_text(bytes[i]);
    }
    skip->is_uniform &= differences == 0;
    skip->printable += printable;
}

static void add_to_skip(struct ctfp_framer *framer, const struct ctfp_window *window,
                        const struct verdict *verdict)
{
    ctfp_skip_add(&framer->skip, window->offset, window->bytes, verdict->size);
    if (verdict->fault.kind != CTFP_FAULT_NONE)
        count_start(framer, window->offset, verdict->fault);
}

/* Gives the skip to the frame, or keeps it for a frame of the stream that it cost a packet. */
static void hand_over_skip(struct ctfp_framer *framer, struct ctfp_frame *frame)
{
    struct ctfp_history *history = &framer->history;
    struct ctfp_skip skip = framer->skip;
    framer->skip.bytes = 0;
    bool is_end = frame->kind == CTFP_FRAME_END;
    if (!is_end && frame->kind != CTFP_FRAME_MORE)
        framer->latest = ctfp_key_of(&frame->header);
    if (skip.bytes == 0)
        return;

    if (ctfp_history_stream_count(history) <= 1)
        skip.owner = framer->latest;
    else if (skip.packets != 1 || !skip.owner.stream || !ctfp_history_last(history, skip.owner))
        skip.owner.stream = NULL;
    skip.is_shared = !skip.owner.stream && ctfp_history_stream_count(history) > 1;
    bool is_orphan = !is_end && skip.owner.stream && !ctfp_same_key(skip.owner, framer->latest);
    if (skip.owner.stream && (is_end || is_orphan))
        ctfp_history_excuse(history, skip.owner, skip.packets);
    *(is_orphan ? &framer->orphan : &frame->skip) = skip;
}

static void move_past(struct ctfp_window *window, size_t size)
{
    window->bytes += size;
    window->size -= size;
    window->offset += size;
}

static enum ctfp_framing give_skip(const struct ctfp_framer *framer, struct ctfp_skip *skip,
                                   struct ctfp_frame *frame)
{
    *frame =
        (struct ctfp_frame){.kind = CTFP_FRAME_SKIP, .skip = *skip, .run = framer->history.run};
    skip->bytes = 0;
    return CTFP_FRAMING_FOUND;
}

enum ctfp_framing ctfp_framer_step(struct ctfp_framer *framer, struct ctfp_window *window,
                                   struct ctfp_frame *frame)
{
    if (framer->orphan.bytes)
        return give_skip(framer, &framer->orphan, frame);
    for (;;) {
        frame->progress = (struct ctfp_progress){0};
        frame->is_after_reset = false;
        struct verdict verdict = judge(framer, window, frame);
        if (verdict.action == WAIT)
            return CTFP_FRAMING_NEEDS_BYTES;
        if (verdict.action == LINGER)
            return window->is_idle ? CTFP_FRAMING_NEEDS_BYTES : CTFP_FRAMING_WOULD_LIKE_BYTES;
        if (verdict.fault.kind == CTFP_FAULT_MEMORY)
            return CTFP_FRAMING_NO_MEMORY;
        if (framer->locked >= LOCKED_FOR_CERTAIN)
            return CTFP_FRAMING_LOCKED;
        if (frame->is_after_reset && framer->skip.packets && framer->skip.bytes &&
            !framer->skip.is_after_reset)
            return give_skip(framer, &framer->skip, frame); /* while the old run lasts */

        frame->kind = verdict.action == KEEP ? verdict.kind : CTFP_FRAME_SALVAGE;
        frame->offset = window->offset;
        frame->size = verdict.size;
        frame->run = framer->history.run;
        frame->skip.bytes = 0;
        if (verdict.action == KEEP) {
            hand_over_skip(framer, frame);
            framer->is_endless |= verdict.kind == CTFP_FRAME_ENDLESS;
            framer->has_paused = verdict.size == 0;
            framer->largest_packet = CTFP_MAX(framer->largest_packet, verdict.size);
        } else {
            add_to_skip(framer, window, &verdict);
            framer->skip.is_after_reset |= frame->is_after_reset;
            if (verdict.is_readable && framer->skip.packets == 1)
                framer->skip.owner = ctfp_key_of(&frame->header);
        }
        move_past(window, verdict.size);
        if (verdict.action == KEEP || (framer->salvage && verdict.is_readable))
            return CTFP_FRAMING_FOUND;
    }
}
