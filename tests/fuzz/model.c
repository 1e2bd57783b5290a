/* Any bytes as a model. One that loads must predict, be written as C, and survive a round trip. */
#include "harness/harness.h"

#include "base/memory.h"
#include "learn/kinds.h"
#include "model/export.h"

#include <math.h>

enum { ROWS = 3 };

static void use(const Model *model)
{
    const Encoding *encoding = model->encoding;
    float *x = NEW(float, ROWS * encoding->inputs), *y = NEW(float, ROWS * encoding->outputs);
    for (int i = 0; i < 2 * encoding->inputs; i++)
        x[i] = i % 3 == 2 ? NAN : (float)(i % 5 - 2);
    Dataset rows = {.rows = ROWS, .inputs = encoding->inputs, .outputs = encoding->outputs, .x = x};
    dataset_features_from_inputs(&rows);
    model_predict(model, &rows, y);
    double *shares = NEW(double, encoding->columns);
    if (model->kind->importance)
        model->kind->importance(model->body, encoding, shares);
    static FILE *sink;
    if (!sink && !(sink = fopen("/dev/null", "w")))
        abort();
    export_model(model, "model", sink);
    free(shares);
    dataset_free(&rows);
    free(y);
}

void fuzz_one(Bytes input)
{
    fuzz_sign(&input);
    Model model = model_parse(&input, "model");
    fuzz_forbid_refusal();
    use(&model);
    Bytes text = model_text(&model);
    Model again = model_parse(&text, "saved model");
    model_free(&again);
    model_free(&model);
    bytes_free(&text);
    bytes_free(&input);
}
