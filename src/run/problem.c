/* What the run does with a problem before training: check it, split it, or print it. */
#include "run/job.h"

#include "base/fail.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/stop.h"
#include "csv/quote.h"
#include "encode/encoding.h"

#include <math.h>

enum { BLOCK_BYTES = 1 << 16, PATTERN_LIMIT = 1 << 30, CODE_BITS = 32, CHECKED_CODES = 1 << 20 };

#define REQUIRE(problem, holds, format, ...)                                                       \
    ((holds) ? (void)0 : fail("the problem %s: " format, (problem)->name, __VA_ARGS__))

static void check_shape(const Problem *problem)
{
    const Shape *shape = &problem->shape;
    REQUIRE(problem, MIN(MIN(shape->inputs, shape->hidden), shape->outputs) >= 1,
            "its shape is %d-%d-%d, and each layer needs a unit", shape->inputs, shape->hidden,
            shape->outputs);
    REQUIRE(problem, (unsigned)shape->activation <= HIDDEN_COSINE, "unknown shape.activation %d",
            (int)shape->activation);
    REQUIRE(problem, (unsigned)shape->head <= HEAD_ATTRACTOR, "unknown shape.head %d",
            (int)shape->head);
    REQUIRE(problem,
            shape->head != HEAD_ATTRACTOR ||
                (shape->dimensions >= 1 && shape->dimensions <= NET_DIMENSION_LIMIT),
            "shape.dimensions must be from 1 to %d", NET_DIMENSION_LIMIT);
    shape_check(shape);
}

static void check_inputs(const Problem *problem, const Patterns *patterns, const char *set)
{
    int inputs = problem->shape.inputs, count = patterns->count;
    REQUIRE(problem, (unsigned)patterns->input <= INPUT_ROWS, "unknown %s.input", set);
    if (patterns->input == INPUT_BITS) {
        REQUIRE(problem, inputs <= CODE_BITS, "INPUT_BITS gives at most %d inputs", CODE_BITS);
        REQUIRE(problem, count <= INT64_C(1) << inputs,
                "%s.count is %d, more than %d inputs can tell apart as bits", set, count, inputs);
    } else if (patterns->input == INPUT_ONE_HOT) {
        REQUIRE(problem, count <= inputs, "%s.count is %d, more than its %d one-hot inputs", set,
                count, inputs);
    } else {
        REQUIRE(problem, patterns->rows, "INPUT_ROWS needs %s.rows, which is NULL", set);
        for (ptrdiff_t i = 0; !problem->encoding && i < (ptrdiff_t)count * inputs; i++)
            REQUIRE(problem, !isinf(patterns->rows[i]), "row %td of %s.rows has an infinite value",
                    i / inputs, set);
    }
}

/* Of very many computed classes, only a sample can be checked. */
static void check_targets(const Problem *problem, const Patterns *patterns, const char *set)
{
    int outputs = problem->shape.outputs, count = patterns->count;
    REQUIRE(problem, (unsigned)patterns->target <= TARGET_VALUES, "unknown %s.target", set);
    if (patterns->target == TARGET_VALUES) {
        REQUIRE(problem, patterns->values, "TARGET_VALUES needs %s.values, which is NULL", set);
        for (ptrdiff_t i = 0; i < (ptrdiff_t)count * outputs; i++)
            REQUIRE(problem, isfinite(patterns->values[i]), "row %td of %s.values is not finite",
                    i / outputs, set);
        return;
    }
    REQUIRE(problem, patterns->code || patterns->codes, "%s.code and %s.codes are both NULL", set,
            set);
    if (patterns->target == TARGET_BITS) {
        REQUIRE(problem, outputs <= CODE_BITS, "TARGET_BITS gives at most %d outputs", CODE_BITS);
        return;
    }
    bool sampled = patterns->code && count > CHECKED_CODES;
    for (int i = 0; !problem->encoding && i < (sampled ? CHECKED_CODES : count); i++) {
        int32_t k = sampled ? pattern_shuffle(i, count) : i, code = pattern_code(patterns, k);
        REQUIRE(problem, code >= 0 && code < outputs,
                "pattern %d is of class %d, and the outputs are 0 to %d", k, code, outputs - 1);
    }
}

