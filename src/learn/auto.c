#include "learn/auto.h"

#include "base/memory.h"
#include "learn/blend.h"
#include "learn/folds.h"
#include "learn/stacking.h"

#include <math.h>

typedef struct {
    const char *spec;
    double prior;
    bool (*suits)(const Dataset *data); /* or NULL for any */
} Recipe;

/* On more rows, random trees and the Gaussian process add nothing, and longer training does. */
static bool is_small(const Dataset *data)
{
    return data->rows <= 2400;
}

static bool is_small_with_classes(const Dataset *data)
{
    return is_small(data) && data->labels;
}

/* With a single fold, one long fit would also leave the other ranks idle. */
static bool suits_long_network(const Dataset *data)
{
    return !is_small(data) && data->rows <= 80000;
}

/* A network of very many inputs on few rows is huge, and learns no more than a linear model. */
static bool suits_short_network(const Dataset *data)
{
    return is_small(data) ? data->inputs <= 4000 : !suits_long_network(data);
}

/* The slowest come first in each fold, so that ranks finish together. */
static const Recipe recipes[] = {
    {"deep:effort=2", 1, suits_long_network},
    {"deep", 1, suits_short_network},
    {"boost:rounds=auto:depth=auto:eta=auto:lambda=auto:weight=0:rows=0.4:columns=auto:bins=auto:"
     "leaf=vector",
     1, NULL},
    /* The first booster smooths its thresholds, and a table of sharp rules needs them exact. */
    {"boost:rounds=200:depth=3:eta=0.4:lambda=auto:weight=0:rows=0.8:sample=30000:columns=auto:"
     "leaf=vector",
     0.5, NULL},
    {"gaussian", 1, is_small},
    {"forest:split=random:trees=20", 0.5, is_small_with_classes},
    {"linear", 0.5, NULL},
};

/* A rule such as parity looks like noise to all the others. */
static const Recipe rule_finder = {"replicant:hidden=2", 1, NULL};

/* The others have missed something if they leave this share of the loss of a guess. */
#define UNEXPLAINED 0.8

/* A candidate that earns only this share of its prior gets no more folds. */
#define WEAK 0.3
/* To tell that takes so many held rows, and so many of them outside the commonest class. */
enum { TELLING_ROWS = 300, TELLING_MINORITY = 60 };

typedef struct {
    Folds folds;
    Dataset truths; /* of the held rows */
    int count;
    Candidate candidates[STACK_LIMIT];
    double priors[STACK_LIMIT], weights[STACK_LIMIT];
    float *outputs; /* of the blend, for the held rows */
} Selection;

static Candidate *enlist(Selection *s, const Recipe *recipe)
{
    s->priors[s->count] = recipe->prior;
    s->candidates[s->count].spec = spec_among(member_kinds, recipe->spec);
    return &s->candidates[s->count++];
}

/* Weigh the candidates that have so many folds, on those folds' rows. Returns the blend's loss. */
static double weigh(Selection *s, int folds)
{
    Dataset truths = dataset_range(&s->truths, 0, s->folds.starts[folds]);
    ptrdiff_t size = (ptrdiff_t)truths.rows * truths.outputs;
    float *scores = NEW(float, size * s->count);
    Stack stack = {.truths = &truths};
    for (int c = 0; c < s->count; c++) {
        if (s->candidates[c].fitted < folds)
            continue;
        COPY(scores + c * size, s->candidates[c].answers, size);
        if (truths.labels)
            blend_scores(scores + c * size, truths.rows, truths.outputs);
        stack.scores[stack.models] = scores + c * size;
        stack.priors[stack.models++] = s->priors[c];
    }
    double weights[STACK_LIMIT], *next = weights;
    stack_weigh(&stack, weights);
    for (int c = 0; c < s->count; c++)
        s->weights[c] = s->candidates[c].fitted < folds ? 0 : *next++;
    double loss = stack_answer(&stack, weights, s->outputs);
    free(scores);
    return loss;
}

static bool are_telling(const Dataset *truths, int rows)
{
    int32_t *sizes = NEW(int32_t, truths->outputs), most = 0;
    for (int r = 0; truths->labels && r < rows; r++)
        most += ++sizes[truths->labels[r]] > most;
    free(sizes);
    return rows >= TELLING_ROWS && rows - most >= TELLING_MINORITY;
}

