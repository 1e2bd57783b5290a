#include "learn/fit.h"

#include "base/clock.h"
#include "base/memory.h"

/* The most inputs and outputs that are held at once while rows are answered. */
enum { BLOCK_VALUES = 1 << 20 };

Model fit_model(const Spec *spec, const LabelledTable *labelled, const int32_t *rows, int count,
                Rng rng, double *seconds)
{
    Model model = {.kind = spec->kind, .encoding = encoding_learn(labelled, rows, count)};
    Dataset train = encoding_apply(model.encoding, labelled, rows, count);
    double start = clock_seconds();
    model.body = spec_fit(spec, &train, rng);
    *seconds = clock_seconds() - start;
    dataset_free(&train);
    return model;
}

void fit_answer(const Model *model, const LabelledTable *labelled, const int32_t *rows, int count,
                int32_t *answers)
{
    int classes = model->encoding->outputs;
    int block = MIN(MAX(BLOCK_VALUES / (model->encoding->inputs + classes), 16), count);
    float *outputs = NEW(float, (size_t)block *(size_t)classes);
    for (int first = 0; first < count; first += block) {
        Dataset data =
            encoding_apply(model->encoding, labelled, rows + first, MIN(block, count - first));
        model_predict(model, &data, outputs);
        for (int r = 0; r < data.rows; r++)
            answers[rows[first + r]] =
                likeliest_class(outputs + (size_t)r * (size_t)classes, classes);
        dataset_free(&data);
    }
    free(outputs);
}
