/* auto and its parts: fair stopping, the blend's weights, and the Gaussian process. */
#include "tests/check.h"
#include "tests/unit/rows.h"

#include "learn/auto.h"
#include "learn/blend.h"
#include "learn/folds.h"
#include "learn/gaussian.h"
#include "learn/kinds.h"
#include "learn/stacking.h"

static Dataset numeric(int rows, int inputs)
{
    Dataset data = blank(rows, inputs, 1);
    free(data.labels);
    data.labels = NULL;
    data.values = NEW(float, rows);
    return data;
}

/* Of many guesses at noise, one looks good. Its fair answers must not. */
static void stopping_does_not_flatter(void)
{
    enum { ROWS = 16, STAGES = 100, TRIALS = 100 };
    Rng rng = rng_seeded(1);
    Dataset data = numeric(ROWS, 1);
    double flattered = 0, fair = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Stopping stopping = {.rows = &data};
        double least = INFINITY;
        for (int stage = 0; stage < STAGES; stage++) {
            float guesses[ROWS];
            for (int r = 0; r < ROWS; r++)
                guesses[r] = rng_normal(&rng);
            least = fmin(least, stopping_note(&stopping, guesses));
        }
        flattered += least / TRIALS;
        for (int r = 0; r < ROWS; r++)
            fair += stopping.answers[r] * stopping.answers[r] / (ROWS * TRIALS);
        free(stopping.answers);
    }
    CHECK(flattered < 0.5);
    CHECK_NEAR(fair, 1, 0.1);
    dataset_free(&data);
}

/* Independent errors of variance 1 and 3 call for weights of 3 to 1; noise gets none. */
static void weights_follow_the_errors(void)
{
    enum { ROWS = 4000 };
    static float scores[3][ROWS];
    Rng rng = rng_seeded(2);
    Dataset truths = numeric(ROWS, 1);
    for (int r = 0; r < ROWS; r++) {
        truths.values[r] = 10 * rng_normal(&rng);
        scores[0][r] = truths.values[r] + rng_normal(&rng);
        scores[1][r] = truths.values[r] + sqrtf(3) * rng_normal(&rng);
        scores[2][r] = 10 * rng_normal(&rng);
    }
    double weights[STACK_LIMIT];
    stack_weigh(&(Stack){3, {scores[0], scores[1], scores[2]}, {1, 1, 1}, &truths}, weights);
    CHECK_NEAR(weights[0], 0.75, 0.03);
    CHECK_NEAR(weights[1], 0.25, 0.03);
    CHECK(weights[2] == 0);
    dataset_free(&truths);
}

static void an_exact_model_outweighs_nearly_exact_ones(void)
{
    enum { ROWS = 1000, MODELS = 3 };
    static float scores[MODELS][ROWS];
    Rng rng = rng_seeded(7);
    Dataset truths = numeric(ROWS, 1);
    for (int r = 0; r < ROWS; r++) {
        truths.values[r] = rng_normal(&rng);
        for (int m = 0; m < MODELS; m++)
            scores[m][r] = truths.values[r] + (m == 1 ? 1e-5F : 3e-3F) * rng_normal(&rng);
    }
    double weights[STACK_LIMIT];
    stack_weigh(&(Stack){MODELS, {scores[0], scores[1], scores[2]}, {1, 1, 1}, &truths}, weights);
    CHECK_NEAR(weights[1], 1, 1e-4);
    CHECK(weights[0] == 0 && weights[2] == 0);
    dataset_free(&truths);
}

static void weights_calibrate_a_timid_model(void)
{
    enum { ROWS = 4000 };
    static float scores[ROWS][2];
    Rng rng = rng_seeded(3);
    Dataset truths = blank(ROWS, 1, 2);
    for (int r = 0; r < ROWS; r++) {
        scores[r][1] = rng_normal(&rng);
        truths.labels[r] = rng_unit(&rng) < 1 / (1 + expf(-2 * scores[r][1]));
    }
    double weights[STACK_LIMIT];
    stack_weigh(&(Stack){1, {scores[0]}, {1}, &truths}, weights);
    CHECK_NEAR(weights[0], 2, 0.15);
    dataset_free(&truths);
}

