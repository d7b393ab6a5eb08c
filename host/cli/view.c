/* ctfprobe view: serves the timeline of a trace to the browser. */
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "reading.h"

extern char **environ;

static const char usage[] =
    "Usage: ctfprobe view [OPTION]... INPUT...\n"
    "Shows the timeline of a trace of any size in the browser, and follows it while it grows.\n"
    "It prints the page's address, which only this machine can reach, and serves until Ctrl-C.\n"
    "\n"
    "  ctfprobe view trace\n"
    "  ctfprobe view --pair fifo_push,dma_write trace\n"
    "\n"
    "Serving:";

struct viewing {
    struct reading reading;
    char **inputs;
    int input_count;
    uint64_t port;
    bool stays_closed, has_opened;
};

static void open_reader(void *context, ctfp_reader *reader)
{
    struct viewing *viewing = context;
    if (!viewing->has_opened)
        watch_progress(reader);
    viewing->has_opened = true;
    add_inputs(&viewing->reading, reader, viewing->inputs, viewing->input_count);
}

static void select_events(void *context, ctfp_reader *cursor, bool with_pairs)
{
    struct filters filters = ((const struct viewing *)context)->reading.filters;
    filters.pair_words = with_pairs ? filters.pair_words : 0;
    filters.has_within &= with_pairs;
    apply_filters(&filters, cursor, false);
}

static void hear(void *context, const ctfp_message *message)
{
    (void)context;
    if (ctfp_message_severity(message) != CTFP_ADVICE)
        put_message(stderr, message);
}

/* In a group of its own, so that Ctrl-C does not end the browser too. */
static bool open_browser(const char *address)
{
    char *arguments[] = {"xdg-open", (char *)address, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    bool good = posix_spawnp(NULL, *arguments, &files, &attributes, arguments, environ) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return good;
}

static int serve(const struct viewing *viewing, const char *address, const sigset_t *signals)
{
    static const char advice[] = "no browser could be started, so open that address yourself";
    printf("%s\n", address);
    if (finish_stdout(EXIT_DONE) != EXIT_DONE)
        return EXIT_FAILED;
    if (!viewing->stays_closed && !open_browser(address))
        warn(advice);
    for (int signal, status; sigwait(signals, &signal) == 0 && signal == SIGCHLD;)
        if (waitpid(-1, &status, WNOHANG) > 0 && status != 0)
            warn(advice);
    return EXIT_DONE;
}

static int view(struct viewing *viewing)
{
    struct ctfp_view_options options = {
        .inputs = (const char *const *)viewing->inputs,
        .input_count = (size_t)viewing->input_count,
        .open = open_reader,
        .select = select_events,
        .on_message = hear,
        .context = viewing,
        .port = (uint16_t)viewing->port,
    };
    ctfp_view *view = ctfp_view_new(&options);
    clear_progress();
    if (!view)
        return fail("out of memory");
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    int code = EXIT_FAILED;
    if (ctfp_view_error(view))
        show_message(ctfp_view_error(view));
    else
        code = serve(viewing, ctfp_view_address(view), &signals);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL); /* so that a second Ctrl-C need not wait */
    ctfp_view_free(view);
    return code;
}

int command_view(int argc, char **argv)
{
    struct viewing viewing = {0};
    const struct option_spec options[] = {
        {.help = usage},
        {"--port N", "listen there; by default, on any that is free", .number = &viewing.port,
         .most = UINT16_MAX},
        {"--no-open", "do not open the browser", .flag = &viewing.stays_closed},
    };
    ADD_OPTIONS(options);
    add_help_text("\nPairs:");
    add_pair_options(&viewing.reading.filters);
    add_filter_options(&viewing.reading.filters, false);
    add_symbol_options(&viewing.reading.filters);
    add_input_options(&viewing.reading, true);
    add_help_option();
    add_help_text(
        "\nINPUT is a trace folder (searched recursively), a dump or JSON CTF, but no pipe.");
    int code = start_reading(&viewing.reading, "view");
    if (code == GO_ON)
        code = parse_options(argc, argv);
    viewing.inputs = argv + optind;
    viewing.input_count = argc - optind;
    if (code == GO_ON && !viewing.input_count)
        code = fail_usage("view", "name a trace folder, dump or JSON file");
    if (code == GO_ON)
        code = check_inputs(&viewing.reading, viewing.inputs, viewing.input_count);
    if (code == GO_ON)
        code = view(&viewing);
    stop_reading(&viewing.reading);
    return code;
}
