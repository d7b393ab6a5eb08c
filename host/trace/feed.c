#include "trace/feed.h"

#include <stdlib.h>

enum {
    SALVAGE_LANES = 64,
    LOOKAHEAD_BYTES = 8 << 20,
    LOOKAHEAD_MILLISECONDS = 200, /* twice the probe's longest flush time */
};

struct ctfp_feed *ctfp_feed_new(const struct ctfp_feed_order *order,
                                const struct ctfp_settings *settings, struct ctfp_totals *totals,
                                struct ctfp_message *error)
{
    struct ctfp_feed *feed = calloc(1, sizeof *feed);
    if (!feed) {
        ctfp_fail_memory(error);
        return NULL;
    }
    feed->order = *order;
    feed->totals = totals;
    feed->latest.stream = order->plan->model->streams;
    if (ctfp_scanner_init(&feed->scanner, order->plan, settings, error))
        return feed;
    ctfp_feed_free(feed);
    return NULL;
}

void ctfp_feed_free(struct ctfp_feed *feed)
{
    for (size_t i = 0; i < ctfp_feed_lane_count(feed); i++)
        ctfp_lane_free(ctfp_feed_lane(feed, i));
    ctfp_buffer_free(&feed->lanes);
    ctfp_scanner_free(&feed->scanner);
    free(feed);
}

bool ctfp_may_interleave(const struct ctfp_model *model)
{
    const struct ctfp_field *const *roles = model->streams[0].roles;
    bool has_sizes = roles[CTFP_ROLE_PACKET_SIZE] || roles[CTFP_ROLE_CONTENT_SIZE];
    return model->stream_count > 1 || (has_sizes && roles[CTFP_ROLE_STREAM_INSTANCE]);
}

static bool is_ours(const struct ctfp_feed_order *order, struct ctfp_stream_key key)
{
    for (size_t i = 0; i < order->key_count; i++)
        if (ctfp_same_key(order->keys[i], key))
            return i == order->share;
    return order->share == 0;
}

static struct ctfp_lane *find_lane(const struct ctfp_feed *feed, struct ctfp_stream_key key)
{
    for (size_t i = 0; i < ctfp_feed_lane_count(feed); i++)
        if (ctfp_same_key(ctfp_feed_lane(feed, i)->key, key))
            return ctfp_feed_lane(feed, i);
    return NULL;
}

static struct ctfp_lane *lane_for(struct ctfp_feed *feed, struct ctfp_stream_key key)
{
    struct ctfp_lane *lane = find_lane(feed, key);
    if (lane)
        return lane;
    if (!ctfp_buffer_reserve(&feed->lanes, sizeof(struct ctfp_lane *)))
        return NULL;
    lane = ctfp_lane_new(feed->order.plan, key);
    if (!lane)
        return NULL;
    lane->feed = feed;
    lane->first_run = lane->origin.run = feed->order.first_run;
    lane->span = ctfp_span_on(&feed->scanner.settings->range, key.stream->clock);
    lane->salvage = feed->scanner.settings->salvage;
    ctfp_buffer_append(&feed->lanes, &lane, sizeof(struct ctfp_lane *));
    return lane;
}

static void count(struct ctfp_feed *feed, const struct ctfp_frame *frame, bool is_new_stream)
{
    struct ctfp_totals *totals = feed->totals;
    if (ctfp_frame_is_bare(frame) || frame->kind == CTFP_FRAME_SALVAGE ||
        frame->progress.order == CTFP_ORDER_REPEAT)
        return;
    totals->bytes += frame->size;
    if (frame->kind == CTFP_FRAME_MORE)
        return;
    totals->streams += is_new_stream;
    totals->packets++;
    totals->checksummed_packets += feed->order.plan->model->has_crc_trailer;
    totals->sealed_packets += frame->is_proved;
    totals->runs = CTFP_MAX(totals->runs, feed->order.first_run + frame->run);
}

/* What is no packet goes with its owner, or the packet before it. Damaged headers may found only a
 * few streams.
 */
