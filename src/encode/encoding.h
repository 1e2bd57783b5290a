/* How the cells of a row become a model's inputs, and its outputs the user's labels or units. */
#ifndef BROOD_ENCODE_ENCODING_H
#define BROOD_ENCODE_ENCODING_H

#include "base/archive.h"
#include "encode/dataset.h"
#include "table/labelled.h"

enum { INPUT_LIMIT = 1 << 20 };
/* Coded values are clipped to this size, so that no sum of them overflows. */
#define CODED_LIMIT 1e12

/* The most categories of one column that get inputs, which bounds the memory that they take. */
static inline int category_limit(int training_rows)
{
    return CLAMP((1 << 23) / MAX(training_rows, 1), 32, 256);
}

/* A value v is coded as (v - centre) / spread. */
typedef struct {
    double centre, spread;
} Scale;

/* Whether a float can show a quantity as exactly as a model knows it: not if it lies far from 0. */
static inline bool scale_suits_float(Scale scale)
{
    double far = 100 * scale.spread;
    return scale.centre < far && scale.centre > -far && far > 1e-20 && far < 1e20;
}

/*
 * A column of the table that was learned from. An input of numbers gives one input. One of
 * categories gives an input for each, 1 or 0 before scaling; of just two, only for the second.
 */
typedef struct {
    Role role;
    Words categories; /* none in a column of numbers */
    int first, width; /* its inputs; none unless it is an input that varied */
} Source;

/* How many of the first categories have no input of their own. */
static inline int source_unmarked(const Source *source)
{
    return source->categories.count == 2;
}

typedef struct Encoding Encoding;
struct Encoding {
    int inputs, outputs, columns;
    bool headed;          /* if not, the names are made up */
    Words names;          /* of the columns */
    Source *sources;      /* for each column */
    int32_t *column_of;   /* for each input */
    Scale *input_scales;  /* for each input */
    bool classifies;      /* the outputs are classes, not quantities */
    Words labels;         /* for each output: its class, or its target's name */
    Scale *output_scales; /* for each quantity */
};

static inline int encoding_features(const Encoding *encoding)
{
    return encoding->inputs;
}

/* The column that an input or a feature comes from. */
static inline int input_column(const Encoding *encoding, int input)
{
    return encoding->column_of[input];
}

static inline int feature_column(const Encoding *encoding, int feature)
{
    return encoding->column_of[feature];
}

/* One of these sizes, yet to be filled in. */
Encoding *encoding_new(int columns, int inputs, int outputs);
/* Learn from these rows of the sample alone. NULL means rows 0 .. count - 1, here and below. */
Encoding *encoding_learn(const LabelledTable *labelled, const int32_t *rows, int count);
/* The same, for these views, and give those rows coded for training. */
Encoding *encoding_fit(const LabelledTable *labelled, const int32_t *rows, int count, Views views,
                       Dataset *train);
/* Columns i1 .. in and o1 .. oo, whose values pass unchanged. */
Encoding *encoding_identity(int inputs, int outputs);
void encoding_free(Encoding *encoding);

/* Code these rows, in this order. The encoding may come from another table with these columns. */
Dataset encoding_apply(const Encoding *encoding, const LabelledTable *labelled, const int32_t *rows,
                       int count);
/* Append a name such as "mass" or "colour=red". */
void encoding_input_name(const Encoding *encoding, int input, Bytes *name);
/* Whether an input takes many values, and is no indicator. The encoding may be NULL. */
bool input_is_numeric(const Encoding *encoding, int input);
/* The category that an input stands for, or NULL if it is a number. */
const char *encoding_category(const Encoding *encoding, int input);

/* Write the encoding, or read one. Returns it. */
Encoding *encoding_archive(Archive *archive, Encoding *encoding);

#endif
