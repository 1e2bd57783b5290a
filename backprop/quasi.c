#include "backprop/quasi.h"

#include "base/memory.h"

#include <math.h>

/* Wolfe's conditions: the share of the promised fall that a move must get, and of slope it may
 * leave. */
#define LEAST_FALL 1e-4
#define MOST_SLOPE_LEFT 0.9
/* The typical change of a weight in the first move, before anything is known of the curvature. */
#define FIRST_MOVE 0.5F

enum { MOST_EXTENSIONS = 6, MOST_TRIALS = 14 };

Quasi quasi_new(ptrdiff_t size)
{
    Quasi quasi = {.size = size, .origin = NEW_ALIGNED(float, QUASI_ARRAYS *size)};
    quasi.origin_gradient = quasi.origin + size;
    quasi.direction = quasi.origin_gradient + size;
    quasi.moves = quasi.direction + size;
    quasi.changes = quasi.moves + QUASI_MOVES * size;
    return quasi;
}

void quasi_free(Quasi *quasi)
{
    free(quasi->origin);
}

void quasi_archive(Archive *archive, Quasi *quasi)
{
    archive_tag(archive, "quasi");
    archive_int(archive, &quasi->learned, 0, 2 * QUASI_MOVES - 1);
    archive_int(archive, &quasi->trials, 0, MOST_TRIALS);
    archive_double(archive, &quasi->origin_loss);
    archive_double(archive, &quasi->origin_slope);
    archive_double(archive, &quasi->length);
    archive_double(archive, &quasi->too_short);
    archive_double(archive, &quasi->too_long);
    archive_words(archive, &quasi->scale, 1);
    archive_words(archive, quasi->curvatures, QUASI_MOVES);
    archive_words(archive, quasi->origin, (size_t)(QUASI_ARRAYS * quasi->size));
}

void quasi_forget(Quasi *quasi)
{
    quasi->learned = quasi->trials = 0;
}

void quasi_interrupt(Quasi *quasi)
{
    quasi->trials = 0;
}

static void learn_move(Quasi *q, const Algebra *algebra, const float *gradient, double curvature)
{
    int slot = q->learned % QUASI_MOVES;
    float *move = q->moves + slot * q->size, *change = q->changes + slot * q->size;
    algebra->add(move, q->direction, (float)q->length - 1, q->direction, q->size);
    algebra->add(change, gradient, -1, q->origin_gradient, q->size);
    q->curvatures[slot] = (float)curvature;
    q->scale = (float)curvature / algebra->dot(change, change, q->size);
    /* Past the first lap of the ring, only the slot matters. */
    q->learned += q->learned == 2 * QUASI_MOVES - 1 ? 1 - QUASI_MOVES : 1;
}

/* The two-loop recursion: minus the gradient, times the inverse curvature that the moves imply. */
static void choose_direction(Quasi *q, const Algebra *algebra, const float *gradient)
{
    int oldest = MAX(0, q->learned - QUASI_MOVES);
    float shares[QUASI_MOVES], *direction = q->direction;
    COPY(direction, gradient, q->size);
    for (int i = q->learned - 1; i >= oldest; i--) {
        int slot = i % QUASI_MOVES;
        shares[slot] =
            algebra->dot(q->moves + slot * q->size, direction, q->size) / q->curvatures[slot];
        algebra->add(direction, direction, -shares[slot], q->changes + slot * q->size, q->size);
    }
    if (q->learned == 0)
        q->scale = FIRST_MOVE * sqrtf((float)q->size / algebra->dot(gradient, gradient, q->size));
    CLEAR(q->origin, q->size);
    algebra->add(direction, q->origin, -q->scale, direction, q->size);
    for (int i = oldest; i < q->learned; i++) {
        int slot = i % QUASI_MOVES;
        float share =
            algebra->dot(q->changes + slot * q->size, direction, q->size) / q->curvatures[slot];
        algebra->add(direction, direction, -shares[slot] - share, q->moves + slot * q->size,
                     q->size);
    }
}

static void start_search(Quasi *q, const Algebra *algebra, const float *weights,
                         const float *gradient, double loss)
{
    choose_direction(q, algebra, gradient);
    COPY(q->origin, weights, q->size);
    COPY(q->origin_gradient, gradient, q->size);
    q->origin_loss = loss;
    q->origin_slope = algebra->dot(gradient, q->direction, q->size);
    q->length = 1;
    q->too_short = q->too_long = 0;
    q->trials = 0;
}

/* Whether the trial is good enough; if not, choose the length of the next. */
static bool trial_accepted(Quasi *q, double loss, double slope)
{
    double promised = q->length * q->origin_slope, excess = loss - q->origin_loss - promised;
    if (!(loss <= q->origin_loss + LEAST_FALL * promised))
        q->too_long = q->length;
    else if (slope < MOST_SLOPE_LEFT * q->origin_slope && q->trials <= MOST_EXTENSIONS)
        q->too_short = q->length;
    else
        return true;
    if (q->too_short == 0)
        q->length *= fmax(0.1, -promised / (2 * excess)); /* the low point of a parabola */
    else
        q->length = q->too_long > 0 ? (q->too_short + q->too_long) / 2 : 3 * q->length;
    return false;
}

bool quasi_step(Quasi *quasi, float *weights, const float *gradient, double loss)
{
    const Algebra *algebra = SIMD_CHOOSE(algebra);
    double slope = quasi->trials ? algebra->dot(gradient, quasi->direction, quasi->size) : 0;
    if (quasi->trials == 0 || trial_accepted(quasi, loss, slope)) {
        double curvature = quasi->length * (slope - quasi->origin_slope);
        if (quasi->trials > 0 && curvature > 1e-10)
            learn_move(quasi, algebra, gradient, curvature);
        start_search(quasi, algebra, weights, gradient, loss);
    }
    if (quasi->trials == MOST_TRIALS ||
        !(quasi->origin_slope < 0 && isfinite(quasi->origin_slope))) {
        quasi_forget(quasi);
        return false;
    }
    quasi->trials++;
    algebra->add(weights, quasi->origin, (float)quasi->length, quasi->direction, quasi->size);
    return true;
}
