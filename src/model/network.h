/* The kind that the trainers save, and the operations of every kind whose body is one network. */
#ifndef BROOD_MODEL_NETWORK_H
#define BROOD_MODEL_NETWORK_H

#include "model/kind.h"
#include "net/net.h"

typedef struct {
    Net net;         /* first, so that a body is also a Net */
    bool classifies; /* sigmoid outputs are then divided by their sum, to make probabilities */
} Network;

/* It has no fit. */
extern const Kind network_kind;

/* A body that takes over the network's weights. */
void *network_body(Net net, bool classifies);

void network_predict(const void *body, const Dataset *rows, float *outputs);
int64_t network_parameters(const void *body);
void *network_archive(Archive *archive, void *body, const Encoding *encoding);
void network_write_c(const void *body, const char *name, const CSource *source);
void network_importance(const void *body, const Encoding *encoding, double *of_column);
void network_release(void *body);

/* The rest of a Kind, after its name, settings and fit. */
#define NETWORK_OPERATIONS                                                                         \
    .views = VIEW_INPUTS, .picture = PICTURE_NETWORK, .predict = network_predict,                  \
    .parameters = network_parameters, .archive = network_archive, .write_c = network_write_c,      \
    .importance = network_importance, .release = network_release

#endif
