/* A model of any kind, with the encoding that it was fitted under. */
#ifndef BROOD_MODEL_MODEL_H
#define BROOD_MODEL_MODEL_H

#include "encode/encoding.h"
#include "model/kind.h"

typedef struct {
    const Kind *kind;
    void *body;
    Encoding *encoding;
} Model;

Model model_load(const char *path);
/* The same from a file's text. */
Model model_parse(Bytes *text, const char *name);
/* The text of the model's file. */
Bytes model_text(const Model *model);
/* Write that text, atomically. */
void model_save(const Model *model, const char *path);
/* Release the body and the encoding. */
void model_free(Model *model);

/* A row of outputs for each row of coded inputs: probabilities, or quantities still scaled. */
void model_predict(const Model *model, const float *x, int rows, float *outputs);

#endif
