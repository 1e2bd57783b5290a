#include "ga/nursery.h"

#include "backprop/recipe.h"
#include "backprop/seed.h"
#include "base/memory.h"
#include "net/coding.h"

/* Weights times patterns between questions to the watch, and between polls of the crew. */
enum { WORK_BETWEEN_ASKING = 1 << 21 };

/* Lessons are by L-BFGS where the first attempt of backpropagation's auto is; else by adam. */
static bool lessons_are_quasi_newton(const Problem *problem)
{
    Shape shape = training_shape(&problem->shape);
    return problem->held_back == 0 && staircase_fits(&shape, &problem->patterns);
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
                       .crew = crew};
    nursery.trend = nursery.gradient + taught;
    if (taught && lessons_are_quasi_newton(task->problem))
        nursery.quasi = quasi_new(taught, LANES);
    if (taught && task->problem->held_back)
        nursery.primer = workset_new(task->problem, &shape, MINI_BATCH);
    if (nursery.quasi.size || (!taught && !task->problem->held_back))
        nursery.pass.loss = loss_for_exact_fit(task->problem);
    return nursery;
}

void nursery_free(Nursery *nursery)
{
    population_free(&nursery->children);
    pass_free(&nursery->pass);
    judge_free(&nursery->judge);
    learner_free(&nursery->learner);
    quasi_free(&nursery->quasi);
    workset_free(&nursery->primer);
    free(nursery->gradient);
}

double nursery_bytes(const Settings *settings, const Problem *problem)
{
    int litters = DIVIDE_UP(largest_island(settings), LANES);
    if (settings->lessons > 0)
        litters += LEARNER_ARRAYS + 1 + (lessons_are_quasi_newton(problem) ? QUASI_ARRAYS : 0);
    return (double)litters * LANES * shape_weights(&problem->shape) * sizeof(float) +
           pass_bytes(&problem->shape, LANES) + judge_bytes(problem);
}

/* Even the smallest pass costs something. */
static int64_t pass_work(int patterns, int weights)
{
    return LANES * ((int64_t)patterns + 16) * (weights + 16);
}

double nursery_work(const Settings *settings, const Problem *problem)
{
    int weights = shape_weights(&problem->shape),
        litters = DIVIDE_UP(largest_island(settings), LANES);
    int judged = judged_patterns(settings, problem);
    double lesson = (double)pass_work(problem->held_back ? MINI_BATCH : judged, weights);
    return litters * ((double)pass_work(judged, weights) + settings->lessons * lesson);
}

static int litter_size(const Population *population, int litter)
{
    return MIN(LANES, population->size - litter * LANES);
}

static void count_work(Nursery *nursery, int individuals, const Batch *batch)
{
    nursery->presentations += (int64_t)individuals * batch->count;
    nursery->unwatched += pass_work(batch->count, nursery->children.weights);
    if (nursery->unwatched < WORK_BETWEEN_ASKING)
        return;
    nursery->unwatched = 0;
    nursery->crew->poll(nursery->crew);
    nursery->pausing |= nursery->watch->wants_pause(nursery->watch);
}

/* Other pauses wait for the generation to end: they may come faster than generations do. */
static bool must_abandon(const Nursery *nursery)
{
    return nursery->pausing && nursery->watch->leaving;
}

void nursery_measure(Nursery *nursery, Population *population, int litter, Workset *sample)
{
    const float *genes = population_genes(population, litter * LANES);
    Tally *tallies = &population->tallies[litter * LANES];
    nursery->pass.weighs_loss = true;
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

/* Returns false, with the weights as they were, once a child gets the whole sample right. */
static bool give_lesson(Nursery *nursery, int children, Workset *sample, Step *step, Rng *rng)
{
    const Problem *problem = nursery->task->problem;
    Learner *learner = &nursery->learner;
    Tally tallies[LANES];
    if (problem->held_back > 0) {
        sample = &nursery->primer;
        workset_draw(sample, trainable_patterns(problem), rng);
        batch_blur(&sample->batch, nursery->blur, (uint32_t)rng_next(rng));
    }
    pass_run(&nursery->pass, learner->weights, &sample->batch, nursery->gradient, tallies);
    count_work(nursery, children, &sample->batch);
    if (!problem->held_back && solving_ends(problem) && any_clean(tallies, children))
        return false;
    step->scale = 1 / (float)sample->batch.count;
    if (nursery->quasi.size)
        quasi_step(&nursery->quasi, learner->weights, nursery->gradient, tallies);
    else
        learner_step(learner, nursery->gradient, step);
    step->taken++;
    return true;
}

static bool teach(Nursery *nursery, int litter, Workset *sample, Rng *rng)
{
    Learner *learner = &nursery->learner;
    float *genes = population_genes(&nursery->children, litter * LANES);
    int children = litter_size(&nursery->children, litter), lessons = nursery->settings->lessons;
    Step step = {.rule = RULE_ADAM, .momentum = 0.9F};
    /* Rates vary between generations, and selection keeps what the better ones gave. */
    float rate = (float)nursery->settings->rate / (float)(1 << rng_below(rng, 3));
    COPY(learner->weights, genes, learner->size);
    learner_forget(learner);
    quasi_forget(&nursery->quasi);
    nursery->pass.weighs_loss = nursery->quasi.size;
    do {
        if (must_abandon(nursery))
            return false;
        step.rate = rate * (1 - (float)step.taken / (float)lessons);
    } while (step.taken < lessons && give_lesson(nursery, children, sample, &step, rng));
    bool overshot = nursery->quasi.size && step.taken == lessons && lessons > 1;
    COPY(genes, overshot ? nursery->quasi.lowest : learner->weights, learner->size);
    return true;
}

bool nursery_raise(Nursery *nursery, int litter, Workset *sample, Rng *rng)
{
    if (must_abandon(nursery))
        return false;
    if (nursery->settings->lessons > 0 && !teach(nursery, litter, sample, rng))
        return false;
    nursery_measure(nursery, &nursery->children, litter, sample);
    return true;
}
