#include "exam/answers.h"

#include "base/memory.h"

#include <math.h>

/* The most inputs and outputs that are held at once while rows are answered. */
enum { BLOCK_VALUES = 1 << 20 };

Answers answers_new(int rows, int classes, bool with_probabilities)
{
    Answers answers = {rows, classes, NEW(double, rows), .predicted = NEW(double, rows)};
    if (with_probabilities && classes) {
        memory_require((double)rows * classes * sizeof(float), "the probabilities");
        answers.probabilities = NEW(float, (ptrdiff_t)rows *classes);
    }
    return answers;
}

static int target_column(const LabelledTable *labelled)
{
    int column = 0;
    while (labelled->roles[column] != ROLE_TARGET)
        column++;
    return column;
}

const char *target_title(const LabelledTable *labelled)
{
    return labelled->table.names.texts[target_column(labelled)];
}

Answers answers_blank(const LabelledTable *labelled, const int32_t *rows, int count,
                      bool with_probabilities)
{
    Answers answers = answers_new(count, labelled->classes.count, with_probabilities);
    int target = target_column(labelled);
    for (int i = 0; i < count; i++) {
        answers.truths[i] = labelled->labels ? labelled->labels[rows[i]]
                                             : table_row(&labelled->table, rows[i])[target];
        answers.predicted[i] = NAN;
    }
    return answers;
}

void answers_take(Answers *answers, int first, int count, const Encoding *encoding,
                  const float *outputs)
{
    const Scale *scale = encoding->output_scales;
    for (int r = first; r < first + count; r++, outputs += encoding->outputs) {
        answers->predicted[r] = answers->classes ? likeliest_class(outputs, encoding->outputs)
                                                 : scale->centre + scale->spread * *outputs;
        if (answers->probabilities)
            COPY(row_probabilities(answers, r), outputs, encoding->outputs);
    }
}

Answers answers_of(const Model *model, const LabelledTable *labelled, const int32_t *rows,
                   int count, bool with_probabilities)
{
    Answers answers = answers_blank(labelled, rows, count, with_probabilities);
    const Encoding *encoding = model->encoding;
    int block = MIN(MAX(BLOCK_VALUES / (encoding->inputs + encoding->outputs), 256), count);
    float *outputs = NEW(float, (ptrdiff_t)block * encoding->outputs);
    for (int first = 0; first < count; first += block) {
        Dataset data = encoding_apply(encoding, labelled, rows + first, MIN(block, count - first));
        model_predict(model, &data, outputs);
        answers_take(&answers, first, data.rows, encoding, outputs);
        dataset_free(&data);
    }
    free(outputs);
    return answers;
}

void answers_free(Answers *answers)
{
    FREE_ALL(answers->truths, answers->predicted, answers->probabilities);
    *answers = (Answers){0};
}

ClassCount *answers_count(const Answers *answers)
{
    ClassCount *counts = NEW(ClassCount, answers->classes);
    for (int r = 0; answers->classes && r < answers->rows; r++) {
        int truth = (int)answers->truths[r], answer = (int)answers->predicted[r];
        counts[truth].truths++;
        counts[answer].answers++;
        counts[truth].hits += answer == truth;
    }
    return counts;
}

static int by_probability(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    if (a->probability == b->probability)
        return a->row - b->row;
    return a->probability > b->probability ? 1 : -1;
}

Ranked *answers_rank(const Answers *answers, int label)
{
    Ranked *ranked = NEW(Ranked, answers->rows);
    for (int r = 0; r < answers->rows; r++)
        ranked[r] = (Ranked){row_probabilities(answers, r)[label], r};
    qsort(ranked, (size_t)answers->rows, sizeof *ranked, by_probability);
    return ranked;
}
