/* Sets the probe up as the options ask, and puts it back. */
#include <stdlib.h>

#include "capture/capture.h"
#include "query/catalog.h"

/* The event classes of the probe's stream, and which of them the globs choose. */
struct choice {
    const struct ctfp_event_class **classes;
    bool *is_chosen;
    size_t count;
};

static void free_choice(struct choice *choice)
{
    free(choice->classes);
    free(choice->is_chosen);
}

/* Free it either way. */
static bool choose_events(ctfp_capture *capture, struct choice *choice)
{
    const struct ctfp_capture_options *options = &capture->options;
    unsigned id = capture->dialogue.reply.stream;
    const struct ctfp_stream_class *stream = ctfp_model_stream(capture->description.model, id);
    *choice = (struct choice){.count = stream ? stream->event_count : 0};
    if (!stream)
        return ctfp_fail(&capture->error, NULL,
                         "the probe's stream is %u, and the metadata has none such", id);
    choice->classes = calloc(choice->count + 1, sizeof(struct ctfp_event_class *));
    choice->is_chosen = calloc(choice->count + 1, sizeof(bool));
    if (!choice->classes || !choice->is_chosen)
        return ctfp_fail_memory(&capture->error);
    for (size_t i = 0; i < choice->count; i++) {
        choice->classes[i] = &stream->events[i];
        choice->is_chosen[i] = options->event_count == 0;
    }
    struct ctfp_catalog catalog = {.classes = choice->classes, .count = choice->count};
    for (size_t i = 0; i < options->event_count; i++)
        if (!ctfp_catalog_match(&catalog, options->events[i], choice->is_chosen, &capture->error))
            return false;
    return true;
}

/* A probe that is recording must never have a chosen event off, as that loss would go uncounted. */
static bool set_masks(struct ctfp_dialogue *dialogue, const struct choice *choice)
{
    size_t chosen = 0;
    for (size_t i = 0; i < choice->count; i++)
        chosen += choice->is_chosen[i];
    bool starts_with_all =
        !(dialogue->reply.state & CTFP_STATE_QUIET) || 2 * chosen >= choice->count;
    if (!ctfp_ask(dialogue, CTFP_OP_ENABLE_ALL, starts_with_all))
        return false;
    for (size_t i = 0; i < choice->count; i++)
        if (choice->is_chosen[i] != starts_with_all &&
            !ctfp_ask(dialogue, starts_with_all ? CTFP_OP_DISABLE : CTFP_OP_ENABLE,
                      (uint32_t)choice->classes[i]->id))
            return false;
    return true;
}

bool ctfp_check_setup(ctfp_capture *capture)
{
    struct choice choice;
    bool good = choose_events(capture, &choice) && ctfp_check_arming(capture);
    free_choice(&choice);
    return good;
}

bool ctfp_set_up_probe(ctfp_capture *capture)
{
    struct choice choice;
    capture->has_changed_probe = true;
    bool good = choose_events(capture, &choice) && set_masks(&capture->dialogue, &choice);
    free_choice(&choice);
    return good;
}

bool ctfp_restore_probe(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    bool holds = capture->was_flight_recorder;
    /* Only a stop disarms it. */
    return (!(holds || ctfp_wants_arming(&capture->options)) ||
            ctfp_ask(dialogue, CTFP_OP_STOP, 0)) &&
           ctfp_ask(dialogue, CTFP_OP_ENABLE_ALL, true) &&
           (!holds || ctfp_ask(dialogue, CTFP_OP_HISTORY, UINT16_MAX)) &&
           ctfp_ask(dialogue, CTFP_OP_START, holds ? CTFP_HOLD : 0);
}
