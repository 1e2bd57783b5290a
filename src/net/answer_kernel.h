#ifndef BROOD_ANSWER_KERNEL_H
#define BROOD_ANSWER_KERNEL_H

#include "base/cpu.h"
#include "net/net.h"

/* The kernel keeps a layer on the stack, and has no attractors. */
enum { ANSWER_UNIT_LIMIT = 1024 };

typedef void AnswerRow(const Net *net, const float *inputs, float *outputs);
SIMD_DECLARE(AnswerRow, answer_row);

#endif
