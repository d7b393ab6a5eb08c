/*
 * Decides which files belong together, once all are known, so that it does not matter how or in
 * what order they were named. A recording is the chains of one folder and its runs.
 *
 * Within a folder, files with the same instance id that follow one another in time are one rotated
 * stream. Those that overlap are separate streams, or separate recordings if they are a probe's,
 * since it has only one stream. In a folder with no metadata, files with a gap between them are one
 * stream only if their names differ in nothing but digits.
 */
#include <stdlib.h>

#include "input/chains.h"
#include "input/manifest.h"

struct arrangement {
    struct ctfp_inputs *inputs;
    struct ctfp_chain *chains;
    size_t chain_count;
};

static int by_folder(const void *left, const void *right)
{
    const struct ctfp_trace_files *a = ((const struct ctfp_found_file *)left)->trace;
    const struct ctfp_trace_files *b = ((const struct ctfp_found_file *)right)->trace;
    int order = strcmp(a->home, b->home);
    return order ? order : ctfp_compare_numbers(a->run, b->run);
}

static int by_recording(const struct ctfp_chain *a, const struct ctfp_chain *b)
{
    int order = strcmp(a->head.trace->home, b->head.trace->home);
    return order ? order : ctfp_compare_numbers(a->copy, b->copy);
}

static int by_recording_and_run(const void *left, const void *right)
{
    const struct ctfp_chain *a = left;
    const struct ctfp_chain *b = right;
    int order = by_recording(a, b);
    if (!order)
        order = ctfp_compare_numbers(a->head.trace->run, b->head.trace->run);
    return order ? order : ctfp_chains_by_name(a, b);
}

static bool is_same_trace(const struct ctfp_model *a, const struct ctfp_model *b)
{
    return a->has_uuid && b->has_uuid && memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0;
}

/*
 * The packet in another folder from which this one goes straight on, as when LTTng rotates a
 * session, or only another instance was reset. NULL if there is none.
 */
static const struct ctfp_header *find_predecessor(const struct arrangement *all,
                                                  const struct ctfp_chain *chain,
                                                  const struct ctfp_header *first)
{
    const struct ctfp_stream_class *stream = first->stream;
    if (!first->roles[CTFP_ROLE_SEQUENCE] || !first->roles[CTFP_ROLE_DISCARDED] ||
        !ctfp_may_be_rotated(stream))
        return NULL;
    for (const struct ctfp_chain *other = all->chains; other < all->chains + all->chain_count;
         other++) {
        for (size_t i = 0; i < other->stream_count && other != chain; i++) {
            struct ctfp_header last = other->streams[i].last;
            if (last.stream->id != stream->id || !is_same_trace(last.stream->model, stream->model))
                continue;
            last.stream = stream;
            if (ctfp_goes_straight_on(&last, first) &&
                last.roles[CTFP_ROLE_DISCARDED] <= first->roles[CTFP_ROLE_DISCARDED])
                return &other->streams[i].last;
        }
    }
    return NULL;
}

static uint64_t discarded_elsewhere(const struct arrangement *all, const struct ctfp_chain *chain,
                                    struct ctfp_stream_key key)
{
    const struct ctfp_file_summary *summary = chain->head.summary;
    const struct ctfp_ends *ends = ctfp_ends_of(summary->streams, summary->stream_count, key);
    const struct ctfp_header *before = ends ? find_predecessor(all, chain, &ends->first) : NULL;
    return before ? before->roles[CTFP_ROLE_DISCARDED] : 0;
}

