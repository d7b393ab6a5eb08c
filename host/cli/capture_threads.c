/* Runs a capture so that no terminal, pipe or signal can hold it up. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "capture.h"

enum {
    TICK_NANOSECONDS = 20 * 1000 * 1000,
    TICKS_PER_STATUS = 5,
    TICKS_OF_GRACE = 50, /* for live output to catch up, before anything is said */
    NOTABLE_LAG_BYTES = 1 << 20,
    MOST_WAITING_MESSAGES = 64,
    ECHO_MILLISECONDS = 500,
    FATAL_INTERRUPTION = 3, /* the way out of a disk or a name server that hangs */
};

struct job {
    const struct capture_request *request;
    ctfp_capture *capture;
    atomic_bool is_capturing, is_printing;
    bool has_printed_all;

    /* Messages wait here for the main thread. */
    pthread_mutex_t lock;
    char *messages[MOST_WAITING_MESSAGES];
    size_t message_count;
};

/* For the signal handler. */
static ctfp_capture *_Atomic interruptible;
static atomic_int interruptions;

/* timeout(1) sends its signal twice, and a shell may pass on one that has come already. */
static bool is_echo(void)
{
    static _Atomic int64_t deaf_until;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    int64_t now = (int64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000;
    if (now < deaf_until)
        return true;
    deaf_until = now + ECHO_MILLISECONDS;
    return false;
}

static void interrupt(int number)
{
    if (is_echo())
        return;
    if (++interruptions >= FATAL_INTERRUPTION) {
        signal(number, SIG_DFL);
        raise(number);
    }
    ctfp_capture *capture = interruptible;
    if (capture)
        ctfp_capture_stop(capture); /* NOLINT(bugprone-signal-handler): it is made for this */
}

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

static sigset_t set_of_endings(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < CTFP_COUNT(endings); i++)
        sigaddset(&set, endings[i]);
    return set;
}

/* What nohup has ignored stays so; but a script's `&` must not disable kill -INT. */
static void handle_endings(void (*handler)(int))
{
    struct sigaction action = {
        .sa_handler = handler, .sa_mask = set_of_endings(), .sa_flags = SA_RESTART};
    for (size_t i = 0; i < CTFP_COUNT(endings); i++) {
        struct sigaction found;
        sigaction(endings[i], NULL, &found);
        if (endings[i] != SIGHUP || found.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
}

static void keep_message(void *context, const ctfp_message *message)
{
    struct job *job = context;
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return;
    put_message(stream, message);
    fclose(stream);
    pthread_mutex_lock(&job->lock);
    if (job->message_count < MOST_WAITING_MESSAGES)
        job->messages[job->message_count++] = text;
    else
        free(text);
    pthread_mutex_unlock(&job->lock);
}

static void show_messages(struct job *job)
{
    char *messages[MOST_WAITING_MESSAGES];
    pthread_mutex_lock(&job->lock);
    size_t count = job->message_count;
    memcpy(messages, job->messages, sizeof messages);
    job->message_count = 0;
    pthread_mutex_unlock(&job->lock);
    for (size_t i = 0; i < count; i++) {
        take_terminal();
        fputs(messages[i], stderr);
        leave_terminal(false);
        free(messages[i]);
    }
}

static void *capture_thread(void *context)
{
    struct job *job = context;
    (job->request->is_self_test ? ctfp_capture_self_test : ctfp_capture_run)(job->capture);
    job->is_capturing = false;
    return NULL;
}

static void *printing_thread(void *context)
{
    struct job *job = context;
    job->has_printed_all = print_live(job->capture, job->request);
    job->is_printing = false;
    return NULL;
}

static void tick(void)
{
    nanosleep(&(struct timespec){.tv_nsec = TICK_NANOSECONDS}, NULL);
}

static void watch_capture(struct job *job)
{
    unsigned lagging_ticks = 0;
    for (unsigned ticks = 0; job->is_capturing; ticks++) {
        show_messages(job);
        struct ctfp_capture_counts status = ctfp_capture_status(job->capture);
        if (!job->is_printing)
            status.unfollowed_bytes = 0;
        if (ticks % TICKS_PER_STATUS == 0)
            show_status(&status);
        if (lagging_ticks <= TICKS_OF_GRACE)
            lagging_ticks = status.unfollowed_bytes > NOTABLE_LAG_BYTES ? lagging_ticks + 1 : 0;
        if (lagging_ticks == TICKS_OF_GRACE) {
            show_lag(&status);
            lagging_ticks++;
        }
        tick();
    }
    show_messages(job);
}

/* False if the user would rather not. */
static bool wait_for_output(struct job *job)
{
    int seen = interruptions > 1 ? -1 : interruptions;
    for (unsigned ticks = 0; job->is_printing && interruptions == seen; ticks++) {
        if (ticks == TICKS_OF_GRACE)
            tell_of_waiting();
        tick();
    }
    return !job->is_printing;
}

static int conclude(const struct job *job)
{
    const struct capture_request *request = job->request;
    struct ctfp_capture_counts status = ctfp_capture_status(job->capture);
    const ctfp_message *error = ctfp_capture_error(job->capture);
    if (status.runs)
        show_summary(&status, request->options.folder, error);
    take_terminal();
    int code = status.rejected_bytes ? EXIT_DAMAGED : EXIT_DONE;
    if (error) {
        show_message(error);
        code = EXIT_FAILED;
    } else if (request->strict && has_losses(&status)) {
        code = fail("--strict allows no loss");
    }
    leave_terminal(false);
    return code;
}

static int run_threads(struct job *job)
{
    sigset_t signals = set_of_endings(), before;
    pthread_t capturer, printer;
    bool is_live = job->request->options.will_follow;
    pthread_sigmask(SIG_BLOCK, &signals, &before);
    job->is_capturing = true;
    job->is_printing = is_live;
    if ((is_live && pthread_create(&printer, NULL, printing_thread, job) != 0) ||
        pthread_create(&capturer, NULL, capture_thread, job) != 0)
        _exit(fail("no thread could be started"));
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    watch_capture(job);
    pthread_join(capturer, NULL);
    if (!wait_for_output(job))
        _exit(conclude(job)); /* the other thread may be stuck in a write for good */
    if (is_live)
        pthread_join(printer, NULL);
    return conclude(job);
}

int run_capture(const struct capture_request *request)
{
    struct job job = {.request = request,
                      .capture = ctfp_capture_new(&request->options),
                      .has_printed_all = true,
                      .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!job.capture)
        return fail("out of memory");
    ctfp_capture_on_message(job.capture, keep_message, &job);
    interruptible = job.capture;
    handle_endings(interrupt);
    /* These would end the program with the chip not put back. */
    void (*on_broken_pipe)(int) = signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int code = run_threads(&job);
    interruptible = NULL;
    bool has_trace = ctfp_capture_status(job.capture).runs;
    ctfp_capture_free(job.capture);

    handle_endings(SIG_DFL);
    signal(SIGPIPE, on_broken_pipe);
    if (has_trace && request->format && !request->options.will_follow)
        job.has_printed_all = print_afterwards(request);
    return job.has_printed_all ? code : EXIT_FAILED;
}
