/* All that a user's problem needs: see brood-problem(3). What this includes is installed. */
#ifndef BROOD_H
#define BROOD_H

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/rng.h"
#include "net/answer.h"
#include "run/problem.h"

#endif
