#include "ga/offspring.h"

#include "backprop/init.h"
#include "backprop/recipe.h"
#include "base/memory.h"
#include "net/coding.h"

/* Weights times patterns between questions to the watch, and between polls of the crew. */
enum { WORK_BETWEEN_ASKING = 1 << 21 };

/* Lessons are by L-BFGS where the first attempt of backpropagation's auto is; else by adam. */
static bool lessons_are_lbfgs_newton(const Problem *problem)
{
    Shape shape = training_shape(&problem->shape);
    return problem->held_back == 0 && staircase_fits(&shape, &problem->patterns);
}

Offspring offspring_new(const Settings *settings, const Task *task, Team *ranks)
{
    Shape shape = training_shape(&task->problem->shape);
    ptrdiff_t taught = settings->lessons > 0 ? (ptrdiff_t)shape_weights(&shape) * LANES : 0;
    Offspring offspring = {.settings = settings,
                           .task = task,
                           .shape = shape,
                           .children =
                               population_new(largest_island(settings), shape_weights(&shape)),
                           .pass = training_pass(task, &shape, LANES),
                           .validator = validator_new(task, &shape, settings->sample),
                           .learner = learner_new(taught),
                           .gradient = NEW_ALIGNED(float, taught + shape.inputs),
                           .ranks = ranks};
    offspring.trend = offspring.gradient + taught;
    if (taught && lessons_are_lbfgs_newton(task->problem))
        offspring.lbfgs = lbfgs_new(taught, LANES);
    if (taught && task->problem->held_back)
        offspring.primer = workset_new(task->problem, &shape, MINI_BATCH);
    if (offspring.lbfgs.size || (!taught && !task->problem->held_back))
        offspring.pass.loss = loss_for_exact_fit(task->problem);
    return offspring;
}

void offspring_free(Offspring *offspring)
{
    population_free(&offspring->children);
    pass_free(&offspring->pass);
    validator_free(&offspring->validator);
    learner_free(&offspring->learner);
    lbfgs_free(&offspring->lbfgs);
    workset_free(&offspring->primer);
    free(offspring->gradient);
}

double offspring_bytes(const Settings *settings, const Problem *problem)
{
    int litters = DIVIDE_UP(largest_island(settings), LANES);
    if (settings->lessons > 0)
        litters += LEARNER_ARRAYS + 1 + (lessons_are_lbfgs_newton(problem) ? LBFGS_ARRAYS : 0);
    return (double)litters * LANES * shape_weights(&problem->shape) * sizeof(float) +
           pass_bytes(&problem->shape, LANES) + validator_bytes(problem);
}

/* Even the smallest pass costs something. */
static int64_t pass_work(int patterns, int weights)
{
    return LANES * ((int64_t)patterns + 16) * (weights + 16);
}

double offspring_work(const Settings *settings, const Problem *problem)
{
    int weights = shape_weights(&problem->shape),
        litters = DIVIDE_UP(largest_island(settings), LANES);
    int judged = scored_patterns(settings, problem);
    double lesson = (double)pass_work(problem->held_back ? MINI_BATCH : judged, weights);
    return litters * ((double)pass_work(judged, weights) + settings->lessons * lesson);
}

static int litter_size(const Population *population, int litter)
{
    return MIN(LANES, population->size - litter * LANES);
}

static void count_work(Offspring *offspring, int individuals, const Batch *batch)
{
    offspring->presentations += (int64_t)individuals * batch->count;
    offspring->unwatched += pass_work(batch->count, offspring->children.weights);
    if (offspring->unwatched < WORK_BETWEEN_ASKING)
        return;
    offspring->unwatched = 0;
    offspring->ranks->poll(offspring->ranks);
    offspring->pausing |= offspring->watch->wants_pause(offspring->watch);
}

/* Other pauses wait for the generation to end: they may come faster than generations do. */
static bool must_abandon(const Offspring *offspring)
{
    return offspring->pausing && offspring->watch->leaving;
}

void offspring_measure(Offspring *offspring, Population *population, int litter, Workset *sample)
{
    const float *genes = population_genes(population, litter * LANES);
    Tally *tallies = &population->tallies[litter * LANES];
    offspring->pass.weighs_loss = true;
    pass_run(&offspring->pass, genes, &sample->batch, NULL, tallies);
    if (offspring->watch->trace)
        pass_measure(&offspring->pass, genes, &sample->batch, tallies);
    count_work(offspring, litter_size(population, litter), &sample->batch);
}

static bool any_clean(const Tally *tallies, int count)
{
    bool clean = false;
    for (int i = 0; i < count; i++)
        clean |= tallies[i].wrong == 0;
    return clean;
}

/* Returns false, with the weights as they were, once a child gets the whole sample right. */
static bool give_lesson(Offspring *offspring, int children, Workset *sample, Step *step, Rng *rng)
{
    const Problem *problem = offspring->task->problem;
    Learner *learner = &offspring->learner;
    Tally tallies[LANES];
    if (problem->held_back > 0) {
        sample = &offspring->primer;
        workset_draw(sample, trainable_patterns(problem), rng);
        batch_add_noise(&sample->batch, offspring->noise, (uint32_t)rng_next(rng));
    }
    pass_run(&offspring->pass, learner->weights, &sample->batch, offspring->gradient, tallies);
    count_work(offspring, children, &sample->batch);
    if (!problem->held_back && solving_ends(problem) && any_clean(tallies, children))
        return false;
    step->scale = 1 / (float)sample->batch.count;
    if (offspring->lbfgs.size)
        lbfgs_step(&offspring->lbfgs, learner->weights, offspring->gradient, tallies);
    else
        learner_step(learner, offspring->gradient, step);
    step->taken++;
    return true;
}

static bool teach(Offspring *offspring, int litter, Workset *sample, Rng *rng)
{
    Learner *learner = &offspring->learner;
    float *genes = population_genes(&offspring->children, litter * LANES);
    int children = litter_size(&offspring->children, litter),
        lessons = offspring->settings->lessons;
    Step step = {.rule = RULE_ADAM, .momentum = 0.9F};
    /* Rates vary between generations, and selection keeps what the better ones gave. */
    float rate = (float)offspring->settings->rate / (float)(1 << rng_below(rng, 3));
    COPY(learner->weights, genes, learner->size);
    learner_forget(learner);
    lbfgs_forget(&offspring->lbfgs);
    offspring->pass.weighs_loss = offspring->lbfgs.size;
    do {
        if (must_abandon(offspring))
            return false;
        step.rate = rate * (1 - (float)step.taken / (float)lessons);
    } while (step.taken < lessons && give_lesson(offspring, children, sample, &step, rng));
    bool overshot = offspring->lbfgs.size && step.taken == lessons && lessons > 1;
    COPY(genes, overshot ? offspring->lbfgs.lowest : learner->weights, learner->size);
    return true;
}

bool offspring_raise(Offspring *offspring, int litter, Workset *sample, Rng *rng)
{
    if (must_abandon(offspring))
        return false;
    if (offspring->settings->lessons > 0 && !teach(offspring, litter, sample, rng))
        return false;
    offspring_measure(offspring, &offspring->children, litter, sample);
    return true;
}
