/* Telling a decimal mark from a thousands separator. Each column keeps to one mark. */
#ifndef BROOD_CSV_DECIMAL_MARKS_H
#define BROOD_CSV_DECIMAL_MARKS_H

#include "csv/preview.h"

/* The mark under which 1.234 and 1,234 are read in a column that has shown none; 0 to refuse. */
typedef struct {
    char for_point, for_comma;
} Guesses;

/* Fill in each column's mark, where the preview's rows from the first show it, if any do. */
Guesses marks_survey(const Preview *preview, int first, char *marks, int columns, bool *shown);
/* A field's number, NaN if it is missing, or infinity for a word. It may set the column's mark. */
double marks_read(Guesses guesses, Field field, char *mark);

#endif
