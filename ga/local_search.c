#include "ga/local_search.h"

#include "backprop/escape.h"
#include "backprop/validation.h"
#include "base/memory.h"

enum { EMPHASIS_LIMIT = 1 << 20 };

bool local_search_escapes(const Settings *settings, const Problem *problem)
{
    return settings->steps > 0 && settings->method.automatic && !problem_is_noisy(problem) &&
           escape_fits(&settings->method, &problem->patterns) &&
           scored_patterns(settings, problem) <= EMPHASIS_LIMIT;
}

int local_search_sample(const Settings *settings, const Problem *problem)
{
    return local_search_escapes(settings, problem) ? scored_patterns(settings, problem)
                                                   : settings->sample;
}

LocalSearch local_search_new(const Settings *settings, const Task *task, Pause *pause)
{
    const Problem *problem = task->problem;
    LocalSearch search = {.settings = settings,
                          .problem = problem,
                          .pause = pause,
                          .pass = method_pass(&settings->method, task->tolerance, 1),
                          .learner = learner_new(shape_weights(&problem->shape))};
    search.pass.abandons = pause_in_pass;
    search.pass.context = pause;
    search.gradient = NEW_ALIGNED(float, search.learner.size);
    return search;
}

void local_search_free(LocalSearch *search)
{
    pass_free(&search->pass);
    learner_free(&search->learner);
    lbfgs_free(&search->lbfgs);
    training_free(&search->noisy);
    free(search->gradient);
}

double local_search_bytes(const Problem *problem)
{
    double arrays = LEARNER_ARRAYS + 1 + LBFGS_ARRAYS;
    return arrays * shape_weights(&problem->shape) * sizeof(float) + pass_bytes(&problem->shape, 1);
}

/* At a rate of 0.02, children have the rates of the configurations themselves. */
Configurations local_search_configurations(const Settings *settings, const Problem *problem)
{
    Configurations list =
        configurations_by_method(problem, FIXED_SHAPE, &settings->method, RULE_SGD);
    if (list.each[list.count - 1].lbfgs && trainable_patterns(problem) > TILE_PATTERNS)
        list.count--;
    for (Configuration *each = list.each; each < list.each + list.count; each++) {
        each->restarts = false;
        each->batch = each->lbfgs || problem->held_back == 0 ? TILE_PATTERNS : LEAST_BATCH;
        each->step.rate *= (float)(settings->rate / 0.02);
        each->hidden_rate *= (float)(settings->rate / 0.02);
    }
    return list;
}

static void learn_noisy(LocalSearch *search, Population *children, const Learning *learning)
{
    const Settings *settings = search->settings;
    const Configuration *configuration = noisy_configuration(settings, learning->turn);
    Training *training = &search->noisy;
    if (search->configuration != configuration) {
        training_free(training);
        *training = training_new(search->configuration = configuration, search->problem);
        training->steps = settings->method.textbook ? training->steps : settings->steps;
    }
    for (int child = 0; child < children->size; child++) {
        population_read(children, child, training->weights);
        training_restart(training, rng_seeded(rng_next(learning->rng)));
        /* Rates vary between children, and selection keeps what the better ones gave. */
        if (!settings->method.textbook)
            training->pace /= (float)(1 << rng_below(learning->rng, 3));
        while (training->taken < settings->steps) {
            int rows = training_step(training);
            search->presentations += rows;
            if (pause_abandons(search->pause, (int64_t)(rows + LANES) * children->weights))
                return;
        }
        population_write(children, child, training->weights);
    }
}

static Step first_step(const LocalSearch *search, const Learning *learning)
{
    const Settings *settings = search->settings;
    if (learning->way == WAY_ESCAPE)
        return escape_step(&settings->method.shape, settings->rate, 1);
    if (learning->way == WAY_SGD)
        return (Step){.rule = RULE_SGD, .rate = (float)settings->rate, .momentum = 0.9F};
    return (Step){.rule = RULE_ADAM, .rate = (float)settings->rate, .momentum = 0.96F};
}

/* Train the learner's weights, and return whether to go on to the next child. */
static bool descend(LocalSearch *search, const Learning *learning)
{
    Learner *learner = &search->learner;
    Sample *sample = learning->sample;
    Pass *pass = &search->pass;
    Step step = first_step(search, learning);
    int steps = search->settings->steps;
    for (Tally tally; step.taken < steps; step.taken++) {
        Batch *batch = &sample->batch;
        pass_run(pass, learner->weights, batch, search->gradient, &tally);
        search->presentations += batch->count;
        if (search->pause->leaving || tally.wrong == 0)
            return false;
        if (learning->way == WAY_ESCAPE)
            escape_emphasise(sample->emphasis, sample->misses, batch->count, pass->tolerance);
        else
            step.scale = 1 / (float)batch->count;
        if (pass->weighs_loss)
            lbfgs_step(&search->lbfgs, learner->weights, search->gradient, &tally);
        else
            learner_step(learner, search->gradient, &step);
    }
    if (pass->weighs_loss && steps > 1)
        COPY(learner->weights, search->lbfgs.lowest, learner->size);
    return true;
}

void local_search_run(LocalSearch *search, Population *children, const Learning *learning)
{
    if (search->settings->configurations.count > 0) {
        learn_noisy(search, children, learning);
        return;
    }
    Pass *pass = &search->pass;
    Sample *sample = learning->sample;
    float *weights = search->learner.weights;
    bool escapes = learning->way == WAY_ESCAPE, goes_on = true;
    pass->margin = learning->margin;
    pass->weighs_loss = learning->way == WAY_LBFGS || learning->way == WAY_POLISH;
    pass->emphasis = escapes ? sample->emphasis : NULL;
    pass->misses = escapes ? sample->misses : NULL;
    if (pass->weighs_loss && !search->lbfgs.lowest)
        search->lbfgs = lbfgs_new(search->learner.size, 1);
    for (int child = 0; goes_on && child < children->size; child++) {
        population_read(children, child, weights);
        CLEAR(weights + children->weights, search->learner.size - children->weights);
        learner_forget(&search->learner);
        lbfgs_forget(&search->lbfgs);
        for (int i = 0; escapes && i < sample->batch.count; i++)
            sample->emphasis[i] = 1;
        goes_on = descend(search, learning);
        population_write(children, child, weights);
    }
}
