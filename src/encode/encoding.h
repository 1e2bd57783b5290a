/* How the cells of a row become a model's numbers, and its outputs the user's labels or units. */
#ifndef BROOD_ENCODE_ENCODING_H
#define BROOD_ENCODE_ENCODING_H

#include "base/archive.h"
#include "encode/dataset.h"
#include "encode/ramp.h"
#include "table/labelled.h"

enum { INPUT_LIMIT = 1 << 20, INPUT_BOUND = 6, STATISTIC_LIMIT = 16 };
/* Where INPUT_BOUND does not hold, values are clipped to this, so that no sum of them overflows. */
#define CODED_LIMIT 1e12

/* Whether a float shows a target as exactly as a model knows it: not if it lies far from 0. */
static inline bool scale_suits_float(Scale scale)
{
    double far = 100 * scale.spread;
    return scale.centre < far && scale.centre > -far && far > 1e-20 && far < 1e20;
}

/* What is kept of a column of the training table. */
typedef struct {
    Role role;
    ColumnFormat format;
    bool needed;    /* some term comes from it */
    double missing; /* the share of training rows that had no value */

    double low, high; /* the usual range of numbers; equal if it is unknown */
    Ramp ramp;

    Words categories;  /* in the order of strcmp */
    int width;         /* target statistics of each category */
    float *statistics; /* categories by width */
} Source;

typedef enum {
    TERM_NUMBER,    /* the cell itself */
    TERM_BINARY,    /* the same, of a column that had two values */
    TERM_RAMP,      /* the cell through its column's ramp */
    TERM_MISSING,   /* 1 if the cell is missing, else 0 */
    TERM_INDICATOR, /* 1 for the category whose number is the key, 0 for the others */
    TERM_STATISTIC  /* the category's statistic whose number is the key */
} TermType;

/* One number that is drawn from a cell. A feature is a term, and an input is a scaled term. */
typedef struct {
    int column, key;
    TermType type;
} Term;

typedef struct Encoding Encoding;
struct Encoding {
    int columns, inputs, features, outputs;
    bool headed;     /* if not, the names are made up */
    Words names;     /* of the columns */
    Source *sources; /* for each column */

    Term *input_terms, *feature_terms;
    Scale *input_scales;
    double bound;         /* inputs are clipped to this size */
    bool scaled_features; /* the features are copies of the inputs, as in format 1 */

    bool classifies;      /* the outputs are classes, not numeric targets */
    Words labels;         /* for each output: its class, or its target's name */
    Scale *output_scales; /* for each numeric target */
};

static inline int encoding_features(const Encoding *encoding)
{
    return encoding->features;
}

/* The column that an input or a feature comes from. */
static inline int input_column(const Encoding *encoding, int input)
{
    return encoding->input_terms[input].column;
}

static inline int feature_column(const Encoding *encoding, int feature)
{
    return encoding->feature_terms[feature].column;
}

/*
 * Learn these views from these rows alone, and give the rows coded for training: what is learned
 * from the target is cross-fitted there. NULL means rows 0 .. count - 1, here and below.
 */
Encoding *encoding_fit(const LabelledTable *labelled, const int32_t *rows, int count, Views views,
                       Dataset *train);
/* Code rows to be answered or tested. The encoding may come from a table with the same columns. */
Dataset encoding_apply(const Encoding *encoding, const LabelledTable *labelled, const int32_t *rows,
                       int count);

/* Load a table as labelled_load does, but read the encoding's columns as it reads them. */
LabelledTable encoding_load_table(const Encoding *encoding, const char *path, TableOptions options,
                                  Team *team);

/* One of these sizes, yet to be filled in. */
Encoding *encoding_new(int columns, int inputs, int features, int outputs);
/* Columns i1 .. in and o1 .. oo, whose values pass unchanged in both views. */
Encoding *encoding_identity(int inputs, int outputs);
void encoding_free(Encoding *encoding);

/* Append a name such as "mass" or "colour=red". */
void encoding_input_name(const Encoding *encoding, int input, Bytes *name);
/* Whether an input takes many values, and is no indicator. The encoding may be NULL. */
bool input_is_numeric(const Encoding *encoding, int input);

/* Write the encoding, or read one. Returns it. */
Encoding *encoding_archive(Archive *archive, Encoding *encoding);

#endif
