/* The value of -a, NAME[:start=...][:loss=...], which back, seq and par share. */
#ifndef BROOD_METHOD_H
#define BROOD_METHOD_H

#include "net/pass.h"
#include "run/problem.h"

typedef enum { STARTS_RANDOM, STARTS_STAIRCASE, STARTS_MIXED } Starts;

typedef struct {
    const char *text; /* the option's target: NULL or as typed, and then spelled out */
    char spelled[64];
    int name;                 /* among the driver's names */
    bool automatic, textbook; /* whether that is "auto" or "textbook" */
    Starts starts;            /* random wherever no staircase fits */
    bool any_loss;            /* loss=auto: the trainer chooses, and `loss` is a good choice */
    Loss loss;
    Shape shape; /* in training: plain for the textbook, else centred (see net/coding.h) */
} Method;

/* Read the text, or take "auto". The names end in NULL. The method must not move afterwards. */
void method_settle(Method *method, const char *const *names, const Problem *problem);

/* A pass with the method's loss, which counts a pattern right only if rounding cannot spoil it. */
Pass method_pass(const Method *method, double tolerance, int nets);

#endif
