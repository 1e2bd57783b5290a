#include "encode/stopping.h"

#include "base/memory.h"

#include <math.h>

/* A share of the loss of a guess that is not worth more training. */
#define NEGLIGIBLE 0.002

static int part_of(const Dataset *rows, ptrdiff_t row)
{
    return (int)((size_t)(rows->groups ? rows->groups[row] : row) % STOPPING_PARTS);
}

static float loss_of(const Dataset *rows, ptrdiff_t row, const float *outputs)
{
    if (rows->labels)
        return -logf(MAX(outputs[row * rows->outputs + rows->labels[row]], 1e-6F));
    float sum = 0;
    for (ptrdiff_t i = row * rows->outputs; i < (row + 1) * rows->outputs; i++)
        sum += (outputs[i] - rows->values[i]) * (outputs[i] - rows->values[i]);
    return sum;
}

double stopping_note(Stopping *stopping, const float *outputs)
{
    const Dataset *rows = stopping->rows;
    double losses[STOPPING_PARTS] = {0}, total = 0;
    for (ptrdiff_t r = 0; r < rows->rows; r++)
        losses[part_of(rows, r)] += loss_of(rows, r, outputs);
    for (int p = 0; p < STOPPING_PARTS; p++)
        total += losses[p];
    bool chosen[STOPPING_PARTS];
    for (int p = 0; p < STOPPING_PARTS; p++)
        if ((chosen[p] = !stopping->answers || total - losses[p] <= stopping->least[p]))
            stopping->least[p] = total - losses[p];
    if (!stopping->answers) {
        stopping->answers = NEW(float, (ptrdiff_t)rows->rows * rows->outputs);
        stopping->guess = loss_of_a_guess(rows);
    }
    stopping->flawless |= rows->labels && total / rows->rows < NEGLIGIBLE * stopping->guess;
    for (ptrdiff_t r = 0; r < rows->rows; r++)
        for (int k = 0; k < rows->outputs && chosen[part_of(rows, r)]; k++)
            stopping->answers[r * rows->outputs + k] = outputs[r * rows->outputs + k];
    return total / rows->rows;
}

double loss_of_a_guess(const Dataset *rows)
{
    if (!rows->labels)
        return rows->outputs;
    float *shares = NEW(float, rows->outputs), entropy = 0;
    for (int r = 0; r < rows->rows; r++)
        shares[rows->labels[r]] += 1 / (float)rows->rows;
    for (int k = 0; k < rows->outputs; k++)
        entropy -= shares[k] > 0 ? shares[k] * logf(shares[k]) : 0;
    free(shares);
    return MAX(entropy, 1e-9);
}
