/*
 * No rank waits for the others: it posts an interval's migrants and record, lives the next
 * interval, and only then reads its post. What it lived beyond a solution is dropped uncounted, and
 * what it lived beyond a pause is kept, so neither the number of ranks nor a pause can change the
 * result.
 */
#include "ga/archipelago.h"

#include "backprop/init.h"
#include "base/memory.h"
#include "ga/fitness.h"
#include "ga/migration.h"

#include <string.h>

/* With no budget, a run ends after so many restarts for each island, or so many generations. */
enum {
    EXACT_RESTARTS = 300,
    FITNESS_RESTARTS = 36,
    SMALL_TABLE_RESTARTS = 10,
    NOISY_RESTARTS = 1,
    MOST_GENERATIONS = 200000
};

struct Archipelago {
    const Settings *settings;
    const Problem *problem;
    Offspring *offspring;
    Team *ranks;           /* that divide the islands: this one alone, if they are replicated */
    Migration *migrations; /* this rank's block */
    int first, count;

    int64_t interval; /* the first whose record is still out */
    Cost past;        /* up to its start */
    int64_t traced;   /* steps */
    int64_t last;     /* the step at which a run with no budget ends, once that is known */
    int winner;       /* or -1 */
    Origin origin;    /* of the best network */

    Interval *own, *posted;
    size_t record_size;
    float *arrival;
    Island **waiting;
};

double archipelago_bytes(const Settings *settings, const Problem *problem)
{
    double post = 4.0 * shape_weights(&problem->shape) * sizeof(float) +
                  2 * (double)interval_size(settings->interval);
    return offspring_bytes(settings, problem) +
           settings->islands * (island_bytes(settings, problem) + post);
}

static void archive_head(Archive *archive, Archipelago *ring)
{
    archive_tag(archive, "ring");
    archive_large(archive, &ring->interval, 0, INT64_MAX >> 20);
    archive_large(archive, &ring->traced, 0, INT64_MAX / 2);
    archive_large(archive, &ring->last, 0, INT64_MAX);
    cost_archive(archive, &ring->past);
    if (ring->problem->fitness)
        archive_words(archive, ring->offspring->factors, (size_t)ring->problem->shape.inputs);
}

/* Every rank reads every island, and keeps its own. */
static void read_islands(Archive *saved, Archipelago *ring)
{
    for (int number = 0; number < ring->settings->islands; number++) {
        bool own = number >= ring->first && number < ring->first + ring->count;
        Migration other = own ? (Migration){0} : migration_new(number, ring->offspring);
        archive_tag(saved, "island");
        migration_archive(saved, own ? &ring->migrations[number - ring->first] : &other,
                          ring->offspring);
        migration_free(&other);
    }
}

Archipelago *archipelago_open(const Settings *settings, const Task *task, Team *ranks,
                              Archive *saved)
{
    Archipelago *ring = NEW(Archipelago, 1);
    ring->settings = settings;
    ring->problem = task->problem;
    ring->offspring = offspring_new(settings, task, ranks);
    ring->ranks = ranks = settings->replicated ? team_solo() : ranks;
    ring->first = (int)((int64_t)settings->islands * ranks->rank / ranks->size);
    ring->count = (int)((int64_t)settings->islands * (ranks->rank + 1) / ranks->size) - ring->first;
    ring->migrations = NEW(Migration, ring->count);
    for (int i = 0; i < ring->count; i++)
        ring->migrations[i] = migration_new(ring->first + i, ring->offspring);
    ring->last = INT64_MAX;
    ring->winner = -1;
    ring->own = allocate(1, interval_size(settings->interval));
    ring->posted = allocate(1, interval_size(settings->interval));
    ring->arrival = NEW(float, migrant_length(ring->offspring));
    ring->waiting = NEW(Island *, ring->count);
    if (saved) {
        archive_head(saved, ring);
        read_islands(saved, ring);
    } else if (task->problem->fitness && (task->start || !settings->method.textbook)) {
        island_take_start(&ring->migrations[0].island, ring->offspring);
    }
    return ring;
}

void archipelago_save(void *run, Bytes *text)
{
    Archipelago *ring = run;
    Team *ranks = ring->ranks;
    if (ring->settings->replicated && ring->offspring->pause.ranks->rank > 0)
        return;
    Bytes block = {0};
    Archive archive = archive_writer(ranks->rank == 0 ? text : &block);
    if (ranks->rank == 0)
        archive_head(&archive, ring);
    else
        bytes_puts(&block, "\nisland");
    for (int i = 0; i < ring->count; i++) {
        if (i > 0 || ranks->rank == 0)
            archive_tag(&archive, "island");
        migration_archive(&archive, &ring->migrations[i], ring->offspring);
    }
    ranks->gather(ranks, archive.text);
    bytes_free(&block);
}

