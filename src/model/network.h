/* The kind that the trainers save, and the operations of every kind whose body is a Net. */
#ifndef BROOD_MODEL_NETWORK_H
#define BROOD_MODEL_NETWORK_H

#include "model/kind.h"
#include "net/net.h"

/* For quantities and for classes. They share a name, and have no fit. */
extern const Kind network_kind, network_classifier_kind;

/* A body that takes over the network's weights. */
void *network_body(Net net);
/* Under HEAD_SIGMOID, the outputs are divided by their sum to make them probabilities. */
void network_classify(const void *body, const float *x, int rows, float *outputs);
void network_classifier_write_c(const void *body, const char *name, FILE *stream);
int64_t network_parameters(const void *body);
void *network_archive(Archive *archive, void *body, int inputs, int outputs);
void network_release(void *body);

/* The rest of a classifier's Kind, after its name, settings and fit. */
#define NETWORK_OPERATIONS                                                                         \
    .predict = network_classify, .parameters = network_parameters, .archive = network_archive,     \
    .write_c = network_classifier_write_c, .release = network_release

#endif
