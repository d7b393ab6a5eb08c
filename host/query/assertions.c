#include "query/assertions.h"

void ctfp_checker_free(struct ctfp_checker *checker)
{
    for (size_t i = 0; i < checker->count; i++)
        ctfp_queue_free(&checker->assertions[i].excerpt);
    ctfp_queue_free(&checker->recent.queue);
}

/* As a test of $name is in the other classes. */
static bool is_always_false(const struct ctfp_term *term)
{
    if (term->kind == CTFP_TERM_AND)
        return !term->left || !term->right || is_always_false(term->left) ||
               is_always_false(term->right);
    return term->kind == CTFP_TERM_INTEGER && term->word_count == 1 && term->words[0] == 0;
}

bool ctfp_assertion_bind(struct ctfp_assertion *assertion, struct ctfp_arena *arena,
                         const struct ctfp_catalog *catalog, struct ctfp_message *error)
{
    const char *option = assertion->kind == CTFP_NEVER ? "--never" : "--expect";
    struct ctfp_term *parsed =
        ctfp_where_parse_part(arena, option, assertion->text, &(size_t){0}, "", error);
    struct ctfp_term **bound = assertion->bound =
        ctfp_arena_alloc(arena, catalog->count, sizeof(struct ctfp_term *));
    if (!parsed || !ctfp_where_bind(arena, parsed, catalog, bound, error))
        return false;
    bool may_match = false;
    for (size_t i = 0; i < catalog->count; i++) {
        bound[i] = bound[i] && !is_always_false(bound[i]) ? bound[i] : NULL;
        may_match |= bound[i] != NULL;
    }
    /* It could never fail, or never pass. */
    return may_match || ctfp_fail_at(error, parsed->place, "no %sevent could ever match this",
                                     catalog->is_left_out ? "chosen " : "");
}

static bool lacks_offender(const struct ctfp_assertion *assertion)
{
    return assertion->kind == CTFP_NEVER && !assertion->excerpt.first;
}

static bool needs_recent(const struct ctfp_checker *checker)
{
    for (size_t i = 0; i < checker->count; i++)
        if (lacks_offender(&checker->assertions[i]))
            return true;
    return false;
}

/* A salvaged event may be wrong, so it proves nothing. The loss that it comes with has its say. */
bool ctfp_checker_batch(struct ctfp_checker *checker, const struct ctfp_batch *batch)
{
    struct ctfp_assertion *end = checker->assertions + checker->count;
    bool needs_events = needs_recent(checker);
    if (batch->is_consumed && !needs_events)
        return true;
    checker->events += batch->is_consumed ? 0 : batch->count;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count && batch->origin.trust != CTFP_SALVAGED; i++) {
        struct ctfp_event event = ctfp_batch_event(batch, i);
        for (struct ctfp_assertion *assertion = checker->assertions; assertion < end; assertion++) {
            if (assertion->pair || !ctfp_where_holds(assertion->bound[event.class->index], &event))
                continue;
            assertion->matches += !batch->is_consumed;
            if (!lacks_offender(assertion))
                continue;
            if (!ctfp_recent_events(&checker->recent, batch, kept, i) ||
                !ctfp_excerpt_add(&assertion->excerpt, &checker->recent, &event))
                return false;
            kept = i;
        }
    }
    return !needs_events || ctfp_recent_events(&checker->recent, batch, kept, batch->count);
}

static bool is_about(const struct ctfp_assertion *assertion, size_t index)
{
    if (assertion->pair)
        return assertion->pair->roles[index].starts || assertion->pair->roles[index].ends;
    return assertion->bound[index];
}

/*
 * Damage may have been any stream's packet, and so may a loss with no times, such as a reset. Noise
 * is harmless only between two packets whose numbers follow on.
 */
static bool may_hide(const struct ctfp_loss *loss, const struct ctfp_stream_class *stream,
                     bool needs_order)
{
    bool is_own = loss->stream == stream->id, has_times = loss->begin.known || loss->end.known;
    if (loss->kind == CTFP_LOSS_OUT_OF_ORDER || loss->kind == CTFP_LOSS_PACKET_LATE)
        return is_own && needs_order;
    if (loss->kind == CTFP_LOSS_BYTES_SKIPPED && !(is_own && loss->begin.known && loss->end.known))
        return true;
    return (is_own || loss->is_damage || !has_times) && ctfp_loss_may_hide_events(loss, stream);
}

static bool is_put_in_doubt_by(const struct ctfp_assertion *assertion,
                               const struct ctfp_catalog *catalog, const struct ctfp_loss *loss)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (is_about(assertion, i) && may_hide(loss, catalog->classes[i]->stream, assertion->pair))
            return true;
    return false;
}

bool ctfp_checker_loss(struct ctfp_checker *checker, const struct ctfp_loss *loss)
{
    for (size_t i = 0; i < checker->count; i++) {
        struct ctfp_assertion *assertion = &checker->assertions[i];
        if (is_put_in_doubt_by(assertion, checker->catalog, loss) && assertion->losses++ == 0)
            ctfp_line_add(assertion->first_loss, "%s", loss->cause);
    }
    return !needs_recent(checker) || ctfp_recent_loss(&checker->recent, loss);
}
