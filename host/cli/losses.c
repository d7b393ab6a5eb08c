#include "losses.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_LOSSES = 20
};

struct phrase {
    char text[96];
};

static struct phrase moment(const struct ctfp_loss_edge *edge, bool in_cycles)
{
    struct phrase phrase;
    struct ctfp_time time = edge->time;
    bool borrows = time.seconds < 0 && time.nanoseconds;
    uint64_t seconds =
        time.seconds < 0 ? -(uint64_t)time.seconds - borrows : (uint64_t)time.seconds;
    if (in_cycles)
        snprintf(phrase.text, sizeof phrase.text, "cycle %" PRIu64, edge->cycles);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s%" PRIu64 ".%09" PRIu32 " s",
                 time.seconds < 0 ? "-" : "", seconds,
                 borrows ? 1000000000 - time.nanoseconds : time.nanoseconds);
    return phrase;
}

static void show_loss(const struct losses *losses, const struct ctfp_loss *loss)
{
    char bytes[64];
    if (loss->bytes > 1)
        snprintf(bytes, sizeof bytes, "bytes %" PRIu64 "-%" PRIu64, loss->offset,
                 loss->offset + loss->bytes - 1);
    else
        snprintf(bytes, sizeof bytes, "byte %" PRIu64, loss->offset);

    char when[256] = "";
    struct phrase begin = moment(&loss->begin, losses->in_cycles);
    struct phrase end = moment(&loss->end, losses->in_cycles);
    if (loss->begin.known && loss->end.known)
        snprintf(when, sizeof when, ", %s to %s", begin.text, end.text);
    else if (loss->begin.known || loss->end.known)
        snprintf(when, sizeof when, loss->begin.known ? ", after %s" : ", before %s",
                 loss->begin.known ? begin.text : end.text);
    warn("%s, %s%s: %s", loss->file, bytes, when, loss->cause);
}

bool will_show_loss(const struct losses *losses)
{
    return losses->show_all || losses->count <= SHOWN_LOSSES;
}

static void add(uint64_t *total, uint64_t more)
{
    *total = more > UINT64_MAX - *total ? UINT64_MAX : *total + more;
}

void note_loss(struct losses *losses, const struct ctfp_loss *loss)
{
    if (losses->show_all || losses->count < SHOWN_LOSSES)
        show_loss(losses, loss);
    else if (losses->count == SHOWN_LOSSES)
        warn("further losses are only counted; --all-losses shows each");
    losses->count++;
    losses->damaged_places += loss->is_damage;
    losses->unsized_gaps += loss->kind == CTFP_LOSS_PACKETS_MISSING && !loss->packets;
    losses->steps_back += loss->kind == CTFP_LOSS_OUT_OF_ORDER;
    losses->resets += loss->kind == CTFP_LOSS_RESET;
    add(&losses->dropped_events, loss->kind == CTFP_LOSS_EVENTS_DISCARDED ? loss->events : 0);
    losses->dropped_at_least |= loss->at_least;
    add(&losses->lost_packets, loss->packets);
    add(&losses->skipped_bytes, loss->bytes);
}

void hear_of_loss(void *losses, const struct ctfp_loss *loss)
{
    note_loss(losses, loss);
}

void describe_losses(const struct losses *losses, char *text, size_t size)
{
    const struct {
        uint64_t count;
        const char *noun, *rest;
    } parts[] = {
        {losses->dropped_events, "event", " dropped by the producer"},
        {losses->lost_packets, "packet", " lost"},
        {losses->unsized_gaps, "gap", " of unknown size"},
        {losses->damaged_places, "damaged place", ""},
        {losses->skipped_bytes, "byte", " skipped"},
        {losses->resets, "reset", ""},
        {losses->steps_back, "step", " back in time"},
    };
    text[0] = '\0';
    for (size_t i = 0; i < CTFP_COUNT(parts); i++) {
        size_t used = strlen(text);
        bool at_least = i == 0 && losses->dropped_at_least;
        if (parts[i].count || at_least)
            snprintf(text + used, size - used, "%s%s%" PRIu64 " %s%s%s", used ? ", " : "",
                     at_least ? "at least " : "", parts[i].count, parts[i].noun,
                     CTFP_PLURAL(parts[i].count), parts[i].rest);
    }
}

int finish_losses(const struct losses *losses, bool strict)
{
    char summary[256];
    describe_losses(losses, summary, sizeof summary);
    if (strict && losses->count)
        return fail("--strict allows no loss: %s", summary);
    if (losses->count > 1)
        warn("%" PRIu64 " losses in all: %s", losses->count, summary);
    return losses->damaged_places ? EXIT_DAMAGED : EXIT_DONE;
}
