/* Any bytes as a model. One that loads must predict, be written as C, and survive a round trip. */
#include "harness/harness.h"

#include "base/memory.h"
#include "encode/code.h"
#include "learn/kinds.h"
#include "model/export.h"

#include <math.h>

enum { ROWS = 3 };

static void use(const Model *model)
{
    const Encoding *encoding = model->encoding;
    float *y = NEW(float, ROWS * encoding->outputs);
    Dataset rows = code_blank(encoding, ROWS);
    Coder coder = coder_new(encoding, (Heading){"rows", &encoding->names, true});
    for (int r = 0; r < ROWS; r++) {
        for (int c = 0; c < encoding->columns; c++)
            coder.cells[c] =
                (r + c) % 3 == 2 ? NAN : (double)(encoding->sources[c].categories.count - 1);
        code_row(&coder, &rows, r);
    }
    coder_free(&coder);
    model_predict(model, &rows, y);
    double *shares = NEW(double, encoding->columns);
    if (model->kind->importance)
        model->kind->importance(model->body, encoding, shares);
    static FILE *sink;
    if (!sink && !(sink = fopen("/dev/null", "w")))
        abort();
    CSource source = {.stream = sink, .real = "double"};
    export_model(model, "model", &source);
    export_main(encoding, "model", &source);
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
