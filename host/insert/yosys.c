/* Runs Yosys with its files in a temporary folder, and reads its messages. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/ascii.h"
#include "insert/insertion.h"

extern char **environ;

void ctfp_insert_fail_errno(struct ctfp_insertion *in, const char *path)
{
    ctfp_fail_errno(in->design->error, path);
    ctfp_arena_escape(in->arena);
}

const char *ctfp_insert_path(struct ctfp_insertion *in, const char *name)
{
    if (!in->folder) {
        /* Yosys's scripts have no way to quote some of their arguments. */
        const char *parent = getenv("TMPDIR");
        if (!parent || *parent != '/' || strpbrk(parent, " \t\n\"\\;#*?[,"))
            parent = "/tmp";
        char *pattern = ctfp_format(in->arena, "%s/ctfprobe-XXXXXX", parent);
        if (!mkdtemp(pattern))
            ctfp_insert_fail_errno(in, parent);
        in->folder = pattern;
    }
    return ctfp_arena_join(in->arena, in->folder, "/", name);
}

void ctfp_insert_remove_folder(struct ctfp_insertion *in)
{
    DIR *folder = in->folder ? opendir(in->folder) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(in->folder);
}

void ctfp_insert_store(struct ctfp_insertion *in, const char *name, const char *text)
{
    const char *path = ctfp_insert_path(in, name);
    FILE *stream = fopen(path, "w");
    if (!stream)
        ctfp_insert_fail_errno(in, path);
    bool is_whole = fputs(text, stream) >= 0;
    if (fclose(stream) != 0 || !is_whole)
        ctfp_insert_fail_errno(in, path);
}

char *ctfp_insert_load(struct ctfp_insertion *in, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (!S_ISREG(status.st_mode))
        return NULL;
    char *text = ctfp_arena_alloc(in->arena, (size_t)status.st_size + 1, 1);
    FILE *stream = fopen(path, "r");
    if (!stream)
        return NULL;
    bool is_whole = fread(text, 1, (size_t)status.st_size, stream) == (size_t)status.st_size;
    fclose(stream);
    errno = EIO;
    return is_whole ? text : NULL;
}

char *ctfp_insert_result(struct ctfp_insertion *in, const char *name)
{
    const char *path = ctfp_insert_path(in, name);
    char *text = ctfp_insert_load(in, path);
    if (!text)
        ctfp_insert_fail_errno(in, path);
    return text;
}

