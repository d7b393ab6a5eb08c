/*
 * Gives the packet contexts of a 1.8 text the fields that schemes need, and leaves all else as its
 * author wrote it. Those for the schemes themselves lie between two marks, and can be taken out.
 */
#include <stdlib.h>

#include "base/page.h"
#include "tsdl/parser.h"

static const char first_mark[] = "\n    /* ctfprobe: added for packet schemes */\n";
static const char last_mark[] = "    /* ctfprobe: end of what was added */\n";

bool ctfp_tsdl_has_additions(const char *text)
{
    return strstr(text, first_mark);
}

const char *ctfp_tsdl_without_additions(struct ctfp_arena *arena, const char *text)
{
    struct ctfp_page page = {.arena = arena};
    for (const char *first, *last;
         (first = strstr(text, first_mark)) && (last = strstr(first, last_mark));
         text = last + strlen(last_mark))
        ctfp_print(&page, "%.*s", (int)(first - text), text);
    ctfp_print(&page, "%s", text);
    return page.text;
}

struct insertion {
    const char *at;
    const struct tsdl_type *context; /* NULL if there is none yet */
};

struct job {
    struct tsdl_parser parser; /* first, so that it leads back here */
    struct ctfp_tsdl_needs needs;
    struct ctfp_page page;
};

static bool lacks(struct job *job, const struct tsdl_type *context, const char *name)
{
    struct tsdl_parser *p = &job->parser;
    return !context ||
           !(ctfp_map_get(&p->names, context->members_of, name) ||
             ctfp_map_get(&p->names, context->members_of, ctfp_tsdl_format(p, "_%s", name)));
}

static void add_integer(struct job *job, const struct tsdl_type *context, const char *name,
                        unsigned bits)
{
    if (lacks(job, context, name))
        ctfp_print(&job->page, "    integer { size = %u; align = 8; } %s;\n", bits, name);
}

static void add_checksum(struct job *job, const struct tsdl_type *context)
{
    unsigned bytes = job->needs.checksum_bytes;
    add_integer(job, context, "checksum_scheme", 8);
    if (bytes <= sizeof(uint64_t))
        add_integer(job, context, "checksum", bytes * 8);
    else if (lacks(job, context, "checksum"))
        ctfp_print(&job->page, "    integer { size = 8; align = 8; } checksum[%u];\n", bytes);
}

/* The sizes stay for good: without them, the packets could not be told apart again. */
static void add_fields(struct job *job, const struct tsdl_type *context)
{
    struct ctfp_page *page = &job->page;
    ctfp_print(page, "%s", context ? "" : "packet.context := struct {\n");
    add_integer(job, context, "content_size", 32);
    add_integer(job, context, "packet_size", 32);
    ctfp_print(page, "%s", first_mark);
    if (job->needs.compression)
        add_integer(job, context, "compression_scheme", 8);
    if (job->needs.encryption)
        add_integer(job, context, "encryption_scheme", 8);
    if (job->needs.checksum_bytes)
        add_checksum(job, context);
    ctfp_print(page, "%s%s", last_mark, context ? "" : "};\n");
}

static int by_place(const void *left, const void *right)
{
    const char *a = ((const struct insertion *)left)->at;
    const char *b = ((const struct insertion *)right)->at;
    return (a > b) - (a < b);
}

static void add_to_all(void *parser)
{
    struct job *job = parser;
    struct tsdl_parser *p = parser;
    const char *text = ctfp_tsdl_open(p)->text;
    ctfp_tsdl_read_blocks(p);

    struct insertion *all = NULL;
    size_t count = 0;
    struct tsdl_block *block;
    for (size_t at = 0; (block = ctfp_tsdl_next_block(p, "stream", &at));) {
        const struct tsdl_value *value = ctfp_tsdl_take(p, block, "packet.context");
        const struct tsdl_type *context = value ? value->type : NULL;
        struct ctfp_place end = context ? context->closing : block->closing;
        *CTFP_PUSH(&p->scratch, all, count) =
            (struct insertion){end.line_text + end.offset, context};
    }
    if (count)
        qsort(all, count, sizeof *all, by_place);

    for (size_t i = 0; i < count; text = all[i++].at) {
        ctfp_print(&job->page, "%.*s", (int)(all[i].at - text), text);
        if (i == 0 || all[i].at != all[i - 1].at) /* streams may share a structure */
            add_fields(job, all[i].context);
    }
    ctfp_print(&job->page, "%s\n", text);
    if (count == 0) {
        ctfp_print(&job->page, "stream {\n");
        add_fields(job, NULL);
        ctfp_print(&job->page, "};\n");
    }
}

const char *ctfp_tsdl_with_additions(struct ctfp_arena *arena, const char *text,
                                     struct ctfp_tsdl_needs needs, struct ctfp_message *error)
{
    struct ctfp_tsdl_file file = {"the metadata", (const uint8_t *)text, strlen(text)};
    struct job job = {.parser = {.files = &file, .file_count = 1, .error = error},
                      .needs = needs,
                      .page = {.arena = arena}};
    struct ctfp_model *model = ctfp_tsdl_run(&job.parser, add_to_all);
    bool good = model;
    ctfp_model_free(model);
    return good ? job.page.text : NULL;
}
