/* The genetic algorithm as the run sees it: its options, its name and its calls. */
#include "ga/trainer.h"

#include "base/memory.h"
#include "ga/archipelago.h"
#include "ga/offspring.h"

enum { POPULATION_LIMIT = 1 << 20, ISLAND_LIMIT = 1 << 16 };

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
        {'p', "SIZE",
         "individuals in all (default: 16 an island; 12 with a fitness; 128 for textbook)",
         .integer = &settings->population, .low = 2, .high = POPULATION_LIMIT},
        {'i', "ISLANDS", "islands (default: 8, or 1 for textbook, a fitness or huge pattern sets)",
         .integer = &settings->islands, .low = 1, .high = ISLAND_LIMIT},
        {'b', "STEPS", "backpropagation steps of each child; 0 for none (default: by the problem)",
         .integer = &settings->steps, .low = 0, .high = 1e6},
        {'x', "PATTERNS", "estimate the error on so many; 0 for all (default: by the problem)",
         .integer = &settings->sample, .low = 0, .high = 1 << 30},
        {'c', "SHARE", "children with two parents (default: 0.2, or 0.9 for textbook)",
         .real = &settings->crossover, .low = 0, .high = 1},
        {'v', "SIZE", "size of mutations (default: by the algorithm)", .real = &settings->mutation,
         .low = 0, .high = 1000},
        {'y', "STEPS", "generations between migrations (default: by the work in one)",
         .integer = &settings->interval, .low = 1, .high = INTERVAL_LIMIT},
        {'n', "RATE", "learning rate of the backpropagation steps (default: by the network)",
         .real = &settings->rate, .low = 0, .high = 1000},
    };
    COMMAND_ADD(command, rows);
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
    settings_settle(settings, task);
    trainer->algorithm = settings->steps == 0 ? "genetic" : "combined";
    trainer->most_ranks = settings->replicated ? ISLAND_LIMIT : settings->islands;
    if (problem->fitness)
        trainer->most_ranks = settings->population;
    trainer->bytes = archipelago_bytes(settings, problem);
    trainer->common_bytes =
        settings->replicated ? trainer->bytes : offspring_bytes(settings, problem);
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
