#ifndef BROOD_BENCH_TASKS_H
#define BROOD_BENCH_TASKS_H

#include "net/answer.h"

enum { MOST_INPUTS = 6 };

/* Give the network a state, and return its first output as an action from -1 to 1. */
#define ACT(net, outputs, ...) act(net, (const double[MOST_INPUTS]){__VA_ARGS__}, outputs)
static inline double act(const Net *net, const double *state, float *outputs)
{
    float inputs[MOST_INPUTS];
    for (int i = 0; i < MOST_INPUTS; i++)
        inputs[i] = (float)state[i];
    net_answer(net, inputs, outputs);
    return 2.0 * outputs[0] - 1;
}

double truck(const Net *net);
double reactor(const Net *net);
double parity(const Net *net);

#endif
