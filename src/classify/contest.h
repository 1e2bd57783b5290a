/* The choice of a network's size and course, by trials on rows that are held back from them. */
#ifndef BROOD_CONTEST_H
#define BROOD_CONTEST_H

#include "classify/course.h"

/*
 * The first course is the favourite, and wins unless another is better beyond doubt: on few rows,
 * a close choice is mostly noise. The winner then learns from all the rows.
 */
Net contest_fit(const Course *courses, int count, const Dataset *data, Rng rng);

#endif
