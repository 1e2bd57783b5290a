/* Coding a table's cells under an encoding, wherever its columns stand in that table. */
#ifndef BROOD_ENCODE_CODE_H
#define BROOD_ENCODE_CODE_H

#include "encode/encoding.h"
#include "table/match.h"

/* The cell of a category that no training row had. */
enum { UNSEEN = -1 };

typedef struct {
    const Encoding *encoding;
    int32_t *places; /* of the encoding's columns in the table, or -1 */
    int32_t *needed; /* the encoding's columns that give terms */
    int needed_count;
    int32_t *targets; /* and its targets */
    int target_count; /* 0 if the table lacks any of them */
    double *cells;    /* the row to code, by the encoding's columns and numbers of categories */
} Coder;

/* Refuses a table that lacks a needed column. */
Coder coder_new(const Encoding *encoding, Heading table);
void coder_free(Coder *coder);

/* Rows for the encoding's views, yet to be coded. They have no targets. */
Dataset code_blank(const Encoding *encoding, int rows);
/* Fill in the inputs and features of one of those rows from the coder's cells. */
void code_row(const Coder *coder, Dataset *data, int row);
/* The same for its numeric targets. */
void code_targets(const Coder *coder, Dataset *data, int row);

/* NaN stays NaN. */
static inline float code_scaled(double value, Scale scale, double bound)
{
    double coded = (value - scale.centre) / scale.spread;
    coded = coded > bound ? bound : coded;
    return (float)(coded < -bound ? -bound : coded);
}

static inline const double *chosen_row(const Table *table, const int32_t *rows, int i)
{
    return table_row(table, rows ? rows[i] : i);
}

/* The numbers that a table's categories have in an encoding, each found when it is first met. */
typedef struct {
    const Words *from, *to;
    int32_t *found; /* the number plus 2, or 0; the owner frees them */
} Lookup;

Lookup lookup_new(const Words *from, const Words *to);
/* A table's cell as the encoding's: a category's number, UNSEEN, or NaN. */
double lookup_cell(const Lookup *lookup, double cell);

#endif
