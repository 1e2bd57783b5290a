#include "backprop/validation.h"

#include "backprop/walk.h"
#include "base/memory.h"
#include "net/apply.h"
#include "net/coding.h"

/* In weights times patterns: all of a hasty sweep, and a rank's part of a round of a split one. */
enum { HASTY_WORK = 1 << 27, ROUND_WORK = 1 << 28, ROUND_TILES = 1 << 14 };
/* Rows that are held back choose the network, so a hasty sweep allows them more. */
#define HASTY_HELD_BACK_WORK (INT64_C(1) << 31)

Champion champion_new(const Shape *shape)
{
    return (Champion){.net = net_new(shape), .merit = MERIT_WORST};
}

void champion_challenge(Champion *champion, const Champion *rival)
{
    if (champion->solved || !(rival->solved || merit_beats(rival->merit, champion->merit)))
        return;
    Net net = champion->net;
    COPY(net.weights, rival->net.weights, shape_weights(&net.shape));
    *champion = *rival;
    champion->net = net;
}

void origin_archive(Archive *archive, Origin *origin)
{
    int number = (int)*origin;
    archive_int(archive, &number, ORIGIN_RANDOM, ORIGIN_SAVED);
    *origin = (Origin)number;
}

void champion_archive(Archive *archive, Champion *champion)
{
    archive_tag(archive, "champion");
    archive_double(archive, &champion->merit.wrong);
    archive_double(archive, &champion->merit.error);
    archive_bool(archive, &champion->solved);
    origin_archive(archive, &champion->origin);
    archive_words(archive, champion->net.weights, (size_t)shape_weights(&champion->net.shape));
}

Validator validator_new(const Task *task, const Shape *shape, int sample_size, Pause *pause)
{
    const Problem *problem = task->problem;
    const Shape *plain = &problem->shape;
    Pass pass = pass_new(plain, 1);
    int tile = pass.columns * LANES, room = MIN(tile, problem->patterns.count);
    int sampled = sample_size < trainable_patterns(problem) ? sample_size : 0;
    Validator validator = {.task = task,
                           .shape = *shape,
                           .pause = pause,
                           .sample_size = sampled,
                           .quota = DIVIDE_UP(sampled, 8),
                           /* Finding more is not worth much longer than training on them takes. */
                           .enough = (int64_t)sampled * 32,
                           .candidate = champion_new(plain),
                           .pass = pass,
                           .tile = tile,
                           .sweep = batch_new(&problem->patterns, plain, room),
                           .numbers = NEW(int32_t, room + sampled),
                           .misses = NEW(float, room)};
    validator.found = validator.numbers + room;
    validator.pass.tolerance = tolerance_as_float(task->tolerance);
    if (problem->held_back > 0) {
        validator.held_back = batch_new(&problem->patterns, plain, problem->held_back);
        batch_range(&validator.held_back, trainable_patterns(problem), problem->held_back);
    }
    return validator;
}

void validator_free(Validator *validator)
{
    net_free(&validator->candidate.net);
    pass_free(&validator->pass);
    batch_free(&validator->sweep);
    batch_free(&validator->held_back);
    FREE_ALL(validator->numbers, validator->misses);
}

double validator_bytes(const Problem *problem)
{
    const Shape *shape = &problem->shape;
    return (double)shape_weights(shape) * sizeof(float) + pass_bytes(shape, 1) +
           batch_bytes(&problem->patterns, shape, TILE_PATTERNS) +
           batch_bytes(&problem->patterns, shape, problem->held_back);
}

void validator_receive(Validator *validator, const float *weights, int stride, Origin origin)
{
    validator->candidate.origin = origin;
    net_from_weights(&validator->candidate.net, &validator->shape,
                     validator->task->problem->patterns.input, weights, stride);
}

static Tally present(Validator *validator, Batch *batch, float *misses)
{
    Tally tally;
    validator->pass.misses = misses;
    pass_run(&validator->pass, validator->candidate.net.weights, batch, NULL, &tally);
    return tally;
}

typedef struct {
    Validator *validator;
    Pause *pause;
    int limit; /* on the patterns to reach */
    int reached, wrong;
    double error;
} Sweep;

