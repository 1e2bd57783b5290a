#include "ga/island.h"

#include "backprop/escape.h"
#include "base/memory.h"
#include "ga/breed.h"
#include "ga/fitness.h"
#include "ga/founders.h"

/* A linear controller that has a chance soon shows it. */
enum { LINEAR_PATIENCE = 15 };
/* A run must end soon, so only as many islands as this work allows have a last individual tried. */
#define CLOSING_WORK INT64_C(4000000000)

Island island_new(int number)
{
    return (Island){.number = number, .champion = {.merit = MERIT_WORST}};
}

/* Whether a strategy takes the parents' place altogether. */
static bool has_no_parents(const Settings *settings, const Problem *problem)
{
    return problem->fitness && may_take_strategy(settings, problem);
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
    island->sample = (Sample){problem, &settings->method.shape,
                              .fixed = settings->steps == 0 || settings->method.textbook};
    if (has_no_parents(settings, problem))
        size *= MOST_GROWTH;
    else
        island->parents = population_new(size, offspring->weights);
    if (may_take_strategy(settings, problem))
        island->strategy = strategy_new(offspring->weights, size);
    if (problem->fitness)
        island->children = population_new(size, offspring->weights);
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
    int size = largest_island(settings) * (has_no_parents(settings, problem) ? MOST_GROWTH : 1);
    int weights = shape_weights(&problem->shape);
    return (double)weights * sizeof(float) + population_bytes(size, weights) +
           (may_take_strategy(settings, problem) ? strategy_bytes(weights, size) : 0) +
           (problem->fitness
                ? population_bytes(size, weights)
                : fmax(sample_bytes_at(problem, local_search_sample(settings, problem)),
                       sample_bytes(problem, settings->sample > 0)));
}

static bool can_take_way(const Island *island)
{
    if (island->by_strategy)
        return island->strategy.mean;
    return island->parents.genes && (island->way < WAY_ESCAPE || island->sample.emphasis);
}

static void archive_state(Archive *archive, Island *island, const Offspring *offspring)
{
    enum { STRATEGY = 1, FIRST_WAY = 3 }; /* one number holds either */
    int due = (int)island->due, way = island->by_strategy ? STRATEGY : FIRST_WAY + (int)island->way;
    archive_large(archive, &island->steps, 0, INT64_MAX >> 4);
    cost_archive(archive, &island->cost);
    archive_bool(archive, &island->solved);
    archive_int(archive, &due, DUE_FOUNDERS, DUE_RESTART);
    archive_int(archive, &way, 0, FIRST_WAY + WAY_POLISH);
    archive_bool(archive, &island->linear);
    archive_double(archive, &island->initial_loss);
    island->due = (Due)due;
    island->by_strategy = way == STRATEGY;
    island->way = (Way)MAX(way - FIRST_WAY, WAY_RULE);
    bool on_patterns = !offspring->task->problem->fitness;
    if (on_patterns ? island->steps == 0 && due != DUE_FOUNDERS : due == DUE_SCORES)
        archive_fail(archive, "the island cannot be at this stage");
}

/* Waiting children are not saved, since the same ones are bred again; their losses are. */
void island_archive(Archive *archive, Island *island, Offspring *offspring)
{
    bool furnished = island->champion.net.weights, has_fitness = offspring->task->problem->fitness;
    archive_bool(archive, &furnished);
    if (!furnished)
        return;
    furnish(island, offspring);
    archive_state(archive, island, offspring);
    stall_archive(archive, &island->stall);
    champion_archive(archive, &island->champion);
    archive_tag(archive, "evaluated");
    archive_int(archive, &island->evaluated, 0,
                has_fitness ? island_children(island, offspring) : 0);
    for (int i = 0; i < island->evaluated; i++)
        archive_double(archive, &island->children.tallies[i].loss);
    if (island->steps > 0 && !has_fitness)
        sample_archive(archive, &island->sample);
    if (island->steps > 0 && island->parents.genes)
        population_archive(archive, &island->parents);
    if (island->due != DUE_FOUNDERS && !can_take_way(island))
        archive_fail(archive, "the island's way of learning does not fit the options");
    if (island->by_strategy && island->strategy.mean)
        strategy_archive(archive, &island->strategy);
}