/* A wave in the first two of ten inputs, with an RMS of about 0.7. */
static Dataset waves(int rows, uint64_t seed)
{
    Rng rng = rng_seeded(seed);
    Dataset data = numeric(rows, 10);
    for (ptrdiff_t r = 0; r < rows; r++) {
        for (int i = 0; i < 10; i++)
            data.x[r * 10 + i] = rng_signed(&rng);
        data.values[r] = sinf(3 * data.x[r * 10] + 2 * data.x[r * 10 + 1]);
    }
    dataset_features_from_inputs(&data);
    return data;
}

/* It must answer new rows well, the same after saving, and rest on the two inputs alone. */
static void check_learns_waves(const Kind *kind)
{
    enum { ROWS = 200 };
    Dataset train = waves(ROWS, 4), test = waves(ROWS, 5);
    Encoding *encoding = encoding_for(&train);
    train.encoding = encoding;
    void *body = kind->fit(&train, NULL, rng_seeded(1));
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    kind->archive(&archive, body, encoding);
    archive = archive_reader(&text, "model");
    void *copy = kind->archive(&archive, NULL, encoding);

    float outputs[2][ROWS], squares = 0;
    kind->predict(body, &test, outputs[0]);
    kind->predict(copy, &test, outputs[1]);
    for (int r = 0; r < ROWS; r++) {
        CHECK(outputs[0][r] == outputs[1][r]);
        squares += (outputs[0][r] - test.values[r]) * (outputs[0][r] - test.values[r]);
    }
    CHECK(sqrtf(squares / ROWS) < 0.1);
    double importances[11] = {0};
    kind->importance(copy, encoding, importances);
    for (int i = 2; i < 10; i++)
        CHECK(20 * importances[i] < MIN(importances[0], importances[1]));
    kind->release(body);
    kind->release(copy);
    bytes_free(&text);
    encoding_free(encoding);
    dataset_free(&train);
    dataset_free(&test);
}

static void gaussian_process_finds_the_telling_inputs(void)
{
    check_learns_waves(&gaussian_kind);
}

static void auto_finds_the_telling_inputs(void)
{
    check_learns_waves(&auto_kind);
}

/* With one positive in many, a small loss may still be that of a guess. */
static void only_a_stage_far_better_than_a_guess_is_flawless(void)
{
    enum { ROWS = 10000 };
    static float outputs[ROWS][2];
    Dataset data = blank(ROWS, 1, 2);
    Stopping stopping = {.rows = &data};
    data.labels[0] = 1;
    for (int sure = 0; sure <= 1; sure++) {
        for (int r = 0; r < ROWS; r++) {
            outputs[r][1] = sure ? (float)data.labels[r] : 1.0F / ROWS;
            outputs[r][0] = 1 - outputs[r][1];
        }
        CHECK(stopping_note(&stopping, *outputs) < 0.002 && stopping.flawless == sure);
    }
    free(stopping.answers);
    dataset_free(&data);
}

static void drop_the_first_after_two_folds(void *context, int folds)
{
    Candidate *candidates = context;
    CHECK(candidates[0].fitted == MIN(folds, 2) && candidates[1].fitted == folds);
    candidates[0].dropped = folds >= 2;
}

static void a_dropped_candidate_gets_no_more_folds(void)
{
    Dataset data = waves(100, 6);
    Encoding *encoding = encoding_for(&data);
    data.encoding = encoding;
    Folds folds = folds_new(&data, rng_seeded(1));
    Candidate candidates[] = {{.spec = spec_parse("linear")}, {.spec = spec_parse("linear")}};
    folds_fit(&folds, &(Race){candidates, 2, drop_the_first_after_two_folds, candidates},
              folds.count, team_solo());
    CHECK(candidates[0].fitted == 2 && candidates[1].fitted == FOLD_LIMIT);
    for (Candidate *each = candidates; each < candidates + 2; each++) {
        for (int fold = 0; fold < each->fitted; fold++)
            each->spec.kind->release(each->bodies[fold]);
        FREE_ALL(each->answers, each->importances);
    }
    folds_free(&folds);
    encoding_free(encoding);
    dataset_free(&data);
}

int main(void)
{
    RUN(stopping_does_not_flatter);
    RUN(weights_follow_the_errors);
    RUN(an_exact_model_outweighs_nearly_exact_ones);
    RUN(weights_calibrate_a_timid_model);
    RUN(gaussian_process_finds_the_telling_inputs);
    RUN(auto_finds_the_telling_inputs);
    RUN(only_a_stage_far_better_than_a_guess_is_flawless);
    RUN(a_dropped_candidate_gets_no_more_folds);
    return 0;
}
