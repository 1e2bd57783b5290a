/* The self-organising map. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "learn/kinds.h"
#include "learn/som.h"

/* Noisy classes. The columns are in turn continuous, of few levels, and with missing values. */
static Dataset made_up(int rows, int inputs, int classes, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = blank(rows, inputs, classes);
    for (int r = 0; r < rows; r++) {
        int label = data.labels[r] = rng_below(&rng, classes);
        for (int i = 0; i < inputs; i++) {
            float value = rng_normal(&rng) + (float)((label + i) % classes) / 2;
            bool missing = i % 3 == 2 && rng_below(&rng, 3 + 3 * label) == 0;
            data.x[r * inputs + i] = missing ? NAN : i % 3 == 1 ? roundf(2 * value) : value;
        }
    }
    dataset_features_from_inputs(&data);
    return data;
}

static void *fit(const char *text, const Dataset *data)
{
    Spec spec = spec_parse(text);
    return spec_fit(&spec, data, rng_seeded(1));
}

static double cell_distance(const Som *som, int cell, const float *row)
{
    double sum = 0;
    for (int i = 0; i < som->inputs; i++)
        sum += pow((double)som_weight(som, cell, i) - (isnan(row[i]) ? 0 : (double)row[i]), 2);
    return sum;
}

static void map_finds_the_nearest_cell(void)
{
    Dataset data = made_up(200, 7, 3, 6);
    Som *som = fit("som:grid=9", &data);
    for (const float *row = data.x; row < data.x + 200 * 7; row += 7) {
        double least = cell_distance(som, som_best_cell(som, row), row);
        for (int cell = 0; cell < 81; cell++)
            CHECK(cell_distance(som, cell, row) >= least * (1 - 1e-6));
    }
    som_kind.release(som);
    dataset_free(&data);
}

/* On a plane of points, neighbours on the map must end far closer than cells at random. */
static void map_organises_itself(void)
{
    Dataset data = made_up(1000, 2, 2, 7);
    Som *som = fit("som:grid=10", &data);
    double near = 0, far = 0;
    for (int cell = 0; cell < 90; cell++) {
        float point[] = {som_weight(som, cell, 0), som_weight(som, cell, 1)};
        near += cell_distance(som, cell + 10, point);
        far += cell_distance(som, (cell + 55) % 100, point);
    }
    CHECK(near < far / 10);
    som_kind.release(som);
    dataset_free(&data);
}

static void map_answers_the_mean_of_a_cell(void)
{
    Dataset data = made_up(1000, 1, 1, 8);
    free(data.labels);
    data.labels = NULL;
    data.values = NEW(float, data.rows);
    for (int r = 0; r < data.rows; r++)
        data.values[r] = 5 * data.x[r];
    Som *som = fit("som", &data);
    float outputs[1000], squares = 0;
    som_kind.predict(som, &data, outputs);
    for (int r = 0; r < data.rows; r++)
        squares += (outputs[r] - data.values[r]) * (outputs[r] - data.values[r]);
    CHECK(squares / 1000 < 0.25F);
    som_kind.release(som);
    dataset_free(&data);
}

int main(void)
{
    RUN(map_finds_the_nearest_cell);
    RUN(map_organises_itself);
    RUN(map_answers_the_mean_of_a_cell);
    return 0;
}
