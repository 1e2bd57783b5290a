/*
 * The rates are those of Hansen's tutorial on CMA-ES, but for fewer dimensions than there are
 * weights: most changes of a network's weights cancel or do nothing.
 */
#include "ga/strategy.h"

#include "base/memory.h"

#include <math.h>

enum { USUAL_BLOCK = 64, MANY_WEIGHTS = 1024, STATE_ROWS = 4 };

static int block_for(int weights)
{
    if (weights <= STRATEGY_WIDEST_BLOCK)
        return DIVIDE_UP(weights, LANES) * LANES;
    return weights <= MANY_WEIGHTS ? USUAL_BLOCK : LANES;
}

Strategy strategy_new(int weights, int children)
{
    int block = block_for(weights), rows = DIVIDE_UP(children, 2) + 1;
    ptrdiff_t length = (ptrdiff_t)DIVIDE_UP(weights, block) * block;
    Strategy s = {.weights = weights, .block = block, .length = (int)length};
    s.mean = NEW_ALIGNED(float, (STATE_ROWS + block + 2 * rows) * length);
    s.steps = s.mean + length;
    s.step_path = s.steps + length;
    s.direction_path = s.step_path + length;
    s.correlations = s.direction_path + length;
    s.draws = s.correlations + block * length;
    s.moves = s.draws + rows * length;
    s.scratch = NEW_ALIGNED(float, (ptrdiff_t)(block + rows) * block + 2 * rows);
    s.pulls = s.scratch + (ptrdiff_t)(block + rows) * block;
    s.spreads = s.pulls + rows;
    s.ranking = NEW(Ranked, children);
    return s;
}

void strategy_free(Strategy *strategy)
{
    FREE_ALL(strategy->mean, strategy->scratch, strategy->ranking);
}

double strategy_bytes(int weights, int children)
{
    double block = block_for(weights);
    return (STATE_ROWS + block + children + 3) * (weights + 2 * block) * sizeof(float);
}

void strategy_archive(Archive *archive, Strategy *strategy)
{
    archive_tag(archive, "strategy");
    archive_bool(archive, &strategy->has_moved);
    archive_double(archive, &strategy->median);
    origin_archive(archive, &strategy->origin);
    archive_words(archive, strategy->mean, (size_t)(strategy->draws - strategy->mean));
}

void strategy_begin(Strategy *s)
{
    s->has_moved = false;
    s->median = HUGE_VAL;
    CLEAR(s->step_path, s->draws - s->step_path);
    for (ptrdiff_t i = 0; i < s->weights; i++)
        s->correlations[i * s->block + i % s->block] = 1;
}

void strategy_move(Strategy *s, const Population *children, int child)
{
    population_read(children, child, s->mean);
    s->origin = children->origins[child];
}

void strategy_get(const Strategy *s, float *migrant)
{
    COPY(migrant, s->mean, s->weights);
    migrant[s->weights] = (float)s->origin;
}

static int free_weights(const Strategy *s)
{
    int count = 0;
    for (int i = 0; i < s->weights; i++)
        count += s->steps[i] > 0;
    return MAX(count, 1);
}

static float *row_of(const Strategy *s, float *rows, int pair)
{
    return rows + (ptrdiff_t)pair * s->length;
}

/* Lane by lane, so that the compiler may use vectors without changing the sum. */
static float dot(const Strategy *s, const float *a, const float *b)
{
    float sums[LANES] = {0}, total = 0;
    for (int i = 0; i < s->length; i += LANES)
        for (int l = 0; l < LANES; l++)
            sums[l] += a[i + l] * b[i + l];
    for (int l = 0; l < LANES; l++)
        total += sums[l];
    return total;
}

/* to = kept * to + factor * from */
static void blend(const Strategy *s, float *restrict to, float kept, const float *restrict from,
                  float factor)
{
    for (int i = 0; i < s->length; i += LANES)
        for (int l = 0; l < LANES; l++)
            to[i + l] = kept * to[i + l] + factor * from[i + l];
}

