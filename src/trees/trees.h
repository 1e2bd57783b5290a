/* Decision trees whose leaves add amounts to outputs: the body of a forest and of boost. */
#ifndef BROOD_TREES_TREES_H
#define BROOD_TREES_TREES_H

#include "model/kind.h"

enum { TREE_LIMIT = 1 << 24, TREE_NODE_LIMIT = 1 << 30 };

/* Trees see each input twice: as column 2i with gaps below all values, and as 2i + 1 above. */
typedef struct {
    float threshold; /* a row goes to child if its value is at most this, else to child + 1 */
    int32_t column;
    int32_t child; /* a leaf is its own */
    int32_t vote;  /* a leaf's first */
} TreeNode;

typedef struct {
    int32_t output;
    float amount;
    bool last; /* of its leaf */
} Vote;

/* How the sums of the votes become probabilities. */
typedef enum { POOLING_MEAN, POOLING_SOFTMAX, POOLING_SUM } Pooling;

typedef struct {
    int inputs, outputs;
    Pooling pooling;
    int count, node_count, vote_count;
    int32_t *roots; /* a tree's nodes follow its root */
    TreeNode *nodes;
    Vote *votes;
    double *gains; /* of each input's splits */
    int root_room, node_room, vote_room;
} Trees;

Trees *trees_new(int inputs, int outputs, Pooling pooling);
/* Start a tree and return its root. Each new node must then be made a fork or a leaf. */
int trees_plant(Trees *trees);
/* Make a node a fork, and return the first of its two new children. */
int trees_fork(Trees *trees, int node, int column, float threshold, double gain);
/* Append a vote and return its number. */
int trees_vote(Trees *trees, int output, float amount, bool last);
/* Make a node a leaf. Leaves may share votes. */
void trees_leaf(Trees *trees, int node, int first_vote);

/* A threshold that parts two neighbouring values, either of which may be a gap's infinity. */
float threshold_between(float below, float above);

/* The operations of a Kind. */
void trees_predict(const void *body, const Dataset *rows, float *outputs);
int64_t trees_parameters(const void *body);
void trees_importance(const void *body, const Encoding *encoding, double *of_column);
void trees_release(void *body);
void *trees_archive(Archive *archive, void *body, const Encoding *encoding);
void trees_write_c(const void *body, const char *name, const CSource *source);

/* The rest of a Kind, after its name, settings and fit. */
#define TREES_OPERATIONS                                                                           \
    .views = VIEW_FEATURES, .predict = trees_predict, .parameters = trees_parameters,              \
    .archive = trees_archive, .write_c = trees_write_c, .importance = trees_importance,            \
    .release = trees_release

#endif
