/*
 * Any bytes as a dump, through the whole reader and every format. The input is a byte of options,
 * metadata, a NUL, and the dump.
 */
#include <ctfprobe/ctfprobe.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "scheme/scheme.h"

enum {
    SALVAGE = 1,
    EXPLAIN = 2,
    FORM_SHIFT = 2,
    FORMAT_SHIFT = 5
};

struct scratch {
    FILE *file;
    char path[32];
};

static const char *save(struct scratch *scratch, const uint8_t *bytes, size_t size)
{
    if (!scratch->file)
        scratch->file = tmpfile();
    int descriptor = scratch->file ? fileno(scratch->file) : -1;
    if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    snprintf(scratch->path, sizeof scratch->path, "/dev/fd/%d", descriptor);
    return scratch->path;
}

static bool check_output(void *context, const char *bytes, size_t size)
{
    (void)context;
    if (memchr(bytes, '\033', size))
        abort();
    return true;
}

static void visit(ctfp_value value)
{
    size_t count = ctfp_value_count(value);
    size_t length;
    ctfp_value_text(value, &length);
    ctfp_value_label(value);
    ctfp_value_double(value);
    if (count)
        visit(ctfp_value_child(value, count - 1));
}

static void read_all(ctfp_reader *reader, unsigned format)
{
    size_t formats = 1;
    while (ctfp_printer_format(formats))
        formats++;
    ctfp_printer *printer =
        ctfp_printer_new(reader, ctfp_printer_format(format % formats), 0, check_output, NULL);
    for (enum ctfp_item item; (item = ctfp_reader_next(reader)) > CTFP_END;) {
        if (item == CTFP_LOSS) {
            ctfp_printer_loss(printer, ctfp_reader_loss(reader));
            continue;
        }
        ctfp_printer_event(printer, ctfp_reader_event(reader));
        visit(ctfp_event_scope(ctfp_reader_event(reader), CTFP_SCOPE_PAYLOAD));
    }
    ctfp_printer_finish(printer);
    ctfp_printer_free(printer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct scratch metadata_file;
    static struct scratch dump_file;
    static struct scratch key_file;
    const uint8_t *split = size ? memchr(data + 1, 0, size - 1) : NULL;
    if (!split)
        return 0;
    const char *metadata = save(&metadata_file, data + 1, (size_t)(split - data - 1));
    const char *dump = save(&dump_file, split + 1, (size_t)(data + size - split - 1));

    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_salvage(reader, data[0] & SALVAGE);
    ctfp_reader_set_saved_as(reader, (enum ctfp_saved_as)(data[0] >> FORM_SHIFT & 7));
    if (ctfp_has_cipher())
        ctfp_reader_set_key(reader, save(&key_file, fuzz_key, sizeof fuzz_key));
    ctfp_reader_set_metadata(reader, &metadata, 1);
    bool is_good;
    if (data[0] & EXPLAIN)
        ctfp_reader_explain(reader, dump, CTFP_PACKET_BY_INDEX, data[0] & 1, check_output, NULL,
                            &is_good);
    else if (ctfp_reader_add_input(reader, dump))
        read_all(reader, data[0] >> FORMAT_SHIFT);
    ctfp_reader_free(reader);
    return 0;
}
