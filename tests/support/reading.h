/* Runs the library over a trace, and keeps all that it says. Brings cmocka with it. */
#ifndef TESTS_READING_H
#define TESTS_READING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <ctfprobe/ctfprobe.h>

#include "blob.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                       \
    } while (0)

enum {
    KEPT_LOSSES = 8
};

struct how {
    const char *format; /* if NULL: jsonl, without its losses */
    unsigned flags;
    bool salvage;
    unsigned run;
    enum ctfp_saved_as saved_as;
    void (*select)(ctfp_reader *reader, const void *context); /* sets filters; may be NULL */
    const void *context;
    size_t trickle; /* if not 0, the stream comes through a pipe, this many bytes at a time */
};

struct result {
    struct blob events; /* without the marks that are counted below */
    size_t event_count, unverified, salvaged;
    size_t loss_count, damage_count;
    struct ctfp_loss losses[KEPT_LOSSES]; /* their strings are gone */
    struct blob causes;                   /* a line a loss */
    struct blob messages;                 /* "LINE:COLUMN: cause; hint", a line each */
    struct blob error;                    /* likewise */
};

/* An empty folder, which is the same one each time and is removed at exit. */
const char *fresh_folder(void);

struct result read_folder(const char *folder, struct how how);
struct result read_trace(const struct blob *metadata, const struct blob *stream, struct how how);
void free_result(struct result *result);

/* Shows the first line that differs. */
void assert_same_lines(const char *actual, const char *expected);

#endif
