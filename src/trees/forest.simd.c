/*
 * The least impurity is the greatest score: the sum over both sides of sum(count^2) / sum(count).
 *
 * A small node is not sorted: each lane takes one threshold and counts the rows at or below it.
 * That costs n^2 / VEC_WIDTH steps with no branch, and serves any node where a column has few
 * levels. The rest are sorted by rank and scanned. Either way every threshold is judged.
 */
#include "trees/gini.h"

#include "base/memory.h"
#include "base/vec_extremes.h"
#include "trees/ranks.h"
#include "trees/trees.h"

#include <math.h>

/* The most thresholds that are judged without sorting. */
enum { UNSORTED_LIMIT = 192 };

/* A vector of thresholds for a column's values in the node. Turns number the columns as drawn. */
typedef struct {
    Vec thresholds;
    const float *values;
    int turn;
} Trial;

typedef struct {
    Gini *gini;
    Vec score, turn, threshold; /* each lane's best */
    Trial trials[GINI_BATCH];
    int waiting, buffer;
} Search;

/* Ties go to the earlier turn and then the lower threshold, whatever the lane. */
INLINE void consider(Search *search, Vec left, Vec left_squares, Vec right_squares, Vec threshold,
                     int turn_number)
{
    const Gini *gini = search->gini;
    Vec right = (float)gini->runs[gini->run_count - 1].weight - left;
    /* With an empty side this is NaN, which passes no comparison. */
    right = vec_select(right > 0, right, vec_all(NAN));
    Vec score = left_squares / left + right_squares / right, turn = vec_all((float)turn_number);
    IntVec earlier =
        (turn < search->turn) | ((turn == search->turn) & (threshold < search->threshold));
    IntVec better = (score > search->score) | ((score == search->score) & earlier);
    search->score = vec_select(better, score, search->score);
    search->turn = vec_select(better, turn, search->turn);
    search->threshold = vec_select(better, threshold, search->threshold);
}

/* Each trial's sums of the amounts of samples first .. end - 1 that go left. */
INLINE void sum_left(const Trial *trials, int size, const float *amounts, int first, int end,
                     Vec *sums)
{
    UNROLLED (t, size)
        sums[t] = vec_all(0);
    for (int i = first; i < end; i++)
        UNROLLED (t, size)
            sums[t] = vec_add_where_within(sums[t], vec_all(amounts[i]),
                                           vec_all(trials[t].values[i]), trials[t].thresholds);
}

INLINE void run_trials_of(Search *search, int size)
{
    const Gini *gini = search->gini;
    const Trial *trials = search->trials;
    Vec left[GINI_BATCH] = {0}, left_squares[GINI_BATCH] = {0}, right_squares[GINI_BATCH] = {0};
    Vec counts[GINI_BATCH];
    if (gini->targets)
        sum_left(trials, size, gini->weights, 0, gini->count, left);
    for (int o = 0; o < gini->targets; o++) {
        sum_left(trials, size, gini->residuals[o], 0, gini->count, counts);
        UNROLLED (t, size)
            right_squares[t] = left_squares[t] += counts[t] * counts[t];
    }
    for (int r = 0, before = 0; !gini->targets && r < gini->run_count;
         before = gini->runs[r++].weight) {
        sum_left(trials, size, gini->weights, r ? gini->runs[r - 1].end : 0, gini->runs[r].end,
                 counts);
        UNROLLED (t, size) {
            Vec others = (float)(gini->runs[r].weight - before) - counts[t];
            left[t] += counts[t];
            left_squares[t] += counts[t] * counts[t];
            right_squares[t] += others * others;
        }
    }
    UNROLLED (t, size)
        consider(search, left[t], left_squares[t], right_squares[t], trials[t].thresholds,
                 trials[t].turn);
}

static void run_trials(Search *search)
{
    if (search->waiting == 1)
        run_trials_of(search, 1);
    else if (search->waiting == 2)
        run_trials_of(search, 2);
    else if (search->waiting == 3)
        run_trials_of(search, 3);
    else if (search->waiting == GINI_BATCH)
        run_trials_of(search, GINI_BATCH);
    search->waiting = 0;
}

INLINE void add_trial(Search *search, const float *values, Vec thresholds, int turn)
{
    search->trials[search->waiting++] = (Trial){thresholds, values, turn};
    if (search->waiting == GINI_BATCH)
        run_trials(search);
}

/* The node's values, padded with the first, in a buffer that no waiting trial uses. */
INLINE const float *gather(Search *search, const GiniColumn *column)
{
    const Gini *gini = search->gini;
    float *values = gini->gathered[search->buffer++ % GINI_BATCH];
#pragma GCC unroll 2
    for (int i = 0; i < gini->count; i++)
        values[i] = column->values[gini->samples[i].row];
    vec_store(values + gini->count, vec_all(values[0]));
    return values;
}

