#include "run/books.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/memory.h"
#include "model/saved.h"
#include "run/pace.h"

static void mention_smaller_budget(const Ledger *ledger)
{
    const Job *job = ledger->job;
    for (int run = 0; run < job->runs && job->budget.steps >= 0; run++)
        if (ledger->accounts[run].outcome.steps > job->budget.steps) {
            notice("%s: runs that are already past -g stay where they are", job->checkpoint_path);
            return;
        }
}

Books *books_open(const Job *job)
{
    Books *books = NEW(Books, 1);
    books->ledger = ledger_new(job);
    if (job->checkpoint_path) {
        books->fingerprint = fingerprint_of(job);
        checkpoint_load(&books->fingerprint, &books->ledger);
        mention_smaller_budget(&books->ledger);
    }
    if (job->trace_path)
        books->trace = trace_open(&books->ledger);
    books->results = run_report_open(&books->ledger);
    run_report_update(&books->results);
    books->born = clock_seconds();
    books->checkpoint_due = books->born + pace_interval(0, 0) / 2;
    return books;
}

/* It is due again in half a worker's interval, so that the next news is sure to find it due. */
static void save_checkpoint(Books *books)
{
    if (!books->ledger.job->checkpoint_path || !books->unsaved)
        return;
    double start = clock_seconds();
    if (books->trace)
        trace_sync(books->trace);
    checkpoint_save(&books->fingerprint, &books->ledger);
    books->unsaved = false;
    double now = clock_seconds();
    books->checkpoint_due = now + pace_interval(now - books->born, now - start) / 2;
}

void books_enter(Books *books, const Bytes *message)
{
    News news = {0};
    for (size_t at = 0; at < message->size;) {
        at = news_unpack(&news, message, at);
        if (books->trace)
            trace_add(books->trace, &news);
        ledger_record(&books->ledger, &news);
        books->signalled |= news.signalled;
        books->unsaved = true;
    }
    run_report_update(&books->results);
    if (news.outcome.phase == PHASE_OPEN)
        run_report_show_progress(&books->results, news.run);
    if (!books->signalled && clock_seconds() >= books->checkpoint_due)
        save_checkpoint(books);
}

static void save_model(const Ledger *ledger)
{
    const Job *job = ledger->job;
    const Winner *winner = ledger_winner(ledger);
    if (job->model_path && winner)
        saved_network_write(job->model_path, &winner->net, job->problem.encoding);
}

static void suggest_remedy(const Job *job)
{
    bool budgeted = job->budget.steps >= 0 || job->budget.seconds >= 0;
    const char *longer = budgeted ? "a larger budget" : "a longer search with -t";
    if (command_has(&job->command, 'M'))
        notice("not solved: try more hidden units than -M %d, or %s", job->problem.shape.hidden,
               longer);
    else
        notice("not solved: try %s", longer);
}

static int conclude(const Ledger *ledger, int solved)
{
    const Job *job = ledger->job;
    if (ledger->open_runs > 0) {
        notice("stopped by a signal; %s", job->checkpoint_path
                                              ? "the same command resumes from the checkpoint"
                                              : "with -k, a job can be resumed");
        return STATUS_STOPPED;
    }
    if (solved > 0 || job->problem.noisy || job->problem.lenient)
        return STATUS_DONE;
    if (job->task.tolerance > 0)
        suggest_remedy(job);
    return STATUS_UNSOLVED;
}

/* The checkpoint comes first: whatever else is lost can be had from it. */
int books_close(Books *books)
{
    save_checkpoint(books);
    save_model(&books->ledger);
    if (books->trace)
        trace_close(books->trace);
    int status = conclude(&books->ledger, run_report_close(&books->results));
    ledger_free(&books->ledger);
    bytes_free(&books->fingerprint.options);
    free(books);
    return status;
}
