#include "ga/island.h"

#include "backprop/init.h"
#include "backprop/recipe.h"
#include "base/memory.h"
#include "ga/breed.h"
#include "net/coding.h"

#include <math.h>

Island island_new(int number)
{
    return (Island){.number = number, .champion = {.merit = MERIT_WORST}};
}

static void furnish(Island *island, const Offspring *offspring)
{
    const Settings *settings = offspring->settings;
    const Problem *problem = offspring->task->problem;
    int size = settings->population / settings->islands +
               (island->number < settings->population % settings->islands);
    island->population = population_new(size, offspring->children.weights);
    island->sample = workset_new(problem, &offspring->shape, settings->sample);
    island->champion = champion_new(&problem->shape);
}

void island_free(Island *island)
{
    population_free(&island->population);
    workset_free(&island->sample);
    net_free(&island->champion.net);
}

double island_bytes(const Settings *settings, const Problem *problem)
{
    int places = largest_island(settings) + LANES;
    return places * ((double)shape_weights(&problem->shape) * sizeof(float) + sizeof(Tally)) +
           workset_bytes(problem, settings->sample);
}

void island_archive(Archive *archive, Island *island, Offspring *offspring)
{
    progress_archive(archive, &island->progress);
    if (island->progress.steps == 0)
        return;
    if (archive->reading)
        furnish(island, offspring);
    archive_bool(archive, &island->settled);
    stall_archive(archive, &island->stall);
    champion_archive(archive, &island->champion);
    workset_archive(archive, &island->sample);
    population_archive(archive, &island->population);
}

/* Ways to start take turns, among neighbours and among an island's own starts. */
static int64_t turn_of(const Island *island)
{
    return island->number + island->progress.restarts +
           (!island->settled && island->progress.steps > 0);
}

/* The trend is a gradient, which the pure algorithm must do without. */
static void draw_founders(Island *island, Offspring *offspring, Rng *rng)
{
    const Task *task = offspring->task;
    const Patterns *patterns = &task->problem->patterns;
    const Shape *shape = &offspring->shape;
    bool stairs =
        staircase_fits(shape, patterns) && !task->problem->held_back && turn_of(island) % 2 == 0;
    bool trend = stairs && offspring->settings->lessons > 0;
    if (trend) {
        init_find_trend(shape, &island->sample.batch, offspring->trend);
        offspring->presentations += island->sample.batch.count;
    }
    for (int i = 0; i < population_litters(&offspring->children) * LANES; i++) {
        float *genes = population_genes(&offspring->children, i);
        if (task->start && island->progress.steps == 0)
            net_to_training(task->start, patterns->input, genes, LANES);
        else if (stairs)
            init_staircase(shape, patterns, trend && i % 2 ? offspring->trend : NULL, rng, genes,
                           LANES);
        else
            init_scattered(shape, patterns, rng, genes, LANES);
    }
}

static void measure_parents(Island *island, Offspring *offspring)
{
    for (int litter = 0; island->settled && litter < population_litters(&island->population);
         litter++)
        offspring_measure(offspring, &island->population, litter, &island->sample);
}

/* Everything that can be abandoned, since it changes nothing but the nursery. */
static bool bear_children(Island *island, Offspring *offspring, const float *immigrant, Rng *rng)
{
    Population *children = &offspring->children;
    children->size = island->population.size;
    offspring->noise = noise_for(offspring->task->problem, turn_of(island));
    if (!island->settled)
        draw_founders(island, offspring, rng);
    for (int litter = 0; island->settled && litter < population_litters(children); litter++)
        breed(&island->population, &offspring->shape, offspring->settings, rng,
              population_genes(children, litter * LANES));
    if (island->settled && immigrant)
        population_set(children, population_weakest(&island->population), immigrant);
    for (int litter = 0; litter < population_litters(children); litter++)
        if (!offspring_raise(offspring, litter, &island->sample, rng))
            return false;
    return true;
}