static bool holds_gap(const float *values, int count)
{
    Vec widest = {0};
    for (int i = 0; i < count; i += VEC_WIDTH)
        widest = vec_max(widest, vec_abs(vec_load(values + i)));
    return isinf(vec_greatest(widest));
}

/* Keys of a rank, a class and a weight, in order of rank. */
static const uint64_t *sort_node(const Gini *gini, const GiniColumn *column)
{
    uint64_t *keys = gini->keys[0];
    for (int i = 0; i < gini->count; i++) {
        Draw sample = gini->samples[i];
        keys[i] = (uint64_t)column->ranks[sample.row] << 32 | (uint32_t)sample.weight << 24 |
                  (gini->targets ? (uint32_t)i : sample.label);
    }
    int bits = 32 - __builtin_clz((unsigned)column->level_count - 1);
    return sort_keys(keys, gini->keys[1], gini->count, bits);
}

/* Put the whole node on the right, and return the sum of its squared counts. */
static int64_t start_sweep(const Gini *gini)
{
    int64_t squares = 0;
    for (int r = 0, before = 0; r < gini->run_count; before = gini->runs[r++].weight) {
        int32_t weight = gini->runs[r].weight - before;
        gini->balances[gini->runs[r].label] = (Balance){0, weight};
        squares += (int64_t)weight * weight;
    }
    return squares;
}

/* Move the rows to the left in order. Leave the sums after each level, and count the levels. */
static int sweep(const Gini *gini, const uint64_t *sorted)
{
    int64_t left = 0, left_squares = 0, right_squares = start_sweep(gini);
    Balance *balances = gini->balances;
    Sweep sums = gini->sweep;
    size_t level = 0;
    for (const uint64_t *key = sorted, *last = key + gini->count - 1; key < last; key++) {
        Balance *balance = &balances[*key & 0xffffff];
        int64_t weight = (uint32_t)*key >> 24, moved = 2 * (int64_t)balance->left + weight;
        balance->left += (int32_t)weight;
        left += weight;
        left_squares += weight * moved;
        right_squares += weight * (moved - 2 * (int64_t)balance->whole);
        sums.left[level] = (int32_t)left;
        sums.rank[level] = (int32_t)(*key >> 32);
        sums.left_squares[level] = (float)left_squares;
        sums.right_squares[level] = (float)right_squares;
        level += key[0] >> 32 != key[1] >> 32;
    }
    return (int)level;
}

static int sweep_targets(const Gini *gini, const uint64_t *sorted)
{
    Sweep sums = gini->sweep;
    size_t level = 0;
    for (int o = 0; o < gini->targets; o++) {
        float sum = 0, *squares = o ? sums.right_squares : sums.left_squares;
        int32_t left = 0;
        level = 0;
        for (const uint64_t *key = sorted, *last = key + gini->count - 1; key < last; key++) {
            sum += gini->residuals[o][*key & 0xffffff];
            sums.left[level] = left += (int32_t)((uint32_t)*key >> 24);
            sums.rank[level] = (int32_t)(*key >> 32);
            squares[level] = sum * sum;
            level += key[0] >> 32 != key[1] >> 32;
        }
        for (size_t i = 0; o && i < level; i++)
            sums.left_squares[i] += squares[i];
    }
    COPY(sums.right_squares, sums.left_squares, level);
    return (int)level;
}

/* Thresholds here are ranks, not values. */
static void try_sorted(Search *search, const GiniColumn *column, int turn)
{
    Sweep sums = search->gini->sweep;
    const uint64_t *sorted = sort_node(search->gini, column);
    int levels = (search->gini->targets ? sweep_targets : sweep)(search->gini, sorted);
    vec_store(sums.left_squares + levels, vec_all(NAN));
    for (int i = 0; i < levels; i += VEC_WIDTH)
        consider(search, vec_from_ints(ints_load(sums.left + i)), vec_load(sums.left_squares + i),
                 vec_load(sums.right_squares + i), vec_from_ints(ints_load(sums.rank + i)), turn);
}

INLINE bool needs_sorting(const Gini *gini, const GiniColumn *column)
{
    return !gini->random && MIN(gini->count, column->level_count - 1) > UNSORTED_LIMIT;
}

/* Try every threshold. Returns whether the other view, if there is one, could differ. */
INLINE bool try_all(Search *search, int column_number, int turn)
{
    const Gini *gini = search->gini;
    const GiniColumn *column = &gini->columns[column_number];
    if (column->level_count < 2)
        return false;
    if (needs_sorting(gini, column)) {
        try_sorted(search, column, turn);
        return true;
    }
    const float *values = gather(search, column);
    bool few_levels = column->level_count <= gini->count;
    const float *thresholds = few_levels ? column->levels : values;
    for (int i = 0; i < MIN(column->level_count - 1, gini->count); i += VEC_WIDTH)
        add_trial(search, values, vec_load(thresholds + i), turn);
    return column_number % 2 == 0 && column[1].values && holds_gap(values, gini->count);
}