static void check_patterns(const Problem *problem, const Patterns *patterns, const char *set)
{
    REQUIRE(problem, patterns->count >= 1 && patterns->count <= PATTERN_LIMIT,
            "%s.count is %d, and must be from 1 to %d", set, patterns->count, PATTERN_LIMIT);
    check_inputs(problem, patterns, set);
    check_targets(problem, patterns, set);
}

void problem_check(const Problem *problem)
{
    if (!problem->name || !*problem->name)
        fail("the problem has no name");
    check_shape(problem);
    if (problem->fitness) {
        REQUIRE(problem, !problem->patterns.count && !problem->test.count && !problem->held_back,
                "%s", "it has a fitness, and so can have no patterns");
        REQUIRE(problem, problem->goal > -HUGE_VAL, "its goal is %g", problem->goal);
        return;
    }
    check_patterns(problem, &problem->patterns, "patterns");
    if (problem->test.count != 0)
        check_patterns(problem, &problem->test, "test");
    REQUIRE(problem, problem->held_back >= 0 && problem->held_back < problem->patterns.count,
            "held_back is %d, and must be from 0 to %d", problem->held_back,
            problem->patterns.count - 1);
}

/* The patterns that the problem holds back stay as they are, at the end. */
void problem_split(Problem *problem, double share)
{
    Patterns *patterns = &problem->patterns;
    int pool = patterns->count - problem->held_back, tested = (int)MAX(lround(share * pool), 1);
    if (problem->fitness)
        fail("-f %g: %s has a fitness, and no patterns to test on", share, problem->name);
    if (problem->test.count > 0)
        fail("-f %g: %s has test patterns already", share, problem->name);
    if (tested >= pool)
        fail("-f %g leaves none of the %d patterns to train on", share, pool);
    patterns->shuffled = pool;
    problem->test = patterns_part(patterns, 0, tested);
    *patterns = patterns_part(patterns, tested, patterns->count - tested);
}

static void add_names(Bytes *text, const Encoding *encoding)
{
    Bytes name = {0};
    for (int input = 0; input < encoding->inputs; input++) {
        bytes_resize(&name, 0);
        encoding_input_name(encoding, input, &name);
        csv_append(text, name.data);
        bytes_puts(text, ",");
    }
    for (int output = 0; output < encoding->outputs; output++) {
        csv_append(text, encoding->labels.texts[output]);
        bytes_puts(text, output + 1 < encoding->outputs ? "," : "\n");
    }
    bytes_free(&name);
}

/* Bits are the bulk of the work, and are written without a branch on their value. */
static void add_row(Bytes *text, const float *values, int count)
{
    char *end = bytes_room(text, (size_t)count * NUMBER_SIZE);
    for (int i = 0; i < count; i++) {
        if (values[i] * (values[i] - 1) == 0 || isnan(values[i]))
            *end++ = (char)('0' + (values[i] > 0));
        else
            end += float_format(end, values[i]);
        *end++ = ',';
    }
    end[-1] = '\n';
    text->size = (size_t)(end - text->data);
}

void problem_print(const Problem *problem, const char *path)
{
    if (problem->fitness)
        fail("-d: %s has a fitness, and no patterns to print", problem->name);
    int inputs = problem->shape.inputs, outputs = problem->shape.outputs;
    Encoding *identity = problem->encoding ? NULL : encoding_identity(inputs, outputs);
    Output *output = output_open(path);
    Bytes csv = {0};
    float *values = NEW(float, inputs + outputs);
    add_names(&csv, problem->encoding ? problem->encoding : identity);
    for (int32_t k = 0; k < problem->patterns.count; k++) {
        pattern_input(&problem->patterns, k, inputs, values);
        pattern_target(&problem->patterns, k, outputs, values + inputs);
        add_row(&csv, values, inputs + outputs);
        if (csv.size >= BLOCK_BYTES)
            output_send(output, &csv);
        if (stop_asked()) /* the par programs listen from their start */
            fail("-d: stopped by a signal");
    }
    output_send(output, &csv);
    output_close(output);
    free(values);
    bytes_free(&csv);
    encoding_free(identity);
}
