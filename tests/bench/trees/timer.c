/*
 * timer SPEC TRAINING_ROWS TEST_ROWS FEATURES < ROWS > ANSWERS
 *
 * Time a fit to rows in memory, as the libraries are timed. A row is doubles: its features, then
 * its class, 0 or 1. The output is floats: the seconds to fit and to answer the training rows, the
 * bytes of the model's body, and each test row's two probabilities.
 */
#include "base/fail.h"
#include "base/memory.h"
#include "learn/kinds.h"

#include <time.h>

static Dataset read_rows(int rows, int features)
{
    Dataset data = {.rows = rows,
                    .features = features,
                    .outputs = 2,
                    .cells = NEW(double, (ptrdiff_t)rows *features),
                    .labels = NEW(int32_t, rows)};
    for (ptrdiff_t r = 0; r < rows; r++) {
        double label;
        if (fread(data.cells + r * features, (size_t)features * sizeof label, 1, stdin) != 1 ||
            fread(&label, sizeof label, 1, stdin) != 1)
            fail("too few rows");
        data.labels[r] = label > 0;
    }
    return data;
}

static float cpu_seconds(void)
{
    return (float)clock() / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        fail("usage: timer SPEC TRAINING_ROWS TEST_ROWS FEATURES");
    Spec spec = spec_parse(argv[1]);
    int features = (int)strtol(argv[4], NULL, 10);
    Dataset train = read_rows((int)strtol(argv[2], NULL, 10), features);
    Dataset test = read_rows((int)strtol(argv[3], NULL, 10), features);
    float *outputs = NEW(float, 2 * MAX(train.rows, test.rows)), start = cpu_seconds();
    void *body = spec_fit(&spec, &train, rng_seeded(1));
    float fitted = cpu_seconds();
    spec.kind->predict(body, &train, outputs);
    float answered = cpu_seconds();
    spec.kind->predict(body, &test, outputs);
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    spec.kind->archive(&archive, body, NULL);
    float figures[] = {fitted - start, answered - fitted, (float)text.size};
    if (fwrite(figures, sizeof figures, 1, stdout) != 1 ||
        fwrite(outputs, 2 * sizeof(float) * (size_t)test.rows, 1, stdout) != 1 || fflush(stdout))
        fail("cannot write the answers");
    free(outputs);
    return 0;
}
