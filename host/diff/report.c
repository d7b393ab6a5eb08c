/* Says what a comparison has found, and shows its events from their records. */
#include <inttypes.h>

#include "diff/comparison.h"
#include "output/numbers.h"

static const char side_names[] = "AB";

/* One field of a record. */
struct value {
    const char *text; /* NULL if it is packed; "" if the event lacks it */
    uint64_t words[CTFP_WIDEST_PACKED / 64];
};

static struct value value_of(const struct ctfp_kind_of_event *kind, const uint64_t *record,
                             const struct ctfp_kind_field *field)
{
    struct value value = {0};
    if (field->is_text) {
        value.text = (const char *)(record + kind->word_count + 1);
        for (const struct ctfp_kind_field *before = kind->fields; before < field; before++)
            value.text += before->is_text && !before->is_ignored ? strlen(value.text) + 1 : 0;
        return value;
    }
    for (unsigned i = 0, at = field->position; i < field->bits; i++, at++)
        value.words[i / 64] |= (record[at / CTFP_RECORD_BITS] >> at % CTFP_RECORD_BITS & 1)
                               << i % 64;
    return value;
}

static void out_integer(struct ctfp_out *out, const struct ctfp_field *field, uint64_t *words)
{
    unsigned top = field->bits - 1;
    if (field->is_signed && words[top / 64] >> top % 64 & 1)
        words[top / 64] |= ~ctfp_mask(top % 64);
    ctfp_out_integer(out, field, words);
    ctfp_out_labels(out, field, words);
}

static void out_fields(struct ctfp_out *out, const struct ctfp_kind_of_event *kind,
                       const uint64_t *record, size_t side)
{
    const char *before = ": ";
    for (size_t i = 0; i < kind->field_count; i++) {
        const struct ctfp_kind_field *field = &kind->fields[i];
        struct value value =
            field->is_ignored ? (struct value){.text = ""} : value_of(kind, record, field);
        if (value.text && !*value.text)
            continue;
        ctfp_out_text(out, before);
        ctfp_out_name(out, field->name);
        ctfp_out_text(out, " = ");
        if (value.text)
            ctfp_out_text(out, value.text);
        else
            out_integer(out, field->declared[side], value.words);
        before = ", ";
    }
}

static void out_event(struct ctfp_comparison *c, size_t side, struct ctfp_record_place place)
{
    struct ctfp_out *out = &c->out;
    ctfp_out_print(out, "  %c  ", side_names[side]);
    if (!place.block) {
        ctfp_out_text(out, "has no more\n");
        return;
    }
    const struct ctfp_records *records = &place.block->records;
    if (records->run > 1)
        ctfp_out_print(out, "run %u ", records->run);
    if (records->clock)
        ctfp_out_print(out, "[%" PRIu64 "c] ", *ctfp_cycles_at(place));
    const struct ctfp_kind_of_event *kind = ctfp_kind_of(&c->kinds, ctfp_words_at(place));
    ctfp_out_name(out, kind->name);
    out_fields(out, kind, ctfp_words_at(place), side);
    ctfp_out_text(out, "\n");
}

/* Which fields two events of one kind differ in; or else how far apart their times are. */
static void out_cause(struct ctfp_comparison *c, struct ctfp_record_place a,
                      struct ctfp_record_place b)
{
    const struct ctfp_kind_of_event *kind = ctfp_kind_of(&c->kinds, ctfp_words_at(a));
    if (kind != ctfp_kind_of(&c->kinds, ctfp_words_at(b)))
        return;
    bool has_any = false;
    for (size_t i = 0; i < kind->field_count; i++) {
        const struct ctfp_kind_field *field = &kind->fields[i];
        if (field->is_ignored)
            continue;
        struct value left = value_of(kind, ctfp_words_at(a), field);
        struct value right = value_of(kind, ctfp_words_at(b), field);
        if (field->is_text ? strcmp(left.text, right.text) == 0
                           : memcmp(left.words, right.words, sizeof left.words) == 0)
            continue;
        ctfp_out_text(&c->out, has_any ? ", " : ", in ");
        ctfp_out_name(&c->out, field->name);
        has_any = true;
    }
    if (has_any)
        return;
    uint64_t delay = ctfp_record_time(c, b) - ctfp_record_time(c, a);
    bool is_early = delay >> 63;
    ctfp_out_print(&c->out, ", which comes %" PRIu64 "%s %s in B", is_early ? -delay : delay,
                   c->options->tolerance->in_cycles ? "c" : "ns", is_early ? "earlier" : "later");
}

static void out_latest(struct ctfp_comparison *c, const struct ctfp_sequence *sequence)
{
    if (sequence->agreed)
        ctfp_out_text(&c->out, "The last that agree:\n");
    for (size_t side = 0; sequence->agreed && side < CTFP_SIDES; side++)
        out_event(c, side, ctfp_records_latest(&sequence->queues[side], &c->kinds));
}

