/* Pieces of the C99 that brood2c writes. The file includes <math.h> before them. */
#ifndef BROOD_SOURCE_H
#define BROOD_SOURCE_H

#include "base/common.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *real; /* the widest type that the code may use: "double" or "float" */
} CSource;

/* Start "static void NAME(const float *x, const REAL *features, float *y)" and its block. */
void source_function(const CSource *source, const char *name);

/* Constants that have exactly this value. */
void source_float(FILE *stream, float value);
void source_double(FILE *stream, double value);
/* A line of an array of strings, with a constant that holds exactly these bytes. */
void source_text_line(FILE *stream, const char *text);
/* Code with the name in place of each @, and one @ in place of two. */
void source_template(FILE *stream, const char *code, const char *name);
/* Define "static const float NAME_SUFFIX[]". */
void source_floats(FILE *stream, const char *name, const char *suffix, const float *values,
                   size_t count);

#endif
