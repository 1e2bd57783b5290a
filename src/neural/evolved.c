#include "neural/evolved.h"

#include "base/memory.h"
#include "base/progress.h"
#include "encode/holdout.h"
#include "ga/trainer.h"
#include "model/network.h"
#include "run/rows.h"

enum { HIDDEN, GENERATIONS };
enum { AUTO = -1 };

/* A large network gets a smaller population, so that the work allows it enough generations. */
enum {
    USUAL_POPULATION = 128,
    LEAST_POPULATION = 4,
    AMPLE_GENERATIONS = 24,
    LEAST_GENERATIONS = 4
};

/* The work of a fit in weights times rows, and the rows that a child takes up. */
#define WORK_LIMIT 2e10
#define ROWS_A_CHILD 1400.0

#define TOLERANCE 0.4

static bool never_pauses(Watch *watch)
{
    (void)watch;
    return false;
}

static void note_generation(Watch *watch, const TraceRow *row)
{
    progress_note((double)row->step, (double)watch->step_limit);
}

static Net evolve(const Problem *problem, int64_t generations, uint64_t seed)
{
    Net net = net_new(&problem->shape);
    double children = WORK_LIMIT / ROWS_A_CHILD / shape_weights(&net.shape);
    int population = USUAL_POPULATION;
    while (population > LEAST_POPULATION && population * AMPLE_GENERATIONS > children)
        population /= 2;
    Task task = {.problem = problem, .seed = seed, .tolerance = TOLERANCE, .patience = -1};
    int64_t affordable = MAX((int64_t)children / population, LEAST_GENERATIONS);
    Watch watch = {.step_limit = generations == AUTO ? affordable : generations,
                   .until_exhausted = generations == AUTO,
                   .wants_pause = never_pauses,
                   .trace = note_generation};
    Trainer *trainer = genetic_trainer_of(population);
    trainer->settle(trainer, &task);
    memory_require(trainer->bytes, "the population");
    void *run = trainer->open(trainer, &task, team_solo(), NULL);
    trainer->train(run, &watch);
    trainer->best(run, &net);
    trainer->close(run);
    trainer_free(trainer);
    return net;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    int hidden = (int)settings[HIDDEN], held;
    if (hidden == AUTO)
        hidden = MAX(CLAMP(data->inputs + data->outputs, 16, 32), MIN(data->outputs, 128));
    Dataset ordered = holdout_apart(data, &held);
    Problem problem = dataset_problem(&ordered, hidden, HIDDEN_SIGMOID, HEAD_SIGMOID);
    problem.held_back = held;
    Net net = evolve(&problem, (int64_t)settings[GENERATIONS], rng_next(&rng));
    dataset_free(&ordered);
    return network_body(net, data->labels);
}

static const char *const auto_word[] = {"auto", NULL};

const Kind evolved_kind = {
    .name = "evolved",
    .settings = {[HIDDEN] = {"hidden", AUTO, 1, 4096, true, auto_word},
                 [GENERATIONS] = {"generations", AUTO, 1, 1000000, true, auto_word}},
    .fit = fit,
    NETWORK_OPERATIONS,
};
