#include "input/chains.h"

#include <stdlib.h>

/* So that part_9 comes before part_10. */
static int by_number_in_name(const void *left, const void *right)
{
    const char *a = ctfp_found_name(left);
    const char *b = ctfp_found_name(right);
    int order = ctfp_compare_numbers(strlen(a), strlen(b));
    return order ? order : strcmp(a, b);
}

static int by_time(const void *left, const void *right)
{
    static const enum ctfp_role roles[] = {CTFP_ROLE_PACKET_BEGIN, CTFP_ROLE_SEQUENCE};
    const struct ctfp_file_summary *a = ((const struct ctfp_found_file *)left)->summary;
    const struct ctfp_file_summary *b = ((const struct ctfp_found_file *)right)->summary;
    int order = ctfp_compare_numbers(a->stream_count > 0, b->stream_count > 0);
    for (size_t i = 0; i < CTFP_COUNT(roles) && !order && a->stream_count; i++)
        order = ctfp_compare_numbers(a->streams->first.roles[roles[i]],
                                     b->streams->first.roles[roles[i]]);
    return order ? order : by_number_in_name(left, right);
}

/* How well a file continues a chain. */
enum fit {
    UNRELATED,
    CONFLICTS,
    LEAVES_GAP,
    GOES_ON,
};

bool ctfp_may_be_rotated(const struct ctfp_stream_class *stream)
{
    return stream->roles[CTFP_ROLE_STREAM_INSTANCE] &&
           ctfp_has_full_time(stream, CTFP_ROLE_PACKET_BEGIN);
}

/* The later file starts by repeating the earlier one's end, or two packets have changed places. */
static bool starts_out_of_turn(const struct ctfp_ends *before, const struct ctfp_ends *after)
{
    uint64_t number = after->first.roles[CTFP_ROLE_SEQUENCE];
    bool is_near = number + 1 == before->last.roles[CTFP_ROLE_SEQUENCE] &&
                   ctfp_goes_straight_on(&after->first, &before->last);
    for (size_t i = 0; i < CTFP_REMEMBERED; i++)
        is_near |= before->last_fingerprints[i] == after->first_fingerprint;
    return is_near && number > before->first.roles[CTFP_ROLE_SEQUENCE];
}

static enum fit fit_of_stream(const struct ctfp_ends *before, const struct ctfp_ends *after)
{
    if (!ctfp_may_be_rotated(after->first.stream))
        return CONFLICTS;
    if (ctfp_goes_straight_on(&before->last, &after->first))
        return GOES_ON;
    return ctfp_comes_later(&before->last, &after->first) || starts_out_of_turn(before, after)
               ? LEAVES_GAP
               : CONFLICTS;
}

/* One stream that goes straight on is proof, since the others may have been reset just there. */
static enum fit fit_of_file(const struct ctfp_chain *chain, const struct ctfp_file_summary *summary)
{
    enum fit worst = UNRELATED;
    for (size_t i = 0; i < summary->stream_count; i++) {
        const struct ctfp_ends *after = &summary->streams[i];
        const struct ctfp_ends *before =
            ctfp_ends_of(chain->streams, chain->stream_count, ctfp_key_of(&after->first));
        enum fit fit = before ? fit_of_stream(before, after) : UNRELATED;
        if (fit == GOES_ON)
            return fit;
        worst = worst == UNRELATED || fit == CONFLICTS ? fit : worst;
    }
    return worst;
}

static size_t common_start(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

/* Whether two names differ only in their last number. */
static bool is_same_series(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    size_t common = common_start(a, b);
    a += common + strspn(a + common, digits);
    b += common + strspn(b + common, digits);
    return strcmp(a, b) == 0 && !strpbrk(a, digits);
}

/* Outside a trace's folder, only their names tell a gap in one recording from two recordings. */
static struct ctfp_chain *best_chain(struct ctfp_chain *chains, size_t count,
                                     const struct ctfp_found_file *part)
{
    struct ctfp_chain *best = NULL;
    enum fit best_fit = LEAVES_GAP;
    size_t best_likeness = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = ctfp_found_name(&chains[i].tail);
        enum fit fit = fit_of_file(&chains[i], part->summary);
        if (fit < best_fit || (fit == LEAVES_GAP && !part->trace->has_own_metadata &&
                               !ctfp_are_named_alike(name, ctfp_found_name(part))))
            continue;
        size_t likeness = common_start(name, ctfp_found_name(part));
        if (fit > best_fit || likeness >= best_likeness) {
            best = &chains[i];
            best_fit = fit;
            best_likeness = likeness;
        }
    }
    return best;
}

