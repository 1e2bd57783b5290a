/* Splits and answers as CSV: -d, -l and -y. */
#ifndef BROOD_EXAM_LOG_H
#define BROOD_EXAM_LOG_H

#include "exam/results.h"

/* Write split,row,part for all rows but those of -A. */
void splits_write(const Protocol *protocol, const char *path);
/* Write split,row,part,model,truth,predicted,p_... for every answer of concluded results. */
void log_write(const Results *results, const char *path);
/* Add an entry for each model in such a file, which must fit these splits. None is scored yet. */
void log_read(Results *results, const char *path);

#endif
