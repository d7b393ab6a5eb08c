#include "capture/description.h"

#include <stdlib.h>

#include "framing/chunk.h"
#include "source/source.h"
#include "tsdl/text.h"
#include "wire/rom.h"

void ctfp_description_free(struct ctfp_description *description)
{
    ctfp_decoder_free(&description->decoder);
    ctfp_packed_free(&description->packed);
    ctfp_plan_free(description->plan);
    ctfp_model_free(description->model);
    ctfp_buffer_free(&description->text);
    *description = (struct ctfp_description){0};
}

struct joining {
    struct ctfp_arena arena;
    const struct ctfp_tsdl_file *files;
    size_t count;
    struct ctfp_buffer *text;
    bool good;
};

/* Other readers know the text of CTF 1.8 by its first line. */
static void join_texts(void *context)
{
    static const char signature[] = "/* CTF 1.8 */\n";
    struct joining *joining = context;
    struct ctfp_message unused; /* these have been parsed already */
    for (size_t i = 0; i < joining->count; i++) {
        struct ctfp_tsdl_text part;
        if (!ctfp_tsdl_extract(&joining->arena, &joining->files[i], &part, &unused))
            return;
        bool needs_signature = i == 0 && strncmp(part.text, signature, strlen("/* CTF 1.8")) != 0;
        if (!ctfp_buffer_append(joining->text, signature,
                                needs_signature ? strlen(signature) : 0) ||
            !ctfp_buffer_append(joining->text, part.text, part.size) ||
            !ctfp_buffer_append(joining->text, "\n", 1))
            return;
    }
    joining->good = true;
}

static bool describe(struct ctfp_description *description, const struct ctfp_tsdl_file *files,
                     size_t count, struct ctfp_message *error)
{
    struct ctfp_message why;
    struct ctfp_description fresh = {.model = ctfp_tsdl_parse(files, count, NULL, &why)};
    if (!fresh.model) {
        *error = why;
        return false;
    }
    struct joining joining = {.files = files, .count = count, .text = &fresh.text};
    ctfp_arena_try(&joining.arena, join_texts, &joining);
    ctfp_arena_free(&joining.arena);
    fresh.plan = ctfp_plan_new(fresh.model);
    if (!joining.good || !fresh.plan || !ctfp_decoder_init(&fresh.decoder, fresh.plan)) {
        ctfp_description_free(&fresh);
        return ctfp_fail_memory(error);
    }
    ctfp_description_free(description);
    *description = fresh;
    return true;
}

static bool read_whole(const char *path, struct ctfp_source **source, struct ctfp_tsdl_file *file,
                       struct ctfp_message *error)
{
    *source = ctfp_source_read_metadata(path, error);
    if (*source)
        *file =
            (struct ctfp_tsdl_file){path, ctfp_source_bytes(*source), ctfp_source_size(*source)};
    return *source;
}

bool ctfp_describe_from_files(struct ctfp_description *description, const char *const *paths,
                              size_t count, struct ctfp_message *error)
{
    struct ctfp_source **sources = calloc(count, sizeof(struct ctfp_source *));
    struct ctfp_tsdl_file *files = calloc(count, sizeof *files);
    bool good = sources && files;
    if (!good)
        ctfp_fail_memory(error);
    for (size_t i = 0; good && i < count; i++)
        good = read_whole(paths[i], &sources[i], &files[i], error);
    good = good && describe(description, files, count, error);
    for (size_t i = 0; sources && i < count; i++)
        ctfp_source_close(sources[i]);
    free(sources);
    free(files);
    return good;
}

static bool read_rom(struct ctfp_dialogue *dialogue, struct ctfp_buffer *rom)
{
    size_t size = dialogue->reply.metadata_bytes;
    if (size == 0) {
        ctfp_fail(dialogue->error, dialogue->link->name, "the probe has no metadata in a ROM");
        return ctfp_hint(dialogue->error, "name the design's metadata with -m FILE");
    }
    for (uint32_t page = CTFP_FIRST_METADATA_PAGE; rom->size < size; page++) {
        if (!ctfp_ask(dialogue, CTFP_OP_IDENTIFY, page))
            return false;
        if (!ctfp_buffer_append(rom, dialogue->reply.page,
                                CTFP_MIN(size - rom->size, (size_t)CTFP_PAGE_BYTES)))
            return ctfp_fail_memory(dialogue->error);
    }
    return true;
}

bool ctfp_describe_from_rom(struct ctfp_description *description, struct ctfp_dialogue *dialogue)
{
    struct ctfp_buffer rom = {0}, text = {0};
    bool good =
        read_rom(dialogue, &rom) && ctfp_rom_unpack(rom.data, rom.size, &text, dialogue->error) &&
        describe(description, &(struct ctfp_tsdl_file){"the probe's ROM", text.data, text.size}, 1,
                 dialogue->error);
    ctfp_buffer_free(&rom);
    ctfp_buffer_free(&text);
    return good;
}

bool ctfp_describes(const struct ctfp_description *description, const uint8_t *uuid)
{
    const struct ctfp_model *model = description->model;
    return model && (!model->has_uuid || memcmp(model->uuid, uuid, CTFP_UUID_BYTES) == 0);
}

/*
 * A probe's events have fixed layouts, so they can be counted without reading their fields, however
 * many those are. That reads further past the packet than its buffer allows, hence the copy.
 */
static bool count_quickly(struct ctfp_description *description, const uint8_t *packet, size_t size,
                          uint64_t *count)
{
    uint8_t copy[CTFP_LARGEST_PACKET_BYTES + CTFP_PACKED_SLACK];
    if (!description->model->is_probe || size > CTFP_LARGEST_PACKET_BYTES)
        return false;
    memcpy(copy, packet, size);
    memset(copy + size, 0, CTFP_PACKED_SLACK);
    struct ctfp_content content = ctfp_content_of(&description->decoder, 0, size);
    uint32_t listed = 0;
    ctfp_packed_start(&description->packed, description->decoder.stream, copy);
    bool is_whole = ctfp_packed_list(&description->packed, &content, 1, &listed);
    *count = listed;
    return is_whole;
}

enum ctfp_fit ctfp_count_events(struct ctfp_description *description, const uint8_t *packet,
                                size_t size, uint64_t *count)
{
    struct ctfp_decoder *decoder = &description->decoder;
    struct ctfp_header head;
    *count = 0;
    if (!ctfp_decode_header(decoder, packet, size, &head))
        return CTFP_FIT_NONE;
    ctfp_decode_begin(decoder, &head, size, (struct ctfp_time_before){.last_event = UINT64_MAX},
                      false);
    if (count_quickly(description, packet, size, count))
        return CTFP_FIT_WHOLE;
    *count = ctfp_decode_ahead(decoder);
    return decoder->fault.kind == CTFP_FAULT_NONE ? CTFP_FIT_WHOLE : CTFP_FIT_HEADER;
}
