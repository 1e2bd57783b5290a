/* A model as one C99 file that needs nothing but the C library. See brood2c(1). */
#ifndef BROOD_MODEL_EXPORT_H
#define BROOD_MODEL_EXPORT_H

#include "model/model.h"

/* All names that the file defines start with the prefix, but for those of a main. */
void export_model(const Model *model, const char *prefix, const CSource *source);
/* Follow that with a main that acts as broodrun does on clean CSV. */
void export_main(const Encoding *encoding, const char *prefix, const CSource *source);

/* The part of export_model that names the columns and turns their text into values. */
void export_cells(const Encoding *encoding, const char *prefix, const CSource *source);

#endif
