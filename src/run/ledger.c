#include "run/ledger.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Past this, a spent run's state is dropped, and a larger budget repeats the run from its seed. */
enum { SPENT_BYTES_LIMIT = 16 << 20 };

Ledger ledger_new(const Job *job)
{
    return (Ledger){.job = job, .accounts = NEW(Account, job->runs), .open_runs = job->runs};
}

void ledger_free(Ledger *ledger)
{
    for (int run = 0; run < ledger->job->runs; run++)
        bytes_free(&ledger->accounts[run].state);
    for (int phase = 0; phase < PHASES; phase++)
        net_free(&ledger->winners[phase].net);
    free(ledger->accounts);
}

static bool beats(int run, Merit merit, const Winner *holder)
{
    if (!holder || !holder->net.weights)
        return true;
    int order = merit_compare(merit, holder->merit);
    return order < 0 || (order == 0 && run <= holder->run);
}

static void challenge(Ledger *ledger, const News *news)
{
    Winner *holder = &ledger->winners[news->outcome.phase];
    Merit merit = news->outcome.scored ? news->outcome.merit : (Merit){INT32_MAX, HUGE_VAL};
    if (!beats(news->run, merit, holder))
        return;
    if (!holder->net.weights)
        holder->net = net_new(&ledger->job->problem.shape);
    memcpy(holder->net.weights, news->weights.data, news->weights.size);
    holder->run = news->run;
    holder->merit = merit;
}

static void keep_state(Ledger *ledger, Account *account, const Bytes *state)
{
    bool spent = account->outcome.phase == PHASE_SPENT;
    bytes_free(&account->state);
    if (state->size == 0 || (spent && ledger->spent_bytes >= SPENT_BYTES_LIMIT))
        return;
    bytes_append(&account->state, state->data, state->size);
    ledger->spent_bytes += spent ? state->size : 0;
}

void ledger_record(Ledger *ledger, const News *news)
{
    Account *account = &ledger->accounts[news->run];
    account->outcome = news->outcome;
    ledger->open_runs -= news->outcome.phase != PHASE_OPEN;
    keep_state(ledger, account, &news->state);
    if (news->weights.size > 0)
        challenge(ledger, news);
}

void ledger_reopen(Ledger *ledger)
{
    for (int run = 0; run < ledger->job->runs; run++) {
        Account *account = &ledger->accounts[run];
        if (account->outcome.phase != PHASE_SPENT)
            continue;
        if (account->state.size == 0)
            account->outcome = (Outcome){0};
        account->outcome.phase = PHASE_OPEN;
        ledger->open_runs++;
    }
    ledger->spent_bytes = 0;
    net_free(&ledger->winners[PHASE_SPENT].net);
}

/* Where a run happened to pause counts only if the job ends there. */
const Winner *ledger_winner(const Ledger *ledger)
{
    const Winner *best = NULL;
    for (int phase = ledger->open_runs > 0 ? PHASE_OPEN : PHASE_SPENT; phase < PHASES; phase++) {
        const Winner *rival = &ledger->winners[phase];
        if (rival->net.weights && beats(rival->run, rival->merit, best))
            best = rival;
    }
    return best;
}
