#include "ga/local_search.h"

#include "backprop/escape.h"
#include "base/memory.h"

enum { EMPHASIS_LIMIT = 1 << 20 };
/* Sweeps can prolong a child's learning to so many times -b steps. */
enum { MOST_PROLONGED = 16 };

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

LocalSearch local_search_new(const Settings *settings, const Task *task, Validator *validator)
{
    return (LocalSearch){settings, validator, validator->pause,
                         .attempt = attempt_new(&settings->choices, task, validator->pause)};
}

void local_search_free(LocalSearch *search)
{
    attempt_free(&search->attempt);
    training_free(&search->noisy);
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
        *training =
            training_new(search->configuration = configuration, search->attempt.task->problem);
        training->steps = settings->method.textbook ? training->steps : settings->steps;
        pause_within(search->pause, &training->pass);
    }
    for (int child = 0; child < children->size; child++) {
        population_read(children, child, training->weights);
        training_restart(training, rng_seeded(rng_next(learning->rng)));
        /* Rates vary between children, and selection keeps what the better ones gave. */
        if (!settings->method.textbook)
            training->pace /= (float)(1 << rng_below(learning->rng, 3));
        while (training->taken < settings->steps) {
            search->presentations += training_step(training);
            if (pause_abandons(search->pause, (int64_t)LANES * children->weights))
                return;
        }
        population_write(children, child, training->weights);
    }
}

/* Sweep a child that gets the sample right, and return whether that found it more to learn. */
static bool restock(LocalSearch *search, Learning *learning)
{
    Attempt *attempt = &search->attempt;
    Validator *validator = search->validator;
    if (!attempt->sample.picks || attempt->sample.fixed)
        return false;
    validator_receive(validator, attempt->learner.weights, 1, attempt->origin);
    if (!validator_weigh(validator, learning->champion, NULL, &attempt->rng) ||
        validator->found_count == 0)
        return false;
    if (!learning->restocked)
        learning->before = sample_copy(&attempt->sample, attempt->sample.batch.count);
    learning->restocked = true;
    attempt_admit(attempt, validator);
    return true;
}

/* Train one child, and return whether to go on to the next. */
static bool descend(LocalSearch *search, Learning *learning)
{
    Attempt *attempt = &search->attempt;
    int steps = search->settings->steps;
    attempt_take_way(attempt, learning->way);
    for (int i = 0; learning->way == WAY_ESCAPE && i < attempt->sample.batch.count; i++)
        attempt->sample.emphasis[i] = 1;
    for (int taken = 0, end = steps; taken < end; taken++) {
        Tally tally = attempt_present(attempt);
        search->presentations += attempt->sample.batch.count;
        if (search->pause->leaving)
            return false;
        if (tally.wrong > 0)
            attempt_update(attempt, &tally);
        else if (taken < (MOST_PROLONGED - 1) * steps && restock(search, learning))
            end = taken + 1 + steps;
        else
            return false;
    }
    if (steps > 1)
        attempt_take_back(attempt);
    return true;
}

void local_search_run(LocalSearch *search, Population *children, Learning *learning)
{
    if (search->settings->configurations.count > 0) {
        learn_noisy(search, children, learning);
        return;
    }
    Attempt *attempt = &search->attempt;
    float *weights = attempt->learner.weights;
    attempt->sample = *learning->sample;
    attempt->rng = *learning->rng;
    for (int child = 0, goes_on = true; goes_on && child < children->size; child++) {
        if (pause_abandons(search->pause, lane_work(children)))
            break;
        population_read(children, child, weights);
        CLEAR(weights + children->weights, attempt->learner.size - children->weights);
        attempt->origin = children->origins[child];
        goes_on = descend(search, learning);
        population_write(children, child, weights);
    }
    *learning->rng = attempt->rng;
    *learning->sample = attempt->sample;
    attempt->sample = (Sample){0};
}
