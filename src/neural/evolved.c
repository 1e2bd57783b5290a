#include "neural/evolved.h"

#include "base/memory.h"
#include "encode/holdout.h"
#include "ga/trainer.h"
#include "model/network.h"
#include "net/apply.h"
#include "run/rows.h"

enum { HIDDEN, GENERATIONS };
enum { AUTO = -1 };

/* An exact fit is tried for so long, if there are enough errors that it could mend. */
enum { TRIAL_GENERATIONS = 4, TELLING_ERRORS = 5 };

#define TOLERANCE 0.4

static bool never_pauses(Watch *watch)
{
    (void)watch;
    return false;
}

static Net evolve(const Problem *problem, int64_t generations, uint64_t seed)
{
    Net net = net_new(&problem->shape);
    Task task = {.problem = problem, .seed = seed, .tolerance = TOLERANCE, .patience = -1};
    Watch watch = {.step_limit = generations == AUTO ? INT64_MAX : generations,
                   .until_exhausted = generations == AUTO,
                   .wants_pause = never_pauses};
    Trainer *trainer = genetic_trainer();
    trainer->settle(trainer, &task);
    memory_require(trainer->bytes, "the population");
    void *run = trainer->open(trainer, &task, team_solo(), NULL);
    trainer->train(run, &watch);
    trainer->best(run, &net);
    trainer->close(run);
    trainer_free(trainer);
    return net;
}

static int held_back_errors(const Net *net, const Problem *problem)
{
    Patterns held = problem->patterns;
    ptrdiff_t first = held.count - problem->held_back;
    held.count = problem->held_back;
    held.rows += first * net->shape.inputs;
    held.codes += first;
    return net_score(net, &held, TOLERANCE).misplaced;
}

/*
 * A rule such as parity looks like noise until it is fitted exactly, so stopping early never finds
 * it. Does a try at an exact fit of the kept rows halve this network's errors on the others?
 */
static bool exact_fit_beats(const Net *net, const Problem *problem, uint64_t seed)
{
    int errors = held_back_errors(net, problem);
    if (errors < TELLING_ERRORS)
        return false;
    Problem kept = *problem;
    kept.patterns.count -= kept.held_back;
    kept.held_back = 0;
    Net trial = evolve(&kept, TRIAL_GENERATIONS, seed);
    bool beats = 2 * held_back_errors(&trial, problem) < errors;
    net_free(&trial);
    return beats;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    int hidden = (int)settings[HIDDEN];
    if (hidden == AUTO)
        hidden = MAX(CLAMP(data->inputs + data->outputs, 16, 32), MIN(data->outputs, 128));
    Problem problem = {
        .name = "evolved",
        .shape = {data->inputs, hidden, data->outputs, HIDDEN_SIGMOID,
                  data->labels ? HEAD_SIGMOID : HEAD_LINEAR, 0},
        .noisy = true,
    };
    Dataset ordered = holdout_apart(data, &problem.held_back);
    problem.patterns = dataset_patterns(&ordered);
    Net net = evolve(&problem, (int64_t)settings[GENERATIONS], rng_next(&rng));
    if (data->labels && problem.held_back > 0 && exact_fit_beats(&net, &problem, rng_next(&rng))) {
        net_free(&net);
        problem.held_back = 0;
        net = evolve(&problem, (int64_t)settings[GENERATIONS], rng_next(&rng));
    }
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
