/* The genetic algorithm as the run sees it: its options, their defaults, its name and its calls. */
#include "ga/trainer.h"

#include "backprop/escape.h"
#include "backprop/init.h"
#include "base/fail.h"
#include "base/memory.h"
#include "ga/archipelago.h"
#include "ga/island.h"

enum {
    USUAL_ISLANDS = 8,
    STRATEGY_SIZE = 12,
    POPULATION_LIMIT = 1 << 20,
    ISLAND_LIMIT = 1 << 16,
    INTERVAL_LIMIT = 1 << 16
};
/* In weights times patterns. */
enum { AMPLE_INTERVAL = 1 << 28, WORK_A_HOP = 1 << 25 };

typedef struct {
    Trainer trainer;
    Settings settings;
} Genetic;

static void declare(Trainer *trainer, Command *command)
{
    Settings *settings = &((Genetic *)trainer)->settings;
    const Option rows[] = {
        {'a', "NAME", "auto or textbook, with :start=... and :loss=... (default: auto)",
         .text = &settings->method.text},
        {'p', "SIZE", "individuals in all (default: 16 an island, or 12 with a fitness)",
         .integer = &settings->population, .low = 2, .high = POPULATION_LIMIT},
        {'i', "ISLANDS", "islands (default: 8, or 1 where the ranks share the scoring)",
         .integer = &settings->islands, .low = 1, .high = ISLAND_LIMIT},
        {'b', "STEPS", "backpropagation steps of each child; 0 for none (default: by the problem)",
         .integer = &settings->steps, .low = 0, .high = 1e6},
        {'x', "PATTERNS", "estimate the error on so many; 0 for all (default: by the problem)",
         .integer = &settings->sample, .low = 0, .high = 1 << 30},
        {'c', "SHARE", "children with two parents (default: 0.2, or 0.9 for textbook)",
         .real = &settings->crossover, .low = 0, .high = 1},
        {'v', "SIZE", "size of mutations (default: 3, or 0.5 with backpropagation)",
         .real = &settings->mutation, .low = 0, .high = 1000},
        {'y', "STEPS", "generations between migrations (default: by the work in one)",
         .integer = &settings->interval, .low = 1, .high = INTERVAL_LIMIT},
        {'n', "RATE", "learning rate of the backpropagation steps (default: by the network)",
         .real = &settings->rate, .low = 0, .high = 1000},
    };
    COMMAND_ADD(command, rows);
}

#define SET_DEFAULT(setting, value) ((setting) = (setting) < 0 ? (value) : (setting))

static void settle_method(Settings *settings, const Problem *problem)
{
    static const char *const names[] = {"auto", "textbook", NULL};
    Method *method = &settings->method;
    method_settle(method, names, problem);
    if (problem->fitness) {
        if (settings->steps > 0 || settings->sample > 0 || method->starts == STARTS_STAIRCASE)
            fail("%s has a fitness and no patterns, so it cannot take %s", problem->name,
                 settings->steps > 0    ? "-b"
                 : settings->sample > 0 ? "-x"
                                        : "start=staircase");
        if (settings->crossover > 0 && method->automatic)
            fail("-c: with a fitness, only -a textbook has crossover");
        method->starts = STARTS_RANDOM;
    }
    bool dense = staircase_fits(&method->shape, &problem->patterns);
    SET_DEFAULT(settings->steps, problem->fitness || method->textbook                      ? 0
                                 : problem->noisy && problem->shape.head != HEAD_ATTRACTOR ? 24
                                 : problem->noisy                                          ? 96
                                 : dense                                                   ? 96
                                                                                           : 2000);
    /* The margin suits L-BFGS, the escapes and pure evolution, but not adam. */
    if (method->any_loss && method->loss == LOSS_MARGIN &&
        (problem->held_back > 0 || (settings->steps > 0 && !dense)))
        method->loss = LOSS_ENTROPY;
}

static void settle_sample(Settings *settings, const Problem *problem)
{
    if (problem->fitness || settings->method.textbook)
        SET_DEFAULT(settings->sample, 0);
    SET_DEFAULT(settings->sample, problem->held_back ? 256 : workset_size_for(problem, 2));
    if (settings->sample >= trainable_patterns(problem))
        settings->sample = 0;
}

/* Whether the sweep that proves a solution is likely to outlast the search, on so many islands. */
static bool sweeps_dominate(Settings settings, const Problem *problem, int islands)
{
    double sweep = (double)problem->patterns.count * shape_weights(&problem->shape);
    settings.population = MAX(settings.population / islands, LANES);
    settings.islands = 1;
    return settings.sample > 0 && problem->held_back == 0 && settings.steps > 0 &&
           sweep > 16.0 * islands * offspring_work(&settings, problem);
}

