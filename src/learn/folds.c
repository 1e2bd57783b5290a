#include "learn/folds.h"

#include "base/memory.h"
#include "base/progress.h"
#include "learn/permutation.h"

/* A fold needs no more rows than the first, and all fits together no more than the second. */
enum { AMPLE_HELD_ROWS = 20000, AMPLE_TRAINING_ROWS = 160000 };

/* Importance answers so many shuffled rows for each held one, until they are ample; then one. */
enum { SHUFFLES_A_ROW = 4, AMPLE_SHUFFLES = 1000 };
enum { SHUFFLED_COLUMN_LIMIT = 64, FEWEST_SHUFFLED = 8 };

Folds folds_new(const Dataset *data, Rng rng)
{
    int dealt = MAX(FOLD_LIMIT, data->rows / AMPLE_HELD_ROWS);
    int wanted = CLAMP(AMPLE_TRAINING_ROWS / data->rows, 1, FOLD_LIMIT);
    Folds folds = {data, .fold_of_row = NEW(int32_t, data->rows), .held = NEW(int32_t, data->rows)};
    int32_t *deal = NEW(int32_t, data->rows);
    dataset_folds(data, dealt, &rng, deal);
    for (int fold = 0; fold < dealt && folds.count < wanted; fold++) {
        int start = folds.starts[folds.count], end = start;
        for (int r = 0; r < data->rows; r++)
            if (deal[r] == fold)
                folds.held[end++] = r;
        folds.too_few |= end - start == data->rows;
        if (end > start)
            folds.starts[++folds.count] = end;
    }
    for (int r = 0; r < data->rows; r++)
        folds.fold_of_row[r] = -1;
    for (int fold = 0; fold < folds.count; fold++)
        for (int i = folds.starts[fold]; i < folds.starts[fold + 1]; i++)
            folds.fold_of_row[folds.held[i]] = fold;
    free(deal);
    folds.rng = rng;
    return folds;
}

void folds_free(Folds *folds)
{
    free(folds->fold_of_row);
    free(folds->held);
}

/* The head of a result too. Importances follow, then answers, then the body if it must travel. */
typedef struct {
    int candidate, fold;
    void *body; /* if rank 0 fitted it */
} Task;

typedef struct {
    const Folds *folds;
    const Race *race;
    const Team *team;
    int tasks, started;
    _Atomic int taken; /* results may be collected on another thread */
    Task *queue;
    Bytes *results; /* in the order of the queue */
} Work;

static Candidate *candidate_of(const Work *work, const Task *task)
{
    return &work->race->candidates[task->candidate];
}

static bool next_task(void *context, Bytes *task)
{
    Work *work = context;
    while (work->started < work->tasks && candidate_of(work, &work->queue[work->started])->dropped)
        work->started++;
    if (work->started == work->tasks)
        return false;
    bytes_append(task, &work->queue[work->started++], sizeof(Task));
    return true;
}

static void measure(const Model *model, const Stopping *stopping, Rng rng, Bytes *result)
{
    const Dataset *held = stopping->rows;
    int columns = held->encoding->columns;
    double *importances = NEW(double, columns);
    int shuffled = MIN(columns, SHUFFLED_COLUMN_LIMIT);
    int rows = MIN(SHUFFLES_A_ROW * held->rows, AMPLE_SHUFFLES + held->rows) / shuffled;
    permutation_importance(model, held, MAX(rows, FEWEST_SHUFFLED), shuffled, rng, importances);
    bytes_append(result, importances, (size_t)columns * sizeof *importances);
    free(importances);

    float *answers = stopping->answers;
    if (!answers) {
        answers = NEW(float, (ptrdiff_t)held->rows * held->outputs);
        model_predict(model, held, answers);
    }
    bytes_append(result, answers, (size_t)held->rows * (size_t)held->outputs * sizeof *answers);
    free(answers);
}

