/*
 * Conjugate gradients with Newton's step along each direction. The inputs' Gram matrix is the
 * preconditioner, so least squares takes a single step and logistic regression a few.
 */
#include "learn/ridge.h"

#include "base/memory.h"

enum { GRAM_LIMIT = 256, STEP_LIMIT = 60, HALVING_LIMIT = 12 };

/* A step that promises less than this share of the objective is not taken. */
#define LEAST_GAIN 2e-5

/* Keeps the intercept of a class with no row finite. */
#define INTERCEPT_PENALTY 0.01

Design design_new(const Dataset *data, int outputs, bool classifies)
{
    Design design = {classifies, dense_from_columns(data->x, data->rows, data->inputs, 1),
                     dense_new(outputs, data->rows), dense_new(outputs, data->rows),
                     dense_new(outputs, data->rows)};
    for (int r = 0; r < data->rows; r++)
        design.x.at[r] = 1;
    for (int k = 0; k < outputs && (data->labels || data->values); k++)
        for (int r = 0; r < data->rows; r++)
            dense_row(design.targets, k)[r] = target_of(data, r, k);
    return design;
}

void design_free(Design *design)
{
    FREE_ALL(design->x.at, design->targets.at, design->sums.at, design->answers.at);
}

/* The rows that are fitted: of two classes, the second alone. */
static Dense fitted(const Design *design, Dense of_outputs)
{
    return design->classifies && of_outputs.rows == 2 ? dense_rows(of_outputs, 1, 1) : of_outputs;
}

static double loss_of(Design *design)
{
    return SIMD_CHOOSE(linear_kernels)
        ->answer(design->sums, design->targets, design->classifies, design->answers);
}

double design_answer(Design *design, Dense weights)
{
    SIMD_CHOOSE(algebra)->multiply(design->sums, weights, design->x);
    return loss_of(design);
}

Ridge ridge_new(const Dataset *data, const Dense *start)
{
    int size = 1 + data->inputs;
    memory_require(4.0 * (size + 5.0 * data->outputs) * data->rows + 20.0 * size * data->outputs,
                   "the linear model");
    Ridge ridge = {.design = design_new(data, data->outputs, data->labels),
                   .weights = dense_new(data->outputs, size)};
    if (start) {
        COPY(ridge.weights.at, start->at, start->rows * start->stride);
        design_answer(&ridge.design, ridge.weights);
    }
    if (size <= GRAM_LIMIT) {
        ridge.gram = dense_new(size, size);
        SIMD_CHOOSE(algebra)->multiply_transposed(ridge.gram, ridge.design.x, ridge.design.x);
    }
    return ridge;
}

void ridge_free(Ridge *ridge)
{
    design_free(&ridge->design);
    free(ridge->weights.at);
    free(ridge->gram.at);
}

typedef struct {
    const Algebra *algebra;
    Design *design;
    double penalty, loss;
    Dense weights, gradient, scaled, direction; /* of the fitted outputs */
    Dense moves;                                /* of all sums, along the direction */
    Dense factor;
} Search;

/* The penalty as an inner product. */
static double penalised(const Search *s, Dense a, Dense b)
{
    double sum = s->penalty * s->algebra->dot(a, b);
    for (int k = 0; k < a.rows; k++)
        sum += (INTERCEPT_PENALTY - s->penalty) * dense_row(a, k)[0] * dense_row(b, k)[0];
    return sum;
}

/* A factor of the Hessian, as it would be if all rows were equally sure; or else none. */
static Dense preconditioner(const Search *s, Dense gram)
{
    if (!gram.at)
        return gram;
    const Design *design = s->design;
    double weight = 1;
    if (design->classifies)
        weight =
            MAX(1 - s->algebra->dot(design->answers, design->answers) / design->x.columns, 1e-3) /
            design->answers.rows;
    Dense factor = dense_new(gram.rows, gram.rows);
    s->algebra->add(factor, factor, (float)weight, gram);
    for (int i = 0; i < gram.rows; i++)
        dense_row(factor, i)[i] +=
            1e-5F * dense_row(factor, i)[i] + (float)(i ? s->penalty : INTERCEPT_PENALTY);
    if (s->algebra->factorise(factor))
        return factor;
    free(factor.at);
    return (Dense){0};
}

/* The next direction, by Polak and Ribiere. Returns the objective's slope along it. */
static double turn(Search *s, double *steepness)
{
    const Algebra *algebra = s->algebra;
    const Design *design = s->design;
    Dense misses = fitted(design, s->moves);
    algebra->add(misses, fitted(design, design->answers), -1, fitted(design, design->targets));
    algebra->multiply_transposed(s->gradient, misses, design->x);
    algebra->add(s->gradient, s->gradient, (float)s->penalty, s->weights);
    for (int k = 0; k < s->weights.rows; k++)
        *dense_row(s->gradient, k) +=
            (float)(INTERCEPT_PENALTY - s->penalty) * *dense_row(s->weights, k);

    double overlap = algebra->dot(s->gradient, s->scaled), before = *steepness;
    algebra->add(s->scaled, s->gradient, 0, s->gradient);
    if (s->factor.at)
        algebra->solve(s->factor, s->scaled);
    *steepness = algebra->dot(s->gradient, s->scaled);
    double kept = before > 0 ? MAX((*steepness - overlap) / before, 0) : 0;
    algebra->add(s->direction, s->scaled, (float)kept, s->direction);
    return algebra->dot(s->gradient, s->direction);
}

static void move(Search *s, double length)
{
    s->algebra->add(s->weights, s->weights, (float)length, s->direction);
    s->algebra->add(s->design->sums, s->design->sums, (float)length, s->moves);
    s->loss = loss_of(s->design);
}

static double objective(const Search *s)
{
    return s->loss + penalised(s, s->weights, s->weights) / 2;
}

/* Returns whether another step may be worth taking. */
static bool step(Search *s, double slope)
{
    Design *design = s->design;
    s->algebra->multiply(fitted(design, s->moves), s->direction, design->x);
    double curvature =
        penalised(s, s->direction, s->direction) +
        (design->classifies ? SIMD_CHOOSE(linear_kernels)->curvature(design->answers, s->moves)
                            : s->algebra->dot(s->moves, s->moves));
    double before = objective(s), length = -slope / curvature;
    if (!(curvature > 0 && -slope * length > LEAST_GAIN * before))
        return false;
    move(s, length);
    for (int halved = 0; !(objective(s) <= before) && halved < HALVING_LIMIT; halved++)
        move(s, -(length /= 2));
    return design->classifies || !s->factor.at;
}

void ridge_solve(Ridge *ridge, double penalty)
{
    Design *design = &ridge->design;
    Dense weights = fitted(design, ridge->weights),
          room = dense_new(3 * weights.rows, weights.columns);
    Search s = {SIMD_CHOOSE(algebra),
                design,
                penalty,
                loss_of(design),
                weights,
                .gradient = dense_rows(room, 0, weights.rows),
                .scaled = dense_rows(room, weights.rows, weights.rows),
                .direction = dense_rows(room, 2 * weights.rows, weights.rows),
                .moves = dense_new(design->sums.rows, design->sums.columns)};
    s.factor = preconditioner(&s, ridge->gram);
    double steepness = 0;
    for (int taken = 0; taken < STEP_LIMIT && step(&s, turn(&s, &steepness));)
        taken++;
    FREE_ALL(room.at, s.moves.at, s.factor.at);
}
