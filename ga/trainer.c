/* The genetic algorithm as the run sees it: its options, its name and its calls. */
#include "ga/trainer.h"

#include "backprop/recipe.h"
#include "backprop/workset.h"
#include "base/fail.h"
#include "ga/archipelago.h"
#include "ga/offspring.h"

#include <math.h>

enum {
    USUAL_ISLANDS = 8,
    POPULATION_LIMIT = 1 << 20,
    ISLAND_LIMIT = 1 << 16,
    INTERVAL_LIMIT = 1 << 16
};
/* In weights times patterns. */
enum { AMPLE_STRETCH = 1 << 28, WORK_A_HOP = 1 << 25 };
#include "base/memory.h"

typedef struct {
    Trainer trainer;
    Settings settings;
} Genetic;

static void declare(Trainer *trainer, Command *command)
{
    Settings *settings = &((Genetic *)trainer)->settings;
    const Option rows[] = {
        {'p', "SIZE", "individuals in all (default: 16 an island)",
         .integer = &settings->population, .low = 2, .high = POPULATION_LIMIT},
        {'i', "ISLANDS", "islands (default: 8, or fewer if -p is small)",
         .integer = &settings->islands, .low = 1, .high = ISLAND_LIMIT},
        {'b', "STEPS", "backpropagation steps a generation; 0 for none (default: 24)",
         .integer = &settings->lessons, .low = 0, .high = 1e6},
        {'x', "PATTERNS", "judge by a sample of this size; 0 for all (default: by p)",
         .integer = &settings->sample, .low = 0, .high = 1 << 30},
        {'c', "SHARE", "children with two parents (default: 0.2)", .real = &settings->crossover,
         .low = 0, .high = 1},
        {'v', "SIZE", "size of mutations (default: 3, or 0.5 with backpropagation)",
         .real = &settings->mutation, .low = 0, .high = 1000},
        {'y', "STEPS", "generations between migrations (default: by the work in one)",
         .integer = &settings->interval, .low = 1, .high = INTERVAL_LIMIT},
        {'n', "RATE", "learning rate of the backpropagation steps (default: by the network)",
         .real = &settings->rate, .low = 0, .high = 1000},
    };
    COMMAND_ADD(command, rows);
}

static void settle_sizes(Settings *settings, const Problem *problem)
{
    if (settings->islands < 0)
        settings->islands = settings->population < 0
                                ? USUAL_ISLANDS
                                : CLAMP(settings->population / LANES, 1, USUAL_ISLANDS);
    if (settings->population < 0)
        settings->population = LANES * settings->islands;
    if (settings->population < 2 * settings->islands)
        fail("-p %d is too few for -i %d: each island needs two individuals", settings->population,
             settings->islands);
    int64_t island = largest_island(settings) + LANES;
    if (island * shape_weights(&problem->shape) > INT32_MAX)
        fail("-p %d needs too much memory: an island may hold %d weights; lower -p or raise -i",
             settings->population, INT32_MAX);
    bool pure = settings->lessons == 0;
    if (settings->sample < 0)
        settings->sample = problem->held_back ? 256 : workset_size_for(problem, pure ? 2 : 3);
    if (settings->sample >= trainable_patterns(problem))
        settings->sample = 0;
}

/*
 * One process runs its islands in turn, so long stretches let the first solve a problem before the
 * others have cost anything. On many ranks a stretch must also outlast the merging of its verdicts,
 * whose hops grow as ld islands.
 */
static int usual_interval(const Settings *settings, const Problem *problem)
{
    double work = offspring_work(settings, problem);
    int longest = settings->lessons == 0 ? 128 : problem->noisy ? 8 : 32;
    int usual = (int)CLAMP(AMPLE_STRETCH / work, 8, longest);
    if (settings->islands <= USUAL_ISLANDS)
        return usual;
    return (int)CLAMP(ceil(WORK_A_HOP * bits_for(settings->islands) / work), usual, INTERVAL_LIMIT);
}

static void describe(Bytes *text, const Settings *settings, const Problem *problem)
{
    bytes_printf(text, "a genetic algorithm with %d individuals on %d island%s",
                 settings->population, settings->islands, settings->islands > 1 ? "s" : "");
    if (settings->lessons > 0)
        bytes_printf(text, ", whose children take %d backpropagation step%s", settings->lessons,
                     settings->lessons > 1 ? "s" : "");
    if (settings->sample > 0)
        bytes_printf(text, ", judged on samples of %d patterns", settings->sample);
    if (problem->held_back > 0)
        bytes_printf(text, ", keeping the best on %d rows held back", problem->held_back);
}

static void settle(Trainer *trainer, Task *task)
{
    Settings *settings = &((Genetic *)trainer)->settings;
    const Problem *problem = task->problem;
    bool pure = settings->lessons == 0;
    settle_sizes(settings, problem);
    if (settings->mutation < 0)
        settings->mutation = pure ? 3 : 0.5;
    if (settings->interval < 0)
        settings->interval = usual_interval(settings, problem);
    if (settings->rate < 0)
        settings->rate = rate_is_gentle(problem) ? 0.03 : 0.4;
    if (task->patience < 0)
        task->patience = pure ? 30 : problem->held_back ? 12 : 4;
    trainer->algorithm = pure ? "genetic" : "combined";
    trainer->most_ranks = settings->islands;
    trainer->bytes = archipelago_bytes(settings, problem);
    describe(&trainer->description, settings, problem);
}

static void *open_run(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved)
{
    return archipelago_open(&((const Genetic *)trainer)->settings, task, ranks, saved);
}

Trainer *genetic_trainer(void)
{
    Genetic *genetic = NEW(Genetic, 1);
    *genetic = (Genetic){{.declare = declare,
                          .settle = settle,
                          .open = open_run,
                          .train = archipelago_train,
                          .save = archipelago_save,
                          .best = archipelago_best,
                          .close = archipelago_close},
                         {-1, -1, 24, -1, -1, 0.2, -1, -1}};
    return &genetic->trainer;
}
