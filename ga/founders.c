#include "ga/founders.h"

#include "backprop/escape.h"
#include "backprop/init.h"
#include "base/memory.h"
#include "net/coding.h"

/* Finding the trend cannot be abandoned. */
enum { SURVEY_LIMIT = 1 << 20 };

static const Net *saved_start(const Island *island, const Offspring *offspring)
{
    return island->cost.restarts == 0 ? offspring->task->start : NULL;
}

/*
 * A staircase pays when the targets follow from a count of inputs, which the combined algorithm can
 * see in the trend. The trend is a gradient, so the pure algorithm just takes turns.
 */
static bool tries_staircase(Island *island, Offspring *offspring, float *trend, Rng *rng)
{
    const Method *method = &offspring->settings->method;
    Batch *sample = &island->sample.batch;
    int64_t turn = island_turn(island);
    if (method->starts == STARTS_RANDOM)
        return false;
    bool blindly = method->starts == STARTS_STAIRCASE || turn % 2 == 0;
    if (offspring->settings->steps == 0 || sample->count > SURVEY_LIMIT)
        return blindly;
    bool suits = init_survey(&method->shape, sample, turn > 0, rng, trend);
    offspring->presentations += sample->count;
    if (method->starts == STARTS_STAIRCASE || !offspring->settings->choices.escapes)
        return blindly;
    return suits ? turn % 4 != 3 : turn % 4 == 2;
}

static Way choose_way(const Settings *settings, const Problem *problem, Origin origin)
{
    if (settings->steps == 0 || settings->method.textbook || problem_is_noisy(problem) ||
        !staircase_fits(&settings->method.shape, &problem->patterns))
        return WAY_RULE;
    return origin == ORIGIN_RANDOM && settings->choices.escapes ? WAY_ESCAPE : WAY_LBFGS;
}

/* Whether there is such a founder, and the run is not leaving. */
static bool goes_on(Offspring *offspring, const Population *founders, int founder)
{
    return founder < founders->size && !pause_abandons(&offspring->pause, lane_work(founders));
}

static void draw_noisy(Island *island, Offspring *offspring, Population *children, Rng *rng)
{
    const Problem *problem = offspring->task->problem;
    const Configuration *configuration =
        noisy_configuration(offspring->settings, island_turn(island));
    for (int i = 0; goes_on(offspring, children, i); i++) {
        if (i % LANES == 0)
            configuration_init(configuration, problem, rng, population_genes(children, i), LANES);
        children->origins[i] =
            configuration_aligns(configuration, i % LANES) ? ORIGIN_STAIRCASE : ORIGIN_RANDOM;
    }
}

void founders_draw(Island *island, Offspring *offspring, Population *children, Rng *rng)
{
    const Problem *problem = offspring->task->problem;
    const Method *method = &offspring->settings->method;
    const Shape *shape = &method->shape;
    const Net *saved = saved_start(island, offspring);
    if (offspring->settings->configurations.count > 0 && !saved) {
        draw_noisy(island, offspring, children, rng);
        return;
    }
    float *trend = NEW(float, shape->inputs);
    Origin origin = saved                                            ? ORIGIN_SAVED
                    : tries_staircase(island, offspring, trend, rng) ? ORIGIN_STAIRCASE
                                                                     : ORIGIN_RANDOM;
    island->way = choose_way(offspring->settings, problem, origin);
    island->by_strategy =
        origin == ORIGIN_RANDOM && may_take_strategy(offspring->settings, problem);
    for (int i = 0; goes_on(offspring, children, i); i++) {
        float *genes = population_genes(children, i);
        children->origins[i] = origin;
        if (saved)
            net_to_weights(saved, shape, input_kind(problem), genes, LANES);
        else if (origin == ORIGIN_STAIRCASE)
            init_staircase(shape, &problem->patterns, i % 2 ? NULL : trend, rng, genes, LANES);
        else if (method->textbook)
            init_uniform(shape, rng, genes, LANES);
        else if (island->way == WAY_ESCAPE)
            escape_start(shape, rng, genes, LANES);
        else
            init_scattered(shape, &problem->patterns, rng, genes, LANES);
    }
    free(trend);
}

/* The weights from a hidden unit go to the outputs in turn. */
static ptrdiff_t outgoing(const Shape *shape, int unit)
{
    int fan_in = shape_fan_in(shape), output = unit % shape_width(shape);
    return shape_second_layer(shape) + output * fan_in + fan_in - shape->hidden + unit;
}

