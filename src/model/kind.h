/* What each kind of model does. Its body is its own; inputs and outputs are the encoding's. */
#ifndef BROOD_MODEL_KIND_H
#define BROOD_MODEL_KIND_H

#include "base/setting.h"
#include "encode/encoding.h"
#include "encode/stopping.h"
#include "model/source.h"

#include <math.h>

/* The format that is written. An archive of no version, as between ranks, has it too. */
enum { MODEL_VERSION = 2 };

/* The most kinds in a table of them. */
enum { KIND_LIMIT = 16 };

/* Which picture shows a kind, and so what its body is: a Net, a Som, a Linear or any. */
typedef enum { PICTURE_IMPORTANCE, PICTURE_NETWORK, PICTURE_SOM, PICTURE_LINEAR } Picture;

/* A model's answers for some of its training rows, each by parts that did not learn it. */
typedef struct {
    int count;
    int32_t *rows;
    float *outputs;
} HeldOut;

typedef struct {
    const char *name;
    Setting settings[SETTING_LIMIT];
    Views views; /* of the rows that it reads */
    Picture picture;

    /* Learn from these rows alone, with a value for each setting. Some classes may have no row. */
    void *(*fit)(const Dataset *train, const double *settings, Rng rng);

    /* The same, where validation rows tell when to stop and are not learned. It may be NULL. */
    void *(*fit_stopping)(const Dataset *train, Stopping *stopping, const double *settings,
                          Rng rng);

    /* The same as fit, by all members of a team, for rank 0. It and held_out may be NULL. */
    void *(*fit_shared)(const Dataset *train, Rng rng, Team *team, HeldOut *held_out);

    /* A row of outputs for each row: probabilities, or numeric targets as they are coded. */
    void (*predict)(const void *body, const Dataset *rows, float *outputs);

    int64_t (*parameters)(const void *body);

    /* Write the body, or read one and check it against the encoding. Returns the body. */
    void *(*archive)(Archive *archive, void *body, const Encoding *encoding);

    /* Define the function that source_function starts; other names start with its name. */
    void (*write_c)(const void *body, const char *name, const CSource *source);

    /* Add how much the model rests on each of the encoding's columns; NULL if it cannot say. */
    void (*importance)(const void *body, const Encoding *encoding, double *of_column);
    const char *importance_meaning; /* a sentence for the picture's caption */

    void (*release)(void *body);
} Kind;

/* What an output should be for a row: 1 or 0 for a class, or else the coded target. */
static inline float target_of(const Dataset *data, int row, int output)
{
    return data->labels ? (float)(data->labels[row] == output)
                        : data->values[(ptrdiff_t)row * data->outputs + output];
}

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

/* Turn a row of log odds into probabilities. */
static inline void softmax(float *row, int classes)
{
    float top = row[likeliest_class(row, classes)], total = 0;
    for (int k = 0; k < classes; k++)
        total += row[k] = expf(row[k] - top);
    for (int k = 0; k < classes; k++)
        row[k] /= total;
}

#endif
