/*
 * No member waits for the others: it posts a stretch's migrants and verdict, lives the next
 * stretch, and only then reads its post. What it lived beyond a solution is dropped uncounted, and
 * what it lived beyond a pause is kept, so neither the crew's size nor a pause can change the
 * result.
 */
#include "ga/archipelago.h"

#include "backprop/init.h"
#include "base/memory.h"
#include "ga/migration.h"

#include <string.h>

/* With no budget, a run ends after so many fresh starts for each island, or so many generations. */
enum {
    EXACT_RESTARTS = 300,
    SMALL_TABLE_RESTARTS = 10,
    NOISY_RESTARTS = 1,
    MOST_GENERATIONS = 200000
};

struct Archipelago {
    Offspring offspring;
    Migration *migrations; /* this member's block */
    int first, count;

    int64_t stretch; /* the first whose verdict is still out */
    Progress past;   /* up to its start */
    int64_t traced;  /* steps */
    int64_t last;    /* the step at which a run with no budget ends, once that is known */
    int winner;      /* or -1 */

    Verdict *own, *posted;
    size_t verdict_size;
    float *arrival;
};

double archipelago_bytes(const Settings *settings, const Problem *problem)
{
    double post = 4.0 * shape_weights(&problem->shape) * sizeof(float) +
                  2 * (double)verdict_size(settings->interval);
    return offspring_bytes(settings, problem) +
           settings->islands * (island_bytes(settings, problem) + post);
}

static void archive_head(Archive *archive, Archipelago *ring)
{
    archive_tag(archive, "ring");
    archive_large(archive, &ring->stretch, 0, INT64_MAX >> 20);
    archive_large(archive, &ring->traced, 0, INT64_MAX / 2);
    archive_large(archive, &ring->last, 0, INT64_MAX);
    progress_archive(archive, &ring->past);
    if (ring->past.steps != ring->stretch * ring->offspring.settings->interval)
        archive_fail(archive, "the count of generations does not fit that of stretches");
}

/* Every member reads every island, and keeps its own. */
static void read_migrations(Archive *saved, Archipelago *ring)
{
    for (int number = 0; number < ring->offspring.settings->islands; number++) {
        bool own = number >= ring->first && number < ring->first + ring->count;
        Migration other = own ? (Migration){0} : migration_new(number, &ring->offspring);
        archive_tag(saved, "island");
        migration_archive(saved, own ? &ring->migrations[number - ring->first] : &other,
                          &ring->offspring);
        migration_free(&other);
    }
}

Archipelago *archipelago_open(const Settings *settings, const Task *task, Team *ranks,
                              Archive *saved)
{
    Archipelago *ring = NEW(Archipelago, 1);
    ring->offspring = offspring_new(settings, task, ranks);
    ring->first = (int)((int64_t)settings->islands * ranks->rank / ranks->size);
    ring->count = (int)((int64_t)settings->islands * (ranks->rank + 1) / ranks->size) - ring->first;
    ring->migrations = NEW(Migration, ring->count);
    for (int i = 0; i < ring->count; i++)
        ring->migrations[i] = migration_new(ring->first + i, &ring->offspring);
    ring->last = INT64_MAX;
    ring->winner = -1;
    ring->own = allocate(1, verdict_size(settings->interval));
    ring->posted = allocate(1, verdict_size(settings->interval));
    ring->arrival = NEW(float, ring->offspring.children.weights);
    if (saved) {
        archive_head(saved, ring);
        read_migrations(saved, ring);
    }
    return ring;
}

void archipelago_save(void *run, Bytes *text)
{
    Archipelago *ring = run;
    Team *ranks = ring->offspring.ranks;
    Bytes block = {0};
    Archive archive = archive_writer(ranks->rank == 0 ? text : &block);
    if (ranks->rank == 0)
        archive_head(&archive, ring);
    else
        bytes_puts(&block, "\nisland");
    for (int i = 0; i < ring->count; i++) {
        if (i > 0 || ranks->rank == 0)
            archive_tag(&archive, "island");
        migration_archive(&archive, &ring->migrations[i], &ring->offspring);
    }
    ranks->gather(ranks, archive.text);
    bytes_free(&block);
}

void archipelago_close(void *run)
{
    Archipelago *ring = run;
    for (int i = 0; i < ring->count; i++)
        migration_free(&ring->migrations[i]);
    offspring_free(&ring->offspring);
    free(ring->migrations);
    free(ring->own);
    free(ring->posted);
    free(ring->arrival);
    free(ring);
}

static void live_stretch(Archipelago *ring, int64_t stretch)
{
    Offspring *offspring = &ring->offspring;
    memcpy(ring->own, migration_advance(&ring->migrations[0], offspring, stretch),
           ring->verdict_size);
    for (int i = 1; i < ring->count && ring->own->ending != STRETCH_SOLVED; i++)
        verdict_merge(ring->own, migration_advance(&ring->migrations[i], offspring, stretch),
                      ring->verdict_size);
    ring->own->pausing = offspring->pausing;
}

static void post_stretch(Archipelago *ring)
{
    Team *ranks = ring->offspring.ranks;
    memcpy(ring->posted, ring->own, ring->verdict_size);
    ranks->shift_start(ranks, ring->migrations[ring->count - 1].emigrants[ring->stretch % 2],
                       ring->arrival, (size_t)ring->offspring.children.weights * sizeof(float));
    ranks->merge_start(ranks, ring->posted, ring->verdict_size, verdict_merge);
}

