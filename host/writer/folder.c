/* A binary trace: a metadata file and the streams, in a folder for each trace and run. */
#include "reader/reader.h"
#include "writer/writer.h"

static const char *path_in(ctfp_writer *writer, const struct ctfp_output_directory *directory,
                           const char *name)
{
    return directory->run > 1 ? ctfp_format(&writer->arena, "%s" CTFP_RUN_PREFIX "%u/%s",
                                            directory->trace, directory->run, name)
                              : ctfp_arena_join(&writer->arena, directory->trace, name, "");
}

static struct ctfp_part metadata_part(ctfp_writer *writer,
                                      const struct ctfp_output_directory *directory)
{
    const struct ctfp_buffer *packets = &directory->metadata->packets;
    return (struct ctfp_part){
        .name = path_in(writer, directory, CTFP_METADATA_FILE),
        .text = packets->size ? (const char *)packets->data : directory->metadata->text,
        .size = packets->size,
    };
}

bool ctfp_finish_folder(ctfp_writer *writer)
{
    struct ctfp_part *parts = NULL;
    size_t count = 0;
    bool has_large_stream = false;
    for (const struct ctfp_output_directory *directory = writer->directories; directory;
         directory = directory->next) {
        *CTFP_PUSH(&writer->arena, parts, count) = metadata_part(writer, directory);
        if (directory->unrecorded.size)
            *CTFP_PUSH(&writer->arena, parts, count) =
                (struct ctfp_part){.name = path_in(writer, directory, CTFP_LOSS_FILE),
                                   .text = directory->unrecorded.text};
        for (struct ctfp_stream_file *file = directory->files; file; file = file->next) {
            has_large_stream |=
                file->spool.file && ftello(file->spool.file) >= CTFP_WORTH_STORED_INDEX;
            if (file->spool.file)
                *CTFP_PUSH(&writer->arena, parts, count) = (struct ctfp_part){
                    .name = path_in(writer, directory, file->name), .spool = &file->spool};
        }
    }
    if (!ctfp_publish(writer, parts, count))
        return false;
    if (has_large_stream)
        ctfp_store_indexes(writer->place);
    return true;
}
