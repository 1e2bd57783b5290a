#include "ga/island.h"

#include "backprop/escape.h"
#include "base/memory.h"
#include "ga/breed.h"
#include "ga/fitness.h"
#include "ga/founders.h"

/* A linear controller that has a chance soon shows it. */
enum { LINEAR_PATIENCE = 12 };

Island island_new(int number)
{
    return (Island){.number = number, .champion = {.merit = MERIT_WORST}};
}

static bool has_strategy(const Settings *settings, const Problem *problem)
{
    return problem->fitness && !settings->method.textbook;
}

static int usual_size(const Island *island, const Settings *settings)
{
    return settings->population / settings->islands +
           (island->number < settings->population % settings->islands);
}

static void furnish(Island *island, const Offspring *offspring)
{
    const Settings *settings = offspring->settings;
    const Problem *problem = offspring->task->problem;
    int size = usual_size(island, settings);
    if (island->champion.net.weights)
        return;
    island->champion = champion_new(&problem->shape);
    if (has_strategy(settings, problem)) {
        size *= MOST_GROWTH;
        island->strategy = strategy_new(offspring->weights, size);
    } else {
        island->parents = population_new(size, offspring->weights);
    }
    if (problem->fitness)
        island->children = population_new(size, offspring->weights);
    else
        island->sample = (Sample){problem, &settings->method.shape,
                                  .fixed = !settings->steps || settings->method.textbook};
}

void island_free(Island *island)
{
    net_free(&island->champion.net);
    population_free(&island->parents);
    sample_free(&island->sample);
    population_free(&island->children);
    strategy_free(&island->strategy);
}

double island_bytes(const Settings *settings, const Problem *problem)
{
    int size = largest_island(settings), weights = shape_weights(&problem->shape);
    double champion = (double)weights * sizeof(float), parents = population_bytes(size, weights);
    if (has_strategy(settings, problem))
        return champion + MOST_GROWTH * parents + strategy_bytes(weights, MOST_GROWTH * size);
    return champion + parents +
           (problem->fitness ? parents : workset_bytes(problem, settings->sample));
}

/* Waiting children are not saved, since the same ones are bred again; their losses are. */
void island_archive(Archive *archive, Island *island, Offspring *offspring)
{
    bool furnished = island->champion.net.weights;
    int due = (int)island->due, way = (int)island->way;
    archive_bool(archive, &furnished);
    if (!furnished)
        return;
    furnish(island, offspring);
    archive_large(archive, &island->steps, 0, INT64_MAX / 2);
    cost_archive(archive, &island->cost);
    archive_bool(archive, &island->solved);
    archive_int(archive, &due, DUE_FOUNDERS, DUE_RESTART);
    archive_int(archive, &way, WAY_NONE, offspring->settings->steps > 0 ? WAY_POLISH : WAY_NONE);
    island->due = (Due)due;
    island->way = (Way)way;
    stall_archive(archive, &island->stall);
    champion_archive(archive, &island->champion);
    archive_tag(archive, "evaluated");
    archive_int(archive, &island->evaluated, 0,
                island->children.genes ? island_children(island, offspring) : 0);
    for (int i = 0; i < island->evaluated; i++)
        archive_double(archive, &island->children.tallies[i].loss);
    if (island->strategy.mean) {
        archive_bool(archive, &island->linear);
        archive_double(archive, &island->initial_loss);
        strategy_archive(archive, &island->strategy);
    } else if (island->steps > 0) {
        if (!offspring->task->problem->fitness)
            sample_archive(archive, &island->sample);
        population_archive(archive, &island->parents);
    }
}

int island_children(const Island *island, const Offspring *offspring)
{
    int growth = island->strategy.mean ? 1 << island->cost.restarts / 2 % 3 : 1;
    return growth * usual_size(island, offspring->settings);
}

Rng island_stream(const Island *island, const Offspring *offspring, Due part)
{
    Rng own = rng_branch(rng_seeded(offspring->task->seed), (uint64_t)island->number);
    return rng_branch(own, 4 * (uint64_t)island->steps + part);
}