/* Even the smallest network costs something a pattern. */
static int64_t tile_work(const Validator *validator)
{
    return (int64_t)validator->tile * (shape_weights(&validator->shape) + 16);
}

static bool sweep_goes_on(Sweep *sweep)
{
    return sweep->reached < sweep->limit &&
           !pause_abandons(sweep->pause, tile_work(sweep->validator));
}

static Tally sweep_batch(Sweep *sweep, Batch *batch, float *misses)
{
    Tally tally = present(sweep->validator, batch, misses);
    sweep->reached += batch->count;
    sweep->wrong += tally.wrong;
    sweep->error += tally.error;
    return tally;
}

/* To the end or, if that will do, to the first tile with a wrong pattern. */
static void sweep_in_order(Sweep *sweep, bool to_the_end)
{
    Validator *validator = sweep->validator;
    Batch *batch = &validator->sweep;
    while ((to_the_end || sweep->wrong == 0) && sweep_goes_on(sweep)) {
        batch_range(batch, sweep->reached, MIN(validator->tile, sweep->limit - sweep->reached));
        sweep_batch(sweep, batch, NULL);
    }
}

static Batch *pick_tile(Validator *validator, Walk *walk)
{
    batch_pick(&validator->sweep, validator->numbers,
               walk_span(walk, validator->numbers, validator->tile));
    return &validator->sweep;
}

/* What one rank tells the others of a tile. */
typedef struct {
    double error;
    int64_t right; /* its patterns if none is wrong, else 0 */
} SplitTile;

/*
 * The ranks take turns with the next tiles, and the sweep moves past those before the first that
 * has a wrong pattern, with the sums that one rank would get. Rounds grow with the sweep, so that
 * little is done in vain.
 */
static void split_round(Sweep *sweep, Walk *walk)
{
    Validator *validator = sweep->validator;
    const Team *ranks = sweep->pause->ranks;
    int64_t most = MIN(ranks->size * DIVIDE_UP(ROUND_WORK, tile_work(validator)), ROUND_TILES);
    int count = (int)MIN(walk->counter / validator->tile / 16 + ranks->size, most);
    count = MIN(count, walk_left(walk) / validator->tile);
    SplitTile *tiles = NEW(SplitTile, count + 1);
    for (int i = ranks->rank; i < count; i += ranks->size) {
        Walk own = {walk->count, walk->key, walk->counter + i * validator->tile};
        Tally tally = present(validator, pick_tile(validator, &own), NULL);
        if (tally.wrong > 0)
            break;
        tiles[i] = (SplitTile){tally.error, validator->sweep.count};
    }
    pause_pool(sweep->pause, tiles, (size_t)(count + 1) * sizeof *tiles);
    for (const SplitTile *tile = tiles; tile->right > 0; tile++) {
        sweep->reached += (int)tile->right;
        sweep->error += tile->error;
        walk->counter += validator->tile;
    }
    free(tiles);
    pause_abandons(sweep->pause, count * tile_work(validator));
}

/* Any part of this sweep is a fair estimate of the whole. */
static void sweep_at_random(Sweep *sweep, Rng *rng)
{
    Validator *validator = sweep->validator;
    Walk walk = {trainable_patterns(validator->task->problem), rng_next(rng), 0};
    int quota = validator->quota, found = 0;
    int64_t enough = validator->enough;
    while (found < quota && (found == 0 || sweep->reached < enough) && sweep_goes_on(sweep)) {
        if (sweep->pause->replicated && sweep->reached >= enough)
            split_round(sweep, &walk);
        Batch *batch = pick_tile(validator, &walk);
        Tally tally = sweep_batch(sweep, batch, validator->misses);
        for (int i = 0; tally.wrong > 0 && i < batch->count && found < quota; i++)
            if (!(validator->misses[i] < validator->pass.tolerance))
                validator->found[found++] = validator->numbers[i];
    }
    validator->found_count = found;
}

/* The patterns that the candidate finds easiest make room for those that it got wrong. */
static void restock(Sweep *sweep, Sample *sample, Rng *rng)
{
    Validator *validator = sweep->validator;
    int size = sample->batch.count;
    for (int first = 0; first < size; first += validator->tile) {
        if (pause_abandons(sweep->pause, tile_work(validator)))
            return;
        batch_pick(&validator->sweep, sample->picks + first, MIN(validator->tile, size - first));
        present(validator, &validator->sweep, sample->misses + first);
    }
    validator->presentations += size;
    sample_admit(sample, validator->found, validator->found_count, validator->pass.tolerance, rng);
}

