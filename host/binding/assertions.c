#include "query/assertions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/si.h"
#include "query/deadline.h"
#include "reader/reader.h"

struct ctfp_assertions {
    ctfp_reader *reader;
    struct ctfp_arena arena;
    struct ctfp_checker checker;
    ctfp_loss_handler *on_loss;
    void *context;
    bool has_memory;
    const struct ctfp_finding **findings;
};

ctfp_assertions *ctfp_assertions_new(ctfp_reader *reader, uint64_t context)
{
    ctfp_assertions *all = calloc(1, sizeof *all);
    if (!all)
        return NULL;
    ctfp_reader_seal(reader);
    reader->has_printer = true;
    *all = (struct ctfp_assertions){
        .reader = reader,
        .checker = {.catalog = &reader->catalog, .recent.most = context},
        .has_memory = true,
    };
    return all;
}

void ctfp_assertions_free(ctfp_assertions *assertions)
{
    if (!assertions)
        return;
    ctfp_checker_free(&assertions->checker);
    ctfp_arena_free(&assertions->arena);
    free(assertions);
}

struct request {
    ctfp_assertions *all;
    enum ctfp_assertion_kind kind;
    const char *expression;
    const struct ctfp_moment *longest;
};

static struct ctfp_assertion *push(ctfp_reader *reader, const struct request *request)
{
    struct ctfp_checker *checker = &request->all->checker;
    struct ctfp_assertion *assertion =
        CTFP_PUSH(&reader->inputs.arena, checker->assertions, checker->count);
    assertion->kind = request->kind;
    return assertion;
}

static bool add_expression(ctfp_reader *reader, void *context)
{
    const struct request *request = context;
    struct ctfp_arena *arena = &reader->inputs.arena;
    struct ctfp_assertion *assertion = push(reader, request);
    assertion->text = ctfp_arena_text(arena, request->expression, strlen(request->expression));
    return ctfp_assertion_bind(assertion, arena, &reader->catalog, &reader->error);
}

static bool add_deadlines(ctfp_reader *reader, void *context)
{
    const struct request *request = context;
    if (reader->catalog.pair_count == 0)
        return ctfp_fail(&reader->error, NULL, "a longest latency needs a pair");
    for (size_t i = 0; i < reader->catalog.pair_count; i++) {
        const struct ctfp_pair *pair = reader->catalog.pairs[i];
        if (pair->latency->deadline)
            return ctfp_fail(&reader->error, NULL, "the pairs have a longest latency already");
        pair->latency->deadline =
            ctfp_deadline_new(&reader->inputs.arena, pair, request->longest, &reader->error);
        if (!pair->latency->deadline)
            return false;
        push(reader, request)->pair = pair;
    }
    return true;
}

static bool may_add(ctfp_assertions *all)
{
    return !all->reader->has_started ||
           ctfp_reader_refuse(all->reader,
                              "assertions must be made and checked once, before reading");
}

static bool add(struct request request)
{
    return may_add(request.all) &&
           ctfp_reader_compile(request.all->reader,
                               request.longest ? add_deadlines : add_expression, &request);
}

bool ctfp_assert_never(ctfp_assertions *assertions, const char *expression)
{
    return add((struct request){assertions, CTFP_NEVER, expression, NULL});
}

bool ctfp_assert_expect(ctfp_assertions *assertions, const char *expression)
{
    return add((struct request){assertions, CTFP_EXPECT, expression, NULL});
}

bool ctfp_assert_max_latency(ctfp_assertions *assertions, const struct ctfp_moment *longest)
{
    return add((struct request){assertions, CTFP_MAX_LATENCY, NULL, longest});
}

static bool take_batch(void *context, const struct ctfp_batch *batch)
{
    ctfp_assertions *all = context;
    return all->has_memory = ctfp_checker_batch(&all->checker, batch);
}

static bool take_loss(void *context, const struct ctfp_loss *loss)
{
    ctfp_assertions *all = context;
    if (all->on_loss)
        all->on_loss(all->context, loss);
    return all->has_memory = ctfp_checker_loss(&all->checker, loss);
}

/* A pair is judged long after its events have gone by, so they are looked for in a second reading.
 */
struct search {
    ctfp_assertions *all;
    struct ctfp_assertion *assertion;
    const struct ctfp_deadline *deadline;
    struct ctfp_recent recent;
};

static int compare_instants(struct ctfp_instant a, struct ctfp_instant b)
{
    return a.run != b.run ? (a.run < b.run ? -1 : 1) : ctfp_time_compare(a.time, b.time);
}

static bool is_at(const struct ctfp_event *event, struct ctfp_instant instant)
{
    return event->cycles == instant.cycles &&
           compare_instants(ctfp_instant_of(event), instant) == 0;
}

static bool search_batch(void *context, const struct ctfp_batch *batch)
{
    struct search *search = context;
    const struct ctfp_match *match = &search->deadline->first_missed;
    bool has_end = search->deadline->first_has_end, *has_memory = &search->all->has_memory;
    size_t kept = 0;
    struct ctfp_event event;
    for (size_t i = 0; i < batch->count && *has_memory; i++) {
        event = ctfp_batch_event(batch, i);
        const struct ctfp_pair_role *role = &search->assertion->pair->roles[event.class->index];
        if (!(role->starts && is_at(&event, match->start)) &&
            !(role->ends && has_end && is_at(&event, match->end)))
            continue;
        *has_memory = ctfp_recent_events(&search->recent, batch, kept, i) &&
                      ctfp_excerpt_add(&search->assertion->excerpt, &search->recent, &event);
        kept = i;
    }
    *has_memory = *has_memory && ctfp_recent_events(&search->recent, batch, kept, batch->count);
    event = ctfp_batch_event(batch, batch->count - 1);
    return *has_memory &&
           (!search->assertion->excerpt.first ||
            compare_instants(ctfp_instant_of(&event), has_end ? match->end : match->start) <= 0);
}

