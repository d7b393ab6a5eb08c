/* What can be made to happen to the board, and when. */
#ifndef CTFP_BOARD_ACTION_H
#define CTFP_BOARD_ACTION_H

#include <stdbool.h>

#include "scenario.h"

enum action_kind {
    ACTION_STALL,
    ACTION_RESUME,
    ACTION_CORRUPT,
    ACTION_LOSE,
    ACTION_REORDER,
    ACTION_UNPLUG,
    ACTION_RESET,
    ACTION_TRIGGER,
    ACTION_SCENARIO,
    ACTION_SIGNAL,
};

struct action {
    enum action_kind kind;
    uint64_t amount; /* ticks, bytes, datagrams or a signal's number */
    const struct scenario *scenario;
};

/* What a moment is counted in. */
enum measure {
    MEASURE_BYTES,
    MEASURE_TICKS,
    MEASURES,
};

struct cue {
    enum measure measure;
    bool after_start; /* it counts from the host's first start command */
    uint64_t count;
    struct action action;
};

/* Each returns false if the text is wrong, having said why. */
bool action_parse(const char *text, struct action *action);
bool cue_parse(const char *text, struct cue *cue);

#endif
