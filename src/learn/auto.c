#include "learn/auto.h"

#include "base/memory.h"
#include "encode/crossval.h"
#include "learn/mixture.h"
#include "model/source.h"
#include "model/spec.h"
#include "neural/mlp.h"
#include "neural/replicant.h"
#include "trees/boost.h"
#include "trees/forest.h"

#include <math.h>

enum { AMPLE_ROWS = 100, BLOCK_ROWS = 256 };

/* A member with less weight than this is not worth its time and space. */
#define LEAST_WEIGHT 0.03

static const char *const recipes[] = {"forest:split=random:trees=200", "boost:eta=0.15:depth=4",
                                      "mlp", "replicant:dim=8"};
static const Kind *const member_kinds[] = {&forest_kind, &boost_kind, &mlp_kind, &replicant_kind,
                                           NULL};

typedef struct {
    const Kind *kind;
    void *body;
    float weight;
} Member;

typedef struct {
    int inputs, outputs, count;
    Member members[MIXTURE_LIMIT];
} Blend;

static void release(void *body)
{
    Blend *blend = body;
    for (int m = 0; m < blend->count; m++)
        blend->members[m].kind->release(blend->members[m].body);
    free(blend);
}

static Blend *blend_new(int inputs, int outputs)
{
    Blend *blend = NEW(Blend, 1);
    blend->inputs = inputs;
    blend->outputs = outputs;
    return blend;
}

/* Fit each recipe that has some weight. */
static Blend *fit_members(const Dataset *data, const double *weights, Rng rng)
{
    Blend *blend = blend_new(data->inputs, data->outputs);
    for (int r = 0; r < LENGTH(recipes); r++) {
        if (weights && weights[r] == 0)
            continue;
        Spec spec = spec_among(member_kinds, recipes[r]);
        blend->members[blend->count++] =
            (Member){spec.kind, spec_fit(&spec, data, rng_branch(rng, (uint64_t)r)),
                     weights ? (float)weights[r] : 1};
    }
    return blend;
}

static void observe(Mixture *mixture, const Blend *trial, const Dataset *held)
{
    ptrdiff_t block = (ptrdiff_t)BLOCK_ROWS * held->outputs;
    float *answers = NEW(float, block * trial->count);
    for (ptrdiff_t first = 0; first < held->rows; first += BLOCK_ROWS) {
        int rows = (int)MIN(BLOCK_ROWS, held->rows - first);
        Dataset range = dataset_range(held, (int)first, rows);
        for (int m = 0; m < trial->count; m++)
            trial->members[m].kind->predict(trial->members[m].body, &range, answers + m * block);
        for (ptrdiff_t row = 0; row < rows; row++)
            mixture_observe(mixture, answers + row * held->outputs, block, held->outputs,
                            held->labels[first + row]);
    }
    free(answers);
}

/* Cross-validate the recipes, until enough rows have been answered. */
static Mixture try_recipes(const Dataset *data, Rng rng)
{
    Mixture mixture = {.members = LENGTH(recipes)};
    CrossValidation rounds = crossval_open(data, rng);
    while (rounds.answered < AMPLE_ROWS && crossval_next(&rounds)) {
        Blend *trial = fit_members(&rounds.kept, NULL, rounds.rng);
        observe(&mixture, trial, &rounds.held);
        release(trial);
    }
    crossval_close(&rounds);
    return mixture;
}

static void *fit(const Dataset *data, const double *settings, Rng rng)
{
    (void)settings;
    double weights[MIXTURE_LIMIT];
    Mixture mixture = try_recipes(data, rng_branch(rng, 0));
    mixture_weigh(&mixture, LEAST_WEIGHT, weights);
    return fit_members(data, weights, rng_branch(rng, 1));
}

static void predict(const void *body, const Dataset *rows, float *outputs)
{
    const Blend *blend = body;
    ptrdiff_t count = (ptrdiff_t)rows->rows * blend->outputs;
    float *answers = NEW(float, count);
    CLEAR(outputs, count);
    for (const Member *m = blend->members; m < blend->members + blend->count; m++) {
        m->kind->predict(m->body, rows, answers);
        for (ptrdiff_t i = 0; i < count; i++)
            outputs[i] += m->weight * answers[i];
    }
    free(answers);
}

static int64_t parameters(const void *body)
{
    const Blend *blend = body;
    int64_t total = blend->count;
    for (const Member *m = blend->members; m < blend->members + blend->count; m++)
        total += m->kind->parameters(m->body);
    return total;
}

static void member_archive(Archive *archive, const Encoding *encoding, Member *member)
{
    const char *names[LENGTH(member_kinds)] = {0};
    int kind = 0;
    for (int k = 0; member_kinds[k]; k++) {
        names[k] = member_kinds[k]->name;
        kind = member_kinds[k] == member->kind ? k : kind;
    }
    archive_tag(archive, "member");
    archive_choice(archive, &kind, names);
    archive_floats(archive, &member->weight, 1);
    if (!(member->weight > 0 && member->weight <= 1))
        archive_fail(archive, "a member's weight must be above 0 and at most 1");
    member->kind = member_kinds[kind];
    member->body = member->kind->archive(archive, member->body, encoding);
}

static void *blend_archive(Archive *archive, void *body, const Encoding *encoding)
{
    Blend *blend = archive->reading ? blend_new(encoding->inputs, encoding->outputs) : body;
    float total = 0;
    archive_tag(archive, "blend");
    archive_int(archive, &blend->count, 1, MIXTURE_LIMIT);
    for (int m = 0; m < blend->count; m++) {
        member_archive(archive, encoding, &blend->members[m]);
        total += blend->members[m].weight;
    }
    if (fabsf(total - 1) > 1e-4F)
        archive_fail(archive, "the members' weights do not add up to 1");
    return blend;
}

static void write_c(const void *body, const char *name, const CSource *source)
{
    FILE *stream = source->stream;
    const Blend *blend = body;
    for (int m = 0; m < blend->count; m++) {
        Bytes part = {0};
        bytes_printf(&part, "%s_%d", name, m + 1);
        blend->members[m].kind->write_c(blend->members[m].body, part.data, source);
        fputc('\n', stream);
        bytes_free(&part);
    }
    source_function(source, name);
    fprintf(stream,
            "    enum { outputs = %d };\n"
            "    float answers[outputs];\n"
            "    for (int k = 0; k < outputs; k++)\n"
            "        y[k] = 0;\n",
            blend->outputs);
    for (int m = 0; m < blend->count; m++) {
        fprintf(stream,
                "    %s_%d(x, features, answers);\n"
                "    for (int k = 0; k < outputs; k++)\n"
                "        y[k] += answers[k] * ",
                name, m + 1);
        source_float(stream, blend->members[m].weight);
        fputs(";\n", stream);
    }
    fputs("}\n\n", stream);
}

static void make_shares(double *values, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    for (int i = 0; i < count; i++)
        values[i] = total > 0 && isfinite(total) ? values[i] / total : 1.0 / count;
}

static void importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Blend *blend = body;
    for (const Member *m = blend->members; m < blend->members + blend->count; m++) {
        double *own = NEW(double, encoding->columns);
        m->kind->importance(m->body, encoding, own);
        make_shares(own, encoding->columns);
        for (int c = 0; c < encoding->columns; c++)
            of_column[c] += m->weight * own[c];
        free(own);
    }
}

const Kind auto_kind = {
    .name = "auto",
    .views = VIEW_BOTH,
    .fit = fit,
    .predict = predict,
    .parameters = parameters,
    .archive = blend_archive,
    .write_c = write_c,
    .importance = importance,
    .release = release,
};