static bool search_loss(void *context, const struct ctfp_loss *loss)
{
    struct search *search = context;
    return search->all->has_memory = ctfp_recent_loss(&search->recent, loss);
}

/* Of a pipe the cursor fails, and there is no excerpt. */
static void find_missed_deadline(ctfp_assertions *all, struct ctfp_assertion *assertion)
{
    struct search search = {
        all, assertion, assertion->pair->latency->deadline, {.most = all->checker.recent.most}};
    const struct ctfp_filter *filter = &all->reader->filter;
    ctfp_reader *cursor = ctfp_reader_cursor(all->reader);
    if (!(all->has_memory = cursor))
        return;
    ctfp_reader_on_message(cursor, NULL, NULL);
    cursor->filter = (struct ctfp_filter){.is_active = true,
                                          .is_left_out = filter->is_left_out,
                                          .expressions = filter->expressions,
                                          .expression_count = filter->expression_count};
    ctfp_reader_drain(cursor, &(struct ctfp_taker){&search, search_batch, search_loss},
                      &(struct ctfp_consumer){0});
    ctfp_queue_free(&search.recent.queue);
    ctfp_reader_free(cursor);
}

static const struct ctfp_excerpt_line *const *show_excerpt(struct ctfp_arena *arena,
                                                           const struct ctfp_queue *excerpt)
{
    const struct ctfp_excerpt_line **lines =
        ctfp_arena_alloc(arena, (size_t)(excerpt->events + excerpt->losses) + 1, sizeof(void *));
    const struct ctfp_held *before = NULL;
    size_t count = 0;
    for (const struct ctfp_held *held = excerpt->first; held; before = held, held = held->next) {
        struct ctfp_excerpt_line *line = CTFP_NEW(arena, struct ctfp_excerpt_line);
        *line = (struct ctfp_excerpt_line){held->is_loss ? NULL : &held->event,
                                           held->is_loss ? &held->loss : NULL, held->is_match,
                                           before && held->ordinal != before->ordinal + 1};
        lines[count++] = line;
    }
    return lines;
}

static const char *describe(struct ctfp_arena *arena, const struct ctfp_assertion *assertion)
{
    char *line = ctfp_arena_alloc(arena, CTFP_CAUSE_SIZE, 1);
    const struct ctfp_pair *pair = assertion->pair;
    if (pair)
        ctfp_line_add(line, "at most %" PRIu64 " %s from %s to %s%s%s",
                      pair->latency->deadline->longest,
                      ctfp_time_unit(pair->clock, pair->latency->deadline->longest), pair->start,
                      pair->end, pair->key ? " by " : "", pair->key ? pair->key : "");
    else
        ctfp_line_add(line, "%s %s", assertion->kind == CTFP_NEVER ? "never" : "expect",
                      assertion->text);
    return line;
}

static void show(void *context)
{
    ctfp_assertions *all = context;
    struct ctfp_arena *arena = &all->arena;
    all->findings = ctfp_arena_alloc(arena, all->checker.count + 1, sizeof(void *));
    for (size_t i = 0; i < all->checker.count; i++) {
        const struct ctfp_assertion *assertion = &all->checker.assertions[i];
        char *reason = ctfp_arena_alloc(arena, CTFP_CAUSE_SIZE, 1);
        struct ctfp_finding *finding = CTFP_NEW(arena, struct ctfp_finding);
        *finding = (struct ctfp_finding){
            .assertion = describe(arena, assertion),
            .outcome = ctfp_assertion_judge(assertion, all->checker.events, reason),
            .reason = reason,
            .count =
                assertion->pair ? assertion->pair->latency->deadline->missed : assertion->matches,
            .excerpt = show_excerpt(arena, &assertion->excerpt),
        };
        all->findings[i] = finding;
    }
}

const struct ctfp_finding *const *ctfp_assertions_check(ctfp_assertions *assertions,
                                                        ctfp_loss_handler *on_loss, void *context)
{
    ctfp_assertions *all = assertions;
    ctfp_reader *reader = all->reader;
    all->on_loss = on_loss;
    all->context = context;
    struct ctfp_consumer consumer = ctfp_checker_consumer(&all->checker);
    if (!may_add(all) ||
        !ctfp_reader_drain(reader, &(struct ctfp_taker){all, take_batch, take_loss}, &consumer))
        return NULL;
    for (size_t i = 0; i < all->checker.count && all->has_memory; i++) {
        struct ctfp_assertion *assertion = &all->checker.assertions[i];
        if (assertion->pair && (all->has_memory = ctfp_latency_settle(assertion->pair->latency)) &&
            assertion->pair->latency->deadline->missed)
            find_missed_deadline(all, assertion);
    }
    if (all->has_memory && ctfp_arena_try(&all->arena, show, all))
        return all->findings;
    reader->has_failed = !ctfp_fail_memory(&reader->error);
    return NULL;
}
