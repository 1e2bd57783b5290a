#include "neural/selection.h"

#include "backprop/noisy.h"
#include "base/doubles.h"
#include "base/memory.h"
#include "base/progress.h"
#include "encode/crossval.h"
#include "net/apply.h"
#include "run/rows.h"

#include <math.h>

/* A close choice ends after so many rounds or held rows. No lead is decisive on very few. */
enum { MOST_ROUNDS = 3, AMPLE_ROWS = 600, FEWEST_ROWS = 16 };

/* Limits on a trial: see configuration_within. */
#define TRIAL_WORK 4e8
#define TRIAL_EPOCHS 10.0

/* A lead counts from this gain in the Brier score on, and is measured in standard errors. */
#define LEAST_GAIN 0.005
#define LEAST_SHARE 0.02 /* of the favourite's score, for regression, which has no usual scale */
#define WINNING_LEAD 1.0
#define DECISIVE_LEAD 3.0

/* Mean Brier scores that count as having found a rule, and as having missed it. */
#define FOUND 0.01
#define MISSED 0.15

typedef struct {
    const Configuration *configuration;
    Net net;      /* from the fold where it scored best */
    double score; /* that score */
    /* Sums over held rows of its gain on the favourite, and of the square. */
    double rows, gain, squares;
    double least_gain; /* a row */
    bool out;
} Entry;

/* The Brier score of each row: the squared distance from its probabilities to the truth. */
static double *brier_scores(const Net *net, const Dataset *data)
{
    double *scores = NEW(double, data->rows);
    float *outputs = NEW(float, (ptrdiff_t)TILE_PATTERNS * data->outputs);
    for (ptrdiff_t row = 0; row < data->rows; row++) {
        ptrdiff_t place = row % TILE_PATTERNS;
        if (place == 0)
            net_apply(net, data->x + row * data->inputs, (int)MIN(TILE_PATTERNS, data->rows - row),
                      outputs);
        for (int c = 0; c < data->outputs; c++) {
            double miss = outputs[place * data->outputs + c] -
                          (data->labels ? (double)(c == data->labels[row])
                                        : data->values[row * data->outputs + c]);
            scores[row] += miss * miss;
        }
    }
    free(outputs);
    return scores;
}

/* Train a network on these rows, from a random start or else from this one. */
static Net train(Configuration configuration, const Dataset *data, const Net *start, Rng rng)
{
    Problem problem = {.shape = configuration.shape, .patterns = dataset_patterns(data)};
    return noisy_fit(&configuration, &problem, start, rng);
}

/* Returns the held rows' scores. */
static double *try_entry(Entry *entry, const Dataset *kept, const Dataset *held, Rng rng)
{
    Net net =
        train(configuration_within(*entry->configuration, TRIAL_WORK, TRIAL_EPOCHS * kept->rows),
              kept, NULL, rng);
    double *scores = brier_scores(&net, held), mean = mean_of(scores, held->rows);
    if (entry->net.weights && !(mean < entry->score)) {
        net_free(&net);
        return scores;
    }
    net_free(&entry->net);
    entry->net = net;
    entry->score = mean;
    return scores;
}

static double lead_of(const Entry *entry)
{
    double mean = entry->gain / entry->rows;
    double variance = MAX(entry->squares / entry->rows - mean * mean, 1e-24);
    return (mean - entry->least_gain) / sqrt(variance / entry->rows);
}

static void run_round(Entry *entries, int count, const Dataset *kept, const Dataset *held, Rng rng)
{
    double *favourite = try_entry(entries, kept, held, rng_branch(rng, 0));
    for (int e = 1; e < count; e++) {
        Entry *entry = &entries[e];
        if (entry->out)
            continue;
        double *scores = try_entry(entry, kept, held, rng_branch(rng, (uint64_t)e));
        double before = entry->gain;
        for (int row = 0; row < held->rows; row++) {
            double gain = favourite[row] - scores[row];
            entry->gain += gain;
            entry->squares += gain * gain;
        }
        entry->least_gain = held->labels ? LEAST_GAIN : LEAST_SHARE * entries->score;
        entry->rows += held->rows;
        entry->out = !(entry->gain > before && lead_of(entry) > 0);
        free(scores);
    }
    free(favourite);
}

