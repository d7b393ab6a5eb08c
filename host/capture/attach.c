/* From an open link to a run that is being recorded. */
#include <stdio.h>

#include "capture/capture.h"

enum {
    CLOCK_SAMPLES = 8
};

static bool refuse_design(ctfp_capture *capture)
{
    const struct ctfp_dialogue *dialogue = &capture->dialogue;
    ctfp_fail(&capture->error, dialogue->link->name,
              "this is another design: the probe's UUID is %s, and the metadata's is %s",
              ctfp_uuid_format(dialogue->watch.uuid).text,
              ctfp_uuid_format(capture->description.model->uuid).text);
    if (!capture->options.metadata_count)
        return ctfp_hint(&capture->error, "the probe's UUID and ROM are of different builds");
    return ctfp_hint(&capture->error, "use the metadata that was made with this bitstream%s",
                     capture->is_commanding && dialogue->reply.metadata_bytes
                         ? ", or leave out -m to take the probe's own"
                         : "");
}

/* The FPGA may have been given another design since the last run. */
static bool learn_design(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    struct ctfp_description *description = &capture->description;
    if (!capture->options.metadata_count && !ctfp_describes(description, dialogue->watch.uuid) &&
        !ctfp_describe_from_rom(description, dialogue))
        return false;
    return ctfp_describes(description, dialogue->watch.uuid) || refuse_design(capture);
}

/* The dialogue keeps the best of all its fixes. */
static bool measure_clock(struct ctfp_dialogue *dialogue)
{
    for (int i = 0; i < CLOCK_SAMPLES; i++)
        if (!ctfp_ask(dialogue, CTFP_OP_IDENTIFY, 0))
            return false;
    return true;
}

void ctfp_open_run(ctfp_capture *capture)
{
    const struct ctfp_dialogue *dialogue = &capture->dialogue;
    unsigned epoch = dialogue->watch.epoch;
    bool is_first = !capture->recorder.is_open;
    capture->fix = dialogue->best_fix;
    capture->earlier_cycles = capture->cycles;
    capture->first_cycle = is_first ? dialogue->watch.latest_time : 0;
    ctfp_recorder_open(&capture->recorder, epoch, &capture->fix);
    if (!is_first || capture->recorder.store.has_failed)
        return;

    const struct ctfp_link *link = dialogue->link;
    capture->dialogue.stops_to_give_up = 2;
    capture->earlier_overruns = capture->is_commanding ? link->trouble.overruns : 0;
    char clock[64] = "with no wall-clock time";
    if (capture->fix.is_known)
        snprintf(clock, sizeof clock, "with wall-clock time to within %.1f ms",
                 (double)(capture->fix.error + CTFP_MILLISECOND / 20) / CTFP_MILLISECOND);
    ctfp_tell(&capture->listener, CTFP_NOTE, ctfp_whole_file(NULL), NULL,
              "capturing from %s%s%s%s, %s", link->name, *link->way ? " (" : "", link->way,
              *link->way ? ")" : "", clock);
}

static bool prepare_probe(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    unsigned epoch = dialogue->watch.epoch;
    bool good = ctfp_set_up_probe(capture) && measure_clock(dialogue);
    capture->is_set_up = good && dialogue->watch.epoch == epoch;
    return good;
}

/*
 * After a reset the probe is already recording, and stopping it would lose events without counting
 * them. One that has fallen silent again is set up when it is back; its packets do not wait for
 * that.
 */
bool ctfp_begin_run(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    capture->is_set_up = false;
    bool has_answered = capture->is_commanding && ctfp_ask(dialogue, CTFP_OP_IDENTIFY, 0);
    if (!learn_design(capture) || (has_answered && !ctfp_check_setup(capture)))
        return false;
    if (has_answered)
        prepare_probe(capture);
    if (ctfp_describes(&capture->description, dialogue->watch.uuid))
        ctfp_open_run(capture);
    return true;
}

/* Stops the probe, and throws away all that it made before now. */
static bool start_clean(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    const struct ctfp_reply *reply = &dialogue->reply;
    capture->has_changed_probe = true;
    if (!ctfp_ask_for_quiet(dialogue))
        return false;
    ctfp_recorder_discard(&capture->recorder, false);
    capture->recorder.first_origin = (struct ctfp_origin_of_run){
        true, dialogue->watch.epoch, reply->packets, reply->dropped, reply->now};
    return true;
}