static double submit(Island *island, Offspring *offspring, const float *genes, Rng *rng)
{
    validator_receive(&offspring->validator, genes, LANES, ORIGIN_RANDOM);
    validator_weigh(&offspring->validator, &island->champion, &island->sample, rng);
    return offspring->validator.candidate.merit.error;
}

static const float *fittest_genes(const Island *island)
{
    return population_genes(&island->population, population_fittest(&island->population));
}

/* The fittest child that gets the whole sample right, or -1. */
static int fittest_clean(const Population *children)
{
    int clean = -1;
    for (int i = 0; i < children->size; i++)
        if (children->tallies[i].wrong == 0 &&
            (clean < 0 || children->tallies[i].loss < children->tallies[clean].loss))
            clean = i;
    return clean;
}

static void review(Island *island, Offspring *offspring, Rng *rng)
{
    const Problem *problem = offspring->task->problem;
    Population *population = &island->population;
    island->leader = population->tallies[population_fittest(population)];
    int clean = solving_ends(problem) ? fittest_clean(&offspring->children) : -1;
    if (problem->held_back > 0) {
        stall_note(&island->stall, submit(island, offspring, fittest_genes(island), rng), 0.001);
        /* No sweep restocks a sample of noisy rows, so each generation gets a new one. */
        workset_draw(&island->sample, trainable_patterns(problem), rng);
        if (island->sample.picks)
            measure_parents(island, offspring);
    } else if (clean < 0) {
        stall_note(&island->stall, island->leader.loss, offspring->lbfgs.size ? 0.1 : 0.02);
    } else {
        submit(island, offspring, population_genes(&offspring->children, clean), rng);
        island->leader = offspring->children.tallies[clean];
        if (!island->sample.picks || island->champion.solved)
            return;
        measure_parents(island, offspring);
        stall_reset(&island->stall);
    }
}

static void choose_survivors(Island *island, const Population *children)
{
    Population *population = &island->population;
    if (!island->settled) {
        for (int i = 0; i < population_litters(population) * LANES; i++)
            population->tallies[i].loss = NAN;
        stall_reset(&island->stall);
        island->settled = true;
    }
    for (int litter = 0; litter < population_litters(population); litter++)
        supplant(population, children, litter);
}

static void begin_life(Island *island, Offspring *offspring, Rng *rng)
{
    const Task *task = offspring->task;
    if (!island->population.genes)
        furnish(island, offspring);
    workset_draw(&island->sample, trainable_patterns(task->problem), rng);
}

bool island_advance(Island *island, Offspring *offspring, const float *immigrant)
{
    Progress *progress = &island->progress;
    Rng rng = rng_branch(rng_branch(rng_seeded(offspring->task->seed), (uint64_t)island->number),
                         (uint64_t)progress->steps);
    offspring->presentations = offspring->validator.presentations = 0;
    if (progress->steps == 0)
        begin_life(island, offspring, &rng);
    if (!bear_children(island, offspring, immigrant, &rng))
        return false;
    progress->restarts += !island->settled && progress->steps > 0;
    choose_survivors(island, &offspring->children);
    review(island, offspring, &rng);
    if (!island->champion.solved && stall_outlasts(&island->stall, offspring->task->patience)) {
        submit(island, offspring, fittest_genes(island), &rng);
        island->settled = false;
    }
    if (island->champion.solved)
        island->leader = (Tally){-INFINITY, island->leader.error, 0};
    progress->steps++;
    progress->presentations += offspring->presentations + offspring->validator.presentations;
    progress->solved = island->champion.solved;
    return true;
}

void island_challenge(const Island *island, Offspring *offspring, Champion *best)
{
    if (island->progress.steps == 0)
        return;
    champion_challenge(best, &island->champion);
    validator_receive(&offspring->validator, fittest_genes(island), LANES, ORIGIN_RANDOM);
    validator_challenge(&offspring->validator, best);
}