static void drop_the_weak(void *context, int folds)
{
    Selection *s = context;
    if (!are_telling(&s->truths, s->folds.starts[folds]))
        return;
    weigh(s, folds);
    double priors = 0, weights = 0;
    for (int c = 0; c < s->count; c++) {
        priors += s->priors[c];
        weights += s->weights[c];
    }
    for (int c = 0; c < s->count; c++)
        s->candidates[c].dropped = s->weights[c] / weights < WEAK * s->priors[c] / priors;
}

static int first_fold_errors(const Selection *s, const float *outputs)
{
    int errors = 0, classes = s->truths.outputs;
    for (ptrdiff_t r = 0; r < s->folds.starts[1]; r++)
        errors += likeliest_class(outputs + r * classes, classes) != s->truths.labels[r];
    return errors;
}

static bool all_agree(Team *team, bool on_first_rank)
{
    team_share(team, &on_first_rank, sizeof on_first_rank);
    return on_first_rank;
}

/* The rule finder gets one fold, and the rest if it halves the errors there. */
static void look_for_rule(Selection *s, Team *team)
{
    Candidate *finder = enlist(s, &rule_finder);
    Race race = {.candidates = finder, .count = 1};
    folds_fit(&s->folds, &race, 1, team);
    if (!all_agree(team, team->rank == 0 && 2 * first_fold_errors(s, finder->answers) <
                                                first_fold_errors(s, s->outputs)))
        return;
    folds_fit(&s->folds, &race, s->folds.count, team);
    if (team->rank == 0)
        weigh(s, s->folds.count);
}

/* Candidates with no weight are released. */
static Blend *gather(Selection *s)
{
    const Dataset *data = s->folds.data;
    Blend *blend = NEW(Blend, 1);
    *blend = (Blend){.outputs = data->outputs, .geometric = data->labels};
    int columns = data->encoding->columns;
    blend->importances = NEW(float, columns);
    for (int m = 0; m < s->count; m++) {
        Candidate *candidate = &s->candidates[m];
        float weight = (float)(s->weights[m] / s->folds.count);
        for (int fold = 0; fold < candidate->fitted; fold++)
            if (weight > 0)
                blend->members[blend->count++] =
                    (Member){candidate->spec.kind, candidate->bodies[fold], weight};
            else
                candidate->spec.kind->release(candidate->bodies[fold]);
        for (int c = 0; c < columns; c++)
            blend->importances[c] += weight * (float)candidate->importances[c];
        free(candidate->answers);
        free(candidate->importances);
    }
    for (int c = 0; c < columns; c++)
        blend->importances[c] = fmaxf(blend->importances[c], 0);
    return blend;
}

static void *fit_shared(const Dataset *data, Rng rng, Team *team, HeldOut *held_out)
{
    Selection s = {.folds = folds_new(data, rng)};
    Dataset targets = {.outputs = data->outputs, .labels = data->labels, .values = data->values};
    s.truths = dataset_subset(&targets, s.folds.held, s.folds.starts[s.folds.count]);
    s.outputs = NEW(float, (ptrdiff_t)s.truths.rows * data->outputs);
    for (int r = 0; r < LENGTH(recipes); r++)
        if (!recipes[r].suits || recipes[r].suits(data))
            enlist(&s, &recipes[r]);
    folds_fit(&s.folds, &(Race){s.candidates, s.count, drop_the_weak, &s}, s.folds.count, team);
    double loss = team->rank == 0 ? weigh(&s, s.folds.count) : 0;
    if (all_agree(team, data->labels && loss > UNEXPLAINED * loss_of_a_guess(data)))
        look_for_rule(&s, team);

    Blend *blend = team->rank == 0 ? gather(&s) : NULL;
    if (held_out && !s.folds.too_few) {
        *held_out = (HeldOut){s.truths.rows, s.folds.held, s.outputs};
        s.folds.held = NULL;
    } else {
        free(s.outputs);
    }
    dataset_free(&s.truths);
    folds_free(&s.folds);
    return blend;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    (void)settings;
    return fit_shared(data, rng, team_solo(), NULL);
}

const Kind auto_kind = {
    .name = "auto",
    .views = VIEW_BOTH,
    .fit = fit,
    .fit_shared = fit_shared,
    .predict = blend_predict,
    .parameters = blend_parameters,
    .archive = blend_archive,
    .write_c = blend_write_c,
    .importance = blend_importance,
    .importance_meaning = "Shares of the loss that shuffling a column adds on rows that the "
                          "members did not train on.",
    .release = blend_release,
};
