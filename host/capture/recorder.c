#include "capture/recorder.h"

enum {
    MOST_HELD_BYTES = 192 << 20,
    MOST_HELD_JUNK = 1 << 20,
};

static void add_empty(struct ctfp_recorder *recorder, const struct ctfp_account *account)
{
    struct ctfp_packet_header header = account->last;
    header.number -= account->first_number;
    header.dropped -= account->first_dropped;
    header.begin = header.end;
    uint8_t bytes[CTFP_EMPTY_PACKET_BYTES];
    ctfp_packet_write_empty(bytes, &header);
    ctfp_store_add(&recorder->store, header.stream, header.instance, bytes, sizeof bytes, 0);
}

static bool leaves_gap(const struct ctfp_account *account, const struct ctfp_packet_header *next)
{
    return next->number > account->last.number || next->dropped > account->last.dropped;
}

/* NULL if there are too many streams. */
static struct ctfp_account *account_for(struct ctfp_recorder *recorder,
                                        const struct ctfp_packet_header *next)
{
    struct ctfp_account *account = recorder->accounts;
    for (; account < recorder->accounts + recorder->account_count; account++)
        if (account->last.stream == next->stream && account->last.instance == next->instance)
            return account;
    if (recorder->account_count == CTFP_MOST_PROBES)
        return NULL;

    const struct ctfp_origin_of_run *origin = &recorder->origin;
    recorder->account_count++;
    account->last = *next;
    if (origin->is_known) {
        account->last.number = CTFP_MIN(origin->packets, next->number);
        account->last.dropped = CTFP_MIN(origin->dropped, next->dropped);
        account->last.end = CTFP_MIN(origin->time, next->begin);
    }
    account->first_number = account->last.number;
    account->first_dropped = account->last.dropped;
    if (leaves_gap(account, next)) {
        add_empty(recorder, account);
        account->first_number--; /* the empty packet has taken number 0 */
    }
    return account;
}

static void advance(struct ctfp_recorder *recorder, struct ctfp_account *account,
                    const struct ctfp_packet_header *next)
{
    struct ctfp_capture_counts *status = recorder->store.status;
    status->lost_packets += next->number - account->last.number;
    status->dropped_events += next->dropped - account->last.dropped;
    account->last = *next;
}

static void reject(struct ctfp_recorder *recorder, const struct ctfp_piece *piece)
{
    ctfp_store_reject(&recorder->store, piece->bytes, piece->size);
    recorder->loose_bytes += piece->size;
}

void ctfp_recorder_condemn(struct ctfp_recorder *recorder)
{
    recorder->store.status->rejected_bytes += recorder->loose_bytes;
    recorder->loose_bytes = 0;
}

void ctfp_recorder_tell_of_misfit(struct ctfp_recorder *recorder)
{
    if (!recorder->has_told_of_misfit)
        ctfp_tell(recorder->listener, CTFP_WARNING, ctfp_whole_file(NULL),
                  "they are written all the same; 'ctfprobe check' says what does not fit",
                  "there are intact packets whose events do not fit the metadata");
    recorder->has_told_of_misfit = true;
}

static void record(struct ctfp_recorder *recorder, const struct ctfp_piece *piece)
{
    uint64_t events;
    enum ctfp_fit fit =
        piece->kind == CTFP_PIECE_PACKET
            ? ctfp_count_events(recorder->description, piece->bytes, piece->size, &events)
            : CTFP_FIT_NONE;
    if (fit == CTFP_FIT_NONE) {
        reject(recorder, piece);
        return;
    }
    /* To join a stream that is under way is to begin within a packet. */
    if (!recorder->origin.is_known && !recorder->origin.is_between_packets &&
        recorder->account_count == 0)
        recorder->loose_bytes = 0;
    struct ctfp_packet_header header = ctfp_packet_read(piece->bytes);
    struct ctfp_account *account = account_for(recorder, &header);
    if (!account) {
        reject(recorder, piece);
        return;
    }
    if (fit == CTFP_FIT_HEADER)
        ctfp_recorder_tell_of_misfit(recorder);
    ctfp_recorder_condemn(recorder);
    advance(recorder, account, &header);
    account->last.number++;
    if (account->first_number || account->first_dropped)
        ctfp_packet_recount(piece->bytes, piece->size, header.number - account->first_number,
                            header.dropped - account->first_dropped);
    ctfp_store_add(&recorder->store, header.stream, header.instance, piece->bytes, piece->size,
                   events);
}

void ctfp_recorder_settle(struct ctfp_recorder *recorder, const struct ctfp_reply *quiet)
{
    struct ctfp_packet_header next = {.stream = quiet->stream,
                                      .instance = quiet->instance,
                                      .number = quiet->packets,
                                      .dropped = quiet->dropped,
                                      .begin = quiet->now};
    memcpy(next.uuid, quiet->uuid, sizeof next.uuid);
    ctfp_recorder_condemn(recorder);
    /* A reader reports a reset at the first packet after it. */
    bool is_unannounced = recorder->store.status->runs > 1 && recorder->account_count == 0;
    struct ctfp_account *account = account_for(recorder, &next);
    if (!account || !(is_unannounced || leaves_gap(account, &next)))
        return;
    next.end = CTFP_MAX(quiet->now, account->last.end);
    advance(recorder, account, &next);
    add_empty(recorder, account);
    account->first_number--;
}

