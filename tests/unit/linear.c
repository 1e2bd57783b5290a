/* Dense algebra, and the linear model: each against the equations that define it. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "learn/kinds.h"
#include "learn/linear.h"

static Dense random_dense(int rows, int columns, Rng *rng)
{
    Dense m = dense_new(rows, columns);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            dense_row(m, r)[c] = rng_normal(rng);
    return m;
}

static void check_product(Dense a, Dense b, Dense expected)
{
    for (int r = 0; r < a.rows; r++)
        for (int c = 0; c < b.columns; c++) {
            double sum = 0;
            for (int k = 0; k < a.columns; k++)
                sum += (double)dense_row(a, r)[k] * dense_row(b, k)[c];
            CHECK_NEAR(sum, expected.at ? dense_row(expected, r)[c] : (float)(r == c), 1e-3);
        }
}

static void factors_solve_and_invert(void)
{
    const Algebra *algebra = SIMD_CHOOSE(algebra);
    static const int sizes[] = {1, 2, 15, 16, 17, 70, 150};
    Rng rng = rng_seeded(1);
    for (int i = 0; i < LENGTH(sizes); i++) {
        int size = sizes[i];
        Dense x = random_dense(size, 2 * size + 3, &rng), given = random_dense(3, size, &rng);
        Dense a = dense_new(size, size), factor = dense_new(size, size),
              solved = dense_new(3, size);
        algebra->multiply_transposed(a, x, x);
        algebra->add(factor, factor, 1, a);
        algebra->add(solved, solved, 1, given);
        CHECK(algebra->factorise(factor));
        algebra->solve(factor, solved);
        check_product(solved, a, given);
        algebra->invert(factor);
        check_product(factor, a, (Dense){0});
        dense_row(a, size - 1)[size - 1] = -1;
        CHECK(!algebra->factorise(a));
        FREE_ALL(x.at, given.at, a.at, factor.at, solved.at);
    }
}

/* The first input carries this much signal; with one output, the target is numeric. */
static Dataset made_up(int rows, int inputs, int outputs, float signal)
{
    Rng rng = rng_seeded(2);
    Dataset data = blank(rows, inputs, outputs);
    data.values = NEW(float, rows *outputs);
    for (int r = 0; r < rows; r++) {
        for (int i = 0; i < inputs; i++)
            data.x[r * inputs + i] = rng_normal(&rng);
        data.values[r] = 1 + signal * data.x[(ptrdiff_t)r * inputs] + rng_normal(&rng);
        data.labels[r] = CLAMP((int)data.values[r], 0, outputs - 1);
    }
    free(outputs == 1 ? (void *)data.labels : data.values);
    data.labels = outputs == 1 ? NULL : data.labels;
    data.values = outputs == 1 ? data.values : NULL;
    return data;
}

static Linear *fit(const char *text, const Dataset *data)
{
    Spec spec = spec_parse(text);
    return spec_fit(&spec, data, rng_seeded(1));
}

/* At the optimum, the sum over rows of input * (target - answer) is penalty * coefficient. */
static void coefficients_are_optimal(void)
{
    enum { ROWS = 203, PENALTY = 20 };
    for (int inputs = 5; inputs <= 300; inputs *= 60)
        for (int outputs = 1; outputs <= 3; outputs++) {
            Dataset data = made_up(ROWS, inputs, outputs, 1);
            Linear *linear = fit("linear:penalty=20", &data);
            float answers[3 * ROWS];
            linear_kind.predict(linear, &data, answers);
            for (int i = 0, k = outputs - 1; i < inputs; i++) {
                double pull = 0;
                for (int r = 0; r < ROWS; r++)
                    pull += data.x[r * inputs + i] *
                            (target_of(&data, r, k) - answers[r * outputs + k]);
                CHECK_NEAR(pull, PENALTY * linear_coefficient(linear, k, i), 0.4);
            }
            linear_kind.release(linear);
            dataset_free(&data);
        }
}

static void the_penalty_follows_the_signal(void)
{
    for (int signal = 0; signal <= 3; signal += 3) {
        Dataset data = made_up(300, 20, 1, (float)signal);
        Linear *linear = fit("linear", &data);
        CHECK_NEAR(linear_coefficient(linear, 0, 0), signal, 0.2);
        double noise = 0;
        for (int i = 1; i < data.inputs; i++)
            noise += pow(linear_coefficient(linear, 0, i), 2);
        /* Least squares would leave 19 / 300. */
        CHECK(noise < (signal ? 0.12 : 0.03));
        linear_kind.release(linear);
        dataset_free(&data);
    }
}

int main(void)
{
    RUN(factors_solve_and_invert);
    RUN(coefficients_are_optimal);
    RUN(the_penalty_follows_the_signal);
    return 0;
}