/* Draws of one length and at right angles cover a small space better than independent ones. */
static void draw(Strategy *s, int pair, int count, Rng *rng)
{
    float *row = row_of(s, s->draws, pair);
    for (int i = 0; i < s->weights; i++)
        row[i] = s->steps[i] > 0 ? rng_normal(rng) : 0;
    for (int other = pair - pair % MIN(count, LANES); other < pair; other++) {
        const float *earlier = row_of(s, s->draws, other);
        blend(s, row, 1, earlier, -dot(s, row, earlier) / (float)count);
    }
    float scale = sqrtf((float)count / (dot(s, row, row) + 1e-20F));
    for (int i = 0; i < s->weights; i++)
        row[i] *= scale;
}

void strategy_breed(Strategy *s, Population *children, Rng *rng, Pause *pause)
{
    int count = free_weights(s);
    int64_t row_work = lane_work(children);
    s->pairs = DIVIDE_UP(children->size, 2);
    int64_t block_work = (int64_t)s->block * s->block * (s->block + s->pairs);
    for (int pair = 0; pair < s->pairs && !pause_abandons(pause, row_work); pair++)
        draw(s, pair, count, rng);
    for (int first = 0; first < s->weights && !pause_abandons(pause, block_work); first += s->block)
        SIMD_CHOOSE(strategy_kernels)->correlate(s, first);
    for (int child = 0; child < children->size && !pause_abandons(pause, row_work); child++) {
        float *genes = population_genes(children, child), sign = child % 2 ? -1 : 1;
        const float *move = row_of(s, s->moves, child / 2);
        children->origins[child] = s->origin;
        for (ptrdiff_t i = 0; i < s->weights; i++)
            genes[i * LANES] = s->mean[i] + sign * s->steps[i] * move[i];
    }
}

static int compare_ranked(const void *one, const void *other)
{
    const Ranked *a = one, *b = other;
    return a->loss != b->loss ? (a->loss > b->loss) - (a->loss < b->loss) : a->child - b->child;
}

/* Replace each loss by its rank's utility: about ln(middle / rank), and the mean of equals. */
static void rank_children(Strategy *s, const Population *children)
{
    int size = children->size;
    Ranked *ranking = s->ranking;
    for (int i = 0; i < size; i++)
        ranking[i] = (Ranked){fmin(children->tallies[i].loss, HUGE_VAL), i};
    qsort(ranking, (size_t)size, sizeof *ranking, compare_ranked);
    double utility = size % 2 ? 0 : -1 / (size + 1.5);
    for (int rank = 1; 2 * rank <= size; rank++)
        utility += 1 / (rank + 0.5);
    for (int first = 0, end = 0; first < size; first = end) {
        double sum = 0;
        for (; end < size && ranking[end].loss == ranking[first].loss; end++) {
            sum += utility;
            utility -= 1 / (end + 1.5);
        }
        for (int i = first; i < end; i++)
            ranking[i].loss = sum / (end - first);
    }
}

/* What a generation's weights add up to. */
typedef struct {
    float gains, losses; /* the positive utilities, and the negative ones */
    float parents;       /* how many equal ones the positive utilities are worth */
    float pulls, pull_squares;
} Selection;

/* Only the fitter of a pair pulls the mean: the two would cancel, and the steps shrink for it. */
static Selection select_pairs(Strategy *s, int size)
{
    Selection sums = {0};
    float squares = 0;
    CLEAR(s->pulls, s->pairs);
    for (int i = 0; i < size; i++) {
        float utility = (float)s->ranking[i].loss, *pull = &s->pulls[s->ranking[i].child / 2];
        if (utility > 0 && *pull == 0) {
            *pull = s->ranking[i].child % 2 ? -utility : utility;
            sums.pulls += utility;
            sums.pull_squares += utility * utility;
        }
        *(utility > 0 ? &sums.gains : &sums.losses) += fabsf(utility);
        squares += utility > 0 ? utility * utility : 0;
    }
    sums.parents = sums.gains * sums.gains / squares;
    return sums;
}