static bool validate(Island *island, Offspring *offspring, const Population *population,
                     int individual, Rng *rng)
{
    offspring_propose(offspring, population, individual);
    offspring->unfinished =
        !validator_weigh(&offspring->validator, &island->champion, &island->sample, rng);
    return !offspring->unfinished;
}

static bool catch_up(Island *island, Offspring *offspring)
{
    Population *parents = &island->parents;
    Rng rng = island_stream(island, offspring, DUE_RESTART);
    if (island->due == DUE_SCORES) {
        if (!offspring_score(offspring, parents, &island->sample.set.batch, island->way))
            return false;
        island->due = DUE_NOTHING;
    } else if (island->due == DUE_RESTART) {
        if (!offspring->task->problem->fitness &&
            !validate(island, offspring, parents, population_fittest(parents), &rng))
            return false;
        island->cost.restarts++;
        island->due = DUE_FOUNDERS;
    }
    island->cost.presentations += offspring_take_presentations(offspring);
    return true;
}

/* The same call gives the same children, as long as the island has not moved on. */
static bool bear_children(Island *island, Offspring *offspring, Population *children,
                          const float *immigrant, Rng *rng)
{
    children->size = island_children(island, offspring);
    if (island->strategy.mean) {
        if (island->due == DUE_FOUNDERS)
            founders_aim(island, offspring);
        strategy_breed(&island->strategy, children, rng);
    } else if (island->due == DUE_FOUNDERS) {
        return founders_draw(island, offspring, children, rng);
    } else {
        breed(&island->parents, offspring->settings, rng, children);
        /* The mark is of a generation that failed on this sample. */
        bool stuck = island->way == WAY_ESCAPE && isfinite(island->stall.mark);
        for (int i = 0; stuck && i < children->size; i++)
            if (rng_unit(rng) < 0.8F)
                escape_redraw_unit(&offspring->settings->method.shape, rng,
                                   population_genes(children, i), LANES);
    }
    if (immigrant)
        population_set(children, children->size - 1, immigrant);
    return true;
}