static void specify_chain(struct arrangement *all, const struct ctfp_chain *chain, size_t recording)
{
    struct ctfp_inputs *inputs = all->inputs;
    const struct ctfp_file_summary *summary = chain->head.summary;
    const struct ctfp_trace_files *trace = chain->head.trace;
    if (chain->copy && trace->has_own_metadata)
        ctfp_tell(&inputs->settings->listener, CTFP_NOTE,
                  ctfp_whole_file(ctfp_found_name(&chain->head)), NULL,
                  "it overlaps another file of the same probe, and is read as a second recording");
    size_t count = chain->stream_count;
    struct ctfp_stream_key *keys = ctfp_arena_alloc(&inputs->arena, count, sizeof *keys);
    for (size_t i = 0; i < count; i++)
        keys[i] = ctfp_key_of(&chain->streams[i].first);
    const char *manifest = ctfp_capture_file(&inputs->arena, trace, CTFP_MANIFEST_FILE);
    bool is_captured = manifest && ctfp_manifest_read(manifest, &(struct ctfp_manifest){0});
    bool is_simple = chain->file_count == 1 && trace->run == 1 && !summary->is_rejects;
    for (size_t share = 0; share < CTFP_MAX(count, 1); share++) {
        uint64_t discarded = count ? discarded_elsewhere(all, chain, keys[share]) : 0;
        *CTFP_PUSH(&inputs->arena, inputs->specs, inputs->spec_count) = (struct ctfp_demux_spec){
            .plan = trace->plan,
            .files = chain->files,
            .file_count = chain->file_count,
            .name = summary->is_stand_in ? trace->folder : NULL,
            .trace = summary->trace,
            .recording = recording,
            .copy = chain->copy,
            .first_run = trace->run,
            .is_captured = is_captured,
            .is_pipe = summary->is_pipe,
            .is_rejects = summary->is_rejects,
            .follows_reset = trace->run > 1 && !summary->is_rejects,
            .discarded_elsewhere = discarded,
            .keys = count ? keys : NULL,
            .key_count = count > 1 ? count : 0,
            .share = share,
            .shares_pass =
                count > 1 && is_simple && !discarded && chain->streams[share].shares_pass,
        };
    }
}

/* A run's folder that is given without any other is a trace by itself, and no reset starts it. */
static void renumber_lone_runs(struct ctfp_inputs *inputs)
{
    struct ctfp_map firsts = {0}, accompanied = {0}; /* by home */
    struct ctfp_trace_files *end = inputs->traces + inputs->trace_count;
    for (struct ctfp_trace_files *trace = inputs->traces; trace < end; trace++) {
        const struct ctfp_trace_files *first =
            ctfp_map_add(&firsts, &inputs->arena, NULL, trace->home, trace);
        if (trace->is_json || (first && first->run != trace->run))
            ctfp_map_add(&accompanied, &inputs->arena, NULL, trace->home, trace);
    }
    for (struct ctfp_trace_files *trace = inputs->traces; trace < end; trace++)
        if (!ctfp_map_get(&accompanied, NULL, trace->home))
            trace->run = 1;
}

static void arrange(void *context)
{
    struct ctfp_inputs *inputs = context;
    size_t count = inputs->summary_count;
    renumber_lone_runs(inputs);
    for (size_t i = 0; i < inputs->trace_count; i++)
        ctfp_manifest_gather(inputs, &inputs->traces[i]);

    struct ctfp_found_file *parts = ctfp_arena_alloc(&inputs->arena, count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct ctfp_found_file){&inputs->summaries[i],
                                            &inputs->traces[inputs->summaries[i].trace]};
    qsort(parts, count, sizeof *parts, by_folder);
    struct arrangement all = {inputs, ctfp_arena_alloc(&inputs->arena, count, sizeof *all.chains),
                              0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_folder(&parts[first], &parts[end]) == 0)
            end++;
        all.chain_count += ctfp_chain_files(&inputs->arena, all.chains + all.chain_count,
                                            parts + first, end - first);
    }

    qsort(all.chains, all.chain_count, sizeof *all.chains, by_recording_and_run);
    for (size_t i = 0, recording = 0; i < all.chain_count; i++) {
        recording += i && by_recording(&all.chains[i - 1], &all.chains[i]) != 0;
        specify_chain(&all, &all.chains[i], recording);
    }
}

bool ctfp_arrange_inputs(struct ctfp_inputs *inputs)
{
    bool is_due = !inputs->is_arranged && inputs->trace_count;
    inputs->is_arranged = true;
    return !is_due || ctfp_arena_try(&inputs->arena, arrange, inputs) ||
           ctfp_fail_memory(inputs->error);
}