/*
 * Of the entries with more than this lead, the first that no later one clearly passes; or else the
 * favourite.
 */
static int leader(const Entry *entries, int count, double lead)
{
    int best = 0;
    for (int e = 1; e < count; e++)
        if (entries[e].rows > 0 && !entries[e].out && lead_of(&entries[e]) > lead &&
            entries[e].gain > entries[best].gain + entries[e].least_gain * entries[e].rows)
            best = e;
    return best;
}

/* The favourite's short trial can go astray, so only a found rule wins in the first round. */
static bool is_settled(const Entry *entries, int count, int round)
{
    const Entry *ahead = &entries[leader(entries, count, 0)];
    if (ahead == entries)
        return true;
    bool decisive = ahead->rows >= FEWEST_ROWS && lead_of(ahead) > DECISIVE_LEAD;
    return round == 0 ? decisive && ahead->score < FOUND : decisive || ahead->rows >= AMPLE_ROWS;
}

static void run_trials(Entry *entries, int count, const Dataset *data, Rng rng)
{
    CrossValidation rounds = crossval_open(data, rng);
    for (int round = 0; round < MOST_ROUNDS && crossval_next(&rounds); round++) {
        run_round(entries, count, &rounds.kept, &rounds.held, rounds.rng);
        progress_note(round + 1, MOST_ROUNDS + 1);
        if (is_settled(entries, count, round))
            break;
    }
    crossval_close(&rounds);
}

/* Go on from the entry's best trial, gently: a fresh start might not find what that one did. */
static Net carry_on(const Entry *entry, const Dataset *data, Rng rng)
{
    Configuration configuration = configuration_for_final_fit(*entry->configuration, data->rows);
    configuration.restarts = false;
    configuration.hidden_rate /= 2;
    configuration.step.rate /= 2;
    return train(configuration, data, &entry->net, rng);
}

/* The entry whose trial found a rule that this network has missed, or NULL. */
static const Entry *outdone_by(const Net *net, const Entry *entries, int count, const Dataset *data)
{
    const Entry *best = entries;
    for (int e = 1; e < count; e++)
        best = entries[e].score < best->score ? &entries[e] : best;
    if (!best->net.weights || best->score > FOUND)
        return NULL;
    double *scores = brier_scores(net, data), mean = mean_of(scores, data->rows);
    free(scores);
    return mean > MISSED ? best : NULL;
}

static Net finish(const Entry *entries, int count, const Dataset *data, Rng rng)
{
    const Entry *winner = &entries[leader(entries, count, WINNING_LEAD)];
    if (winner->configuration->restarts && winner->net.weights)
        return carry_on(winner, data, rng);
    Net net =
        train(configuration_for_final_fit(*winner->configuration, data->rows), data, NULL, rng);
    const Entry *better = outdone_by(&net, entries, count, data);
    if (!better)
        return net;
    net_free(&net);
    return carry_on(better, data, rng);
}

Net selection_fit(const Problem *problem, Freedom freedom, const Dataset *data, Rng rng)
{
    Configurations list = configurations_for(problem, freedom);
    const Configuration *configurations = list.each;
    int count = list.count;
    Entry *entries = NEW(Entry, count);
    for (int e = 0; e < count; e++)
        entries[e].configuration = &configurations[e];
    run_trials(entries, count, data, rng_branch(rng, 0));
    Net net = finish(entries, count, data, rng_branch(rng, 1));
    for (int e = 0; e < count; e++)
        net_free(&entries[e].net);
    free(entries);
    return net;
}
