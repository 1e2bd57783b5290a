/* What a problem tells the drivers. A problem's source defines the two functions at the end. */
#ifndef BROOD_PROBLEM_H
#define BROOD_PROBLEM_H

#include "base/option.h"
#include "base/team.h"
#include "net/net.h"
#include "net/patterns.h"

typedef struct Encoding Encoding;

typedef struct {
    const char *name;
    Shape shape;
    Patterns patterns;
    /* The rest is optional. */
    bool noisy;         /* the patterns are a sample: an exact fit is not the aim */
    bool lenient;       /* a run that solves nothing is still done, as with noisy patterns */
    int held_back;      /* the last patterns, which validate a network and never train it */
    Patterns test;      /* scored once, for the report */
    Encoding *encoding; /* saved with the network */
    Bytes comments;     /* whole lines for the report, each starting with "# " */
    /* What -w gave, or NULL; set before problem_define, which may keep the encoding as its own. */
    const Net *start;
    Encoding *start_encoding;
    /* What -f gave, or 0. Unless problem_define fills in test, the run splits the patterns. */
    double test_share;
    /* In place of patterns: a network's score, higher is better, and the score that solves it. */
    double (*fitness)(const Net *net);
    double goal;
} Problem;

/* The binary logarithm of a count, rounded up, and at least 1: a usual default size. */
static inline int bits_for(int count)
{
    return count > 2 ? 32 - __builtin_clz((unsigned)count - 1) : 1;
}

/* Give the command its summary, its operands and the problem's options. */
void problem_declare(Command *command);
/* Once they are parsed, describe the problem. Only the team's rank 0 can read files. */
void problem_define(Problem *problem, const Command *command, Team *team);

#endif
