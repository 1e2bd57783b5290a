/* What each kind of model does. Its body is its own; inputs and outputs are the encoding's. */
#ifndef BROOD_MODEL_KIND_H
#define BROOD_MODEL_KIND_H

#include "base/archive.h"
#include "encode/dataset.h"

#include <stdio.h>

enum { SETTING_LIMIT = 8 };

/* A name=value after a kind's name. */
typedef struct {
    const char *name;
    double preset, low, high;
    bool whole;
    const char *const *words; /* values by name, ending in NULL: the first is -1, the next -2 */
} Setting;

typedef struct {
    const char *name;
    Setting settings[SETTING_LIMIT];
    /* Learn from these rows alone, with a value for each setting. Some classes may have no row. */
    void *(*fit)(const Dataset *train, const double *settings, Rng rng);
    /* A row of outputs for each row of x: a classifier's are probabilities. */
    void (*predict)(const void *body, const float *x, int rows, float *outputs);
    int64_t (*parameters)(const void *body);
    /* Write the body, or read one and check it against these sizes. Returns the body. */
    void *(*archive)(Archive *archive, void *body, int inputs, int outputs);
    /* Define "static void NAME(const float *x, float *y)" in C99; other names start with NAME. */
    void (*write_c)(const void *body, const char *name, FILE *stream);
    /* Each input's share of the model's decisions, summing to 1; NULL for kinds that cannot say. */
    void (*importance)(const void *body, double *shares);
    void (*release)(void *body);
} Kind;

/* The class with the greatest probability; of equals, the first. */
static inline int likeliest_class(const float *probabilities, int classes)
{
    int best = 0;
    float most = probabilities[0];
    for (int k = 1; k < classes; k++) {
        best = probabilities[k] > most ? k : best;
        most = MAX(probabilities[k], most);
    }
    return best;
}

#endif
