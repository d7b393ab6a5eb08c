/* The handle of <ctfprobe/capture.h>, and what other threads may do with it. */
#include <stdlib.h>

#include "base/reserved.h"
#include "capture/capture.h"
#include "wire/links.h"

enum {
    LEAST_ROTATE_BYTES = 64 << 10,
};

const char *ctfp_capture_check_options(const struct ctfp_capture_options *options)
{
    const char *fault = ctfp_check_reserved(options->reserved, CTFP_COUNT(options->reserved));
    if (fault)
        return fault;
    if (options->link && !ctfp_link_name(options->link))
        return "there is no such kind of link";
    if (options->link && !ctfp_link_has_baud(options->link) &&
        (options->baud || options->flow_control))
        return "that link has no baud rate, and no flow control to choose";
    if (options->baud > INT32_MAX)
        return "the baud rate is too high";
    if (options->listen_only && ctfp_wants_choosing(options))
        return "choosing events takes commands, so it cannot be done by only listening";
    if (options->rotate_bytes && options->rotate_bytes < LEAST_ROTATE_BYTES)
        return "rotation needs at least 64 KiB";
    if (options->duration.time.seconds < 0)
        return "the duration is negative";
    fault = ctfp_check_jtag_options(options);
    return fault ? fault : ctfp_check_arming_options(options);
}

static void take_piece(void *context, const struct ctfp_piece *piece)
{
    ctfp_recorder_take(&((ctfp_capture *)context)->recorder, piece);
}

static void pause_recording(void *context)
{
    ctfp_capture *capture = context;
    ctfp_store_flush(&capture->recorder.store);
    ctfp_capture_publish(capture);
    ctfp_store_update_manifest(&capture->recorder.store);
}

ctfp_capture *ctfp_capture_new(const struct ctfp_capture_options *options)
{
    ctfp_capture *capture = calloc(1, sizeof *capture);
    if (!capture)
        return NULL;
    capture->options = *options;
    capture->follower = options->will_follow ? ctfp_follower_new(options->folder) : NULL;
    if (options->will_follow && !capture->follower) {
        free(capture);
        return NULL;
    }
    pthread_mutex_init(&capture->lock, NULL);

    struct ctfp_dialogue *dialogue = &capture->dialogue;
    dialogue->sink = (struct ctfp_sink){take_piece, pause_recording, capture};
    dialogue->error = &capture->error;
    dialogue->patience = ctfp_timeout_ms(options) * CTFP_MILLISECOND;
    dialogue->stops_to_give_up = 1;
    dialogue->flow = CTFP_FLOW_IDLE;
    /* A reply that a killed capture never read should not pass for one of ours. */
    dialogue->tag = (uint8_t)(ctfp_now() / 1000 % UINT8_MAX + 1);

    capture->recorder.description = &capture->description;
    capture->recorder.listener = &capture->listener;
    capture->recorder.store = (struct ctfp_store){.options = &capture->options,
                                                  .status = &capture->status,
                                                  .follower = capture->follower,
                                                  .folder = -1,
                                                  .manifest_file.descriptor = -1};
    return capture;
}

void ctfp_capture_free(ctfp_capture *capture)
{
    if (!capture)
        return;
    ctfp_follower_free(capture->follower);
    ctfp_description_free(&capture->description);
    free(capture->setup.masks);
    ctfp_buffer_free(&capture->dialogue.slicer.input);
    pthread_mutex_destroy(&capture->lock);
    free(capture);
}

void ctfp_capture_on_message(ctfp_capture *capture, ctfp_message_handler *handler, void *context)
{
    capture->listener = (struct ctfp_listener){handler, context};
}

void ctfp_capture_stop(ctfp_capture *capture)
{
    capture->dialogue.stops++;
}

const ctfp_message *ctfp_capture_error(const ctfp_capture *capture)
{
    return capture->has_failed ? &capture->error : NULL;
}

void ctfp_capture_publish(ctfp_capture *capture)
{
    const struct ctfp_link *link = capture->dialogue.link;
    if (link && capture->status.runs) {
        capture->status.elapsed_ns = (uint64_t)(ctfp_now() - capture->started_at);
        capture->status.overruns = link->trouble.overruns - capture->earlier_overruns;
        capture->status.ignored_datagrams = link->trouble.ignored_datagrams;
        capture->status.held_up_ns = (uint64_t)link->trouble.held_up;
    }
    pthread_mutex_lock(&capture->lock);
    capture->published = capture->status;
    pthread_mutex_unlock(&capture->lock);
}

struct ctfp_capture_counts ctfp_capture_status(ctfp_capture *capture)
{
    pthread_mutex_lock(&capture->lock);
    struct ctfp_capture_counts counts = capture->published;
    pthread_mutex_unlock(&capture->lock);
    counts.unfollowed_bytes = ctfp_follower_lag(capture->follower);
    return counts;
}

ctfp_reader *ctfp_capture_follow(ctfp_capture *capture)
{
    return capture->follower ? ctfp_follower_next(capture->follower) : NULL;
}

bool ctfp_capture_open_link(ctfp_capture *capture)
{
    const char *mistake = ctfp_capture_check_options(&capture->options);
    if (mistake || capture->was_used)
        return ctfp_fail(&capture->error, NULL, "%s",
                         mistake ? mistake : "a capture runs only once");
    capture->was_used = true;
    capture->dialogue.link = ctfp_link_open(&capture->options, &capture->listener, &capture->error);
    capture->dialogue.slicer.skips_padding =
        capture->dialogue.link && capture->dialogue.link->is_wide;
    return capture->dialogue.link;
}

bool ctfp_capture_close_link(ctfp_capture *capture, bool good)
{
    struct ctfp_link *link = capture->dialogue.link;
    ctfp_capture_publish(capture);
    if (link)
        link->type->close(link);
    capture->dialogue.link = NULL;

    ctfp_recorder_close(&capture->recorder);
    if (capture->recorder.store.has_failed)
        capture->error = capture->recorder.store.error;
    capture->has_failed = !good || capture->recorder.store.has_failed;
    ctfp_capture_publish(capture);
    ctfp_follower_end(capture->follower);
    return !capture->has_failed;
}
