/*
 * The trace as it was at one moment: a reader that has been opened, and is never read. Any thread
 * may take cursors from it. When the files change there is a new snapshot.
 */
#ifndef CTFP_VIEW_SNAPSHOT_H
#define CTFP_VIEW_SNAPSHOT_H

#include <ctfprobe/view.h>

#include "reader/reader.h"
#include "view/axis.h"

struct ctfp_snapshot {
    _Atomic unsigned users;
    const struct ctfp_view_options *options;
    ctfp_reader *reader;
    ctfp_reader *chooser;     /* a cursor, which only shows what the filters and pairs are */
    struct ctfp_buffer files; /* what snapshot.c knows them again by */

    bool is_live;     /* so a packet that is cut short is still being written */
    bool is_plain;    /* every tick is a cycle */
    bool is_seekable; /* every event can be reached without reading those before it */
    bool is_captured; /* the last folder has no reset within it */

    /* The first stays while the files only grow; the second also if rotation removes some. */
    unsigned generation, lineage;

    /* No event before this cycle of the last run is still to come. 0 if that is not known. */
    uint64_t settled;
};

/* `before` may be NULL, and then messages are passed on. NULL sets `error`. */
struct ctfp_snapshot *ctfp_snapshot_open(const struct ctfp_view_options *options,
                                         const struct ctfp_snapshot *before, bool is_live,
                                         struct ctfp_message *error);

/* Only the thread that opened it may call this. Without it, cursors are only slower. */
void ctfp_snapshot_index(const struct ctfp_snapshot *snapshot);

struct ctfp_snapshot *ctfp_snapshot_keep(struct ctfp_snapshot *snapshot);
void ctfp_snapshot_release(struct ctfp_snapshot *snapshot); /* takes NULL */

/* A part of the trace, within the user's filters. */
struct ctfp_excerpt {
    uint64_t first_section, last_section;
    struct ctfp_span ticks; /* all, unless there is one section */
    const char *where;      /* may be NULL */
    bool with_pairs;
    bool is_exclusive; /* a cursor gives no other run, nor the reset before this one */
};

#define CTFP_ALL_TICKS ((struct ctfp_span){0, UINT64_MAX})

/*
 * cursor.c. It gives the excerpt, and perhaps events of other sections too; with no clock, all
 * ticks. Files that rotation has removed are passed over. NULL sets `error`.
 */
ctfp_reader *ctfp_snapshot_cursor(const struct ctfp_snapshot *snapshot,
                                  const struct ctfp_excerpt *excerpt, struct ctfp_message *error);

/* Frees a cursor or a reader, which may be NULL. If it has failed, that sets `error`. */
bool ctfp_close_reader(ctfp_reader *reader, struct ctfp_message *error);

#endif
