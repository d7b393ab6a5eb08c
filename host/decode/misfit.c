/*
 * Diagnoses a field of the wrong width.
 *
 * Such a field shifts all that follows it, so the fault shows later, in some innocent event. This
 * tries each of the last few classes before the fault, a little longer and a little shorter.
 */
#include "decode/decoder.h"

enum {
    SUSPECTS = 4,
    LARGEST_SKEW = 64,
    LARGEST_PACKET_BITS = 8 << 20,
    FEWEST_EVENTS = 3, /* with fewer, almost any skew can be made to fit */
};

struct suspects {
    const struct ctfp_event_class *items[SUSPECTS]; /* the latest first */
};

static void suspect(struct suspects *suspects, const struct ctfp_event_class *event)
{
    size_t at = 0;
    while (at < SUSPECTS - 1 && suspects->items[at] != event)
        at++;
    for (; at > 0; at--)
        suspects->items[at] = suspects->items[at - 1];
    suspects->items[0] = event;
}

static void rewind_to(struct ctfp_decoder *trial, const struct ctfp_decoder *start)
{
    trial->position = start->position;
    trial->clock = start->clock;
    trial->fault.kind = CTFP_FAULT_NONE;
}

static struct suspects find_suspects(struct ctfp_decoder *trial)
{
    struct suspects suspects = {{0}};
    struct ctfp_record record;
    while (!ctfp_decode_is_done(trial) && ctfp_decode_events(trial, &record, 1))
        suspect(&suspects, record.event);
    if (trial->fault.kind == CTFP_FAULT_OVERRUN && trial->fault.event)
        suspect(&suspects, trial->fault.event);
    return suspects;
}

struct guess {
    const struct ctfp_event_class *event;
    int skew;
    uint64_t events;
    bool is_tied;
};

/* A skew that swallows the next event whole can fit too, so the best is that with most events. */
static struct guess try_skews(struct ctfp_decoder *trial, const struct ctfp_decoder *start)
{
    struct suspects suspects = find_suspects(trial);
    struct guess best = {.events = FEWEST_EVENTS - 1};
    for (size_t i = 0; i < SUSPECTS && suspects.items[i]; i++) {
        trial->skewed = suspects.items[i];
        for (trial->skew = -LARGEST_SKEW; trial->skew <= LARGEST_SKEW; trial->skew++) {
            rewind_to(trial, start);
            uint64_t events = ctfp_decode_ahead(trial);
            if (trial->fault.kind == CTFP_FAULT_NONE && events >= best.events)
                best = (struct guess){trial->skewed, trial->skew, events, events == best.events};
        }
    }
    return best;
}

bool ctfp_describe_misfit(char line[CTFP_CAUSE_SIZE], const struct ctfp_decoder *start)
{
    if (start->end > LARGEST_PACKET_BITS || start->ends_on_byte)
        return false;
    /* Its own values and a padded copy of the data; the registers that it changes are scratch. */
    struct ctfp_buffer data = {0};
    struct ctfp_decoder trial = *start;
    trial.values = (struct ctfp_buffer){0};
    trial.context_end = 0;
    trial.careful = true;
    trial.observer = NULL;
    if (trial.latest != UINT64_MAX)
        trial.latest = trial.packet_end;

    static const uint8_t zeros[LARGEST_SKEW / 8];
    bool has_memory = ctfp_buffer_reserve(&trial.values, sizeof(uint64_t)) &&
                      ctfp_buffer_append(&data, start->data, (size_t)(start->end + 7) / 8) &&
                      ctfp_buffer_append(&data, zeros, sizeof zeros);
    trial.data = data.data;
    struct guess guess = has_memory ? try_skews(&trial, start) : (struct guess){0};
    ctfp_buffer_free(&trial.values);
    ctfp_buffer_free(&data);
    if (guess.skew == 0 || guess.is_tied)
        return false;

    int bits = guess.skew < 0 ? -guess.skew : guess.skew;
    ctfp_line_add(line,
                  "; it would fit if event '%s' were %d bit%s %s than %s:%u declares: check the "
                  "widths of its fields",
                  guess.event->name, bits, CTFP_PLURAL(bits), guess.skew < 0 ? "shorter" : "longer",
                  guess.event->place.file, (unsigned)guess.event->place.line);
    return true;
}
