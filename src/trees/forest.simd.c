/*
 * The least impurity is the greatest score: over both sides, the sum of squares / weight. Those
 * are the squares of the classes' weights (Gini), or of the summed residuals (squared error).
 *
 * A small node is not sorted: each lane takes one threshold and sums the rows at or below it.
 * That costs n^2 / VEC_WIDTH steps with no branch, and serves any node where a column has few
 * ranks. The rest are swept in order of rank. Either way every threshold is judged.
 */
#include "trees/impurity.h"

#include "base/memory.h"
#include "base/vec_extremes.h"
#include "trees/ranks.h"

#include <math.h>

/* The most thresholds that are judged without a sweep, for classes and for numeric targets. */
enum { UNSORTED_LIMIT = 192, UNSORTED_NUMERIC_LIMIT = 80 };

/* A vector of thresholds for a column's ranks in the node. Turns number the columns as drawn. */
typedef struct {
    Vec thresholds;
    const float *ranks;
    int turn;
} Trial;

typedef struct {
    Splitter *node;
    Vec score, turn, threshold; /* each lane's best */
    Trial trials[TRIAL_BATCH];
    int waiting, buffer;
} Search;

/* Ties go to the earlier turn and then the lower threshold, whatever the lane. */
INLINE void consider(Search *search, Vec left, Vec left_squares, Vec right_squares, Vec threshold,
                     int turn_number)
{
    Vec right = (float)search->node->weight - left, turn = vec_all((float)turn_number);
    /* With an empty side this is NaN, which passes no comparison. */
    Vec score = left_squares / left + vec_select(right > 0, right_squares / right, vec_all(NAN));
    IntVec earlier =
        (turn < search->turn) | ((turn == search->turn) & (threshold < search->threshold));
    IntVec better = (score > search->score) | ((score == search->score) & earlier);
    search->score = vec_select(better, score, search->score);
    search->turn = vec_select(better, turn, search->turn);
    search->threshold = vec_select(better, threshold, search->threshold);
}

/* Each trial's sum of the amounts of those samples from first to end that go left. */
INLINE void sum_left(const Trial *trials, int size, const float *amounts, int first, int end,
                     Vec *sums)
{
    UNROLLED (t, size)
        sums[t] = vec_all(0);
    for (int i = first; i < end; i++)
        UNROLLED (t, size)
            sums[t] = vec_add_where_within(sums[t], vec_all(amounts[i]),
                                           vec_all(trials[t].ranks[i]), trials[t].thresholds);
}

