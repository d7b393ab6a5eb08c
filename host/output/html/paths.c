#include "output/html/paths.h"

#include <libgen.h>

#include "output/json.h"

const char *ctfp_html_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* "--metadata=probe/metadata", in its three parts. A trace has an empty option. */
struct argument {
    const char *option, *folder, *name;
};

static struct argument split(struct ctfp_arena *arena, const char *word)
{
    const char *path = strncmp(word, "--", 2) == 0 ? strchr(word, '=') + 1 : word;
    return (struct argument){ctfp_arena_text(arena, word, (size_t)(path - word)),
                             dirname(ctfp_arena_text(arena, path, strlen(path))),
                             basename(ctfp_arena_text(arena, path, strlen(path)))};
}

/* A name alone could be that of another file, such as the metadata of another probe. */
static const char *shorten(struct ctfp_arena *arena, struct argument argument, const char *folder)
{
    if (strcmp(argument.name, ".") == 0 || strcmp(argument.name, "..") == 0)
        return ctfp_arena_join(arena, argument.option, "FOLDER", "");
    bool looks_like_option = !*argument.option && argument.name[0] == '-' && argument.name[1];
    const char *before = strcmp(argument.folder, folder) != 0 ? "FOLDER/"
                         : looks_like_option                  ? "./"
                                                              : "";
    return ctfp_arena_join(arena, argument.option, before, argument.name);
}

static bool is_path(struct argument argument)
{
    return !*argument.option || strcmp(argument.option, "--metadata=") == 0 ||
           strcmp(argument.option, "--elf=") == 0;
}

void ctfp_html_arguments(struct ctfp_out *out, struct ctfp_arena *arena,
                         const struct ctfp_buffer *arguments)
{
    const char *words = CTFP_ITEMS(*arguments, const char), *folder = "";
    for (size_t at = 0; at < arguments->size && !*folder; at += strlen(words + at) + 1) {
        struct argument argument = split(arena, words + at);
        folder = *argument.option ? "" : argument.folder;
    }
    ctfp_out_text(out, "[");
    for (size_t at = 0; at < arguments->size; at += strlen(words + at) + 1) {
        struct argument argument = split(arena, words + at);
        ctfp_out_text(out, at ? "," : "");
        ctfp_out_json_text(out, is_path(argument) ? shorten(arena, argument, folder) : words + at);
    }
    ctfp_out_text(out, "]");
}
