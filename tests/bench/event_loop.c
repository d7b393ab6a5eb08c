/*
 * event-loop TRACE THREADS names|times|fields: reads a trace an event at a time, by the public API
 * alone. Each depth does the work of those before it, and the sum shows that it was done.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ctfprobe/ctfprobe.h>

static uint64_t sum_fields(const ctfp_event *event)
{
    ctfp_value payload = ctfp_event_scope(event, CTFP_SCOPE_PAYLOAD);
    uint64_t sum = 0;
    for (size_t i = 0, count = ctfp_value_count(payload); i < count; i++)
        sum += ctfp_value_unsigned(ctfp_value_child(payload, i));
    return sum;
}

int main(int argc, char **argv)
{
    ctfp_reader *reader = argc == 4 ? ctfp_reader_new() : NULL;
    if (!reader) {
        fputs("usage: event-loop TRACE THREADS names|times|fields\n", stderr);
        return 2;
    }
    bool wants_fields = strcmp(argv[3], "fields") == 0;
    bool wants_times = wants_fields || strcmp(argv[3], "times") == 0;
    ctfp_reader_set_threads(reader, (unsigned)strtoul(argv[2], NULL, 10));
    ctfp_reader_add_input(reader, argv[1]);

    uint64_t sum = 0;
    enum ctfp_item item;
    while ((item = ctfp_reader_next(reader)) > CTFP_END) {
        const ctfp_event *event = ctfp_reader_event(reader);
        struct ctfp_time time;
        if (item != CTFP_EVENT)
            continue;
        sum += (uint8_t)*ctfp_event_name(event);
        sum += wants_times && ctfp_event_time(event, &time) ? time.nanoseconds : 0;
        sum += wants_fields ? sum_fields(event) : 0;
    }
    printf("%" PRIu64 "\n", sum);
    ctfp_reader_free(reader);
    return item == CTFP_FAILED;
}