static void trace_stretch(Archipelago *ring, Watch *watch, int64_t end)
{
    const Problem *problem = ring->offspring.task->problem;
    double outputs =
        (double)scored_patterns(ring->offspring.settings, problem) * problem->shape.outputs;
    for (int64_t step = MAX(ring->traced, ring->past.steps); watch->trace && step < end; step++) {
        const Generation *entry = &ring->posted->entries[step - ring->past.steps];
        TraceRow row = {step + 1, ring->past.restarts + entry->restarts,
                        ring->past.presentations + entry->presentations, entry->error / outputs,
                        entry->wrong};
        /* Islands before the winner lived on to the end of the stretch. */
        if (step + 1 == end && ring->posted->ending == STRETCH_SOLVED) {
            row.restarts = ring->past.restarts + ring->posted->restarts;
            row.presentations = ring->past.presentations + ring->posted->presentations;
        }
        watch->trace(watch, &row);
    }
    ring->traced = MAX(ring->traced, end);
}

static bool has_done_enough(const Archipelago *ring)
{
    const Problem *problem = ring->offspring.task->problem;
    int64_t restarts = problem->held_back ? NOISY_RESTARTS
                       : problem->noisy   ? SMALL_TABLE_RESTARTS
                                          : EXACT_RESTARTS;
    return ring->past.restarts >= restarts * ring->offspring.settings->islands ||
           ring->past.steps >= MOST_GENERATIONS || work_is_spent(problem, &ring->past);
}

/* Deliver a whole stretch's migrants, and go on to the next. */
static void close_stretch(Archipelago *ring, Progress progress)
{
    int parity = (int)(ring->stretch % 2);
    for (int i = 0; i < ring->count; i++)
        COPY(ring->migrations[i].immigrants[parity],
             i > 0 ? ring->migrations[i - 1].emigrants[parity] : ring->arrival,
             ring->offspring.children.weights);
    ring->past = progress;
    ring->stretch++;
    /* Some may have lived the next stretch already, so all must. */
    if (ring->last == INT64_MAX && has_done_enough(ring))
        ring->last = progress.steps + ring->offspring.settings->interval;
}

static Progress read_post(Archipelago *ring, Watch *watch)
{
    const Verdict *verdict = ring->posted;
    ring->offspring.ranks->finish(ring->offspring.ranks);
    /* Time may run out before the last island's turn, and the work of the others should show. */
    bool cut_for_good = verdict->ending == STRETCH_CUT && watch->out_of_time;
    Progress progress = {ring->past.steps + (cut_for_good ? verdict->furthest : verdict->reached),
                         ring->past.restarts + verdict->restarts,
                         ring->past.presentations + verdict->presentations,
                         .solved = verdict->ending == STRETCH_SOLVED};
    trace_stretch(ring, watch, progress.steps);
    progress.exhausted = progress.steps >= ring->last;
    if (progress.solved)
        ring->winner = verdict->winner;
    else if (verdict->reached == ring->offspring.settings->interval)
        close_stretch(ring, progress);
    return progress;
}

static bool goes_on_after(const Archipelago *ring, const Watch *watch)
{
    int64_t end = ring->past.steps + ring->offspring.settings->interval;
    return ring->own->ending == STRETCH_WHOLE && end < watch->step_limit &&
           !(watch->until_exhausted && end >= ring->last);
}

Progress archipelago_train(void *run, Watch *watch)
{
    Archipelago *ring = run;
    ring->offspring.watch = watch;
    ring->offspring.pausing = false;
    ring->verdict_size = verdict_size(watch->trace ? ring->offspring.settings->interval : 0);
    live_stretch(ring, ring->stretch);
    for (;;) {
        post_stretch(ring);
        if (goes_on_after(ring, watch))
            live_stretch(ring, ring->stretch + 1);
        Progress progress = read_post(ring, watch);
        if (watch_is_over(watch, &progress) || ring->posted->pausing)
            return progress;
    }
}

/* A champion as a message: its standing, then its weights. */
static void keep_better(Champion *best, const char *message)
{
    Champion rival = *best;
    memcpy(&rival.merit, message, sizeof rival.merit);
    rival.solved = rival.merit.wrong < 0;
    rival.net.weights = (float *)(message + sizeof rival.merit);
    champion_challenge(best, &rival);
}

/* The network to start from competes too; with a budget of no steps, a random one stands in. */
static void enter_start(Archipelago *ring, Champion *best)
{
    Validator *validator = &ring->offspring.validator;
    const Task *task = ring->offspring.task;
    Rng rng = rng_seeded(task->seed);
    if (task->start)
        COPY(validator->candidate.net.weights, task->start->weights,
             shape_weights(&validator->candidate.net.shape));
    else if (ring->migrations[0].island.progress.steps == 0)
        init_scattered(&validator->candidate.net.shape, &task->problem->patterns, &rng,
                       validator->candidate.net.weights, 1);
    else
        return;
    validator_challenge(validator, best);
}

void archipelago_best(void *run, Net *net)
{
    Archipelago *ring = run;
    Team *ranks = ring->offspring.ranks;
    Champion best = champion_new(&net->shape);
    size_t size = (size_t)shape_weights(&net->shape) * sizeof(float);
    if (ring->winner < 0 && ranks->rank == 0)
        enter_start(ring, &best);
    for (int i = 0; i < ring->count; i++)
        if (ring->winner < 0 || ring->winner == ring->first + i)
            island_challenge(&ring->migrations[i].island, &ring->offspring, &best);
    Bytes messages = {0};
    Merit standing = best.solved ? (Merit){-1, 0} : best.merit;
    bytes_append(&messages, &standing, sizeof standing);
    bytes_append(&messages, best.net.weights, size);
    ranks->gather(ranks, &messages);
    for (size_t at = 0; at < messages.size; at += sizeof standing + size)
        keep_better(&best, messages.data + at);
    memcpy(net->weights, best.net.weights, size);
    bytes_free(&messages);
    net_free(&best.net);
}
