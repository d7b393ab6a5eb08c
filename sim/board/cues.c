#include "board.h"
#include "say.h"
#include "ticks.h"

void board_act(struct board *board, const struct action *action)
{
    struct cable *cable = board->adapter->cable;
    switch (action->kind) {
    case ACTION_STALL:
        cable->stalled = true;
        board->resume = action->amount == NEVER ? NEVER : board->source->now + action->amount;
        break;
    case ACTION_RESUME:
        cable->stalled = false;
        board->resume = NEVER;
        break;
    case ACTION_CORRUPT:
        cable->to_corrupt = action->amount;
        break;
    case ACTION_LOSE:
        cable->to_lose = action->amount;
        break;
    case ACTION_REORDER:
        if (board->adapter->type->reorder)
            board->adapter->type->reorder(board->adapter, action->amount);
        else
            say("warning: this link has no datagrams to reorder");
        break;
    case ACTION_UNPLUG:
        board->adapter->type->unplug(board->adapter);
        break;
    case ACTION_SIGNAL:
        if (board->command.pid > 0 && !board->command.ended)
            kill(board->command.pid, (int)action->amount);
        break;
    case ACTION_RESET:
    case ACTION_TRIGGER:
    case ACTION_SCENARIO:
        board->source->act(board->source, action);
        break;
    }
}

uint64_t board_follow_cues(struct board *board)
{
    struct cable *cable = board->adapter->cable;
    const uint64_t reached[MEASURES] = {cable->bytes_to_host, board->source->now};
    uint64_t next[MEASURES] = {NEVER, NEVER};
    if (board->resume <= board->source->now)
        board_act(board, &(struct action){.kind = ACTION_RESUME});

    for (guint i = 0; i < board->cues->len;) {
        struct cue *cue = &g_array_index(board->cues, struct cue, i);
        if (cue->after_start && cable->saw_start) {
            cue->after_start = false;
            cue->count += reached[cue->measure];
        }
        if (!cue->after_start && cue->count <= reached[cue->measure]) {
            board_act(board, &cue->action);
            g_array_remove_index(board->cues, i);
            continue;
        }
        if (!cue->after_start)
            next[cue->measure] = MIN(next[cue->measure], cue->count);
        i++;
    }
    cable->limit = next[MEASURE_BYTES];
    return MIN(next[MEASURE_TICKS], board->resume);
}