/* Since reset, unless an earlier capture has had some. A probe that is recording is not stopped. */
static bool start_with_backlog(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    unsigned state = dialogue->reply.state;
    capture->recorder.first_origin = (struct ctfp_origin_of_run){
        .is_known = state & CTFP_STATE_UNTOUCHED, .epoch = dialogue->watch.epoch};
    if ((state & (CTFP_PHASE_MASK | CTFP_STATE_HOLDING)) == CTFP_PHASE_RECORDING)
        return true;
    capture->has_changed_probe = true;
    return ctfp_ask_for_quiet(dialogue);
}

/* With the ROM read first, a mistake in the options never disturbs the probe. */
static bool begin_commanding(ctfp_capture *capture)
{
    bool has_backlog = capture->options.backlog;
    if (!has_backlog)
        ctfp_recorder_discard(&capture->recorder, true);
    if (!learn_design(capture) || !ctfp_check_setup(capture) ||
        !(has_backlog ? start_with_backlog(capture) : start_clean(capture)) ||
        !prepare_probe(capture))
        return false;
    ctfp_open_run(capture);
    capture->started_at = ctfp_now();
    return !capture->recorder.store.has_failed && ctfp_start_probe(capture);
}

/* Only the options can say how a pipe or the far end of a socket would take commands. */
static bool may_command(const ctfp_capture *capture)
{
    const struct ctfp_capture_options *options = &capture->options;
    const struct ctfp_link *link = capture->dialogue.link;
    if (options->listen_only || link->is_one_way ||
        (options->metadata_count && !capture->description.model->is_probe))
        return false;
    /* A sender that closes with commands unread resets the connection, and loses its last bytes. */
    return !link->is_network || !options->metadata_count || options->event_count;
}

static bool can_listen(ctfp_capture *capture, const char *reason)
{
    const char *name = capture->dialogue.link->name;
    if (!capture->options.metadata_count) {
        ctfp_fail(&capture->error, name, "%s, so the probe cannot be asked for its metadata",
                  reason);
        return ctfp_hint(&capture->error, "name the design's metadata with -m FILE");
    }
    if (capture->options.event_count) {
        ctfp_fail(&capture->error, name, "%s, so the probe cannot be told which events to record",
                  reason);
        return ctfp_hint(&capture->error,
                         "capture them all, and give --event to 'ctfprobe decode'");
    }
    return true;
}

/* False is a failure; a probe that only transmits leaves `is_commanding` false. */
static bool greet(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    capture->is_commanding = ctfp_ask(dialogue, CTFP_OP_IDENTIFY, 0);
    if (capture->is_commanding || !dialogue->is_due || ctfp_is_given_up(dialogue) ||
        (dialogue->flow == CTFP_FLOW_FAILED && !dialogue->packet_bytes))
        return capture->is_commanding;
    if (!dialogue->packet_bytes)
        return ctfp_fail_unheard(dialogue->link, dialogue->junk_bytes, &capture->error);
    if (!can_listen(capture, "packets come but commands get no reply"))
        return ctfp_hint(&capture->error, "; if it should take commands, check the line to its rx");
    ctfp_tell(&capture->listener, CTFP_NOTE, ctfp_whole_file(dialogue->link->name),
              "--listen-only saves waiting for one",
              "commands get no reply, so the probe is taken to be wired to transmit only");
    return true;
}

bool ctfp_attach(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    bool may_ask = may_command(capture);
    if (!may_ask && !can_listen(capture, "nothing is sent this way"))
        return false;
    if (!ctfp_search_for_probe(dialogue, may_ask)) {
        if (capture->options.metadata_count && *capture->error.hint &&
            !dialogue->link->is_partly_busy)
            ctfp_hint(&capture->error, ". To wait for an idle probe that only transmits, give "
                                       "--listen-only and name the link in full");
        return false;
    }
    if (!dialogue->link->is_patient) {
        struct ctfp_link *spool = ctfp_link_spool_open(dialogue->link);
        if (!spool)
            return ctfp_fail_memory(&capture->error);
        dialogue->link = spool;
    }
    capture->started_at = ctfp_now();
    if (may_ask && !greet(capture))
        return false;
    return !capture->is_commanding || begin_commanding(capture);
}