/* They stay packed, so it is the pass that asks. Replicated ranks all take every one. */
static void sweep_all_held_back(Sweep *sweep)
{
    Validator *validator = sweep->validator;
    pause_within(sweep->pause, &validator->pass);
    sweep_batch(sweep, &validator->held_back, NULL);
    validator->pass.abandons = NULL;
}

/* At random, since a table may be sorted. */
static void sweep_some_held_back(Sweep *sweep)
{
    Validator *validator = sweep->validator;
    const Batch *all = &validator->held_back;
    Walk walk = {.count = all->count};
    while (sweep_goes_on(sweep)) {
        int count = walk_take(&walk, validator->numbers, validator->tile);
        for (int i = 0; i < count; i++)
            validator->numbers[i] += all->first;
        batch_pick(&validator->sweep, validator->numbers, count);
        sweep_batch(sweep, &validator->sweep, NULL);
    }
}

static bool weigh(Sweep sweep, int held_back_limit, Champion *champion, Sample *sample, Rng *rng)
{
    Validator *validator = sweep.validator;
    const Problem *problem = validator->task->problem;
    Champion *candidate = &validator->candidate;
    validator->found_count = 0;
    if (!net_is_finite(&candidate->net)) {
        candidate->merit = MERIT_WORST;
        return true;
    }
    Sweep held_back = {validator, sweep.pause, .limit = held_back_limit};
    const Sweep *decisive = problem->held_back > 0 ? &held_back : &sweep;
    if (held_back_limit < problem->held_back) {
        sweep_some_held_back(&held_back);
    } else if (problem->held_back > 0) {
        sweep_all_held_back(&held_back);
        if (held_back.wrong == 0 && solving_ends(problem))
            sweep_in_order(&sweep, false);
    } else if (validator->quota > 0) {
        sweep_at_random(&sweep, rng);
    } else {
        sweep_in_order(&sweep, true);
    }
    validator->presentations += (int64_t)sweep.reached + held_back.reached;
    if (validator->found_count > 0 && sample && sample->picks)
        restock(&sweep, sample, rng);
    if (sweep.pause->leaving)
        return false;
    candidate->merit =
        merit_of_errors(problem, (double)decisive->wrong / decisive->reached,
                        decisive->error / decisive->reached / problem->shape.outputs);
    candidate->solved =
        solving_ends(problem) && sweep.wrong == 0 && sweep.reached == trainable_patterns(problem);
    champion_challenge(champion, candidate);
    return true;
}

bool validator_weigh(Validator *validator, Champion *champion, Sample *sample, Rng *rng)
{
    const Problem *problem = validator->task->problem;
    Sweep sweep = {validator, validator->pause, .limit = trainable_patterns(problem)};
    return weigh(sweep, problem->held_back, champion, sample, rng);
}

/* As many of these patterns as the work allows, in whole tiles. */
static int affordable(const Validator *validator, int patterns, int64_t work)
{
    return (int)MIN(DIVIDE_UP(work, tile_work(validator)) * validator->tile, patterns);
}

static int hasty_patterns(const Validator *validator)
{
    return affordable(validator, trainable_patterns(validator->task->problem), HASTY_WORK);
}

static int hasty_held_back(const Validator *validator)
{
    return affordable(validator, validator->task->problem->held_back, HASTY_HELD_BACK_WORK);
}

int64_t validator_hasty_work(const Validator *validator)
{
    int64_t patterns = (int64_t)hasty_patterns(validator) + hasty_held_back(validator);
    return (patterns + TILE_PATTERNS) * (shape_weights(&validator->shape) + 16);
}

void validator_challenge(Validator *validator, Champion *champion)
{
    Pause never = {0};
    Rng rng = rng_seeded(0);
    int64_t presentations = validator->presentations;
    Sweep sweep = {validator, &never, .limit = hasty_patterns(validator)};
    if (!champion->solved)
        weigh(sweep, hasty_held_back(validator), champion, NULL, &rng);
    validator->presentations = presentations;
}
