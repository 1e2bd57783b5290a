#include "ga/nursery.h"

#include "backprop/recipe.h"
#include "base/memory.h"
#include "net/coding.h"

/* Weights times patterns between questions to the watch, and between polls of the crew. */
enum { WORK_BETWEEN_ASKING = 1 << 21 };

static int largest_island(const Settings *settings)
{
    return DIVIDE_UP(settings->population, settings->islands);
}

Nursery nursery_new(const Settings *settings, const Task *task, Team *crew)
{
    Shape shape = training_shape(&task->problem->shape);
    ptrdiff_t taught = settings->lessons > 0 ? (ptrdiff_t)shape_weights(&shape) * LANES : 0;
    Nursery nursery = {.settings = settings,
                       .task = task,
                       .shape = shape,
                       .children = population_new(largest_island(settings), shape_weights(&shape)),
                       .pass = training_pass(task, &shape, LANES),
                       .judge = judge_new(task, settings->sample),
                       .learner = learner_new(taught),
                       .gradient = NEW_ALIGNED(float, taught + shape.inputs),
                       .crew = crew,
                       .may_abandon = true};
    nursery.trend = nursery.gradient + taught;
    nursery.pass.weighs_loss = true;
    nursery.pass.loss = task->problem->held_back ? LOSS_ENTROPY : loss_for_exact_fit(task->problem);
    return nursery;
}

void nursery_free(Nursery *nursery)
{
    population_free(&nursery->children);
    pass_free(&nursery->pass);
    judge_free(&nursery->judge);
    learner_free(&nursery->learner);
    free(nursery->gradient);
}

double nursery_bytes(const Settings *settings, const Problem *problem)
{
    int litters =
        DIVIDE_UP(largest_island(settings), LANES) + (settings->lessons ? LEARNER_ARRAYS + 1 : 0);
    return (double)litters * LANES * shape_weights(&problem->shape) * sizeof(float) +
           pass_bytes(&problem->shape, LANES) + judge_bytes(problem);
}

static int litter_size(const Population *population, int litter)
{
    return MIN(LANES, population->size - litter * LANES);
}

static void count_work(Nursery *nursery, int individuals, const Batch *batch)
{
    nursery->presentations += (int64_t)individuals * batch->count;
    nursery->unwatched += (int64_t)LANES * (batch->count + 16) * (nursery->children.weights + 16);
    if (nursery->unwatched < WORK_BETWEEN_ASKING)
        return;
    nursery->unwatched = 0;
    nursery->crew->poll(nursery->crew);
    nursery->pausing = nursery->pausing || nursery->watch->wants_pause(nursery->watch);
}

void nursery_measure(Nursery *nursery, Population *population, int litter, Workset *sample)
{
    const float *genes = population_genes(population, litter * LANES);
    Tally *tallies = &population->tallies[litter * LANES];
    pass_run(&nursery->pass, genes, &sample->batch, NULL, tallies);
    if (nursery->watch->trace)
        pass_measure(&nursery->pass, genes, &sample->batch, tallies);
    count_work(nursery, litter_size(population, litter), &sample->batch);
}

static bool any_clean(const Tally *tallies, int count)
{
    bool clean = false;
    for (int i = 0; i < count; i++)
        clean |= tallies[i].wrong == 0;
    return clean;
}

/* Lessons end early once a child gets the whole sample right. */
static bool teach(Nursery *nursery, int litter, Workset *sample, Rng *rng)
{
    (void)rng;
    Learner *learner = &nursery->learner;
    float *genes = population_genes(&nursery->children, litter * LANES);
    int size = litter_size(&nursery->children, litter);
    Step step = {.rule = (Rule)2,
                 .rate = (float)nursery->settings->rate,
                 .momentum = 0.9F,
                 .scale = 1 / (float)sample->batch.count};
    Pass pass = nursery->pass;
    pass.weighs_loss = false;
    COPY(learner->weights, genes, learner->size);
    learner_forget(learner);
    for (; step.taken < nursery->settings->lessons; step.taken++) {
        Tally tallies[LANES];
        pass_run(&pass, learner->weights, &sample->batch, nursery->gradient, tallies);
        count_work(nursery, size, &sample->batch);
        if (nursery->pausing && nursery->may_abandon)
            return false;
        if (solving_ends(nursery->task->problem) && any_clean(tallies, size))
            break;
        learner_step(learner, nursery->gradient, &step);
    }
    COPY(genes, learner->weights, learner->size);
    return true;
}

bool nursery_raise(Nursery *nursery, int litter, Workset *sample, Rng *rng)
{
    if (nursery->pausing && nursery->may_abandon)
        return false;
    if (nursery->settings->lessons > 0 && !teach(nursery, litter, sample, rng))
        return false;
    nursery_measure(nursery, &nursery->children, litter, sample);
    return true;
}
