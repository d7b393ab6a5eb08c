/*
 * Takes a demux's file a chunk at a time, past the framer and the stream's decoder, and leaves
 * those two as if they had seen each packet.
 *
 * Other threads take the chunks ahead, each from what looks like its first packet. A job is
 * committed only if the demux comes to just that packet, so the result never depends on the
 * threads.
 */
#ifndef CTFP_READER_WORKERS_H
#define CTFP_READER_WORKERS_H

#include "reader/job.h"

struct ctfp_demux;

/* What all the jobs of a reader have in common. */
struct ctfp_workers {
    unsigned threads;
    struct ctfp_pool *pool; /* NULL for one thread */
    size_t jobs_ahead;      /* for each demux */
    size_t share;           /* of the memory, for all the jobs of one demux, in bytes */
    size_t room;            /* for the rows of a stream or a job, in bytes */
    struct ctfp_job *spare;
    uint64_t committed_events;

    const struct ctfp_filter *filter; /* NULL if every packet must go through the framer */
    const bool *is_paired;
    bool has_keys;
    const struct ctfp_consumer *consumer; /* may be NULL */
    unsigned consumed_run;                /* 0 for all */
    unsigned lone_run;                    /* if only one demux is open, the run that it is in */
};

/* Shares the memory out among so many demuxes. False if memory is short. */
bool ctfp_workers_start(struct ctfp_workers *workers, size_t demux_count);

/* After every demux's jobs have been cancelled, and before the consumer goes. */
void ctfp_workers_drop_spares(struct ctfp_workers *workers);
void ctfp_workers_stop(struct ctfp_workers *workers);

/* The jobs of one file. */
struct ctfp_read_ahead {
    struct ctfp_job *first, *last;
    uint64_t end; /* of the last */
    uint64_t chunk_bytes;
    size_t job_bytes; /* that the latest held; large packets leave room for fewer jobs */
    uint64_t pause_bytes,
        pause_until;   /* which the framer takes, where chunks have come to nothing */
    bool is_whole;     /* the latest chunk */
    bool has_declined; /* the consumer */
};

enum ctfp_commit {
    CTFP_COMMIT_NO_MEMORY,
    CTFP_COMMIT_NOTHING, /* the next packet is for the framer */
    CTFP_COMMIT_DONE,
};

/* The demux's stream must be empty. It gains the next chunk's batches. */
enum ctfp_commit ctfp_commit_chunk(struct ctfp_demux *demux);

/* Before the file is closed, or the consumer changes. */
void ctfp_cancel_jobs(struct ctfp_demux *demux);

#endif