INLINE void run_trials_of(Search *search, int size)
{
    const Splitter *node = search->node;
    const Trial *trials = search->trials;
    Vec left[TRIAL_BATCH] = {0}, left_squares[TRIAL_BATCH] = {0}, right_squares[TRIAL_BATCH] = {0};
    Vec sums[TRIAL_BATCH];
    for (int r = 0, first = 0; r < node->run_count; first = node->runs[r++].end) {
        sum_left(trials, size, node->weights, first, node->runs[r].end, sums);
        UNROLLED (t, size) {
            Vec others = (float)node->runs[r].weight - sums[t];
            left[t] += sums[t];
            left_squares[t] += sums[t] * sums[t];
            right_squares[t] += others * others;
        }
    }
    /* Residuals sum to 0, so both sides have the same squares. */
    for (int o = 0; o < node->targets; o++) {
        sum_left(trials, size, node->residuals + o * node->room, 0, node->count, sums);
        UNROLLED (t, size)
            right_squares[t] = left_squares[t] =
                (o ? left_squares[t] : vec_all(0)) + sums[t] * sums[t];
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
    else if (search->waiting == TRIAL_BATCH)
        run_trials_of(search, TRIAL_BATCH);
    search->waiting = 0;
}

INLINE void add_trial(Search *search, const float *ranks, Vec thresholds, int turn)
{
    search->trials[search->waiting++] = (Trial){thresholds, ranks, turn};
    if (search->waiting == TRIAL_BATCH)
        run_trials(search);
}

/* The node's ranks, padded with the first, in a buffer that no waiting trial uses. */
INLINE const float *gather(Search *search, const RankColumn *column)
{
    const Splitter *node = search->node;
    float *ranks = node->gathered + search->buffer++ % TRIAL_BATCH * node->room;
#pragma GCC unroll 2
    for (int i = 0; i < node->count; i++)
        ranks[i] = column->ranks[node->samples[i].row];
    vec_store(ranks + node->count, vec_all(ranks[0]));
    return ranks;
}

INLINE IntVec is_missing(const RankColumn *column, Vec ranks)
{
    return (ranks < 1) | (ranks > (float)column->top);
}

static bool holds_missing(const RankColumn *column, const float *ranks, int count)
{
    IntVec found = {0};
    if (column->high - column->low < column->top)
        return false;
    for (int i = 0; i < count; i += VEC_WIDTH)
        found |= is_missing(column, vec_load(ranks + i));
    return vec_least(vec_from_ints(found)) < 0;
}

/* Keys of a rank, a weight, and a class or else the sample's place, in order of rank. */
static const uint64_t *sort_node(const Splitter *node, const RankColumn *column)
{
    for (int i = 0; i < node->count; i++) {
        Sample sample = node->samples[i];
        node->keys[i] = (uint64_t)(int32_t)column->ranks[sample.row] << 32 |
                        (uint32_t)sample.weight << 24 |
                        (node->targets ? (uint32_t)i : sample.label);
    }
    int bits = 32 - __builtin_clz((unsigned)column->high);
    return sort_keys(node->keys, node->keys + node->room, node->count, bits);
}

/* A sweep moves the rows to the left in order, and leaves the sums at so many thresholds. */
static int sweep_classes(const Splitter *node, const uint64_t *sorted)
{
    int64_t left = 0, left_squares = 0, right_squares = 0;
    for (const ClassRun *run = node->runs; run < node->runs + node->run_count; run++) {
        node->balances[run->label] = (Balance){0, run->weight};
        right_squares += (int64_t)run->weight * run->weight;
    }
    Balance *balances = node->balances;
    Sweep sums = node->sweep;
    size_t at = 0;
    for (const uint64_t *key = sorted, *last = key + node->count - 1; key < last; key++) {
        Balance *balance = &balances[*key & 0xffffff];
        int64_t weight = (uint32_t)*key >> 24, moved = 2 * (int64_t)balance->left + weight;
        balance->left += (int32_t)weight;
        left += weight;
        left_squares += weight * moved;
        right_squares += weight * (moved - 2 * (int64_t)balance->whole);
        sums.left[at] = (int32_t)left;
        sums.rank[at] = (int32_t)(*key >> 32);
        sums.left_squares[at] = (float)left_squares;
        sums.right_squares[at] = (float)right_squares;
        at += key[0] >> 32 != key[1] >> 32;
    }
    return (int)at;
}

static int sweep_target(const Splitter *node, const uint64_t *sorted, const float *residuals,
                        float *squares)
{
    Sweep sums = node->sweep;
    size_t at = 0;
    int32_t left = 0;
    float sum = 0;
    for (const uint64_t *key = sorted, *last = key + node->count - 1; key < last; key++) {
        sum += residuals[*key & 0xffffff];
        sums.left[at] = left += (int32_t)((uint32_t)*key >> 24);
        sums.rank[at] = (int32_t)(*key >> 32);
        squares[at] = sum * sum;
        at += key[0] >> 32 != key[1] >> 32;
    }
    return (int)at;
}

/* With few ranks, a sum for each is quicker than a sort. */
static int tally_target(const Splitter *node, const RankColumn *column, const float *residuals,
                        float *squares)
{
    Sweep sums = node->sweep;
    int count = column->high;
    CLEAR(sums.left, count + 1);
    CLEAR(squares, count + 1);
    for (const Sample *sample = node->samples, *end = sample + node->count; sample < end;
         sample++) {
        int32_t rank = (int32_t)column->ranks[sample->row];
        sums.left[rank] += sample->weight;
        squares[rank] += *residuals++;
    }
    float sum = 0;
    for (int32_t rank = 0, left = 0; rank < count; rank++) {
        sum += squares[rank];
        sums.left[rank] = left += sums.left[rank];
        sums.rank[rank] = rank;
        squares[rank] = sum * sum;
    }
    return count;
}

static int sweep_targets(const Splitter *node, const RankColumn *column)
{
    const uint64_t *sorted = column->high > 4 * node->count ? sort_node(node, column) : NULL;
    Sweep sums = node->sweep;
    int count = 0;
    for (int o = 0; o < node->targets; o++) {
        const float *residuals = node->residuals + o * node->room;
        float *squares = o ? sums.right_squares : sums.left_squares;
        count = sorted ? sweep_target(node, sorted, residuals, squares)
                       : tally_target(node, column, residuals, squares);
        for (int i = 0; o && i < count; i++)
            sums.left_squares[i] += squares[i];
    }
    return count;
}

static void try_sweep(Search *search, const RankColumn *column, int turn)
{
    const Splitter *node = search->node;
    Sweep sums = node->sweep;
    int count =
        node->targets ? sweep_targets(node, column) : sweep_classes(node, sort_node(node, column));
    const float *right_squares = node->targets ? sums.left_squares : sums.right_squares;
    vec_store(sums.left_squares + count, vec_all(NAN));
    for (int i = 0; i < count; i += VEC_WIDTH)
        consider(search, vec_from_ints(ints_load(sums.left + i)), vec_load(sums.left_squares + i),
                 vec_load(right_squares + i), vec_from_ints(ints_load(sums.rank + i)), turn);
}

/* Try every threshold. Returns whether the feature's other column, if it has one, could differ. */
INLINE bool try_all(Search *search, const RankColumn *column, int turn)
{
    const Splitter *node = search->node;
    int steps = column->high - column->low, count = MIN(steps, node->count);
    if (steps == 0)
        return false;
    if (count > (node->targets ? UNSORTED_NUMERIC_LIMIT : UNSORTED_LIMIT) ||
        (node->targets && steps < node->count && steps > 24)) {
        try_sweep(search, column, turn);
        return true;
    }
    const float *ranks = gather(search, column);
    for (int i = 0; i < count; i += VEC_WIDTH)
        add_trial(search, ranks,
                  steps < node->count ? vec_from_ints(ints_from(column->low + i))
                                      : vec_load(ranks + i),
                  turn);
    return column->low == 0 && holds_missing(column, ranks, node->count);
}

/* Try one threshold, uniform between the node's extreme ranks. */
INLINE void try_random(Search *search, const RankColumn *column, int turn)
{
    Splitter *node = search->node;
    const float *ranks = gather(search, column);
    Vec lows = vec_all((float)column->top), highs = vec_all(0);
    for (int i = 0; i < node->count; i += VEC_WIDTH) {
        Vec some = vec_load(ranks + i);
        some = (Vec)((IntVec)some | is_missing(column, some)); /* NaN: min and max pass over it */
        lows = vec_min(some, lows);
        highs = vec_max(some, highs);
    }
    int low = (int)vec_least(lows), high = (int)vec_greatest(highs);
    add_trial(search, ranks, vec_all((float)(low + rng_below(&node->rng, MAX(high - low, 1)))),
              turn);
}

INLINE void try_feature(Search *search, int draw)
{
    Splitter *node = search->node;
    int other = draw + rng_below(&node->rng, node->features - draw), feature = node->deck[other];
    node->deck[other] = node->deck[draw];
    node->deck[draw] = feature;
    const RankColumn *columns = node->columns + 2 * (ptrdiff_t)feature;
    if (node->random) {
        int side = columns[1].ranks ? rng_below(&node->rng, 2) : 0;
        try_random(search, columns + side, 2 * draw + side);
    } else if (try_all(search, columns, 2 * draw) && columns[1].ranks) {
        try_all(search, columns + 1, 2 * draw + 1);
    }
}

/*
 * The bin for a threshold that is not random lies halfway in rank between the node's neighbouring
 * values. Where those are far apart it is made a round number, so that forks share their edges.
 */
static int choose_bin(const Splitter *node, const RankColumn *column, const float *ranks,
                      float threshold)
{
    Vec lower = vec_all(0), upper = vec_all(INFINITY);
    for (int i = 0; i < node->count; i += VEC_WIDTH) {
        Vec some = vec_load(ranks + i);
        lower = vec_max(lower, vec_select(some <= threshold, some, lower));
        upper = vec_min(upper, vec_select(some <= threshold, upper, some));
    }
    int below = (int)vec_greatest(lower), above = (int)vec_least(upper);
    if (below == 0 || above > column->top)
        return below ? column->top : 0;
    int bin = node->random ? (int)threshold : (below + above) / 2;
    int unit = 1 << (31 - __builtin_clz((unsigned)(above - below) / 4 | 1));
    bin = (bin + unit / 2) & -unit;
    return bin + (bin < below ? unit : 0) - (bin >= above ? unit : 0);
}

static double unsplit_score(const Splitter *node)
{
    double squares = 0;
    for (int r = 0; !node->targets && r < node->run_count; r++)
        squares += (double)node->runs[r].weight * node->runs[r].weight;
    return squares / node->weight;
}

static Split best_split(Search *search, float score)
{
    const Splitter *node = search->node;
    Vec turns = vec_select(search->score == score, search->turn, vec_all(INFINITY));
    float turn = vec_least(turns);
    float threshold = vec_least(vec_select(turns == turn, search->threshold, vec_all(INFINITY)));
    Split split = {.column = 2 * node->deck[(int)turn / 2] + (int)turn % 2,
                   .gain = MAX((double)score - unsplit_score(node), 0)};
    const RankColumn *column = &node->columns[split.column];
    const float *ranks = gather(search, column);
    split.bin = choose_bin(node, column, ranks, threshold);
    split.missing = holds_missing(column, ranks, node->count);
    return split;
}

bool SIMD_NAME(impurity_split)(Splitter *node, Split *split)
{
    Search search;
    search.node = node;
    search.score = vec_all(-1);
    search.turn = search.threshold = vec_all(0);
    search.waiting = search.buffer = 0;
    for (int draw = 0; draw < node->features; draw++) {
        try_feature(&search, draw);
        if (draw + 1 < node->tries)
            continue;
        run_trials(&search);
        float score = vec_greatest(search.score);
        if (score >= 0) {
            *split = best_split(&search, score);
            return true;
        }
    }
    return false;
}
