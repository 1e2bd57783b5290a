/* Coding a table's cells under an encoding, wherever its columns stand in that table. */
#ifndef BROOD_ENCODE_CODE_H
#define BROOD_ENCODE_CODE_H

#include "encode/encoding.h"
#include "table/match.h"

typedef struct {
    const Encoding *encoding;
    int32_t *places;       /* of the encoding's columns in the table, or -1 */
    int32_t *input_places; /* of each input's column */
    int32_t *wordy;        /* the encoding's columns of categories */
    int wordy_count;
    int32_t *targets; /* the places of its targets */
    int target_count; /* 0 if the table lacks any of them */
} Coder;

/* Refuses a table that lacks a column that gives inputs. */
Coder coder_new(const Encoding *encoding, Heading table);
void coder_free(Coder *coder);

/* Fill in a row's inputs. Those of categories are then set by code_category. */
void code_numbers(const Coder *coder, const double *cells, float *x);
/* Set the inputs of a column to one of the encoding's categories, or to a gap for -1. */
void code_category(const Encoding *encoding, int column, int category, float *x);
/* Fill in a row's scaled quantities. */
void code_quantities(const Coder *coder, const double *cells, float *values);

#endif