/* Try one threshold, uniform between the node's extremes. */
INLINE void try_random(Search *search, int column_number, int turn)
{
    Gini *gini = search->gini;
    const float *values = gather(search, &gini->columns[column_number]);
    Vec lows = vec_all(INFINITY), highs = -lows;
    for (int i = 0; i < gini->count; i += VEC_WIDTH) {
        Vec value = vec_load(values + i);
        value += 0 * value; /* a gap becomes NaN, which min and max pass over */
        lows = vec_min(value, lows);
        highs = vec_max(value, highs);
    }
    float low = vec_least(lows), high = vec_greatest(highs), share = rng_unit(&gini->rng);
    float threshold = (1 - share) * low + share * high;
    add_trial(search, values, vec_all(threshold < high ? MAX(threshold, low) : low), turn);
}

INLINE void try_input(Search *search, int draw)
{
    Gini *gini = search->gini;
    int other = draw + rng_below(&gini->rng, gini->inputs - draw), input = gini->deck[other];
    gini->deck[other] = gini->deck[draw];
    gini->deck[draw] = input;
    bool gaps = gini->columns[2 * input + 1].values;
    if (gini->random) {
        int view = gaps ? rng_below(&gini->rng, 2) : 0;
        try_random(search, 2 * input + view, 2 * draw + view);
    } else if (try_all(search, 2 * input, 2 * draw) && gaps) {
        try_all(search, 2 * input + 1, 2 * draw + 1);
    }
}

/* Move a threshold halfway to the next value in the node. */
static float centre(const float *values, int count, float threshold)
{
    Vec below = vec_all(-INFINITY), above = -below;
    for (int i = 0; i < count; i += VEC_WIDTH) {
        Vec value = vec_load(values + i);
        below = vec_max(below, vec_select(value <= threshold, value, below));
        above = vec_min(above, vec_select(value <= threshold, above, value));
    }
    return threshold_between(vec_greatest(below), vec_least(above));
}

/* Both sides keep their order, and so stay sorted by class. */
static int partition(const Gini *gini, const float *values, float threshold)
{
    Draw *samples = gini->samples, *spare = gini->spare;
    int left = 0, count = gini->count;
    for (int i = 0; i < count; i++) {
        samples[left] = spare[i - left] = samples[i];
        left += values[i] <= threshold;
    }
    COPY(samples + left, spare, count - left);
    return left;
}

static double unsplit_score(const Gini *gini)
{
    double squares = 0;
    for (int r = 0, before = 0; r < gini->run_count; before = gini->runs[r++].weight)
        squares += (double)(gini->runs[r].weight - before) * (gini->runs[r].weight - before);
    return squares / gini->runs[gini->run_count - 1].weight;
}

static GiniSplit apply_best(Search *search, float score)
{
    const Gini *gini = search->gini;
    Vec turns = vec_select(search->score == score, search->turn, vec_all(INFINITY));
    float turn = vec_least(turns);
    GiniSplit split = {
        .column = 2 * gini->deck[(int)turn / 2] + (int)turn % 2,
        .threshold = vec_least(vec_select(turns == turn, search->threshold, vec_all(INFINITY))),
        .gain = MAX((double)score - (gini->targets ? 0 : unsplit_score(gini)), 0)};
    const GiniColumn *column = &gini->columns[split.column];
    const float *values = gather(search, column);
    if (needs_sorting(gini, column))
        split.threshold = column->levels[(int)split.threshold];
    split.left_count = partition(gini, values, split.threshold);
    if (!gini->random)
        split.threshold = centre(values, gini->count, split.threshold);
    /* Gaps that the node has not met go with most of its rows. */
    if (!gini->columns[split.column | 1].values || !holds_gap(values, gini->count))
        split.column = (split.column & ~1) + (2 * split.left_count <= gini->count);
    return split;
}

bool SIMD_NAME(gini_split)(Gini *gini, GiniSplit *split)
{
    Search search;
    search.gini = gini;
    search.score = search.turn = search.threshold = vec_all(0);
    search.score -= 1;
    search.waiting = search.buffer = 0;
    for (int draw = 0; draw < gini->inputs; draw++) {
        try_input(&search, draw);
        if (draw + 1 < gini->tries)
            continue;
        run_trials(&search);
        float score = vec_greatest(search.score);
        if (score >= 0) {
            *split = apply_best(&search, score);
            return true;
        }
    }
    return false;
}
