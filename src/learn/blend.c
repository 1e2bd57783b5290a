#include "learn/blend.h"

#include "base/memory.h"
#include "learn/gaussian.h"
#include "learn/linear.h"
#include "neural/deep.h"
#include "neural/mlp.h"
#include "neural/replicant.h"
#include "trees/boost.h"
#include "trees/forest.h"

#include <math.h>

/* This much is spread over the classes before a logarithm, so that no member has a veto. */
#define SMOOTHING 2e-3F

#define WEIGHT_LIMIT 1e6F

const Kind *const member_kinds[] = {&forest_kind, &boost_kind, &mlp_kind,      &replicant_kind,
                                    &linear_kind, &deep_kind,  &gaussian_kind, NULL};

void blend_scores(float *probabilities, int rows, int classes)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)rows * classes; i++)
        probabilities[i] = logf(probabilities[i] + SMOOTHING / (float)classes);
}

void blend_predict(const void *body, const Dataset *rows, float *outputs)
{
    const Blend *blend = body;
    ptrdiff_t count = (ptrdiff_t)rows->rows * blend->outputs;
    float *answers = NEW(float, count);
    CLEAR(outputs, count);
    for (const Member *m = blend->members; m < blend->members + blend->count; m++) {
        m->kind->predict(m->body, rows, answers);
        if (blend->geometric)
            blend_scores(answers, rows->rows, blend->outputs);
        for (ptrdiff_t i = 0; i < count; i++)
            outputs[i] += m->weight * answers[i];
    }
    for (ptrdiff_t i = 0; blend->geometric && i < count; i += blend->outputs)
        softmax(outputs + i, blend->outputs);
    free(answers);
}

int64_t blend_parameters(const void *body)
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
    if (!(member->weight > 0 && member->weight <= WEIGHT_LIMIT))
        archive_fail(archive, "a member's weight must be above 0 and at most 1e6");
    member->kind = member_kinds[kind];
    member->body = member->kind->archive(archive, member->body, encoding);
}

static void pooling_archive(Archive *archive, Blend *blend, const Encoding *encoding)
{
    bool measured = blend->importances;
    archive_bool(archive, &blend->geometric);
    if (blend->geometric && !encoding->classifies)
        archive_fail(archive, "a geometric blend needs classes");
    archive_tag(archive, "importance");
    archive_bool(archive, &measured);
    if (!measured)
        return;
    if (archive->reading)
        blend->importances = NEW(float, encoding->columns);
    archive_floats(archive, blend->importances, (size_t)encoding->columns);
    for (int c = 0; c < encoding->columns; c++)
        if (!(blend->importances[c] >= 0 && isfinite(blend->importances[c])))
            archive_fail(archive, "an importance is out of range");
}

void *blend_archive(Archive *archive, void *body, const Encoding *encoding)
{
    Blend *blend = archive->reading ? NEW(Blend, 1) : body;
    blend->outputs = encoding->outputs;
    archive_tag(archive, "blend");
    archive_int(archive, &blend->count, 1, MEMBER_LIMIT);
    if (archive->version != 1)
        pooling_archive(archive, blend, encoding);
    float total = 0;
    for (Member *m = blend->members; m < blend->members + blend->count; m++) {
        member_archive(archive, encoding, m);
        total += m->weight;
    }
    if (encoding->classifies && !blend->geometric && fabsf(total - 1) > 1e-4F)
        archive_fail(archive, "the members' weights do not add up to 1");
    return blend;
}

void blend_write_c(const void *body, const char *name, const CSource *source)
{
    const Blend *blend = body;
    float weights[MEMBER_LIMIT];
    Bytes names = {0};
    for (int m = 0; m < blend->count; m++) {
        size_t start = names.size;
        bytes_printf(&names, "%s_%d", name, m + 1);
        blend->members[m].kind->write_c(blend->members[m].body, names.data + start, source);
        bytes_puts(&names, ",\n        ");
        weights[m] = blend->members[m].weight;
    }
    source_float_array(source, name, "weights", weights, (size_t)blend->count);
    source_function(source, name);
    source_print(source, name,
                 "    static void (*const members[])(const float *, const REAL *, float *) = {\n"
                 "        %s};\n"
                 "    enum { outputs = %d };\n"
                 "    float answers[outputs];\n"
                 "    for (int k = 0; k < outputs; k++)\n"
                 "        y[k] = 0;\n"
                 "    for (int m = 0; m < %d; m++) {\n"
                 "        members[m](x, features, answers);\n"
                 "        for (int k = 0; k < outputs; k++)\n",
                 names.data, blend->outputs, blend->count);
    if (blend->geometric)
        source_print(source, name,
                     "            y[k] += @_weights[m] * logf(answers[k] + %.8ef);\n    }\n",
                     (double)(SMOOTHING / (float)blend->outputs));
    else
        source_print(source, name, "            y[k] += @_weights[m] * answers[k];\n    }\n");
    if (blend->geometric)
        source_softmax(source, blend->outputs);
    source_print(source, name, "}\n\n");
    bytes_free(&names);
}

static void add_shares(const Member *member, const Encoding *encoding, double *of_column)
{
    double *own = NEW(double, encoding->columns), total = 0;
    member->kind->importance(member->body, encoding, own);
    for (int c = 0; c < encoding->columns; c++)
        total += own[c];
    for (int c = 0; total > 0 && isfinite(total) && c < encoding->columns; c++)
        of_column[c] += member->weight * own[c] / total;
    free(own);
}

void blend_importance(const void *body, const Encoding *encoding, double *of_column)
{
    const Blend *blend = body;
    for (int c = 0; blend->importances && c < encoding->columns; c++)
        of_column[c] += blend->importances[c];
    for (int m = 0; !blend->importances && m < blend->count; m++)
        add_shares(&blend->members[m], encoding, of_column);
}

void blend_release(void *body)
{
    Blend *blend = body;
    for (int m = 0; m < blend->count; m++)
        blend->members[m].kind->release(blend->members[m].body);
    free(blend->importances);
    free(blend);
}
