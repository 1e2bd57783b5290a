/* The header of Weka's ARFF files, which names each column and declares its type. */
#ifndef BROOD_CSV_ARFF_H
#define BROOD_CSV_ARFF_H

#include "csv/date.h"

typedef enum {
    UNDECLARED,
    DECLARED_NUMERIC,
    DECLARED_NOMINAL,
    DECLARED_STRING,
    DECLARED_DATE
} Declared;

typedef struct {
    Field name;
    Declared type;
    DateOrder order;
} Attribute;

typedef struct {
    Attribute *attributes; /* which the caller frees */
    int count;
    size_t size; /* of the text up to the rows */
    long lines;
} ArffHeader;

/* Whether the text ends within its comments or the line after them. */
bool arff_in_doubt(const char *text);
/* Whether the text starts with @relation, after any comments. */
bool arff_starts(const char *text);
/* Returns false if the text ends before the @data line does. */
bool arff_parse(const char *text, const char *name, ArffHeader *header);

#endif