static void hold(struct ctfp_recorder *recorder, const struct ctfp_piece *piece)
{
    struct ctfp_buffer *held = &recorder->held;
    bool is_junk = piece->kind == CTFP_PIECE_JUNK;
    if (held->size < (is_junk && !recorder->is_open ? MOST_HELD_JUNK : MOST_HELD_BYTES) &&
        ctfp_buffer_reserve(held, sizeof *piece + piece->size)) {
        ctfp_buffer_append(held, piece, sizeof *piece);
        ctfp_buffer_append(held, piece->bytes, piece->size);
    } else if (!is_junk) {
        recorder->store.status->unwritten_packets++;
    }
}

static bool next_held(const struct ctfp_buffer *held, size_t *at, struct ctfp_piece *piece)
{
    if (*at == held->size)
        return false;
    memcpy(piece, held->data + *at, sizeof *piece);
    piece->bytes = held->data + *at + sizeof *piece;
    *at += sizeof *piece + piece->size;
    return true;
}

void ctfp_recorder_take(struct ctfp_recorder *recorder, const struct ctfp_piece *piece)
{
    if (recorder->is_discarding)
        return;
    if (ctfp_recorder_is_in(recorder, piece->epoch))
        record(recorder, piece);
    else
        hold(recorder, piece);
}

void ctfp_recorder_discard(struct ctfp_recorder *recorder, bool is_discarding)
{
    recorder->is_discarding = is_discarding;
    ctfp_buffer_free(&recorder->held);
}

void ctfp_recorder_drop_stale(struct ctfp_recorder *recorder, unsigned epoch)
{
    struct ctfp_piece piece;
    size_t start = 0;
    for (size_t at = 0; next_held(&recorder->held, &at, &piece); start = at)
        if (piece.kind == CTFP_PIECE_PACKET && piece.epoch == epoch)
            break;
    ctfp_buffer_drop_front(&recorder->held, start);
}

bool ctfp_recorder_drop_backlog(struct ctfp_recorder *recorder, uint64_t cycles)
{
    struct ctfp_packet_header last = {.end = UINT64_MAX};
    struct ctfp_piece piece;
    for (size_t start = 0, at = 0; next_held(&recorder->held, &at, &piece); start = at) {
        if (piece.kind != CTFP_PIECE_PACKET || piece.epoch != recorder->first_origin.epoch)
            continue;
        struct ctfp_packet_header next = ctfp_packet_read(piece.bytes);
        if (next.dropped > last.dropped && next.begin > last.end &&
            next.begin - last.end > cycles) {
            ctfp_buffer_drop_front(&recorder->held, start);
            return true;
        }
        last = next;
    }
    return false;
}

static void tell_of_reset(const struct ctfp_recorder *recorder)
{
    const struct ctfp_store *store = &recorder->store;
    const char *hint =
        store->options->event_count
            ? "it may begin with events that were not chosen, as a reset enables them all"
            : NULL;
    ctfp_tell(recorder->listener, CTFP_WARNING, ctfp_whole_file(NULL), hint,
              "the probe was reset, and what it had not yet sent is lost; run %u begins, in %s/%s",
              store->status->runs, store->options->folder, store->prefix);
}

static void begin_run(struct ctfp_recorder *recorder, unsigned epoch, const struct ctfp_fix *fix)
{
    struct ctfp_store *store = &recorder->store;
    struct ctfp_fix own = fix->epoch == epoch ? *fix : (struct ctfp_fix){0};
    struct ctfp_buffer text = {0};
    if (!store->has_failed)
        store->has_failed = !ctfp_stamp(recorder->description, &own, &text, &store->error);
    ctfp_store_begin_run(store, &text);
    ctfp_buffer_free(&text);
    if (recorder->is_open && !store->has_failed)
        tell_of_reset(recorder);

    recorder->origin = epoch == recorder->first_origin.epoch
                           ? recorder->first_origin
                           : (struct ctfp_origin_of_run){.is_known = true, .epoch = epoch};
    recorder->is_open = true;
    recorder->account_count = 0;
    /* A reset cuts one packet short, and excuses no more than that. */
    if (recorder->loose_bytes >= CTFP_LARGEST_PACKET_BYTES)
        ctfp_recorder_condemn(recorder);
    recorder->loose_bytes = 0;
}

void ctfp_recorder_open(struct ctfp_recorder *recorder, unsigned epoch, const struct ctfp_fix *fix)
{
    struct ctfp_piece piece;
    for (size_t at = 0; next_held(&recorder->held, &at, &piece);) {
        /* A button that bounces makes epochs with nothing in them, and they get no run. */
        if (!ctfp_recorder_is_in(recorder, piece.epoch) &&
            (piece.kind == CTFP_PIECE_PACKET || piece.epoch == epoch))
            begin_run(recorder, piece.epoch, fix);
        if (recorder->is_open)
            record(recorder, &piece);
    }
    ctfp_buffer_free(&recorder->held);
    if (!ctfp_recorder_is_in(recorder, epoch))
        begin_run(recorder, epoch, fix);
}

void ctfp_recorder_close(struct ctfp_recorder *recorder)
{
    struct ctfp_piece piece;
    for (size_t at = 0; recorder->is_open && next_held(&recorder->held, &at, &piece);)
        reject(recorder, &piece);
    ctfp_buffer_free(&recorder->held);
    ctfp_store_close(&recorder->store);
}
