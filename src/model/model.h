/* A model of any kind, with the encoding that it was fitted under. */
#ifndef BROOD_MODEL_MODEL_H
#define BROOD_MODEL_MODEL_H

#include "encode/encoding.h"
#include "model/kind.h"
#include "net/net.h"

typedef struct {
    const Kind *kind;
    void *body;
    Encoding *encoding;
    float *balance; /* a factor for each class's probability, or NULL */
} Model;

/* Read the text of a model: a trainer's network, or one of these kinds, which end in NULL. */
Model model_read(Bytes *text, const char *name, const Kind *const *kinds);
/* The text of the model's file. */
Bytes model_text(const Model *model);
/* Write that text, atomically. */
void model_save(const Model *model, const char *path);
/* Release the body, if there is one, and the encoding. */
void model_free(Model *model);

/* From now on, answer as if all classes of the training rows had been equally common. */
void model_balance(Model *model, const Dataset *train);
/* A row of outputs for each row: probabilities, or numeric targets as they are coded. */
void model_predict(const Model *model, const Dataset *rows, float *outputs);

/* The last step of that, which applies any balance to probabilities from the body. */
void model_rebalance(const Model *model, int rows, float *outputs);

/* Save a trainer's network. Without an encoding it gets the identity. */
void model_save_network(const char *path, const Net *net, const Encoding *encoding);

/* Read the text of any model whose body is a network. The caller frees both results. */
Net model_read_network(Bytes *text, const char *name, Encoding **encoding);

#endif
