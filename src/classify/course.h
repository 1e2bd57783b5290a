/* A course of Adam on small batches: the one loop that fits both mlp and replicant. */
#ifndef BROOD_COURSE_H
#define BROOD_COURSE_H

#include "classify/lessons.h"

typedef struct {
    Shape shape;
    bool restarts; /* train LANES networks side by side, and keep the one with the lowest loss */
    float reach;   /* the size of a hidden unit's first weights, as a multiple of the usual */
    Blur blur;
    double length;           /* rows presented in all, if the work allows */
    float hidden_rate, rate; /* of the hidden layer and the rest; both fall in a line to 0 */
    float decay;             /* each step shrinks every weight by its rate * decay of itself */
} Course;

/* The course, cut short where weights times rows presented would pass `work`, but not to fewer
 * than `epochs` rounds of the rows. */
Course course_within(Course course, const Dataset *data, double work, double epochs);

/* Train a network from a random start. */
Net course_fit(const Course *course, const Dataset *data, Rng rng);
/* Train a network further. */
void course_continue(const Course *course, Net *net, const Dataset *data, Rng rng);

#endif
