/* Pieces of the C99 that brood2c writes. The file includes <math.h> and <stdint.h> before them. */
#ifndef BROOD_MODEL_SOURCE_H
#define BROOD_MODEL_SOURCE_H

#include "base/common.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *real; /* the widest type that the code may use: "double" or "float" */
    int64_t *bytes;   /* adds up the size of the arrays; it may be NULL */
} CSource;

bool source_is_float(const CSource *source);

/*
 * Write code in which @ stands for the name, @@ for @, and REAL for the
 * widest type. $ is that type's suffix, f or nothing, as in "REAL y = exp$(-0.5$ * x);".
 */
void source_code(const CSource *source, const char *name, const char *code);
/* The same, where the code is then a format for printf. */
void source_print(const CSource *source, const char *name, const char *format, ...) PRINTF_LIKE(3);
/* Start "static void NAME(const float *x, const REAL *features, float *y)" and its block. */
void source_function(const CSource *source, const char *name);

/* Statements that turn the scores in y into probabilities. */
void source_softmax(const CSource *source, int outputs);

/* Constants that have exactly this value, or the nearest that a REAL has. */
void source_float(FILE *stream, float value);
void source_real(const CSource *source, double value);

/* Define "static const TYPE NAME_SUFFIX[]". Flat arrays compile far faster than structures. */
void source_float_array(const CSource *source, const char *name, const char *suffix,
                        const float *values, size_t count);
void source_real_array(const CSource *source, const char *name, const char *suffix,
                       const double *values, size_t count);
/* TYPE is the narrowest that holds the values, and is returned. */
const char *source_int_array(const CSource *source, const char *name, const char *suffix,
                             const int32_t *values, size_t count);
/* A line of an array of strings, with a constant that holds exactly these bytes. */
void source_text_line(const CSource *source, const char *text);

#endif
