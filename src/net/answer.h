/* One row of inputs through a network, as a simulator needs it: quickly, and with no allocation. */
#ifndef BROOD_ANSWER_H
#define BROOD_ANSWER_H

#include "net/net.h"

/* The same bits as net_apply gives. The outputs may overlap the inputs. Threads may share a net. */
void net_answer(const Net *net, const float *inputs, float *outputs);
/* How often this process has called net_answer. */
int64_t net_answers_given(void);

#endif
