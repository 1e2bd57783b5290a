#include "exam/sitting.h"

#include "base/fail.h"
#include "base/memory.h"
#include "exam/fit.h"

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
    const Sitting *sitting;
    Results *results;
    Pace *paces;   /* of each model */
    Bytes *firsts; /* the text of each first model */
    int finished;
    bool progress;
} Books;

/* A model that has not been timed yet may be the slowest of all. */
static double expected_seconds(const Pace *pace)
{
    return pace->finished ? pace->seconds / pace->finished : 1e30 / (1 + pace->started);
}

/* The longest fits go first, so that short ones fill the gaps at the end. */
static bool next_task(void *context, Bytes *task)
{
    Books *books = context;
    Pace *longest = NULL;
    for (Pace *r = books->paces; r < books->paces + books->sitting->spec_count; r++)
        if (r->started < books->sitting->splits->count &&
            (!longest || expected_seconds(r) > expected_seconds(longest)))
            longest = r;
    if (!longest)
        return false;
    Ticket ticket = {.entry = (int)(longest - books->paces), .split = longest->started++};
    bytes_append(task, &ticket, sizeof ticket);
    return true;
}

/* The stream does not depend on the other models, and is apart from those that draw the splits. */
static Rng stream_of(const Sitting *sitting, int split)
{
    return rng_branch(rng_branch(rng_seeded(sitting->seed), UINT64_MAX), (uint64_t)split);
}

static void work(void *context, Team *crew, Bytes *task, Bytes *result)
{
    (void)crew;
    const Sitting *sitting = ((const Books *)context)->sitting;
    const Sample *sample = sitting->sample;
    Ticket ticket;
    memcpy(&ticket, task->data, sizeof ticket);
    int32_t *rows = NEW(int32_t, sample->rows), *answers = NEW(int32_t, sample->rows);
    memset(answers, -1, (size_t)sample->rows * sizeof *answers);
    int count = split_rows(sitting->splits, ticket.split, PART_TRAIN, rows);
    Model model = fit_model(&sitting->specs[ticket.entry], sample, rows, count,
                            stream_of(sitting, ticket.split), &ticket.seconds);
    ticket.size = (double)model.kind->parameters(model.body);
    count += split_rows(sitting->splits, ticket.split, PART_TEST, rows + count);
    fit_answer(&model, sample, rows, count, answers);
    bytes_append(result, &ticket, sizeof ticket);
    bytes_append(result, answers, (size_t)sample->rows * sizeof *answers);
    if (sitting->keep_first && ticket.split == 0) {
        Bytes text = model_text(&model);
        bytes_append(result, text.data, text.size);
        bytes_free(&text);
    }
    model_free(&model);
    free(rows);
    free(answers);
}

/* The cursor stays at the start of the line, so that an error overwrites the count. */
static void show_progress(const Books *books)
{
    int fits = books->sitting->spec_count * books->sitting->splits->count;
    if (books->progress && books->finished < fits)
        fprintf(stderr, "%s: %d of %d fits\r", program_name(), books->finished, fits);
    else if (books->progress)
        fputs("\033[K", stderr);
}

static void collect(void *context, Bytes *result)
{
    Books *books = context;
    Ticket ticket;
    memcpy(&ticket, result->data, sizeof ticket);
    Entry *entry = &books->results->entries[ticket.entry];
    int rows = books->sitting->sample->rows;
    const int32_t *answers = (const void *)(result->data + sizeof ticket);
    results_mark(books->results, entry, ticket.split, answers);
    entry->sizes[ticket.split] = ticket.size;
    entry->timings[ticket.split] = ticket.seconds;
    if (books->sitting->keep_answers)
        COPY(results_answers(books->results, entry, ticket.split), answers, rows);
    size_t used = sizeof ticket + (size_t)rows * sizeof *answers;
    if (result->size > used)
        bytes_append(&books->firsts[ticket.entry], result->data + used, result->size - used);
    books->paces[ticket.entry].finished++;
    books->paces[ticket.entry].seconds += ticket.seconds;
    books->finished++;
    show_progress(books);
}

static void open_first_models(const Sitting *sitting, Bytes *texts, Results *results)
{
    for (int i = 0; i < sitting->spec_count; i++) {
        results->entries[i].first = model_parse(&texts[i], results->entries[i].name);
        bytes_free(&texts[i]);
    }
    int32_t *rows = NEW(int32_t, sitting->sample->rows);
    int count = split_rows(sitting->splits, 0, PART_TEST, rows);
    results->first_test =
        encoding_apply(results->entries[0].first.encoding, sitting->sample, rows, count);
    free(rows);
}

void sitting_run(const Sitting *sitting, Team *team, Results *results)
{
    Books books = {.sitting = sitting,
                   .results = results,
                   .paces = NEW(Pace, sitting->spec_count),
                   .firsts = NEW(Bytes, sitting->spec_count),
                   .progress = team->rank == 0 && isatty(STDERR_FILENO)};
    show_progress(&books);
    Farm farm = {
        .context = &books, .crew_size = 1, .next = next_task, .work = work, .collect = collect};
    team->farm(team, &farm);
    if (team->rank == 0 && sitting->keep_first && sitting->spec_count > 0)
        open_first_models(sitting, books.firsts, results);
    free(books.paces);
    free(books.firsts);
}
