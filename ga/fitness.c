#include "ga/fitness.h"

#include "backprop/init.h"
#include "base/memory.h"
#include "net/answer.h"
#include "net/coding.h"

typedef struct {
    double fitness;
    int64_t answers;
    bool done;
} Evaluation;

static Evaluation evaluate(const Problem *problem, const Net *net)
{
    int64_t before = net_answers_given();
    double fitness = problem->fitness(net);
    return (Evaluation){isfinite(fitness) ? fitness : -HUGE_VAL, net_answers_given() - before,
                        true};
}

static bool solves(const Problem *problem, const Evaluation *evaluation)
{
    return isfinite(evaluation->fitness) && evaluation->fitness >= problem->goal;
}

static void count_in(Island *island, const Problem *problem, const Evaluation *evaluation,
                     Champion rival)
{
    rival.merit = merit_of_fitness(evaluation->fitness);
    rival.solved = solves(problem, evaluation);
    champion_challenge(&island->champion, &rival);
    island->cost.evaluations++;
    island->cost.presentations += evaluation->answers;
}

void fitness_evaluate_start(Island *island, Offspring *offspring)
{
    const Task *task = offspring->task;
    const Net *net = task->start ? task->start : &offspring->net;
    Rng rng = rng_seeded(task->seed);
    init_uniform(&net->shape, &rng, offspring->net.weights, 1);
    InputLog seen = {net, .inputs = NEW(InputSums, net->shape.inputs)};
    net_log_inputs(&seen);
    Evaluation evaluation = evaluate(task->problem, net);
    net_log_inputs(NULL);
    /* What one thread of several has seen may differ from rank to rank. */
    if (seen.calls == evaluation.answers && !offspring->settings->method.textbook)
        scaling_choose(offspring->factors, &seen);
    free(seen.inputs);
    count_in(island, task->problem, &evaluation,
             (Champion){*net, .origin = task->start ? ORIGIN_SAVED : ORIGIN_RANDOM});
}

static const Net *child_as_net(const Island *island, int child, Offspring *offspring)
{
    net_from_weights(&offspring->net, &offspring->settings->method.shape, INPUT_ROWS,
                     population_genes(&island->children, child), LANES);
    scaling_fold(offspring->factors, &offspring->net.shape, offspring->net.weights);
    return &offspring->net;
}

/* The ranks take turns with the children. Each stops at a solution, or when it is told to leave. */
static void evaluate_own(Island *const *islands, int count, Offspring *offspring, Evaluation *all)
{
    const Problem *problem = offspring->task->problem;
    const Team *ranks = offspring->pause.ranks;
    Watch *watch = offspring->pause.watch;
    for (int i = 0, at = 0; i < count; i++)
        for (int child = islands[i]->evaluated; child < islands[i]->children.size; child++, at++) {
            if (at % ranks->size != ranks->rank)
                continue;
            all[at] = evaluate(problem, child_as_net(islands[i], child, offspring));
            if (solves(problem, &all[at]) || (watch->wants_pause(watch) && watch->leaving))
                return;
        }
}

/* Evaluations count in order, as one rank would make them, and those after a gap are dropped. */
static void take_in(Island *island, Offspring *offspring, const Evaluation *next)
{
    Population *children = &island->children;
    for (; island_waits(island) && next->done; next++) {
        int child = island->evaluated++;
        children->tallies[child].loss = -next->fitness;
        if (merit_beats(merit_of_fitness(next->fitness), island->champion.merit))
            child_as_net(island, child, offspring);
        count_in(island, offspring->task->problem, next,
                 (Champion){offspring->net, .origin = children->origins[child]});
    }
}

void fitness_evaluate(Island *const *islands, int count, Offspring *offspring)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += islands[i]->children.size - islands[i]->evaluated;
    Evaluation *all = NEW(Evaluation, total);
    evaluate_own(islands, count, offspring, all);
    pause_pool(&offspring->pause, all, (size_t)total * sizeof *all);
    for (int i = 0, at = 0; i < count; i++) {
        int waited = islands[i]->children.size - islands[i]->evaluated;
        take_in(islands[i], offspring, all + at);
        at += waited;
    }
    free(all);
    pause_ask(&offspring->pause);
}
