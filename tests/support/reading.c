#include "reading.h"

#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder_path[512];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder_path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *fresh_folder(void)
{
    if (folder_path[0]) {
        remove_folder();
        assert_int_equal(mkdir(folder_path, 0700), 0);
        return folder_path;
    }
    const char *parent = getenv("TMPDIR");
    snprintf(folder_path, sizeof folder_path, "%s/ctfprobe-test-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder_path));
    atexit(remove_folder);
    return folder_path;
}

static void keep_message(void *blob, const ctfp_message *message)
{
    blob_print(blob, "%u:%u: %s; %s\n", ctfp_message_line(message), ctfp_message_column(message),
               ctfp_message_cause(message), ctfp_message_hint(message));
}

static bool keep_output(void *blob, const char *bytes, size_t size)
{
    blob_add(blob, bytes, size);
    return true;
}

static void keep_loss(struct result *result, const struct ctfp_loss *loss)
{
    if (result->loss_count < KEPT_LOSSES)
        result->losses[result->loss_count] = *loss;
    result->loss_count++;
    result->damage_count += loss->is_damage;
    blob_print(&result->causes, "%s\n", loss->cause);
}

static size_t remove_all(struct blob *text, const char *mark)
{
    size_t count = 0;
    for (const char *at = blob_text(text); (at = strstr(at, mark)); count++)
        blob_splice(text, (size_t)(at - text->data), strlen(mark), NULL, 0);
    return count;
}

static struct result read_input(const char *metadata, const char *input, struct how how)
{
    struct result result = {0};
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_on_message(reader, keep_message, &result.messages);
    ctfp_reader_set_salvage(reader, how.salvage);
    ctfp_reader_set_run(reader, how.run);
    ctfp_reader_set_saved_as(reader, how.saved_as);
    ctfp_reader_set_metadata(reader, &metadata, metadata != NULL);
    if (ctfp_reader_add_input(reader, input) && how.select)
        how.select(reader, how.context);
    ctfp_printer *printer = ctfp_printer_new(reader, how.format ? how.format : "jsonl", how.flags,
                                             keep_output, &result.events);
    for (enum ctfp_item item; (item = ctfp_reader_next(reader)) > CTFP_END;) {
        result.event_count += item == CTFP_EVENT;
        if (item == CTFP_EVENT)
            assert_true(ctfp_printer_event(printer, ctfp_reader_event(reader)));
        else
            keep_loss(&result, ctfp_reader_loss(reader));
        if (item == CTFP_LOSS && how.format)
            assert_true(ctfp_printer_loss(printer, ctfp_reader_loss(reader)));
    }
    if (ctfp_reader_error(reader))
        keep_message(&result.error, ctfp_reader_error(reader));
    assert_true(ctfp_printer_finish(printer));
    ctfp_printer_free(printer);
    ctfp_reader_free(reader);
    result.unverified = remove_all(&result.events, ", \"unverified\": true");
    result.salvaged = remove_all(&result.events, ", \"salvaged\": true");
    return result;
}

struct result read_folder(const char *folder, struct how how)
{
    return read_input(NULL, folder, how);
}

/* Each piece is taken before the next is sent, so that the reader really sees it alone. */
_Noreturn static void trickle(int pipe, const struct blob *stream, size_t piece)
{
    for (size_t at = 0; at < stream->size; at += piece) {
        if (write(pipe, stream->data + at, stream->size - at < piece ? stream->size - at : piece) <
            0)
            break;
        for (int waiting = 1, tries = 0; waiting && tries < 100000; tries++, sched_yield())
            ioctl(pipe, FIONREAD, &waiting);
    }
    _exit(0);
}

struct result read_trace(const struct blob *metadata, const struct blob *stream, struct how how)
{
    const char *folder = fresh_folder();
    blob_save(metadata, folder, "metadata");
    if (!how.trickle) {
        blob_save(stream, folder, "stream");
        return read_folder(folder, how);
    }
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t writer = fork();
    if (writer == 0) {
        close(ends[0]);
        trickle(ends[1], stream, how.trickle);
    }
    close(ends[1]);
    char input[32];
    char path[600];
    snprintf(input, sizeof input, "/dev/fd/%d", ends[0]);
    snprintf(path, sizeof path, "%s/metadata", folder);
    struct result result = read_input(path, input, how);
    close(ends[0]);
    waitpid(writer, NULL, 0);
    return result;
}

void free_result(struct result *result)
{
    blob_free(&result->events);
    blob_free(&result->causes);
    blob_free(&result->messages);
    blob_free(&result->error);
}

void assert_same_lines(const char *actual, const char *expected)
{
    for (size_t line = 1; *actual || *expected; line++) {
        size_t got = strcspn(actual, "\n");
        size_t wanted = strcspn(expected, "\n");
        if (got != wanted || memcmp(actual, expected, got + 1) != 0)
            fail_msg("line %zu is\n  %.*s\nand should be\n  %.*s", line, (int)got, actual,
                     (int)wanted, expected);
        actual += got + (actual[got] != '\0');
        expected += wanted + (expected[wanted] != '\0');
    }
}
