/* The charts of the exam's page. Each is appended as SVG, unless there is nothing to show. */
#ifndef BROOD_EXAM_FIGURES_H
#define BROOD_EXAM_FIGURES_H

#include "exam/results.h"

/* An entry's test answers, over all splits. The caller frees them. */
Answers pooled_answers(const Results *results, const Entry *entry);

/* Each model's score on each split. */
void figure_splits(Bytes *page, const Results *results);
/* For two classes a curve for each model, and for more the best model's for each class. */
void figure_roc(Bytes *page, const Results *results);
void figure_calibration(Bytes *page, const Results *results);
/* For a numeric target. */
void figure_predictions(Bytes *page, const Results *results, const Entry *entry);
/* For an entry that has kept its importance. */
void figure_importance(Bytes *page, const Results *results, const Entry *entry);
/* How the model's mean answer for these rows follows one column: partial dependence. */
void figure_effect(Bytes *page, const Results *results, const Model *model, const int32_t *rows,
                   int count, int column);

#endif
