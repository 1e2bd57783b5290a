/* One row of inputs through a network, as a simulator needs it: quickly, and with no allocation. */
#ifndef BROOD_ANSWER_H
#define BROOD_ANSWER_H

#include "net/net.h"

/* The same bits as net_apply gives. The outputs may overlap the inputs. Threads may share a net. */
void net_answer(const Net *net, const float *inputs, float *outputs);
/* How often this process has called net_answer. */
int64_t net_answers_given(void);

/* What one network was asked. A value that is not finite counts as 0. */
typedef struct {
    double first, squares;
} InputSums;

typedef struct {
    const Net *net;
    int64_t calls;
    InputSums *inputs;
} InputLog;

/* Add this thread's calls of net_answer to a log, or with NULL stop that. */
void net_log_inputs(InputLog *log);

#endif
