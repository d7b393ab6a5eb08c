/* The design's files, folders and macros, from the command line and from file lists. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ascii.h"
#include "insert/insertion.h"

enum {
    MOST_LIST_DEPTH = 16
};

struct word {
    const char *text;
    struct ctfp_place place;
};

struct list {
    struct word *words;
    size_t count, next;
    const char *folder; /* that its paths start from: "", or with a slash at its end */
    unsigned depth;
};

bool ctfp_is_systemverilog(const char *path)
{
    return ctfp_ends_with(path, ".sv") || ctfp_ends_with(path, ".svh");
}

const char *ctfp_insert_after_name(const char *text)
{
    struct ctfp_token token = ctfp_verilog_token(text);
    return token.kind == CTFP_TOKEN_NAME && token.start == text && *text != '\\' ? token.end : NULL;
}

static const char *path_of(struct ctfp_insertion *in, const struct list *list, struct word word,
                           bool is_folder)
{
    const char *path =
        ctfp_arena_join(in->arena, *word.text == '/' ? "" : list->folder, word.text, "");
    struct stat status;
    bool exists = stat(path, &status) == 0 && access(path, R_OK) == 0;
    if (exists && (is_folder ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)))
        return path;
    char reason[128] = "";
    strerror_r(errno, reason, sizeof reason);
    ctfp_gen_fail(in->design, word.place,
                  word.place.line && !exists ? "paths start from here with -f, and from the list's "
                                               "own folder with -F"
                                             : NULL,
                  "%s: %s", path,
                  !exists     ? reason
                  : is_folder ? "this is not a folder"
                              : "this is not a file");
}

bool ctfp_insert_add_source(struct ctfp_insertion *in, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        ctfp_map_add(
            &in->names, in->arena, &in->files,
            ctfp_format(in->arena, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino),
            in))
        return false;
    ctfp_add_word(in, &in->files, path);
    in->uses_slang |= ctfp_is_systemverilog(path);
    return true;
}

static void add_file(struct ctfp_insertion *in, const struct list *list, struct word word)
{
    static const char vhdl_hint[] = "for signals within it, use 'ctfprobe gen --language vhdl'; or "
                                    "else leave it out, and its entities stay as black boxes";
    static const struct {
        const char *ending, *fault, *hint;
    } others[] = {
        {".f", "is a file list", "give it with -f or -F"},
        {".tsdl", "is an events file", "give one, first, and let it include any others"},
        {".vhd", "is VHDL", vhdl_hint},
        {".vhdl", "is VHDL", vhdl_hint},
    };
    const char *path = path_of(in, list, word, false);
    for (size_t i = 0; i < CTFP_COUNT(others); i++)
        if (ctfp_ends_with(path, others[i].ending))
            ctfp_gen_fail(in->design, word.place, others[i].hint, "%s %s, and not Verilog", path,
                          others[i].fault);
    ctfp_insert_add_source(in, path);
}

/* Puts in the value of each $NAME, ${NAME} and $(NAME). */
static const char *expand(struct ctfp_insertion *in, struct word word)
{
    struct ctfp_page page = {.arena = in->arena};
    const char *at = word.text;
    for (const char *dollar; (dollar = strchr(at, '$'));) {
        bool has_bracket = dollar[1] == '{' || dollar[1] == '(';
        const char *start = dollar + 1 + has_bracket;
        size_t length = strcspn(start, has_bracket ? "})" : "/.$+");
        const char *name = ctfp_arena_text(in->arena, start, length);
        const char *value = getenv(name);
        if (!value)
            ctfp_gen_fail(in->design, word.place, NULL, "the environment has no variable '%s'",
                          name);
        ctfp_print(&page, "%.*s%s", (int)(dollar - at), at, value);
        at = start + length + (has_bracket && start[length]);
    }
    ctfp_print(&page, "%s", at);
    return page.text;
}

