/* The body of auto: fitted models of other kinds, whose answers are pooled by weight. */
#ifndef BROOD_LEARN_BLEND_H
#define BROOD_LEARN_BLEND_H

#include "model/kind.h"

enum { MEMBER_LIMIT = 64 };

/* The kinds that can be members, ending in NULL. */
extern const Kind *const member_kinds[];

typedef struct {
    const Kind *kind;
    void *body;
    float weight;
} Member;

typedef struct {
    int outputs, count;
    bool geometric; /* it pools the logarithms of probabilities, and not the outputs themselves */
    Member members[MEMBER_LIMIT];
    float *importances; /* of each column, or NULL to ask the members */
} Blend;

/* Turn these outputs of a member into what a geometric blend adds up. */
void blend_scores(float *probabilities, int rows, int classes);

/* The operations of a Kind. */
void blend_predict(const void *body, const Dataset *rows, float *outputs);
int64_t blend_parameters(const void *body);
void *blend_archive(Archive *archive, void *body, const Encoding *encoding);
void blend_write_c(const void *body, const char *name, const CSource *source);
void blend_importance(const void *body, const Encoding *encoding, double *of_column);
void blend_release(void *body);

#endif