/* Later starts look for weights that are much smaller, or much larger. */
static float start_scale(const Island *island, const Offspring *offspring)
{
    static const float scales[] = {1, 0.25F, 4};
    return (float)offspring->settings->mutation * scales[island_turn(island) / 4 % LENGTH(scales)];
}

/* A gentle controller wants small weights and an all-or-nothing one large, so founders try both. */
static float founder_scale(const Island *island, const Offspring *offspring, int founder)
{
    return start_scale(island, offspring) * (float)(1 << founder % 4) / 2;
}

/* The sums of wide layers should vary no more than those of narrow ones. */
static float damped(float scale, int fan_in)
{
    return scale / sqrtf((float)MAX(fan_in, 8) / 8);
}

static void set_steps(Strategy *strategy, const Shape *shape, float scale)
{
    float in = damped(scale, shape->inputs), out = damped(0.6F * scale, shape->hidden);
    for (int i = 0; i < strategy->weights; i++)
        strategy->steps[i] = i < shape_second_layer(shape) ? in : out;
}

/* Each output has one hidden unit, with no biases, and only that unit's inputs are weighed. */
static void aim_linear(Strategy *strategy, const Shape *shape, float scale)
{
    CLEAR(strategy->mean, 2 * strategy->length);
    for (int j = 0; j < shape->outputs; j++) {
        strategy->mean[outgoing(shape, j)] = 4;
        for (int i = 1; i <= shape->inputs; i++)
            strategy->steps[j * (shape->inputs + 1) + i] = 0.5F * scale;
    }
}

static void draw_founder(const Shape *shape, float scale, Rng *rng, float *genes)
{
    float in = damped(0.9F * scale, shape->inputs), out = damped(scale, shape->hidden);
    for (ptrdiff_t i = 0; i < shape_weights(shape); i++) {
        bool is_output = i >= shape_second_layer(shape) && i < shape_attractors(shape);
        genes[i * LANES] = is_output ? 0 : in * rng_normal(rng);
    }
    for (int j = 0; j < shape->hidden; j++)
        genes[outgoing(shape, j) * LANES] = rng_below(rng, 2) ? out : -out;
}

void founders_scatter(Island *island, Offspring *offspring, Population *children, Rng *rng)
{
    for (int i = 0; goes_on(offspring, children, i); i++) {
        draw_founder(&offspring->settings->method.shape, founder_scale(island, offspring, i), rng,
                     population_genes(children, i));
        children->origins[i] = ORIGIN_RANDOM;
    }
}

void founders_follow(Island *island, const Offspring *offspring, const Population *founders)
{
    Strategy *strategy = &island->strategy;
    int fittest = population_fittest(founders);
    if (offspring->task->problem->fitness)
        set_steps(strategy, &offspring->settings->method.shape,
                  founder_scale(island, offspring, fittest));
    else
        for (int i = 0; i < strategy->weights; i++)
            strategy->steps[i] = (float)offspring->settings->mutation / 6;
    strategy_move(strategy, founders, fittest);
    strategy_begin(strategy);
}

void founders_aim(Island *island, const Offspring *offspring)
{
    const Shape *shape = &offspring->settings->method.shape;
    const Net *saved = saved_start(island, offspring);
    Strategy *strategy = &island->strategy;
    int64_t turn = island_turn(island);
    /* Only a unit that is odd about 0 can pass a signal on as it is. */
    bool can_be_linear = shape->activation == HIDDEN_CENTRED && shape->hidden >= shape->outputs;
    island->by_strategy = true;
    island->linear =
        can_be_linear && !saved && offspring->task->patience > 0 && (turn == 0 || turn % 4 == 2);
    if (island->linear) {
        aim_linear(strategy, shape, start_scale(island, offspring));
    } else if (saved) {
        net_to_weights(saved, shape, INPUT_ROWS, strategy->mean, 1);
        scaling_unfold(offspring->factors, shape, strategy->mean);
        set_steps(strategy, shape, start_scale(island, offspring) / 8);
    } else {
        return;
    }
    strategy->origin = saved ? ORIGIN_SAVED : ORIGIN_RANDOM;
    strategy_begin(strategy);
    island_begin(island);
}