/* Gives an errno. */
static int spawn(pid_t *child, const char *script, const char *log, const char *console)
{
    /* -L writes each line at once, since an error ends Yosys with its buffers unwritten. */
    const char *arguments[] = {"yosys", "-Q", "-T", "-q", "-L", log, "-s", script, NULL};
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault)
        return fault;
    if (!(fault = posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0)) &&
        !(fault = posix_spawn_file_actions_addopen(&actions, 1, console,
                                                   O_WRONLY | O_CREAT | O_TRUNC, 0600)) &&
        !(fault = posix_spawn_file_actions_adddup2(&actions, 1, 2)))
        fault = posix_spawnp(child, "yosys", &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

struct ctfp_yosys_run ctfp_yosys(struct ctfp_insertion *in, const char *script)
{
    ctfp_insert_store(in, "script.ys", script);
    ctfp_insert_store(in, "log", "");
    pid_t child = 0;
    errno = spawn(&child, ctfp_insert_path(in, "script.ys"), ctfp_insert_path(in, "log"),
                  ctfp_insert_path(in, "console"));
    if (errno == ENOENT)
        ctfp_gen_fail(in->design, ctfp_whole_file(NULL),
                      "install it; or use 'ctfprobe gen', whose instance needs no Yosys",
                      "there is no yosys on PATH");
    if (errno)
        ctfp_insert_fail_errno(in, "yosys");
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            ctfp_insert_fail_errno(in, "yosys");
    if (WIFSIGNALED(status))
        ctfp_gen_fail(in->design, ctfp_whole_file(NULL), "another version of it may do better",
                      "Yosys was ended by signal %d", WTERMSIG(status));
    const char *log = ctfp_insert_result(in, "log");
    return (struct ctfp_yosys_run){WEXITSTATUS(status) == 0,
                                   *log ? log : ctfp_insert_result(in, "console")};
}

/* Of "FILE:LINE...: ", whose columns count in the rewritten text and so are dropped. */
static struct ctfp_place read_place(struct ctfp_insertion *in, const char *start, const char *end)
{
    for (const char *at = start; at < end; at++) {
        if (*at != ':' || !ctfp_is_digit(at[1]))
            continue;
        const char *file = ctfp_arena_text(in->arena, start, (size_t)(at - start));
        if (strncmp(file, in->folder, strlen(in->folder)) != 0)
            return (struct ctfp_place){.file = file, .line = (uint32_t)strtoul(at + 1, NULL, 10)};
        break;
    }
    return ctfp_whole_file(NULL);
}

bool ctfp_yosys_message(struct ctfp_insertion *in, const char **log,
                        struct ctfp_yosys_message *message)
{
    static const char *const words[] = {"ERROR: ", "error: ", "Warning: "};
    while (**log) {
        const char *line = ctfp_arena_text(in->arena, *log, strcspn(*log, "\n"));
        *log += strlen(line);
        *log += **log == '\n';
        for (size_t i = 0; i < CTFP_COUNT(words); i++) {
            const char *word = strstr(line, words[i]);
            if (!word || (word > line && (word < line + 2 || word[-2] != ':')))
                continue;
            *message = (struct ctfp_yosys_message){*words[i] != 'W', read_place(in, line, word),
                                                   word + strlen(words[i])};
            return true;
        }
    }
    return false;
}

/* The values of -G are all the Verilog that is in no source. */
static bool blames_parameter(const struct ctfp_yosys_message *message)
{
    if (message->place.file)
        return strcmp(message->place.file, "<command-line>") == 0;
    return strstr(message->text, "syntax error") || strstr(message->text, "Parameter ctfp_top.") ||
           strstr(message->text, "parameter override");
}

static const char *hint_for(const struct ctfp_insertion *in,
                            const struct ctfp_yosys_message *message)
{
    const char *text = message->text;
    if (in->options->parameters && *in->options->parameters && blames_parameter(message))
        return "a value of -G is Verilog, so a string needs its quotes, as in -G "
               "'FILE=\"boot.hex\"'";
    if (strstr(text, "syntax error") && !in->uses_slang)
        return "leave out testbenches; for SystemVerilog in a .v file, give --systemverilog";
    if (strstr(text, "unknown module") || strstr(text, "of unknown type"))
        return "give its source, or its ports with --black-box FILE; Yosys has those of primitives "
               "in +/ice40/cells_sim.v, +/xilinx/cells_sim.v and the like";
    if (strstr(text, "value of type 'real' is unsupported"))
        return "if a primitive has that parameter, give the module around it with --black-box";
    if (strstr(text, "Can not open file") || strstr(text, "failed to open file"))
        return "the path starts from the current folder; if a parameter holds it, give that with "
               "-G";
    if (strstr(text, " name `\\$") || strstr(text, "unsupported system task"))
        return "only a simulator can run that: turn it off with -G or -D, or put it within `ifndef "
               "SYNTHESIS; to keep it, use 'ctfprobe gen', whose instance needs no Yosys";
    if (strstr(text, "AST_AUTOWIRE"))
        return "a name there is not declared; if it is in another module, give --systemverilog";
    if (strstr(text, "undefined macro") || strstr(text, "unknown macro"))
        return "give it with -D, or name the file that defines it first";
    return NULL;
}

void ctfp_yosys_fail(struct ctfp_insertion *in, const char *log)
{
    struct ctfp_yosys_message message;
    for (const char *at = log; ctfp_yosys_message(in, &at, &message);)
        if (message.is_error)
            ctfp_gen_fail(in->design, message.place, hint_for(in, &message), "Yosys: %s",
                          message.text);
    size_t length = strlen(log);
    ctfp_gen_fail(in->design, ctfp_whole_file(NULL), NULL, "Yosys failed, and last said: %s",
                  log + length - CTFP_MIN(length, 200));
}
