#include "run/results.h"

#include "base/memory.h"

#include <string.h>

/* Past this, a spent run is not saved, and a larger budget repeats it from its seed. */
enum { SPENT_BYTES_LIMIT = 16 << 20 };

JobResults job_results_new(const Job *job)
{
    return (JobResults){.job = job, .runs = NEW(RunRecord, job->runs), .open_runs = job->runs};
}

SavedRun *saved_run(RunRecord *record)
{
    if (!record->saved)
        record->saved = NEW(SavedRun, 1);
    return record->saved;
}

static void drop_saved(RunRecord *record)
{
    if (!record->saved)
        return;
    bytes_free(&record->saved->best);
    bytes_free(&record->saved->state);
    bytes_free(&record->saved->start);
    free(record->saved);
    record->saved = NULL;
}

void job_results_free(JobResults *results)
{
    for (int run = 0; run < results->job->runs; run++)
        drop_saved(&results->runs[run]);
    for (int phase = 0; phase < PHASES; phase++)
        net_free(&results->winners[phase].net);
    free(results->runs);
}

static bool beats(int run, Merit merit, const Winner *holder)
{
    if (!holder || !holder->net.weights)
        return true;
    return run <= holder->run ? !merit_beats(holder->merit, merit)
                              : merit_beats(merit, holder->merit);
}

static void challenge(JobResults *results, const Update *update)
{
    Winner *holder = &results->winners[update->outcome.phase];
    Merit merit = update->outcome.scored ? update->outcome.merit : MERIT_WORST;
    if (!beats(update->run, merit, holder))
        return;
    if (!holder->net.weights)
        holder->net = net_new(&results->job->problem.shape);
    memcpy(holder->net.weights, update->best.data, update->best.size);
    holder->run = update->run;
    holder->merit = merit;
}

static void replace(Bytes *bytes, const void *data, size_t size)
{
    bytes_resize(bytes, 0);
    bytes_append(bytes, data, size);
}

static void count_ended(JobResults *results, const RunRecord *record)
{
    if (record->outcome.phase == PHASE_OPEN)
        return;
    results->open_runs--;
    if (record->saved)
        results->spent_bytes += record->saved->state.size + record->saved->best.size;
}

/* An inherited run cannot be repeated from its seed, so it is saved whatever that takes. */
void job_results_record(JobResults *results, const Update *update)
{
    RunRecord *record = &results->runs[update->run];
    bool inherited = record->saved && record->saved->start.size > 0;
    bool crowded =
        update->outcome.phase == PHASE_SPENT && results->spent_bytes >= SPENT_BYTES_LIMIT;
    record->outcome = update->outcome;
    if (update->state.size == 0 || (crowded && !inherited)) {
        drop_saved(record);
    } else {
        replace(&saved_run(record)->state, update->state.data, update->state.size);
        replace(&saved_run(record)->best, update->best.data, update->best.size);
    }
    count_ended(results, record);
    if (update->best.size > 0)
        challenge(results, update);
}

void job_results_recount(JobResults *results)
{
    results->open_runs = results->job->runs;
    results->spent_bytes = 0;
    for (int run = 0; run < results->job->runs; run++)
        count_ended(results, &results->runs[run]);
}

static void inherit(RunRecord *record)
{
    SavedRun *saved = record->saved;
    const Outcome *outcome = &record->outcome;
    bytes_free(&saved->state);
    if (saved->best.size > 0)
        replace(&saved->start, saved->best.data, saved->best.size);
    bytes_free(&saved->best);
    saved->inherited = (Progress){.steps = outcome->steps,
                                  .restarts = outcome->restarts,
                                  .presentations = outcome->presentations,
                                  .evaluations = outcome->evaluations,
                                  .fitness = outcome->fitness};
    if (saved->start.size == 0)
        drop_saved(record);
}

void job_results_inherit(JobResults *results)
{
    const Winner *spent = &results->winners[PHASE_SPENT];
    if (spent->net.weights)
        replace(&saved_run(&results->runs[spent->run])->best, spent->net.weights,
                weight_bytes(results->job));
    for (int run = 0; run < results->job->runs; run++)
        if (results->runs[run].saved)
            inherit(&results->runs[run]);
    job_results_recount(results);
}

void job_results_reopen(JobResults *results)
{
    for (int run = 0; run < results->job->runs; run++) {
        RunRecord *record = &results->runs[run];
        if (record->outcome.phase != PHASE_SPENT)
            continue;
        if (!record->saved)
            record->outcome = (Outcome){0};
        record->outcome.phase = PHASE_OPEN;
    }
    job_results_recount(results);
    net_free(&results->winners[PHASE_SPENT].net);
}

/* Where a run happened to pause counts only if the job ends there. */
const Winner *job_results_winner(const JobResults *results)
{
    const Winner *best = NULL;
    for (int phase = results->open_runs > 0 ? PHASE_OPEN : PHASE_SPENT; phase < PHASES; phase++) {
        const Winner *rival = &results->winners[phase];
        if (rival->net.weights && beats(rival->run, rival->merit, best))
            best = rival;
    }
    return best;
}