static void split(struct ctfp_insertion *in, const char *path, const char *text, struct list *list)
{
    text += strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    struct ctfp_place place = {path, text, 1, 0};
    for (const char *at = text; *at;) {
        struct ctfp_token token = ctfp_verilog_token(at);
        const char *end = token.end;
        place.offset = (uint32_t)(token.start - place.line_text);
        if (token.start != at) {
            end = token.start;
        } else if (*at == '#') {
            end = at + strcspn(at, "\n");
        } else if (token.kind != CTFP_TOKEN_COMMENT) {
            bool is_quoted = token.kind == CTFP_TOKEN_STRING;
            end = is_quoted ? end : at + strcspn(at, " \t\r\n\f\v");
            struct word word = {is_quoted ? ctfp_token_string(in->arena, token)
                                          : ctfp_arena_text(in->arena, at, (size_t)(end - at)),
                                place};
            *CTFP_PUSH(in->arena, list->words, list->count) =
                (struct word){expand(in, word), place};
        }
        for (; at < end; at++) {
            place.line += *at == '\n';
            place.line_text = *at == '\n' ? at + 1 : place.line_text;
        }
    }
}

static void read_list(struct ctfp_insertion *in, struct list *list);

static void add_list(struct ctfp_insertion *in, const struct list *outer, struct word word,
                     bool is_relative)
{
    const char *path = path_of(in, outer, word, false);
    const char *text = ctfp_insert_load(in, path);
    if (!text || outer->depth == MOST_LIST_DEPTH)
        ctfp_gen_fail(in->design, word.place, text ? "does a list name itself?" : NULL,
                      text ? "%s is nested too deep" : "%s cannot be read", path);
    struct list list = {.depth = outer->depth + 1};
    list.folder =
        ctfp_arena_text(in->arena, path, is_relative ? (size_t)(ctfp_last_name(path) - path) : 0);
    split(in, path, text, &list);
    read_list(in, &list);
}

static void add_define(struct ctfp_insertion *in, struct word word)
{
    const char *rest = ctfp_insert_after_name(word.text);
    if (!rest || (*rest && *rest != '=') || strchr(rest, '\n'))
        ctfp_gen_fail(in->design, word.place, "write NAME or NAME=VALUE", "'%s' defines no macro",
                      word.text);
    ctfp_add_word(in, &in->defines,
                  ctfp_format(in->arena, "%.*s %s", (int)(rest - word.text), word.text,
                              *rest ? rest + 1 : "1"));
}

static void add_option(struct ctfp_insertion *in, const struct list *list, char letter,
                       struct word value)
{
    if (letter == 'I' || letter == 'y')
        ctfp_add_word(in, letter == 'I' ? &in->include_folders : &in->library_folders,
                      path_of(in, list, value, true));
    else if (letter == 'D')
        add_define(in, value);
    else if (letter == 'v')
        add_file(in, list, value);
    else
        add_list(in, list, value, letter == 'F');
}

/* Such as +incdir+a+b. */
static bool add_plus_option(struct ctfp_insertion *in, const struct list *list, struct word word,
                            const char *start, char letter)
{
    if (strncmp(word.text, start, strlen(start)) != 0)
        return false;
    char *rest;
    char *values = ctfp_format(in->arena, "%s", word.text + strlen(start));
    for (char *value = strtok_r(values, "+", &rest); value && letter;
         value = strtok_r(NULL, "+", &rest))
        add_option(in, list, letter, (struct word){value, word.place});
    return true;
}

static void read_list(struct ctfp_insertion *in, struct list *list)
{
    while (list->next < list->count) {
        struct word word = list->words[list->next++];
        const char *text = word.text;
        if (ctfp_tsdl_among(text, "-I -D -y -v -f -F")) {
            if (list->next == list->count)
                ctfp_gen_fail(in->design, word.place, NULL, "'%s' needs a value", text);
            add_option(in, list, text[1], list->words[list->next++]);
        } else if (text[0] == '-' && (text[1] == 'I' || text[1] == 'D')) {
            add_option(in, list, text[1], (struct word){text + 2, word.place});
        } else if (*text != '-' && *text != '+') {
            add_file(in, list, word);
        } else if (!add_plus_option(in, list, word, "+incdir+", 'I') &&
                   !add_plus_option(in, list, word, "+define+", 'D') &&
                   !add_plus_option(in, list, word, "+libext+", 0)) {
            ctfp_tell(&in->design->listener, CTFP_WARNING, word.place, NULL,
                      "'%s' is no option for sources, and is ignored", text);
        }
    }
}

void ctfp_insert_list_sources(struct ctfp_insertion *in)
{
    struct list list = {.folder = ""};
    for (const char *const *word = in->options->sources; *word; word++)
        CTFP_PUSH(in->arena, list.words, list.count)->text = *word;
    read_list(in, &list);
    in->uses_slang |= in->options->systemverilog;
}
