/* Decision trees whose leaves add amounts to outputs: the body of a forest and of boost. */
#ifndef BROOD_TREES_TREES_H
#define BROOD_TREES_TREES_H

#include "model/kind.h"

enum { TREES_LIMIT = 1 << 28 }; /* of trees, of forks, of edges and of amounts */

/* Edges cut a feature into bins from 1 on. Each holds the values up to its edge. */
enum { MISSING_BIN = 0 };

typedef struct {
    int32_t column;  /* twice the feature, plus 1 if missing values go right */
    int32_t bin;     /* the last that goes left */
    int32_t next[2]; /* left and right: a later fork of the tree, or the complement of a leaf */
} Fork;

typedef struct {
    int32_t first, forks;
    int32_t root;   /* as a fork's next */
    int32_t output; /* the first that its leaves add to */
} Tree;

/* How the sums become answers. */
typedef enum { POOLING_MEAN, POOLING_SOFTMAX, POOLING_SUM } Pooling;

/*
 * A tree numbers its leaves from 0, and each has `width` amounts. But if the width is 0, a leaf is
 * the index of a list of amounts, each with its own output, which other leaves may share.
 */
typedef struct {
    int features, outputs, width;
    Pooling pooling;
    int count, fork_count, amount_count;
    Tree *trees;
    Fork *forks;
    float *amounts;
    int32_t *votes;      /* in lists, for each amount: twice its output, plus 1 if it is the last */
    float *bias;         /* where each sum starts */
    int32_t *first_edge; /* of each feature, and then their count */
    double *edges;       /* a feature's ascend, and end in infinity */
    double *gains;       /* of each feature's splits */
    int tree_room, fork_room, amount_room, vote_room, edge_room;
} Trees;

/* Where a node hangs: twice a fork of the latest tree plus a side, or this. */
enum { ROOT_SLOT = -1 };

Trees *trees_new(int features, int outputs, int width, Pooling pooling);
/* Give the features their edges, in order. */
void trees_add_edges(Trees *trees, int feature, const double *edges, int count);
/* Start a tree. Each slot must then be given a fork or a leaf. */
void trees_add_tree(Trees *trees, int output);
/* Returns the fork's left slot. The right one follows it. */
int trees_add_fork(Trees *trees, int slot, int column, int bin);
/* Returns the leaf's amounts, to be filled in. */
float *trees_add_leaf(Trees *trees, int slot);
/* For a width of 0: append to a list, and make a list a leaf. */
void trees_add_vote(Trees *trees, int output, float amount, bool last);
void trees_add_list(Trees *trees, int slot, int first_vote);
/* Keep so many trees, and only the edges that they use. */
void trees_finish(Trees *trees, int count);

static inline int trees_bins(const Trees *trees, int feature)
{
    return trees->first_edge[feature + 1] - trees->first_edge[feature];
}

/* The index of a fork's edge. */
static inline int trees_edge(const Trees *trees, const Fork *fork)
{
    return trees->first_edge[fork->column / 2] + fork->bin - 1;
}

/* The index of a leaf's first amount. Each tree has one more leaf than forks. */
static inline int trees_amount(const Trees *trees, int tree, int leaf)
{
    return trees->width ? (trees->trees[tree].first + tree + leaf) * trees->width : leaf;
}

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
    .importance_meaning = "Use in training: each column's share of what the splits gained.",       \
    .release = trees_release

#endif
