/* The defaults of the genetic algorithm's options. None depends on the number of ranks. */
#include "ga/settings.h"

#include "backprop/escape.h"
#include "backprop/init.h"
#include "base/fail.h"
#include "ga/offspring.h"

enum { USUAL_ISLANDS = 8, STRATEGY_SIZE = 12 };
/* In weights times patterns. */
enum { AMPLE_INTERVAL = 1 << 28, WORK_A_HOP = 1 << 25 };

#define SET_DEFAULT(setting, value) ((setting) = (setting) < 0 ? (value) : (setting))

/* Plain adam, which is for networks that are not dense, gains from long descents. */
static int usual_steps(const Method *method, const Problem *problem, bool dense)
{
    if (problem->fitness || method->textbook)
        return 0;
    if (problem_is_noisy(problem))
        return problem->shape.head == HEAD_ATTRACTOR ? 96 : 24;
    return dense ? 96 : 2000;
}

static void refuse_what_needs_patterns(const Settings *settings, const char *name)
{
    if (settings->steps > 0 || settings->sample > 0)
        fail("%s has a fitness and no patterns, so it cannot take -%c", name,
             settings->steps > 0 ? 'b' : 'x');
    if (settings->method.starts == STARTS_STAIRCASE)
        fail("%s has a fitness and no patterns, so it cannot take start=staircase", name);
    if (settings->crossover > 0 && settings->method.automatic)
        fail("-c: with a fitness, only -a textbook has crossover");
}

static void settle_method(Settings *settings, const Problem *problem)
{
    static const char *const names[] = {"auto", "textbook", NULL};
    Method *method = &settings->method;
    method_settle(method, names, problem);
    if (problem->fitness) {
        refuse_what_needs_patterns(settings, problem->name);
        method->starts = STARTS_RANDOM;
    }
    bool dense = staircase_fits(&method->shape, &problem->patterns);
    SET_DEFAULT(settings->steps, usual_steps(method, problem, dense));
    /* The margin suits L-BFGS, the escapes and pure evolution, but not adam. */
    if (method->any_loss && method->loss == LOSS_MARGIN &&
        (problem->held_back > 0 || (settings->steps > 0 && !dense)))
        method->loss = LOSS_ENTROPY;
}

static void settle_sample(Settings *settings, const Problem *problem)
{
    if (problem->fitness || settings->method.textbook)
        SET_DEFAULT(settings->sample, 0);
    if (problem->held_back > 0)
        SET_DEFAULT(settings->sample, 256);
    /* Two patterns a weight about pin a network down. */
    int size = LANES * DIVIDE_UP(MAX(2 * shape_weights(&problem->shape), 64), LANES);
    SET_DEFAULT(settings->sample, size <= trainable_patterns(problem) / 3 ? size : 0);
    if (settings->sample >= trainable_patterns(problem))
        settings->sample = 0;
}

/* Whether the sweep that proves a solution is likely to outlast the search, on so many islands. */
static bool sweeps_dominate(Settings settings, const Problem *problem, int islands)
{
    double sweep = (double)problem->patterns.count * shape_weights(&problem->shape);
    settings.population = MAX(settings.population / islands, LANES);
    settings.islands = 1;
    return settings.sample > 0 && problem->held_back == 0 && settings.steps > 0 &&
           sweep > 16.0 * islands * offspring_work(&settings, problem);
}

static void settle_sizes(Settings *settings, const Problem *problem)
{
    bool textbook = settings->method.textbook, strategy = problem->fitness && !textbook;
    if (problem->fitness || textbook || sweeps_dominate(*settings, problem, 1))
        SET_DEFAULT(settings->islands, 1);
    SET_DEFAULT(settings->islands, settings->population < 0
                                       ? USUAL_ISLANDS
                                       : CLAMP(settings->population / LANES, 1, USUAL_ISLANDS));
    if (textbook)
        SET_DEFAULT(settings->population, LANES * MAX(settings->islands, USUAL_ISLANDS));
    SET_DEFAULT(settings->population, (strategy ? STRATEGY_SIZE : LANES) * settings->islands);
    if (settings->population < 2 * settings->islands)
        fail("-p %d is too few for -i %d: each island needs two individuals", settings->population,
             settings->islands);
    int64_t island = (int64_t)largest_island(settings) + LANES;
    if (island * shape_weights(&problem->shape) > INT32_MAX)
        fail("-p %d needs too much memory: an island may hold %d weights; lower -p or raise -i",
             settings->population, INT32_MAX);
    settings->replicated =
        problem->fitness || sweeps_dominate(*settings, problem, settings->islands);
}

/*
 * One process runs its islands in turn, so long intervals let the first solve a problem before the
 * others have cost anything. On many ranks an interval must also outlast the merging of its
 * records, whose hops grow as log2 islands.
 */
static int usual_interval(const Settings *settings, const Problem *problem)
{
    if (problem->fitness)
        return 16;
    double work = offspring_work(settings, problem);
    int longest = settings->steps == 0 ? 128 : problem->noisy ? 8 : 32;
    /* To stock a sample takes many generations, most of them short. */
    bool stocks = settings->steps > 0 && settings->sample > 0;
    int usual = stocks ? longest : (int)CLAMP(AMPLE_INTERVAL / work, 8, longest);
    if (settings->islands <= USUAL_ISLANDS)
        return usual;
    return (int)CLAMP(ceil(WORK_A_HOP * bits_for(settings->islands) / work), usual, INTERVAL_LIMIT);
}

static double usual_rate(const Settings *settings, const Problem *problem)
{
    bool gentle = problem->shape.activation != HIDDEN_SIGMOID || problem->shape.head == HEAD_LINEAR;
    if (settings->method.textbook)
        return gentle ? 0.05 : 1;
    if (local_search_escapes(settings, problem))
        return escape_rate(&problem->shape);
    return gentle || problem->noisy ? 0.03 : 0.3;
}

static int usual_patience(const Settings *settings, const Problem *problem)
{
    if (settings->method.textbook)
        return 0;
    if (problem->fitness)
        return 25 + (int)(2 * sqrt(shape_weights(&problem->shape)));
    if (settings->steps == 0)
        return 30;
    return problem->held_back ? CLAMP(288 / settings->steps, 4, 12) : 4;
}

static Choices usual_choices(const Settings *settings, const Problem *problem)
{
    bool textbook = settings->method.textbook, escapes = local_search_escapes(settings, problem);
    return (Choices){.method = settings->method,
                     .rule = textbook ? RULE_SGD : RULE_ADAM,
                     .rate = settings->rate,
                     .momentum = textbook  ? 0.9
                                 : escapes ? ESCAPE_MOMENTUM
                                           : 0.96,
                     .varies = !textbook,
                     .escapes = escapes};
}

void settings_settle(Settings *settings, Task *task)
{
    const Problem *problem = task->problem;
    settle_method(settings, problem);
    settle_sample(settings, problem);
    settle_sizes(settings, problem);
    bool textbook = settings->method.textbook, pure = settings->steps == 0;
    SET_DEFAULT(settings->crossover, textbook ? 0.9 : problem->fitness ? 0 : 0.2);
    SET_DEFAULT(settings->mutation, textbook || problem->fitness ? 1 : pure ? 3 : 0.5);
    SET_DEFAULT(settings->interval, usual_interval(settings, problem));
    SET_DEFAULT(settings->rate, usual_rate(settings, problem));
    SET_DEFAULT(task->patience, usual_patience(settings, problem));
    settings->choices = usual_choices(settings, problem);
    if (problem_is_noisy(problem) && !problem->fitness)
        settings->configurations = local_search_configurations(settings, problem);
}
