#include "run/results.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Past this, a spent run's state is dropped, and a larger budget repeats the run from its seed. */
enum { SPENT_BYTES_LIMIT = 16 << 20 };

JobResults job_results_new(const Job *job)
{
    return (JobResults){.job = job, .accounts = NEW(Account, job->runs), .open_runs = job->runs};
}

void job_results_free(JobResults *job_results)
{
    for (int run = 0; run < job_results->job->runs; run++)
        bytes_free(&job_results->accounts[run].state);
    for (int phase = 0; phase < PHASES; phase++)
        net_free(&job_results->winners[phase].net);
    free(job_results->accounts);
}

static bool beats(int run, Merit merit, const Winner *holder)
{
    if (!holder || !holder->net.weights)
        return true;
    return run <= holder->run ? !merit_beats(holder->merit, merit)
                              : merit_beats(merit, holder->merit);
}

static void challenge(JobResults *job_results, const News *news)
{
    Winner *holder = &job_results->winners[news->outcome.phase];
    Merit merit = news->outcome.scored ? news->outcome.merit : MERIT_WORST;
    if (!beats(news->run, merit, holder))
        return;
    if (!holder->net.weights)
        holder->net = net_new(&job_results->job->problem.shape);
    memcpy(holder->net.weights, news->weights.data, news->weights.size);
    holder->run = news->run;
    holder->merit = merit;
}

static void keep_state(JobResults *job_results, Account *account, const Bytes *state)
{
    bool spent = account->outcome.phase == PHASE_SPENT;
    bytes_free(&account->state);
    if (state->size == 0 || (spent && job_results->spent_bytes >= SPENT_BYTES_LIMIT))
        return;
    bytes_append(&account->state, state->data, state->size);
    job_results->spent_bytes += spent ? state->size : 0;
}

void job_results_record(JobResults *job_results, const News *news)
{
    Account *account = &job_results->accounts[news->run];
    account->outcome = news->outcome;
    job_results->open_runs -= news->outcome.phase != PHASE_OPEN;
    keep_state(job_results, account, &news->state);
    if (news->weights.size > 0)
        challenge(job_results, news);
}

void job_results_reopen(JobResults *job_results)
{
    for (int run = 0; run < job_results->job->runs; run++) {
        Account *account = &job_results->accounts[run];
        if (account->outcome.phase != PHASE_SPENT)
            continue;
        if (account->state.size == 0)
            account->outcome = (Outcome){0};
        account->outcome.phase = PHASE_OPEN;
        job_results->open_runs++;
    }
    job_results->spent_bytes = 0;
    net_free(&job_results->winners[PHASE_SPENT].net);
}

/* Where a run happened to pause counts only if the job ends there. */
const Winner *job_results_winner(const JobResults *job_results)
{
    const Winner *best = NULL;
    for (int phase = job_results->open_runs > 0 ? PHASE_OPEN : PHASE_SPENT; phase < PHASES;
         phase++) {
        const Winner *rival = &job_results->winners[phase];
        if (rival->net.weights && beats(rival->run, rival->merit, best))
            best = rival;
    }
    return best;
}
