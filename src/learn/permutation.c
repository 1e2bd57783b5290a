#include "learn/permutation.h"

#include "base/doubles.h"
#include "base/memory.h"

#include <math.h>

/* Few rows are shuffled several times. */
enum { ROWS_WANTED = 500, SHUFFLE_LIMIT = 5 };

void column_transplant(Dataset *to, const Dataset *from, const int32_t *donors, int column)
{
    for (int i = 0; to->x && i < to->inputs; i++)
        if (input_column(to->encoding, i) == column)
            for (ptrdiff_t r = 0; r < to->rows; r++)
                to->x[r * to->inputs + i] = from->x[(ptrdiff_t)donors[r] * to->inputs + i];
    for (int f = 0; to->cells && f < to->features; f++)
        if (feature_column(to->encoding, f) == column)
            for (ptrdiff_t r = 0; r < to->rows; r++)
                to->cells[r * to->features + f] =
                    from->cells[(ptrdiff_t)donors[r] * to->features + f];
}

static double loss_of(const Model *model, const Dataset *data, float *outputs)
{
    model_predict(model, data, outputs);
    double sum = 0;
    if (data->labels) {
        for (ptrdiff_t r = 0; r < data->rows; r++) {
            double right = data->labels[r] < 0 ? 0 : outputs[r * data->outputs + data->labels[r]];
            sum -= log(fmax(right, LEAST_PROBABILITY));
        }
        return sum / data->rows;
    }
    ptrdiff_t count = (ptrdiff_t)data->rows * data->outputs;
    for (ptrdiff_t i = 0; i < count; i++)
        sum += ((double)outputs[i] - data->values[i]) * ((double)outputs[i] - data->values[i]);
    return sqrt(sum / (double)count);
}

/* Above 0 for each column that is to be shuffled. The caller frees them. */
static double *screen(const Model *model, int most)
{
    int columns = model->encoding->columns;
    double *uses = NEW(double, columns), *sorted = NEW(double, columns);
    if (most < columns) {
        model->kind->importance(model->body, model->encoding, uses);
        COPY(sorted, uses, columns);
        doubles_sort(sorted, columns);
    }
    for (int c = 0; c < columns; c++)
        uses[c] = most < columns ? uses[c] - sorted[columns - most - 1]
                                 : model->encoding->sources[c].role == ROLE_INPUT;
    free(sorted);
    return uses;
}

void permutation_importance(const Model *model, const Dataset *rows, int most_rows,
                            int most_columns, Rng rng, double *of_column)
{
    if (rows->rows < 2)
        return;
    int sampled = MIN(rows->rows, most_rows);
    int count =
        sampled * CLAMP(MIN(ROWS_WANTED, most_rows) / sampled, 1, MIN(SHUFFLE_LIMIT, sampled - 1));
    int32_t *order = NEW(int32_t, rows->rows), *own = NEW(int32_t, count);
    int32_t *donors = NEW(int32_t, count);
    for (int r = 0; r < rows->rows; r++)
        order[r] = r;
    rng_shuffle(&rng, order, rows->rows);
    /* Each shuffle turns the order one step further, so no row is its own donor. */
    for (int i = 0; i < count; i++) {
        own[i] = order[i % sampled];
        donors[i] = order[(i + 1 + i / sampled) % sampled];
    }
    Dataset data = dataset_subset(rows, own, count);
    data.encoding = model->encoding;
    float *outputs = NEW(float, (ptrdiff_t)count *data.outputs);
    double loss = loss_of(model, &data, outputs), *chosen = screen(model, most_columns);
    for (int column = 0; column < model->encoding->columns; column++) {
        if (!(chosen[column] > 0))
            continue;
        column_transplant(&data, rows, donors, column);
        of_column[column] += loss_of(model, &data, outputs) - loss;
        column_transplant(&data, rows, own, column);
    }
    dataset_free(&data);
    FREE_ALL(outputs, order, own, donors, chosen);
}
