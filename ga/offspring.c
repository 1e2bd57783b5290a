#include "ga/offspring.h"

#include "base/memory.h"

Offspring *offspring_new(const Settings *settings, const Task *task, Team *ranks)
{
    const Problem *problem = task->problem;
    Offspring *offspring = NEW(Offspring, 1);
    offspring->settings = settings;
    offspring->task = task;
    offspring->weights = shape_weights(&problem->shape);
    offspring->pause =
        (Pause){.ranks = ranks, .replicated = settings->replicated && ranks->size > 1};
    if (problem->fitness) {
        offspring->net = net_new(&problem->shape);
        offspring->factors = NEW(float, problem->shape.inputs);
        for (int i = 0; i < problem->shape.inputs; i++)
            offspring->factors[i] = 1;
        return offspring;
    }
    offspring->children = population_new(largest_island(settings), offspring->weights);
    offspring->pass = method_pass(&settings->method, task->tolerance, LANES);
    offspring->pass.weighs_loss = true;
    pause_within(&offspring->pause, &offspring->pass);
    offspring->margin = offspring->pass.margin;
    offspring->validator =
        validator_new(task, &settings->method.shape, settings->sample, &offspring->pause);
    if (settings->steps > 0) {
        offspring->validator.quota = DIVIDE_UP(offspring->validator.sample_size, 4);
        offspring->search = local_search_new(settings, task, &offspring->validator);
    }
    return offspring;
}

void offspring_free(Offspring *offspring)
{
    net_free(&offspring->net);
    free(offspring->factors);
    population_free(&offspring->children);
    local_search_free(&offspring->search);
    pass_free(&offspring->pass);
    validator_free(&offspring->validator);
    free(offspring);
}

double offspring_bytes(const Settings *settings, const Problem *problem)
{
    int weights = shape_weights(&problem->shape);
    if (problem->fitness)
        return (double)weights * sizeof(float);
    return population_bytes(largest_island(settings), weights) +
           (settings->steps > 0 ? attempt_bytes(&settings->choices, problem) : 0) +
           pass_bytes(&problem->shape, LANES) + validator_bytes(problem);
}

/* Even the smallest pass costs something. */
double offspring_work(const Settings *settings, const Problem *problem)
{
    double scored = scored_patterns(settings, problem) + 16.0;
    double trained = problem->held_back > 0 ? 48 : scored;
    int packs = DIVIDE_UP(largest_island(settings), LANES);
    return packs * LANES * (scored + settings->steps * trained) *
           (shape_weights(&problem->shape) + 16);
}

bool offspring_score(Offspring *offspring, Population *population, Batch *sample, Way way)
{
    Pass *pass = &offspring->pass;
    pass->margin = offspring->margin + way_margin(way);
    for (int first = 0; first < population->size; first += LANES) {
        Tally tallies[LANES];
        const float *genes = population_genes(population, first);
        pass_run(pass, genes, sample, NULL, tallies);
        if (offspring->pause.watch->trace)
            pass_measure(pass, genes, sample, tallies);
        if (offspring->pause.leaving)
            return false;
        COPY(population->tallies + first, tallies, LANES);
    }
    offspring->presentations += (int64_t)population->size * sample->count;
    return true;
}

bool offspring_train(Offspring *offspring, Population *children, Learning *learning)
{
    if (offspring->settings->steps > 0)
        local_search_run(&offspring->search, children, learning);
    if (!offspring->pause.leaving &&
        offspring_score(offspring, children, &learning->sample->batch, learning->way))
        return true;
    offspring_propose(offspring, children, 0);
    offspring->unfinished = true;
    return false;
}

void offspring_propose(Offspring *offspring, const Population *population, int individual)
{
    validator_receive(&offspring->validator, population_genes(population, individual), LANES,
                      population->origins[individual]);
}

int64_t offspring_take_presentations(Offspring *offspring)
{
    int64_t sum = offspring->presentations + offspring->search.presentations +
                  offspring->validator.presentations;
    offspring->presentations = offspring->search.presentations = 0;
    offspring->validator.presentations = 0;
    return sum;
}
