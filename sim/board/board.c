#include "board.h"

#include <inttypes.h>

#include "ticks.h"

/* How long an ioctl may be left waiting while the board works. */
#define TURN_TICKS (200 * TICKS_PER_US)

bool board_open(struct board *board, const struct options *options)
{
    board->options = options;
    board->resume = NEVER;
    board->cues = g_array_copy(options->cues);
    if ((options->link->prepare && !options->link->prepare()) || !bus_open(&board->bus))
        return false;
    board->adapter = options->link->open(options, &board->bus);
    if (!board->adapter)
        return false;
    board->source = options->canned_path ? board->adapter->type->open_canned(board->adapter)
                                         : fpga_open(options, board->adapter);
    if (!board->source)
        return false;
    board->adapter->now = &board->source->now;
    board_follow_cues(board);
    board->epoch = wall_ticks();
    return true;
}

bool board_close(struct board *board)
{
    bool well = !board->source || board->source->close(board->source);
    well &= !board->adapter || board->adapter->type->close(board->adapter);
    bus_close(&board->bus);
    g_array_unref(board->cues);
    return well;
}

/*
 * While nothing moves, the board's time leaps towards the wall clock's, but past no work or cue.
 * Nor past bytes that wait for the latency timer, which counts on the wall clock. Returns the time
 * of what comes next.
 */
static uint64_t leap(struct board *board, uint64_t wall, uint64_t next_cue)
{
    struct source *source = board->source;
    uint64_t due = source->due(source);
    due = MIN(due, next_cue);
    if (due > source->now && board->adapter->type->backlog(board->adapter) != BACKLOG_NONE)
        return NEVER;
    source->now = MAX(source->now, MIN(wall - board->epoch, due));
    return due;
}

void board_catch_up(struct board *board)
{
    leap(board, wall_ticks(), board_follow_cues(board));
}

/* Runs a slice if one is due. Returns when there is more to do, on the wall clock. */
static uint64_t advance(struct board *board, uint64_t wall)
{
    struct source *source = board->source;
    struct adapter *adapter = board->adapter;
    uint64_t next_cue = board_follow_cues(board);
    if (adapter->type->backlog(adapter) == BACKLOG_FULL)
        return NEVER;
    uint64_t due = leap(board, wall, next_cue);
    if (due > source->now)
        return due == NEVER ? NEVER : board->epoch + due;
    source->run(source, MIN(source->now + SLICE_TICKS, next_cue));
    if (adapter->type->end_slice)
        adapter->type->end_slice(adapter);
    return 0;
}

static uint64_t step(struct board *board, uint64_t wall)
{
    struct bus *bus = &board->bus;
    for (struct port *port = bus->ports; port < bus->ports + bus->port_count; port++)
        port_carry(port, wall);
    if (board->adapter->type->carry)
        board->adapter->type->carry(board->adapter);
    uint64_t due = advance(board, wall);
    for (struct port *port = bus->ports; port < bus->ports + bus->port_count; port++) {
        uint64_t packet = port_due(port);
        due = MIN(due, packet);
    }
    return due;
}

uint64_t board_work(struct board *board)
{
    uint64_t wall = wall_ticks();
    uint64_t end = wall + TURN_TICKS;
    uint64_t due = 0;
    while (due <= wall && wall < end) {
        due = step(board, wall);
        wall = wall_ticks();
    }
    return due;
}

void board_report(const struct board *board, GString *out)
{
    const struct cable *cable = board->adapter->cable;
    g_string_append_printf(out, "bytes_to_host=%" PRIu64 "\n", cable->bytes_to_host);
    g_string_append_printf(out, "bytes_from_host=%" PRIu64 "\n", cable->bytes_from_host);
    g_string_append_printf(out, "events=%" PRIu64 "\n", board->source->events);
    board->adapter->type->report(board->adapter, out);
}
