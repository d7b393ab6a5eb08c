/*
 * Where the last so many matches of a stream lie. Jobs go back from checkpoint to checkpoint until
 * they have met enough. What is before that cannot be among the last, however streams are merged.
 */
#include <stdlib.h>

#include "input/summary.h"
#include "reader/demux.h"
#include "scheme/packet.h"

enum {
    SEARCHED_PART = 8, /* of a file; rarer matches are found sooner by reading it all in turn */
    LEAST_SEARCHED = 4 << 20,
};

struct search {
    const struct ctfp_demux *demux;
    struct ctfp_job *job;
    uint64_t wanted;
    bool is_hopeless;
};

/* The offset from which the file has all that are still wanted; else 0. */
static uint64_t search_file(struct search *search, const struct ctfp_input_file *file)
{
    struct ctfp_job *job = search->job;
    struct ctfp_message ignored; /* reading will meet it again */
    const struct ctfp_index *index = file->index;
    struct ctfp_source *source =
        ctfp_index_file(file, job->decoder.plan, search->demux->scanner.settings)
            ? ctfp_source_open_input(file->path, file->input, &ignored)
            : NULL;
    uint64_t left = CTFP_MAX(file->size / SEARCHED_PART, LEAST_SEARCHED), found = 0;
    for (size_t at = source ? ctfp_checkpoint_count(index) : 0;
         at-- > 1 && !found && !search->is_hopeless;) {
        const struct ctfp_checkpoint *from = ctfp_checkpoint_at(index, at - 1);
        /* A range's first packets may be copies of earlier ones, which are not given. */
        if (!from->packets || !from[1].packets || from->begin > job->chunk.span.last)
            continue;
        job->chunk.file = source;
        job->chunk.from = from->offset;
        job->chunk.until = from[1].offset;
        job->chunk.bytes.size = 0;
        ctfp_job_run(job);
        search->wanted -=
            CTFP_MIN(search->wanted, job->chunk.start == from->offset ? job->matches : 0);
        found = search->wanted ? 0 : from->offset;
        left -= CTFP_MIN(left, from[1].offset - from->offset);
        search->is_hopeless = left == 0;
    }
    ctfp_source_close(source);
    return found;
}

/* What lies before the tail goes unseen, so a stream that has checks of its own, or nothing by
 * which to be found again, is read through. */
static bool may_be_searched(const struct ctfp_stream_class *stream)
{
    return stream->model->roles[CTFP_ROLE_MAGIC] && !ctfp_has_schemes(stream) &&
           ctfp_role_mask(stream, CTFP_ROLE_PACKET_BEGIN) == UINT64_MAX;
}

void ctfp_find_tail(struct ctfp_demux *demux)
{
    const struct ctfp_demux_spec *spec = &demux->spec;
    const struct ctfp_settings *settings = demux->scanner.settings;
    if (!settings->tail || !spec->keys || spec->key_count == CTFP_MOST_LISTED_STREAMS ||
        !may_be_searched(spec->keys[spec->share].stream))
        return;
    struct search search = {demux, calloc(1, sizeof *search.job), settings->tail, false};
    struct ctfp_job *job = search.job;
    if (!job)
        return;
    job->chunk.key = spec->keys[spec->share];
    job->chunk.span = ctfp_span_on(&settings->range, job->chunk.key.stream->clock);
    job->selection = (struct ctfp_selection){settings->workers->filter, .is_alone = true,
                                             .instance = job->chunk.key.instance, .is_exact = true};
    job->room = settings->workers->room;
    search.is_hopeless = !ctfp_decoder_init(&job->decoder, spec->plan);
    for (size_t i = spec->file_count; i-- && !demux->tail_offset && !search.is_hopeless;) {
        demux->tail_offset = search_file(&search, &spec->files[i]);
        demux->tail_file = demux->tail_offset ? i : 0;
    }
    ctfp_job_free(job);
}