void archipelago_close(void *run)
{
    Archipelago *ring = run;
    for (int i = 0; i < ring->count; i++)
        migration_free(&ring->migrations[i]);
    offspring_free(ring->offspring);
    FREE_ALL(ring->migrations, ring->own, ring->posted, ring->arrival, ring->waiting, ring);
}

/*
 * The islands live in turn, up to the first that solves the problem. With a fitness, each goes as
 * far as it can without it; returns how many wait, which are just enough to keep the ranks busy.
 */
static int take_turns(Archipelago *ring, int64_t interval)
{
    int waiting = 0, idle = ring->offspring->pause.ranks->size;
    for (int i = 0; i < ring->count; i++) {
        Island *island = &ring->migrations[i].island;
        const Interval *record = migration_advance(&ring->migrations[i], ring->offspring, interval);
        if (i == 0)
            memcpy(ring->own, record, ring->record_size);
        else
            interval_merge(ring->own, record, ring->record_size);
        if (record->ending == INTERVAL_SOLVED)
            break;
        if (record->ending == INTERVAL_CUT && island_waits(island) &&
            !ring->offspring->pause.wanted) {
            ring->waiting[waiting++] = island;
            if ((idle -= island->children.size) <= 0)
                break;
        }
    }
    return waiting;
}

static void live_interval(Archipelago *ring, int64_t interval)
{
    for (int waiting; (waiting = take_turns(ring, interval)) > 0;)
        fitness_evaluate(ring->waiting, waiting, ring->offspring);
    ring->own->pausing = ring->offspring->pause.wanted;
    ring->own->out_of_time = ring->offspring->pause.out_of_time;
}

static void post_interval(Archipelago *ring)
{
    Team *ranks = ring->ranks;
    memcpy(ring->posted, ring->own, ring->record_size);
    ranks->shift_start(ranks, ring->migrations[ring->count - 1].emigrants[ring->interval % 2],
                       ring->arrival, (size_t)migrant_length(ring->offspring) * sizeof(float));
    ranks->merge_start(ranks, ring->posted, ring->record_size, interval_merge);
}

static int64_t past_steps(const Archipelago *ring)
{
    return ring->interval * ring->settings->interval;
}

static void trace_interval(Archipelago *ring, Watch *watch, int64_t end)
{
    const Problem *problem = ring->problem;
    double outputs = MAX(scored_patterns(ring->settings, problem), 1.0) * problem->shape.outputs;
    for (int64_t step = MAX(ring->traced, past_steps(ring)); watch->trace && step < end; step++) {
        const Generation *entry = &ring->posted->entries[step - past_steps(ring)];
        /* Islands before the winner lived on to the end of the interval. */
        bool closing = step + 1 == end && ring->posted->ending == INTERVAL_SOLVED;
        Cost cost = cost_sum(ring->past, 1, closing ? ring->posted->cost : entry->cost);
        watch->trace(watch, &(TraceRow){.step = step + 1,
                                        .restarts = cost.restarts,
                                        .presentations = cost.presentations,
                                        .error = entry->error / outputs,
                                        .wrong = entry->wrong,
                                        .evaluations = cost.evaluations,
                                        .fitness = problem->fitness ? -entry->loss : 0});
    }
    ring->traced = MAX(ring->traced, end);
}

static bool has_done_enough(const Archipelago *ring, const Progress *progress)
{
    const Problem *problem = ring->problem;
    /* A tiny network has few minima to try. */
    int64_t weights = shape_weights(&problem->shape);
    int64_t restarts = problem->fitness     ? FITNESS_RESTARTS
                       : problem->held_back ? NOISY_RESTARTS
                       : problem->noisy     ? SMALL_TABLE_RESTARTS
                                            : MIN(EXACT_RESTARTS, weights * weights);
    return progress->restarts >= restarts * ring->settings->islands ||
           progress->steps >= MOST_GENERATIONS || work_is_spent(problem, progress);
}

/* Deliver a whole interval's migrants, and go on to the next. */
static void close_interval(Archipelago *ring, const Progress *progress)
{
    int parity = (int)(ring->interval % 2);
    for (int i = 0; i < ring->count; i++)
        COPY(ring->migrations[i].immigrants[parity],
             i > 0 ? ring->migrations[i - 1].emigrants[parity] : ring->arrival,
             migrant_length(ring->offspring));
    ring->past = cost_sum(ring->past, 1, ring->posted->cost);
    ring->interval++;
    /* Some may have lived the next interval already, so all must. */
    if (ring->last == INT64_MAX && has_done_enough(ring, progress))
        ring->last = progress->steps + ring->settings->interval;
}

