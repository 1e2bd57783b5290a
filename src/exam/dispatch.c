#include "exam/dispatch.h"

#include "base/fail.h"
#include "base/memory.h"
#include "learn/fit.h"

#include <string.h>
#include <unistd.h>

/* A task, and the head of its result. Each row's answer follows, and perhaps the model's text. */
typedef struct {
    int entry, split;
    double size, seconds;
} Ticket;

typedef struct {
    int started, finished;
    double seconds;
} Pace;

/* Workers read the sitting alone; the rest is rank 0's books. */
typedef struct {
    const Dispatch *dispatch;
    Results *results;
    Pace *paces;   /* of each model */
    Bytes *firsts; /* the text of each first model */
    int finished;
    bool progress;
} Coordinator;

/* A model that has not been timed yet may be the slowest of all. */
static double expected_seconds(const Pace *pace)
{
    return pace->finished ? pace->seconds / pace->finished : 1e30 / (1 + pace->started);
}

/* The longest fits go first, so that short ones fill the gaps at the end. */
static bool next_task(void *context, Bytes *task)
{
    Coordinator *coordinator = context;
    Pace *longest = NULL;
    for (Pace *r = coordinator->paces; r < coordinator->paces + coordinator->dispatch->spec_count;
         r++)
        if (r->started < coordinator->dispatch->splits->count &&
            (!longest || expected_seconds(r) > expected_seconds(longest)))
            longest = r;
    if (!longest)
        return false;
    Ticket ticket = {.entry = (int)(longest - coordinator->paces), .split = longest->started++};
    bytes_append(task, &ticket, sizeof ticket);
    return true;
}

/* The stream does not depend on the other models, and is apart from those that draw the splits. */
static Rng stream_of(const Dispatch *dispatch, int split)
{
    return rng_branch(rng_branch(rng_seeded(dispatch->seed), UINT64_MAX), (uint64_t)split);
}

static void work(void *context, Team *ranks, Bytes *task, Bytes *result)
{
    (void)ranks;
    const Dispatch *dispatch = ((const Coordinator *)context)->dispatch;
    const LabelledTable *labelled = dispatch->labelled;
    Ticket ticket;
    memcpy(&ticket, task->data, sizeof ticket);
    int32_t *rows = NEW(int32_t, labelled->rows), *answers = NEW(int32_t, labelled->rows);
    memset(answers, -1, (size_t)labelled->rows * sizeof *answers);
    int count = split_rows(dispatch->splits, ticket.split, PART_TRAIN, rows);
    Model model = fit_model(&dispatch->specs[ticket.entry], labelled, rows, count,
                            stream_of(dispatch, ticket.split), &ticket.seconds);
    ticket.size = (double)model.kind->parameters(model.body);
    count += split_rows(dispatch->splits, ticket.split, PART_TEST, rows + count);
    fit_answer(&model, labelled, rows, count, answers);
    bytes_append(result, &ticket, sizeof ticket);
    bytes_append(result, answers, (size_t)labelled->rows * sizeof *answers);
    if (dispatch->keep_first && ticket.split == 0) {
        Bytes text = model_text(&model);
        bytes_append(result, text.data, text.size);
        bytes_free(&text);
    }
    model_free(&model);
    free(rows);
    free(answers);
}

/* The cursor stays at the start of the line, so that an error overwrites the count. */
static void show_progress(const Coordinator *coordinator)
{
    int fits = coordinator->dispatch->spec_count * coordinator->dispatch->splits->count;
    if (coordinator->progress && coordinator->finished < fits)
        fprintf(stderr, "%s: %d of %d fits\r", program_name(), coordinator->finished, fits);
    else if (coordinator->progress)
        fputs("\033[K", stderr);
}

static void collect(void *context, Bytes *result)
{
    Coordinator *coordinator = context;
    Ticket ticket;
    memcpy(&ticket, result->data, sizeof ticket);
    Entry *entry = &coordinator->results->entries[ticket.entry];
    int rows = coordinator->dispatch->labelled->rows;
    const int32_t *answers = (const void *)(result->data + sizeof ticket);
    results_mark(coordinator->results, entry, ticket.split, answers);
    entry->sizes[ticket.split] = ticket.size;
    entry->timings[ticket.split] = ticket.seconds;
    if (coordinator->dispatch->keep_answers)
        COPY(results_answers(coordinator->results, entry, ticket.split), answers, rows);
    size_t used = sizeof ticket + (size_t)rows * sizeof *answers;
    if (result->size > used)
        bytes_append(&coordinator->firsts[ticket.entry], result->data + used, result->size - used);
    coordinator->paces[ticket.entry].finished++;
    coordinator->paces[ticket.entry].seconds += ticket.seconds;
    coordinator->finished++;
    show_progress(coordinator);
}

static void open_first_models(const Dispatch *dispatch, Bytes *texts, Results *results)
{
    for (int i = 0; i < dispatch->spec_count; i++) {
        results->entries[i].first = model_parse(&texts[i], results->entries[i].name);
        bytes_free(&texts[i]);
    }
    int32_t *rows = NEW(int32_t, dispatch->labelled->rows);
    int count = split_rows(dispatch->splits, 0, PART_TEST, rows);
    results->first_test =
        encoding_apply(results->entries[0].first.encoding, dispatch->labelled, rows, count);
    free(rows);
}

void dispatch_run(const Dispatch *dispatch, Team *team, Results *results)
{
    Coordinator coordinator = {.dispatch = dispatch,
                               .results = results,
                               .paces = NEW(Pace, dispatch->spec_count),
                               .firsts = NEW(Bytes, dispatch->spec_count),
                               .progress = team->rank == 0 && isatty(STDERR_FILENO)};
    show_progress(&coordinator);
    Farm farm = {.context = &coordinator,
                 .ranks_per_task = 1,
                 .next = next_task,
                 .work = work,
                 .collect = collect};
    team->farm(team, &farm);
    if (team->rank == 0 && dispatch->keep_first && dispatch->spec_count > 0)
        open_first_models(dispatch, coordinator.firsts, results);
    free(coordinator.paces);
    free(coordinator.firsts);
}