static void settle_sizes(Settings *settings, const Problem *problem)
{
    bool textbook = settings->method.textbook, strategy = problem->fitness && !textbook;
    if (problem->fitness || textbook || sweeps_dominate(*settings, problem, 1))
        SET_DEFAULT(settings->islands, 1);
    SET_DEFAULT(settings->islands, settings->population < 0
                                       ? USUAL_ISLANDS
                                       : CLAMP(settings->population / LANES, 1, USUAL_ISLANDS));
    if (textbook)
        SET_DEFAULT(settings->population, LANES * MAX(settings->islands, USUAL_ISLANDS));
    SET_DEFAULT(settings->population, (strategy ? STRATEGY_SIZE : LANES) * settings->islands);
    if (settings->population < 2 * settings->islands)
        fail("-p %d is too few for -i %d: each island needs two individuals", settings->population,
             settings->islands);
    int64_t island = (int64_t)largest_island(settings) + LANES;
    if (island * shape_weights(&problem->shape) > INT32_MAX)
        fail("-p %d needs too much memory: an island may hold %d weights; lower -p or raise -i",
             settings->population, INT32_MAX);
    settings->replicated =
        problem->fitness || sweeps_dominate(*settings, problem, settings->islands);
}

/*
 * One process runs its islands in turn, so long intervals let the first solve a problem before the
 * others have cost anything. On many ranks an interval must also outlast the merging of its
 * records, whose hops grow as log2 islands.
 */
static int usual_interval(const Settings *settings, const Problem *problem)
{
    if (problem->fitness)
        return 16;
    double work = offspring_work(settings, problem);
    int longest = settings->steps == 0 ? 128 : problem->noisy ? 8 : 32;
    int usual = (int)CLAMP(AMPLE_INTERVAL / work, settings->steps == 0 ? 8 : longest, longest);
    if (settings->islands <= USUAL_ISLANDS)
        return usual;
    return (int)CLAMP(ceil(WORK_A_HOP * bits_for(settings->islands) / work), usual, INTERVAL_LIMIT);
}

static double usual_rate(const Settings *settings, const Problem *problem)
{
    bool gentle = problem->shape.activation != HIDDEN_SIGMOID || problem->shape.head == HEAD_LINEAR;
    if (settings->method.textbook)
        return gentle ? 0.05 : 1;
    if (local_search_escapes(settings, problem))
        return escape_rate(&problem->shape);
    return gentle || problem->noisy ? 0.03 : 0.3;
}

static int usual_patience(const Settings *settings, const Problem *problem)
{
    if (settings->method.textbook)
        return 0;
    if (problem->fitness)
        return 30 + shape_weights(&problem->shape) / 5;
    return settings->steps == 0 ? 30
           : problem->held_back ? MAX(288 / MAX(settings->steps, 24), 4)
                                : 4;
}

static void describe(Bytes *text, const Settings *settings, const Problem *problem)
{
    bytes_printf(text, "%s with %d individuals on %d island%s",
                 settings->method.textbook ? "the textbook's genetic algorithm"
                 : problem->fitness        ? "an evolution strategy that adapts its mutations,"
                                           : "a genetic algorithm",
                 settings->population, settings->islands, settings->islands > 1 ? "s" : "");
    if (settings->steps > 0)
        bytes_printf(text, ", whose children take %d backpropagation step%s", settings->steps,
                     settings->steps > 1 ? "s" : "");
    if (settings->sample > 0)
        bytes_printf(text, ", scored on samples of %d patterns", settings->sample);
    if (problem->held_back > 0)
        bytes_printf(text, ", keeping the best on %d rows held back", problem->held_back);
}

static void settle(Trainer *trainer, Task *task)
{
    Settings *settings = &((Genetic *)trainer)->settings;
    const Problem *problem = task->problem;
    settle_method(settings, problem);
    settle_sample(settings, problem);
    settle_sizes(settings, problem);
    bool textbook = settings->method.textbook, pure = settings->steps == 0;
    SET_DEFAULT(settings->crossover, textbook ? 0.9 : problem->fitness ? 0 : 0.2);
    SET_DEFAULT(settings->mutation, textbook || problem->fitness ? 1 : pure ? 3 : 0.5);
    SET_DEFAULT(settings->interval, usual_interval(settings, problem));
    SET_DEFAULT(settings->rate, usual_rate(settings, problem));
    SET_DEFAULT(task->patience, usual_patience(settings, problem));
    if (problem_is_noisy(problem) && !problem->fitness)
        settings->configurations = local_search_configurations(settings, problem);
    trainer->algorithm = pure ? "genetic" : "combined";
    trainer->most_ranks = problem->fitness       ? settings->population
                          : settings->replicated ? ISLAND_LIMIT
                                                 : settings->islands;
    trainer->bytes = archipelago_bytes(settings, problem);
    describe(&trainer->description, settings, problem);
}

static void *open_run(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved)
{
    return archipelago_open(&((const Genetic *)trainer)->settings, task, ranks, saved);
}

Trainer *genetic_trainer(void)
{
    return genetic_trainer_of(-1);
}

Trainer *genetic_trainer_of(int population)
{
    Genetic *genetic = NEW(Genetic, 1);
    *genetic = (Genetic){{.declare = declare,
                          .settle = settle,
                          .takes_fitness = true,
                          .open = open_run,
                          .train = archipelago_train,
                          .save = archipelago_save,
                          .best = archipelago_best,
                          .origin = archipelago_origin,
                          .close = archipelago_close},
                         {.population = population,
                          .islands = -1,
                          .steps = -1,
                          .sample = -1,
                          .interval = -1,
                          .crossover = -1,
                          .mutation = -1,
                          .rate = -1}};
    return &genetic->trainer;
}