static Progress read_post(Archipelago *ring, Watch *watch)
{
    const Interval *record = ring->posted;
    ring->ranks->finish(ring->ranks);
    /* Time may run out before the last island's turn, and the work of the others should show. */
    bool cut_for_good = record->ending == INTERVAL_CUT && record->out_of_time;
    Cost cost = cost_sum(ring->past, 1, record->cost);
    Progress progress = {.steps =
                             past_steps(ring) + (cut_for_good ? record->furthest : record->reached),
                         .restarts = cost.restarts,
                         .presentations = cost.presentations,
                         .evaluations = cost.evaluations,
                         .solved = record->ending == INTERVAL_SOLVED};
    trace_interval(ring, watch, progress.steps);
    progress.exhausted = progress.steps >= ring->last;
    if (progress.solved) {
        ring->winner = record->winner;
        progress.error = ring->problem->fitness ? 0 : record->swept_error;
    } else if (record->reached == ring->settings->interval) {
        close_interval(ring, &progress);
    }
    return progress;
}

static bool goes_on_after(const Archipelago *ring, const Watch *watch)
{
    int64_t end = past_steps(ring) + ring->settings->interval;
    return ring->own->ending == INTERVAL_WHOLE && end < watch->step_limit &&
           !(watch->until_exhausted && end >= ring->last);
}

static bool may_be_best(const Archipelago *ring, int i)
{
    return ring->winner < 0 || ring->winner == ring->first + i;
}

static double best_fitness(const Archipelago *ring)
{
    double best = -HUGE_VAL;
    for (int i = 0; ring->problem->fitness && i < ring->count; i++)
        if (may_be_best(ring, i))
            best = fmax(best, -ring->migrations[i].island.champion.merit.error);
    return best;
}

Progress archipelago_train(void *run, Watch *watch)
{
    Archipelago *ring = run;
    pause_reset(&ring->offspring->pause, watch);
    ring->offspring->unfinished = false;
    ring->record_size = interval_size(watch->trace ? ring->settings->interval : 0);
    live_interval(ring, ring->interval);
    for (;;) {
        post_interval(ring);
        if (goes_on_after(ring, watch))
            live_interval(ring, ring->interval + 1);
        Progress progress = read_post(ring, watch);
        if (watch_is_over(watch, &progress) || ring->posted->pausing) {
            progress.fitness = best_fitness(ring);
            return progress;
        }
    }
}

/* A champion travels as its record, and then its weights. */
static void gather_best(Team *ranks, Champion *best)
{
    size_t size = (size_t)shape_weights(&best->net.shape) * sizeof(float);
    Bytes messages = {0};
    bytes_append(&messages, best, sizeof *best);
    bytes_append(&messages, best->net.weights, size);
    ranks->gather(ranks, &messages);
    for (size_t at = 0; at < messages.size; at += sizeof *best + size) {
        Champion rival;
        memcpy(&rival, messages.data + at, sizeof rival);
        rival.net.weights = (float *)(messages.data + at + sizeof rival);
        champion_challenge(best, &rival);
    }
    bytes_free(&messages);
}

/* On patterns, the network to start from competes too, and so does work that was cut short. */
static void challenge_outsiders(Archipelago *ring, Champion *best)
{
    Validator *validator = &ring->offspring->validator;
    const Net *start = ring->offspring->task->start;
    if (ring->offspring->unfinished)
        validator_challenge(validator, best);
    if (!start || ring->ranks->rank > 0)
        return;
    COPY(validator->candidate.net.weights, start->weights, ring->offspring->weights);
    validator->candidate.origin = ORIGIN_SAVED;
    validator_challenge(validator, best);
}

void archipelago_best(void *run, Net *net)
{
    Archipelago *ring = run;
    const Task *task = ring->offspring->task;
    Champion best = {*net, .merit = MERIT_WORST};
    if (ring->winner < 0 && !ring->problem->fitness)
        challenge_outsiders(ring, &best);
    for (int i = 0; i < ring->count; i++)
        if (may_be_best(ring, i))
            island_challenge(&ring->migrations[i].island, ring->offspring, &best);
    gather_best(ring->ranks, &best);
    ring->origin = best.origin;
    /* If nothing has a score yet, a random network stands in. */
    Rng rng = rng_seeded(task->seed);
    if (isinf(best.merit.wrong))
        init_scattered(&net->shape, &ring->problem->patterns, &rng, net->weights, 1);
}

Origin archipelago_origin(void *run)
{
    return ((const Archipelago *)run)->origin;
}