/* The pulls' sum of these rows, in the spare row after them, and as long as one of them. */
static float *pulled(Strategy *s, float *rows, const Selection *selection)
{
    float *sum = row_of(s, rows, s->pairs);
    CLEAR(sum, s->length);
    for (int pair = 0; pair < s->pairs; pair++)
        if (s->pulls[pair] != 0)
            blend(s, sum, 1, row_of(s, rows, pair),
                  s->pulls[pair] / sqrtf(selection->pull_squares));
    return sum;
}

static void follow(const Strategy *s, float *path, const float *move, float rate)
{
    blend(s, path, 1 - rate, move, sqrtf(rate * (2 - rate)));
}

/* Fit children widen their direction, and unfit ones narrow theirs, as far as is safe. */
static void adapt_correlations(Strategy *s, int size, const Selection *selection, float dimensions)
{
    float parents = selection->parents, square = (dimensions + 2) * (dimensions + 2) + parents;
    float by_path = 2 / square;
    float by_gains = MIN(3.6F * (parents - 1.75F + 1 / parents) / square, 0.8F - by_path);
    float worst = -(float)s->ranking[size - 1].loss / selection->losses;
    float by_losses =
        MIN(by_gains, 0.35F * (1 - by_path - by_gains) / ((float)free_weights(s) * worst));
    CLEAR(s->spreads, s->pairs);
    for (int i = 0; i < size; i++) {
        float utility = (float)s->ranking[i].loss;
        s->spreads[s->ranking[i].child / 2] +=
            utility * (utility > 0 ? by_gains / selection->gains : by_losses / selection->losses);
    }
    s->spreads[s->pairs] = by_path;
    COPY(row_of(s, s->moves, s->pairs), s->direction_path, s->length);
    for (int first = 0; first < s->weights; first += s->block)
        SIMD_CHOOSE(strategy_kernels)->accumulate(s, first, 1 - by_path - by_gains + by_losses);
}

static void scale_steps(Strategy *s, float factor)
{
    for (int i = 0; i < s->weights; i++)
        if (s->steps[i] > 0)
            s->steps[i] = CLAMP(s->steps[i] * factor, 1e-12F, 1e6F);
}

/*
 * Steps grow if the mean's moves agree more than chance has them, and shrink if they cancel. Among
 * many weights, those that do nothing drown that signal. There the steps also shrink unless the
 * median child improves in two generations of three.
 */
static void adapt_steps(Strategy *s, const float *drawn, float rate, double median)
{
    float count = (float)free_weights(s), success = median <= s->median ? 0.03F : -0.06F;
    s->median = median;
    if (!s->has_moved)
        COPY(s->step_path, drawn, s->length);
    else
        follow(s, s->step_path, drawn, rate);
    float excess = dot(s, s->step_path, s->step_path) / count - 1;
    float change =
        MIN(rate / (1 + rate) * excess / 2, 0.5F) + success * MAX(1 - USUAL_BLOCK / count, 0);
    scale_steps(s, (2 + change) / (2 - change));
    s->has_moved = true;
}

void strategy_adapt(Strategy *s, const Population *children)
{
    int size = children->size;
    rank_children(s, children);
    /* On a plateau, look further; and at its edge, where the better half are equal, a little. */
    if (s->ranking[0].loss <= 0 || s->ranking[0].loss == s->ranking[size - 1].loss) {
        scale_steps(s, 1.5F);
        return;
    }
    if (s->ranking[0].loss == s->ranking[size / 2].loss)
        scale_steps(s, 1.3F);
    Selection selection = select_pairs(s, size);
    float count = (float)free_weights(s), dimensions = MIN(count, sqrtf(10 * count));
    float parents = selection.parents, share = parents / dimensions;
    const float *move = pulled(s, s->moves, &selection);
    float reach = 1.35F * sqrtf(selection.pull_squares) / selection.pulls;
    for (int i = 0; i < s->weights; i++)
        s->mean[i] += reach * s->steps[i] * move[i];
    follow(s, s->direction_path, move, (4 + share) / (dimensions + 4 + 2 * share));
    adapt_correlations(s, size, &selection, dimensions);
    adapt_steps(s, pulled(s, s->draws, &selection), (parents + 2) / (dimensions + parents + 5),
                fmin(children->tallies[s->ranking[size / 2].child].loss, HUGE_VAL));
}
