/* Splits and answers as CSV: -d, -l and -y. */
#ifndef BROOD_EXAM_LOG_H
#define BROOD_EXAM_LOG_H

#include "exam/results.h"

/* Write split,row,part for the sample's own rows. */
void splits_write(const Splits *splits, const LabelledTable *labelled, const char *path);
/* Write split,row,part,model,truth,predicted for every answer that the entries have kept. */
void answers_write(const Results *results, const char *path);
/* Add and score an entry for each model in such a file, which must fit these splits. */
void answers_read(Results *results, const char *path);

/* What files call a row of the sample. Added rows are numbered on from its own. */
static inline int row_number(const LabelledTable *labelled, int row)
{
    int last = labelled->own_rows - 1;
    return row <= last ? labelled->row_numbers[row] : labelled->row_numbers[last] + row - last;
}

#endif
