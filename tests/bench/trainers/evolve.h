/* The evolutionary libraries, which are in C++, behind one C call each. */
#ifndef BROOD_BENCH_EVOLVE_H
#define BROOD_BENCH_EVOLVE_H

#include <stdbool.h>

/* A search for the weights of least error. It goes on until error sets over, or it stalls. */
typedef struct Search Search;
struct Search {
    int dimensions, population;
    double range; /* weights start between -range and range */
    double rate;  /* of mutation for a GA, and of crossover for DE */
    unsigned seed;
    double (*error)(Search *search, const double *weights);
    bool over;
};

void galib_simple(Search *search);
void galib_steady(Search *search);
void pagmo_ga(Search *search);
void pagmo_de(Search *search);
void pagmo_cmaes(Search *search);

#endif