static void fit_fold(void *context, Team *ranks, Bytes *message, Bytes *result)
{
    (void)ranks;
    const Work *work = context;
    const Folds *folds = work->folds;
    Task task = *(const Task *)(const void *)message->data;
    const Spec *spec = &candidate_of(work, &task)->spec;
    Dataset view = *folds->data, kept, held;
    view.x = spec->kind->views & VIEW_INPUTS ? view.x : NULL;
    view.cells = spec->kind->views & VIEW_FEATURES ? view.cells : NULL;
    dataset_split(&view, folds->fold_of_row, task.fold, &kept, &held);
    const Dataset *train = folds->too_few ? &held : &kept;
    Rng rng = rng_branch(rng_branch(folds->rng, (uint64_t)task.candidate), (uint64_t)task.fold);
    progress_part(work->taken, work->tasks);

    Model model = {.kind = spec->kind, .encoding = (Encoding *)view.encoding};
    Stopping stopping = {.rows = &held};
    model.body = spec->kind->fit_stopping
                     ? spec->kind->fit_stopping(train, &stopping, spec->settings, rng)
                     : spec_fit(spec, train, rng);
    task.body = work->team->rank == 0 ? model.body : NULL;
    bytes_append(result, &task, sizeof task);
    measure(&model, &stopping, rng_branch(rng, UINT64_MAX), result);
    if (!task.body) {
        Archive archive = archive_writer(result);
        spec->kind->archive(&archive, model.body, model.encoding);
        spec->kind->release(model.body);
    }
    dataset_free(&kept);
    dataset_free(&held);
}

static void take_result(const Work *work, Bytes *result)
{
    const Folds *folds = work->folds;
    const Task *task = (const void *)result->data;
    Candidate *candidate = candidate_of(work, task);
    ptrdiff_t outputs = folds->data->outputs, columns = folds->data->encoding->columns;
    if (candidate->fitted++ == 0) {
        candidate->answers = NEW(float, folds->starts[folds->count] * outputs);
        candidate->importances = NEW(double, columns);
    }
    const double *importances = (const void *)(task + 1);
    for (int c = 0; c < columns; c++)
        candidate->importances[c] += importances[c];
    const float *answers = (const void *)(importances + columns);
    ptrdiff_t first = folds->starts[task->fold] * outputs,
              count = folds->starts[task->fold + 1] * outputs - first;
    COPY(candidate->answers + first, answers, count);

    Archive archive = archive_reader(result, "a member");
    archive.at = (size_t)((const char *)(answers + count) - result->data);
    candidate->bodies[task->fold] =
        task->body ? task->body
                   : candidate->spec.kind->archive(&archive, NULL, folds->data->encoding);
}

/* Results are taken in the order of the queue, so that nothing depends on the ranks. */
static void collect(void *context, Bytes *result)
{
    Work *work = context;
    const Task *task = (const void *)result->data;
    int place = 0;
    while (work->queue[place].candidate != task->candidate || work->queue[place].fold != task->fold)
        place++;
    bytes_append(&work->results[place], result->data, result->size);
    while (work->taken < work->tasks) {
        task = &work->queue[work->taken];
        if (!candidate_of(work, task)->dropped) {
            if (work->results[work->taken].size == 0)
                return;
            take_result(work, &work->results[work->taken]);
            bytes_free(&work->results[work->taken]);
        }
        if (++work->taken < work->tasks && task[1].fold > task->fold && work->race->review)
            work->race->review(work->race->context, task[1].fold);
    }
}

/* Ranks do not wait for a review, so they may fit a fold that is then not wanted. */
static void discard(const Work *work, Bytes *result)
{
    const Task *task = (const void *)result->data;
    if (result->size > 0 && task->body)
        candidate_of(work, task)->spec.kind->release(task->body);
    bytes_free(result);
}

void folds_fit(const Folds *folds, const Race *race, int end, Team *team)
{
    Work work = {folds, race, team, .queue = NEW(Task, race->count * end),
                 .results = NEW(Bytes, race->count * end)};
    for (int fold = race->candidates->fitted; fold < end; fold++)
        for (int c = 0; c < race->count; c++)
            work.queue[work.tasks++] = (Task){c, fold, NULL};
    memory_keep_freed();
    team->farm(team, &(Farm){.context = &work,
                             .ranks_per_task = 1,
                             .next = next_task,
                             .work = fit_fold,
                             .collect = collect});
    for (int i = 0; i < work.tasks; i++)
        discard(&work, &work.results[i]);
    FREE_ALL(work.queue, work.results);
}