static struct ctfp_stream_key key_for(const struct ctfp_feed *feed, const struct ctfp_frame *frame)
{
    struct ctfp_stream_key key = ctfp_key_of(&frame->head);
    if (ctfp_frame_is_bare(frame) && frame->skip.bytes && frame->skip.owner.stream)
        return frame->skip.owner;
    if (ctfp_frame_is_bare(frame) || frame->kind == CTFP_FRAME_MORE)
        return feed->latest;
    bool is_doubtful = frame->kind == CTFP_FRAME_SALVAGE && is_ours(&feed->order, key) &&
                       !find_lane(feed, key) && ctfp_feed_lane_count(feed) >= SALVAGE_LANES;
    return is_doubtful ? (struct ctfp_stream_key){0} : key;
}

static bool deal(struct ctfp_feed *feed, const struct ctfp_frame *frame, const uint8_t *bytes,
                 bool *was_dealt, struct ctfp_message *error)
{
    const struct ctfp_source *source = feed->scanner.source;
    struct ctfp_stream_key key = key_for(feed, frame);
    if (frame->kind != CTFP_FRAME_SALVAGE && !ctfp_frame_is_bare(frame))
        feed->latest = key;
    if (!key.stream || !is_ours(&feed->order, key))
        return true;

    struct ctfp_lane *lane = lane_for(feed, key);
    struct ctfp_packet *packet = lane ? ctfp_packet_new(frame, bytes) : NULL;
    if (!packet)
        return ctfp_fail_memory(error);
    packet->file = source->name;
    packet->source_damage = frame->kind == CTFP_FRAME_END ? source->damage : NULL;
    packet->arrived = source->is_pipe ? ctfp_milliseconds() : 0;
    count(feed, frame, !lane->is_counted);
    lane->is_counted |= frame->kind != CTFP_FRAME_SALVAGE;
    ctfp_lane_push(lane, packet);
    *was_dealt = true;
    return true;
}

/* 0 if the feed has read as far ahead as it should; else until when it may wait for more. */
static int64_t lookahead_deadline(const struct ctfp_feed *feed)
{
    const struct ctfp_source *source = feed->scanner.source;
    if (!source || !source->is_pipe || !ctfp_may_interleave(feed->order.plan->model))
        return 0;
    size_t held = 0;
    int64_t oldest = ctfp_milliseconds() - LOOKAHEAD_MILLISECONDS;
    bool is_holding = false;
    for (size_t i = 0; i < ctfp_feed_lane_count(feed); i++) {
        const struct ctfp_lane *lane = ctfp_feed_lane(feed, i);
        held += lane->held_bytes;
        if (lane->first && (!is_holding || lane->first->arrived < oldest))
            oldest = lane->first->arrived;
        is_holding |= lane->first != NULL;
    }
    return held < LOOKAHEAD_BYTES ? CTFP_MAX(oldest + LOOKAHEAD_MILLISECONDS, 1) : 0;
}

static bool has_fitted(struct ctfp_feed *feed, const struct ctfp_frame *frame,
                       struct ctfp_message *error)
{
    struct ctfp_scanner *scanner = &feed->scanner;
    return scanner->has_packets || !feed->order.is_pipe ||
           ctfp_diagnose(scanner, &frame->skip, error) == CTFP_ONLY_DAMAGED;
}

bool ctfp_feed_read(struct ctfp_feed *feed, bool must, struct ctfp_message *error)
{
    struct ctfp_scanner *scanner = &feed->scanner;
    for (bool was_dealt = false; !feed->is_over;) {
        int64_t deadline = must && !was_dealt ? CTFP_NO_DEADLINE : lookahead_deadline(feed);
        if (deadline == 0)
            break;
        if (!scanner->source &&
            !ctfp_scanner_open(scanner, feed->order.files[feed->next_file++], error))
            return false;

        struct ctfp_frame frame;
        const uint8_t *bytes;
        enum ctfp_fill result = ctfp_scanner_next(scanner, deadline, &frame, &bytes, error);
        if (result != CTFP_FILL_DONE)
            return result == CTFP_FILL_IDLE;
        bool is_end = frame.kind == CTFP_FRAME_END;
        if ((is_end && !has_fitted(feed, &frame, error)) ||
            !deal(feed, &frame, bytes, &was_dealt, error))
            return false;
        if (is_end) {
            ctfp_scanner_close(scanner);
            feed->is_over = feed->next_file == feed->order.file_count;
        }
    }
    return true;
}
