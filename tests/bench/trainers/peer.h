/* A problem as FANN holds it: a network of the same shape, and every pattern written out. */
#ifndef BROOD_BENCH_PEER_H
#define BROOD_BENCH_PEER_H

#include "run/problem.h"

#include <floatfann.h>

/* Where FANN's symmetric sigmoid, and -1 for 0, take the place of the logistic one. */
typedef enum { CODING_PLAIN, CODING_HIDDEN, CODING_INPUTS, CODING_SYMMETRIC } Coding;

typedef struct {
    struct fann *net;
    struct fann_train_data *data;
    float tolerance;     /* in the outputs' own units */
    unsigned last_wrong; /* where the next check starts */
} Peer;

Peer peer_open(const Problem *problem, Coding coding);
void peer_close(Peer *peer);

/* Whether every output of every pattern is within the tolerance. Stops at the first that is not. */
bool peer_solved(Peer *peer);
/* The summed squared error of all patterns, and the same verdict. */
double peer_error(Peer *peer, bool *solved);

/* The CPU time of this process so far. */
double cpu_seconds(void);

#endif