static void choose_survivors(Island *island, const Offspring *offspring, const Population *children)
{
    Population *parents = &island->parents;
    if (island->due == DUE_FOUNDERS) {
        for (int i = 0; i < population_packs(parents) * LANES; i++)
            parents->tallies[i].loss = NAN;
        stall_reset(&island->stall);
        island->due = DUE_NOTHING;
    }
    (offspring->settings->method.textbook ? survive_by_generation : survive_in_pairs)(parents,
                                                                                      children);
    island->leader = parents->tallies[population_fittest(parents)];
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

static bool live_on_patterns(Island *island, Offspring *offspring, const float *immigrant)
{
    const Problem *problem = offspring->task->problem;
    Population *children = &offspring->children;
    Rng rng = island_stream(island, offspring, DUE_NOTHING);
    if (island->steps == 0)
        sample_draw(&island->sample, local_search_sample(offspring->settings, problem), &rng);
    if (!bear_children(island, offspring, children, immigrant, &rng) ||
        !offspring_train(offspring, children,
                         (Learning){island->way, 0, &island->sample, island_turn(island), &rng}))
        return false;
    int candidate = problem->held_back > 0  ? population_fittest(children)
                    : solving_ends(problem) ? fittest_clean(children)
                                            : -1;
    if (candidate >= 0 && !validate(island, offspring, children, candidate, &rng))
        return false;
    choose_survivors(island, offspring, children);
    if (problem->held_back > 0) {
        stall_note(&island->stall, offspring->validator.candidate.merit.error, 0.001);
        /* No sweep restocks a sample of noisy rows, so each generation gets a new one. */
        workset_draw(&island->sample.set, trainable_patterns(problem), &rng);
    } else if (candidate < 0) {
        stall_note(&island->stall, island->leader.loss, island->way >= WAY_LBFGS ? 0.1 : 0.02);
        island->way = island->way == WAY_POLISH ? WAY_ESCAPE : island->way;
    } else {
        island->leader = children->tallies[candidate];
        if (island->way == WAY_ESCAPE && offspring->validator.candidate.merit.wrong < 0.01)
            island->way = WAY_POLISH;
        if (island->sample.set.picks)
            stall_reset(&island->stall);
    }
    if (candidate >= 0 && island->sample.set.picks)
        island->due = DUE_SCORES;
    if (island->champion.solved)
        island->leader = (Tally){-INFINITY, island->leader.error, 0};
    island->cost.presentations += offspring_take_presentations(offspring);
    return true;
}

/*
 * A fitness has no scale of its own. So progress is a share of what has been gained since the
 * restart, or of what the goal still asks if that is less. Later restarts settle for less.
 */
static void note_fitness(Island *island, const Problem *problem)
{
    double loss = island->leader.loss, patience = (double)island->cost.restarts + 1;
    double left = isfinite(problem->goal) ? loss + problem->goal : fabs(loss) / 10;
    double share = island->linear ? 0.06 : 0.03 / patience;
    if (!isfinite(island->initial_loss))
        island->initial_loss = loss;
    if (loss + share * fmin(fabs(island->initial_loss - loss), left) < island->stall.mark)
        island->stall = (Stall){loss, 0};
    else
        island->stall.idle++;
}

/* An immigrant was not drawn from the strategy, and can teach it only where to go. */
static void adapt_strategy(Island *island, const Population *children, const float *immigrant)
{
    if (!immigrant)
        strategy_adapt(&island->strategy, children);
    else if (population_fittest(children) == children->size - 1)
        COPY(island->strategy.mean, immigrant, children->weights);
}

static bool live_on_fitness(Island *island, Offspring *offspring, const float *immigrant)
{
    Population *children = &island->children;
    if (!island->born) {
        Rng rng = island_stream(island, offspring, DUE_NOTHING);
        if (!bear_children(island, offspring, children, immigrant, &rng))
            return false;
        island->born = true;
    }
    if (island_waits(island))
        return false;
    for (int i = island->evaluated; i < children->size; i++)
        children->tallies[i].loss = INFINITY;
    island->born = false;
    island->evaluated = 0;
    if (island->strategy.mean) {
        adapt_strategy(island, children, immigrant);
        island->leader = children->tallies[population_fittest(children)];
    } else {
        choose_survivors(island, offspring, children);
    }
    note_fitness(island, offspring->task->problem);
    if (island->linear && stall_outlasts(&island->stall, LINEAR_PATIENCE))
        island->due = DUE_FOUNDERS;
    return true;
}

bool island_advance(Island *island, Offspring *offspring, const float *immigrant)
{
    furnish(island, offspring);
    offspring_take_presentations(offspring);
    if (!catch_up(island, offspring) ||
        !(offspring->task->problem->fitness ? live_on_fitness : live_on_patterns)(island, offspring,
                                                                                  immigrant))
        return false;
    if (!island->linear && stall_outlasts(&island->stall, offspring->task->patience))
        island->due = DUE_RESTART;
    island->steps++;
    island->solved = island->champion.solved;
    return true;
}

void island_emigrate(const Island *island, float *migrant)
{
    const Strategy *strategy = &island->strategy;
    if (strategy->mean)
        COPY(migrant, strategy->mean, strategy->weights);
    else
        population_get(&island->parents, population_fittest(&island->parents), migrant);
}

void island_take_start(Island *island, Offspring *offspring)
{
    furnish(island, offspring);
    fitness_evaluate_start(island, offspring->task);
    island->solved = island->champion.solved;
}

void island_challenge(const Island *island, Offspring *offspring, Champion *best)
{
    if (island->champion.net.weights)
        champion_challenge(best, &island->champion);
    if (island->steps == 0 || offspring->task->problem->fitness)
        return;
    offspring_propose(offspring, &island->parents, population_fittest(&island->parents));
    validator_challenge(&offspring->validator, best);
}
