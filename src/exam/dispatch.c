#include "exam/dispatch.h"

#include "base/fail.h"
#include "base/memory.h"
#include "base/stop.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STACK_SIZE = 16 << 20 };

typedef struct {
    int entry, split;
} Task;

typedef struct {
    int next_split, started, finished;
    double seconds;
} Progress;

typedef struct {
    Dispatch dispatch;
    Team *team;
    Farm farm;
    bool stopped;

    /* On rank 0. */
    Progress *models;
    int finished;
    bool shows_progress;
} Dispatcher;

/* A model that has not been timed yet may be the slowest of all. */
static double expected_seconds(const Progress *model)
{
    return model->finished ? model->seconds / model->finished : 1e30 / (1 + model->started);
}

/*
 * The longest fits go first, so that short ones fill the gaps at the end. But no model gets more
 * splits ahead than there are ranks, so that a signal finds most of the work in whole splits.
 */
static bool next_task(void *context, Bytes *text)
{
    Dispatcher *dispatcher = context;
    const Dispatch *dispatch = &dispatcher->dispatch;
    int splits = dispatch->protocol->splits.count, end = splits, longest = -1;
    Progress *models = dispatcher->models;
    for (int i = 0; i < dispatch->spec_count; i++) {
        const Trial *trials = dispatch->results->entries[i].trials;
        while (models[i].next_split < splits && trials[models[i].next_split].done)
            models[i].next_split++;
        end = MIN(end, models[i].next_split + dispatcher->team->size);
    }
    for (int i = 0; i < dispatch->spec_count; i++)
        if (models[i].next_split < end &&
            (longest < 0 || expected_seconds(&models[i]) > expected_seconds(&models[longest])))
            longest = i;
    if (longest < 0)
        return false;
    models[longest].started++;
    bytes_append(text, &(Task){longest, models[longest].next_split++}, sizeof(Task));
    return true;
}

/* A fit cannot be interrupted, so it runs on a thread, which a signal leaves behind. */
typedef struct {
    const Protocol *protocol;
    const Spec *spec;
    int split;
    Trial trial;
    int pipe[2]; /* closed when the trial is done */
} Background;

static void *run_in_background(void *context)
{
    Background *job = context;
    job->trial = trial_run(job->protocol, job->spec, job->split);
    close(job->pipe[1]);
    return NULL;
}

static pthread_t start(Background *job)
{
    pthread_t thread;
    pthread_attr_t attributes;
    if (pipe(job->pipe) != 0 || (errno = pthread_attr_init(&attributes)) != 0 ||
        (errno = pthread_attr_setstacksize(&attributes, STACK_SIZE)) != 0 ||
        (errno = pthread_create(&thread, &attributes, run_in_background, job)) != 0)
        fail_errno("cannot start a thread");
    pthread_attr_destroy(&attributes);
    return thread;
}

/* Returns false after a signal. Asking the team also lets rank 0 serve the others. */
static bool await(Dispatcher *dispatcher, const Background *job)
{
    Team *team = dispatcher->team;
    int milliseconds = team->rank == 0 && team->size > 1 ? 1 : 20;
    while (!stop_asked() && !team->halted(team, &dispatcher->farm))
        if (poll(&(struct pollfd){job->pipe[0], .events = POLLIN}, 1, milliseconds) > 0)
            return true;
    return false;
}

/* The result is empty if the trial was given up. */
static void work(void *context, Team *ranks, Bytes *text, Bytes *result)
{
    (void)ranks;
    Dispatcher *dispatcher = context;
    const Dispatch *dispatch = &dispatcher->dispatch;
    Task task;
    memcpy(&task, text->data, sizeof task);
    static Background job; /* which may outlive this call, if it is the last */
    if (dispatcher->stopped)
        return;
    job = (Background){dispatch->protocol, &dispatch->specs[task.entry], .split = task.split};
    pthread_t thread = start(&job);
    if (!await(dispatcher, &job)) {
        dispatcher->stopped = true;
        pthread_detach(thread);
        return;
    }
    pthread_join(thread, NULL);
    close(job.pipe[0]);
    Archive archive = archive_writer(result);
    entry_trial_archive(&archive, dispatch->protocol, &task.entry, dispatch->spec_count,
                        &job.trial);
    trial_free(&job.trial);
}

/* The cursor stays at the start of the line, so that an error overwrites the count. */
static void show_progress(const Dispatcher *dispatcher)
{
    const Dispatch *dispatch = &dispatcher->dispatch;
    if (dispatcher->shows_progress)
        fprintf(stderr, "%s: %d of %d fits\r", program_name(), dispatcher->finished,
                dispatch->spec_count * dispatch->protocol->splits.count);
}

static void count_trial(Dispatcher *dispatcher, int entry, const Trial *trial)
{
    dispatcher->models[entry].finished++;
    dispatcher->models[entry].seconds += trial->seconds;
    dispatcher->finished++;
}

static void collect(void *context, Bytes *result)
{
    Dispatcher *dispatcher = context;
    const Dispatch *dispatch = &dispatcher->dispatch;
    if (result->size == 0) {
        dispatcher->stopped = true;
        return;
    }
    Archive archive = archive_reader(result, "a worker's result");
    Trial trial = {0};
    int entry = 0;
    entry_trial_archive(&archive, dispatch->protocol, &entry, dispatch->spec_count, &trial);
    dispatch->results->entries[entry].trials[trial.split] = trial;
    count_trial(dispatcher, entry, &trial);
    show_progress(dispatcher);
    dispatch->checkpoint->unsaved = true;
}

static bool halts(void *context)
{
    Dispatcher *dispatcher = context;
    dispatcher->stopped |= stop_asked();
    if (!dispatcher->stopped)
        exam_checkpoint_save_if_due(dispatcher->dispatch.checkpoint);
    return dispatcher->stopped;
}

bool dispatch_run(const Dispatch *dispatch, Team *team)
{
    Dispatcher dispatcher = {.dispatch = *dispatch,
                             .team = team,
                             .farm = {&dispatcher, 1, next_task, work, collect, halts},
                             .models = NEW(Progress, dispatch->spec_count),
                             .shows_progress = team->rank == 0 && isatty(STDERR_FILENO)};
    for (int i = 0; team->rank == 0 && i < dispatch->spec_count; i++)
        for (int split = 0; split < dispatch->protocol->splits.count; split++)
            if (dispatch->results->entries[i].trials[split].done)
                count_trial(&dispatcher, i, &dispatch->results->entries[i].trials[split]);
    show_progress(&dispatcher);
    stop_listen();
    team->farm(team, &dispatcher.farm);
    if (dispatcher.shows_progress)
        fputs("\033[K", stderr);
    free(dispatcher.models);
    if (team->rank == 0)
        return dispatcher.finished == dispatch->spec_count * dispatch->protocol->splits.count;
    return !dispatcher.stopped;
}