int island_children(const Island *island, const Offspring *offspring)
{
    int growth = island->due == DUE_FOUNDERS ? MOST_GROWTH : 1 << island->cost.restarts / 4 % 3;
    return (island->parents.genes ? 1 : growth) * usual_size(island, offspring->settings);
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
        if (!offspring_score(offspring, parents, &island->sample.batch, island->way))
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

/* Where gradients have failed on this sample, most children get a new hidden unit. */
static void redraw_units(const Island *island, Offspring *offspring, Population *children, Rng *rng)
{
    bool has_failed = isfinite(island->stall.mark);
    for (int i = 0; has_failed && i < children->size; i++)
        if (rng_unit(rng) < 0.8F && !pause_abandons(&offspring->pause, lane_work(children)))
            escape_redraw_unit(&offspring->settings->method.shape, rng,
                               population_genes(children, i), LANES);
}

static void breed_children(Island *island, Offspring *offspring, Population *children,
                           const float *immigrant, Rng *rng)
{
    if (island->by_strategy)
        strategy_breed(&island->strategy, children, rng, &offspring->pause);
    else
        breed(&island->parents, offspring->settings, rng, children, &offspring->pause);
    if (island->way == WAY_ESCAPE)
        redraw_units(island, offspring, children, rng);
    if (immigrant && !offspring->pause.leaving)
        population_set(children, children->size - 1, immigrant);
}

/* The same call gives the same children, as long as the island has not moved on. */
static bool bear_children(Island *island, Offspring *offspring, Population *children,
                          const float *immigrant, Rng *rng)
{
    Pause *pause = &offspring->pause;
    if (island->due == DUE_FOUNDERS && !island->parents.genes)
        founders_aim(island, offspring);
    children->size = island_children(island, offspring);
    if (island->steps == 0) {
        population_touch(&island->parents, pause);
        population_touch(children, pause);
    }
    if (island->due != DUE_FOUNDERS)
        breed_children(island, offspring, children, immigrant, rng);
    else if (island->parents.genes)
        founders_draw(island, offspring, children, rng);
    else
        founders_scatter(island, offspring, children, rng);
    return !pause->leaving;
}

/* An immigrant was not drawn from the strategy, and can teach it only where to go. */
static void adapt_strategy(Island *island, const Offspring *offspring, const Population *children,
                           bool has_immigrant)
{
    if (island->due == DUE_FOUNDERS)
        founders_follow(island, offspring, children);
    else if (!has_immigrant)
        strategy_adapt(&island->strategy, children);
    else if (population_fittest(children) == children->size - 1)
        strategy_move(&island->strategy, children, children->size - 1);
}

void island_begin(Island *island)
{
    population_forget(&island->parents);
    stall_reset(&island->stall);
    island->initial_loss = HUGE_VAL;
    island->due = DUE_NOTHING;
}

static void select_from(Island *island, const Offspring *offspring, const Population *children,
                        bool has_immigrant)
{
    Population *parents = &island->parents;
    if (island->by_strategy)
        adapt_strategy(island, offspring, children, has_immigrant);
    if (island->due == DUE_FOUNDERS)
        island_begin(island);
    if (offspring->settings->method.textbook)
        survive_by_generation(parents, children);
    else
        survive_in_pairs(parents, children);
    const Population *living = parents->genes ? parents : children;
    island->leader = living->tallies[population_fittest(living)];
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

/* The child to validate, or -1. */
static int choose_candidate(const Population *children, const Problem *problem)
{
    if (problem->held_back > 0)
        return population_fittest(children);
    return solving_ends(problem) ? fittest_clean(children) : -1;
}

/* Long steps find the shape of a solution, and L-BFGS the fine weights of one nearly right. */
static void note_exact_fit(Island *island, const Validator *validator, bool was_swept)
{
    if (!was_swept)
        stall_note(&island->stall, island->leader.loss, island->way >= WAY_LBFGS ? 0.1 : 0.02);
    else if (island->sample.picks)
        stall_reset(&island->stall);
    if (island->way >= WAY_ESCAPE && (!was_swept || validator->candidate.merit.wrong < 0.01))
        island->way = was_swept ? WAY_POLISH : WAY_ESCAPE;
}

/* Train and score the children, and validate one. If that is abandoned, the sample is restored. */
static bool try_children(Island *island, Offspring *offspring, Learning *learning, int *candidate)
{
    Population *children = &offspring->children;
    bool done = offspring_train(offspring, children, learning);
    *candidate = choose_candidate(children, offspring->task->problem);
    if (done && *candidate >= 0 && !island->champion.solved)
        done = validate(island, offspring, children, *candidate, learning->rng);
    if (!done && learning->restocked) {
        sample_free(&island->sample);
        island->sample = learning->before;
    } else {
        sample_free(&learning->before);
    }
    return done;
}

static bool live_on_patterns(Island *island, Offspring *offspring, const float *immigrant)
{
    const Problem *problem = offspring->task->problem;
    Population *children = &offspring->children;
    Rng rng = island_stream(island, offspring, DUE_NOTHING);
    if (island->steps == 0)
        sample_draw(&island->sample, local_search_sample(offspring->settings, problem), &rng);
    if (!bear_children(island, offspring, children, immigrant, &rng))
        return false;
    Learning learning = {island->way, &island->sample, &island->champion, island_turn(island),
                         .rng = &rng};
    bool was_sampled = island->sample.picks;
    int candidate;
    if (!try_children(island, offspring, &learning, &candidate))
        return false;
    /* Losses on an earlier sample say nothing. */
    if (learning.restocked)
        population_forget(&island->parents);
    select_from(island, offspring, children, immigrant);
    if (problem->held_back > 0) {
        stall_note(&island->stall, offspring->validator.candidate.merit.error, 0.001);
        /* No sweep restocks a sample of noisy rows, so each generation gets a new one. */
        sample_draw(&island->sample, offspring->settings->sample, &rng);
    } else {
        island->leader = candidate >= 0 ? children->tallies[candidate] : island->leader;
        note_exact_fit(island, &offspring->validator, candidate >= 0 || learning.restocked);
    }
    if (candidate >= 0 && was_sampled)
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
    double loss = island->leader.loss, tries = (double)island->cost.restarts / 2 + 0.5;
    double left = isfinite(problem->goal) ? loss + problem->goal : fabs(loss) / 10;
    double share = island->linear ? 0.06 : 0.03 / MAX(tries, 1);
    if (!isfinite(island->initial_loss))
        island->initial_loss = loss;
    if (loss + share * fmin(fabs(island->initial_loss - loss), left) < island->stall.mark)
        island->stall = (Stall){loss, 0};
    else
        island->stall.idle++;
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
    /* The luckiest of the founders is no mark for their children. */
    bool founders = island->due == DUE_FOUNDERS;
    select_from(island, offspring, children, immigrant);
    if (!founders)
        note_fitness(island, offspring->task->problem);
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
    int patience = offspring->task->patience;
    if (stall_outlasts(&island->stall, island->linear ? MIN(patience, LINEAR_PATIENCE) : patience))
        island->due = DUE_RESTART;
    island->steps++;
    island->solved = island->champion.solved;
    return true;
}

void island_emigrate(const Island *island, float *migrant)
{
    if (island->parents.genes)
        population_get(&island->parents, population_fittest(&island->parents), migrant);
    else
        strategy_get(&island->strategy, migrant);
}

void island_take_start(Island *island, Offspring *offspring)
{
    furnish(island, offspring);
    fitness_evaluate_start(island, offspring);
    island->solved = island->champion.solved;
}

void island_challenge(const Island *island, Offspring *offspring, Champion *best)
{
    if (island->champion.net.weights)
        champion_challenge(best, &island->champion);
    if (island->steps == 0 || offspring->task->problem->fitness ||
        island->number > CLOSING_WORK / validator_hasty_work(&offspring->validator))
        return;
    offspring_propose(offspring, &island->parents, population_fittest(&island->parents));
    validator_challenge(&offspring->validator, best);
}