static void out_difference(struct ctfp_comparison *c, size_t index)
{
    const struct ctfp_sequence *sequence = &c->sequences[index];
    struct ctfp_record_place a = sequence->queues[0].head, b = sequence->queues[1].head;
    ctfp_out_text(&c->out, "A and B differ at ");
    ctfp_out_name(&c->out, c->options->by_event ? c->kinds.items[index]->name : "event");
    ctfp_out_print(&c->out, " #%" PRIu64, sequence->agreed + 1);
    if (a.block && b.block)
        out_cause(c, a, b);
    ctfp_out_text(&c->out, ":\n");
    out_event(c, 0, a);
    out_event(c, 1, b);
    if (!c->options->by_event)
        out_latest(c, sequence);
}

/* Whether a sequence is undecided because of this side's loss. */
static bool stops_at_loss(const struct ctfp_comparison *c, size_t side)
{
    for (size_t i = 0; c->sides[side].loss && i < c->sequence_count; i++)
        if (c->sequences[i].finding == CTFP_FOUND_LOSS && !c->sequences[i].queues[side].head.block)
            return true;
    return false;
}

static void out_loss(struct ctfp_comparison *c, size_t side)
{
    const struct ctfp_loss *loss = &c->sides[side].loss->loss;
    ctfp_out_print(&c->out, "What follows cannot be known, since %c has a loss", side_names[side]);
    if (loss->begin.known)
        ctfp_out_print(&c->out, " from %" PRIu64 "c", loss->begin.cycles);
    if (loss->end.known)
        ctfp_out_print(&c->out, " up to %" PRIu64 "c", loss->end.cycles);
    ctfp_out_text(&c->out, ":\n  ");
    ctfp_out_printable(&c->out, loss->cause, strlen(loss->cause));
    ctfp_out_text(&c->out, "\n");
}

static void out_too_far_apart(struct ctfp_comparison *c, size_t index)
{
    ctfp_out_text(&c->out, "The events named ");
    ctfp_out_name(&c->out, c->kinds.items[index]->name);
    ctfp_out_print(&c->out,
                   " lie too far apart to be compared after the first %" PRIu64
                   ": choose them alone with --event.\n",
                   c->sequences[index].agreed);
}

static void out_doubts(struct ctfp_comparison *c, size_t side, bool has_difference)
{
    if (c->sides[side].has_early_loss)
        ctfp_out_print(
            &c->out,
            "%c has a loss before the event to align on, which may have held an earlier one.\n",
            side_names[side]);
    if (has_difference && c->sides[side].has_joined_late && !c->options->align)
        ctfp_out_print(&c->out, "%c starts in the middle of a run, so it may need --align.\n",
                       side_names[side]);
    if (has_difference && c->sides[side].reader->inputs.listed_loss_count)
        ctfp_out_print(&c->out, "%c has a loss whose place is not known, which may be the cause.\n",
                       side_names[side]);
}

void ctfp_report_comparison(struct ctfp_comparison *c)
{
    uint64_t agreed = 0;
    size_t counts[CTFP_FOUND_TOO_FAR_APART + 1] = {0};
    for (size_t i = 0; i < c->sequence_count; i++) {
        enum ctfp_finding finding = c->sequences[i].finding;
        agreed += finding == CTFP_FOUND_DIFFERENCE ? 0 : c->sequences[i].agreed;
        counts[finding]++;
        if (finding == CTFP_FOUND_DIFFERENCE)
            out_difference(c, i);
        else if (finding == CTFP_FOUND_TOO_FAR_APART)
            out_too_far_apart(c, i);
    }
    if (counts[CTFP_FOUND_SAME] == c->sequence_count)
        ctfp_out_print(&c->out, "A and B hold the same %" PRIu64 " event%s.\n", agreed,
                       CTFP_PLURAL(agreed));
    else if (counts[CTFP_FOUND_LOSS])
        ctfp_out_print(&c->out, "%s agree in %" PRIu64 " event%s before a loss.\n",
                       counts[CTFP_FOUND_DIFFERENCE] ? "The other kinds of event" : "A and B",
                       agreed, CTFP_PLURAL(agreed));
    else if (counts[CTFP_FOUND_SAME])
        ctfp_out_text(&c->out, "The other kinds of event agree.\n");
    if (counts[CTFP_FOUND_LOSS] && !c->options->by_event)
        out_latest(c, c->sequences);
    for (size_t side = 0; side < CTFP_SIDES; side++) {
        if (stops_at_loss(c, side))
            out_loss(c, side);
        out_doubts(c, side, counts[CTFP_FOUND_DIFFERENCE]);
    }
    if (counts[CTFP_FOUND_LOSS])
        ctfp_out_text(&c->out, "To compare what comes after it, give --begin, --align or --run.\n");
}
