/* A file's bytes, drawn only while the host reads, so that its purges at the start lose none. */
#include <stdio.h>

#include "say.h"
#include "source.h"
#include "ticks.h"

#define READ_AHEAD (256 << 10)

struct canned {
    struct source source;
    const struct options *options;
    struct channel *channel;
    FILE *file;
    bool failed;
    char read_ahead[READ_AHEAD];
};

static size_t slice_bytes(const struct channel *channel)
{
    return channel_packets_a_slice(channel) * channel_payload(channel);
}

static bool can_send(const struct canned *canned)
{
    const struct channel *channel = canned->channel;
    bool understood =
        channel->baud == canned->options->baud || canned->options->link->mode != MODE_UART;
    return channel->host_reads && channel_mode(channel) == canned->options->link->mode &&
           understood && channel->to_host.level < slice_bytes(channel) &&
           channel_has_room(channel, 1) && !feof(canned->file) && !canned->failed;
}

static uint64_t canned_due(const struct source *source)
{
    const struct canned *canned = (const struct canned *)source;
    return can_send(canned) || canned->channel->from_host.level > 0 ? 0 : NEVER;
}

static void canned_run(struct source *source, uint64_t until)
{
    struct canned *canned = (struct canned *)source;
    struct buffer *buffer = &canned->channel->to_host;
    if (can_send(canned)) {
        buffer->level += fread(buffer->bytes + buffer->level, 1,
                               slice_bytes(canned->channel) - buffer->level, canned->file);
        canned->channel->ends_transfer = canned->channel->is_ft60x && feof(canned->file);
        if (ferror(canned->file))
            canned->failed = !say_errno("read", canned->options->canned_path);
    }
    canned->channel->from_host.level = 0;
    source->now = until;
}

void canned_act(struct source *source, const struct action *action)
{
    (void)source;
    (void)action;
    say("warning: with --canned there is no FPGA to reset, trigger or give a scenario");
}

static bool canned_close(struct source *source)
{
    struct canned *canned = (struct canned *)source;
    bool failed = canned->failed;
    fclose(canned->file);
    g_free(canned);
    return !failed;
}

struct source *canned_open(const struct options *options, struct channel *channel)
{
    FILE *file = fopen(options->canned_path, "rbe");
    if (!file) {
        say_errno("open", options->canned_path);
        return NULL;
    }
    struct canned *canned = g_new0(struct canned, 1);
    canned->source = (struct source){
        .due = canned_due, .run = canned_run, .act = canned_act, .close = canned_close};
    canned->options = options;
    canned->channel = channel;
    canned->file = file;
    setvbuf(file, canned->read_ahead, _IOFBF, sizeof canned->read_ahead);
    return &canned->source;
}