/* The chain of the file before it by name, whatever their packets say. */
static struct ctfp_chain *chain_of_series(struct ctfp_chain *chains, size_t count,
                                          const struct ctfp_found_file *part)
{
    for (size_t i = 0; i < count; i++)
        if (is_same_series(ctfp_found_name(&chains[i].tail), ctfp_found_name(part)) &&
            fit_of_file(&chains[i], part->summary) != UNRELATED &&
            ctfp_may_be_rotated(part->summary->streams->first.stream))
            return &chains[i];
    return NULL;
}

static void extend_chain(struct ctfp_arena *arena, struct ctfp_chain *chain,
                         const struct ctfp_found_file *part)
{
    const struct ctfp_file_summary *summary = part->summary;
    chain->tail = *part;
    *CTFP_PUSH(arena, chain->files, chain->file_count) = summary->file;
    for (size_t i = 0; i < summary->stream_count; i++) {
        struct ctfp_ends *ends = ctfp_ends_of(chain->streams, chain->stream_count,
                                              ctfp_key_of(&summary->streams[i].first));
        if (!ends && chain->stream_count < CTFP_MOST_LISTED_STREAMS)
            ends = CTFP_PUSH(arena, chain->streams, chain->stream_count);
        if (ends)
            *ends = summary->streams[i];
    }
}

int ctfp_chains_by_name(const void *left, const void *right)
{
    return strcmp(ctfp_found_name(&((const struct ctfp_chain *)left)->head),
                  ctfp_found_name(&((const struct ctfp_chain *)right)->head));
}

/*
 * CTF lets a trace have several streams with the same ids. But a probe has one, and dumps that are
 * named one by one outside a trace's folder are not known to be of one trace.
 */
static bool has_one_stream_of_a_kind(const struct ctfp_trace_files *trace)
{
    return trace->plan->model->is_probe || (!trace->has_own_metadata && !trace->folder);
}

static void number_copies(struct ctfp_chain *chains, size_t count)
{
    qsort(chains, count, sizeof *chains, ctfp_chains_by_name);
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other < i && has_one_stream_of_a_kind(chains[i].head.trace); other++)
            if (fit_of_file(&chains[other], chains[i].head.summary) != UNRELATED)
                chains[i].copy = CTFP_MAX(chains[i].copy, chains[other].copy + 1);
}

typedef struct ctfp_chain *chain_finder(struct ctfp_chain *chains, size_t count,
                                        const struct ctfp_found_file *part);

/* One way to chain the files of a folder. */
struct attempt {
    size_t chain_count;
    bool has_rivals;   /* two chains have the same stream */
    bool has_rotation; /* the numbers of some file's packets go on in the next */
};

static struct attempt try_chains(struct ctfp_arena *arena, struct ctfp_chain *chains,
                                 const struct ctfp_found_file *parts, size_t count,
                                 chain_finder *find)
{
    struct attempt attempt = {0};
    for (const struct ctfp_found_file *part = parts; part < parts + count; part++) {
        const struct ctfp_file_summary *summary = part->summary;
        struct ctfp_chain *chain = find(chains, attempt.chain_count, part);
        for (size_t i = 0; !chain && i < attempt.chain_count; i++)
            attempt.has_rivals |= fit_of_file(&chains[i], summary) != UNRELATED;
        attempt.has_rotation |= chain && summary->streams->first.roles[CTFP_ROLE_SEQUENCE] &&
                                fit_of_file(chain, summary) == GOES_ON;
        if (!chain)
            *(chain = &chains[attempt.chain_count++]) = (struct ctfp_chain){.head = *part};
        extend_chain(arena, chain, part);
    }
    return attempt;
}

/* Time gives the order even if names have wrapped, but a reset within a file starts it again. */
static struct attempt chain_by_packets(struct ctfp_arena *arena, struct ctfp_chain *chains,
                                       struct ctfp_found_file *parts, size_t count)
{
    bool has_reset = false;
    for (size_t i = 0; i < count; i++)
        has_reset |= parts[i].summary->has_reset;
    qsort(parts, count, sizeof *parts, has_reset ? by_number_in_name : by_time);
    return try_chains(arena, chains, parts, count, best_chain);
}

/*
 * Files that overlap in time are streams of their own. Only among numbered files that are seen to
 * be a rotated stream is an overlap a reset between two of them.
 */
size_t ctfp_chain_files(struct ctfp_arena *arena, struct ctfp_chain *chains,
                        struct ctfp_found_file *parts, size_t count)
{
    for (size_t i = 0; i < count && count > 1; i++)
        if (parts[i].summary->is_stand_in)
            parts[i] = parts[--count];
    struct attempt attempt = chain_by_packets(arena, chains, parts, count);
    if (attempt.has_rivals && attempt.has_rotation) {
        qsort(parts, count, sizeof *parts, by_number_in_name);
        attempt = try_chains(arena, chains, parts, count, chain_of_series);
        if (!attempt.has_rotation)
            attempt = chain_by_packets(arena, chains, parts, count);
    }
    number_copies(chains, attempt.chain_count);
    return attempt.chain_count;
}
