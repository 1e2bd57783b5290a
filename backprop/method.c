#include "backprop/method.h"

#include "backprop/init.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/setting.h"
#include "net/coding.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { START, LOSS, ANY_LOSS = LOSS_MARGIN + 1 };

/* In the order of Starts and of Loss. */
static const char *const start_words[] = {"random", "staircase", "mixed", NULL};
static const char *const loss_words[] = {"entropy", "squared", "margin", "auto", NULL};

static bool targets_are_binary(const Problem *problem)
{
    const Patterns *patterns = &problem->patterns;
    int outputs = problem->shape.outputs;
    bool binary = true;
    float *target = NEW(float, outputs);
    for (int k = 0; patterns->target == TARGET_VALUES && binary && k < patterns->count; k++) {
        pattern_target(patterns, k, outputs, target);
        for (int i = 0; i < outputs; i++)
            binary &= target[i] == 0 || target[i] == 1;
    }
    free(target);
    return binary;
}

static bool loss_fits(int loss, const Problem *problem)
{
    Head head = problem->shape.head;
    if (loss == LOSS_MARGIN)
        return head == HEAD_SIGMOID && targets_are_binary(problem);
    if (loss == LOSS_SQUARED)
        return head == HEAD_SIGMOID || head == HEAD_LINEAR;
    return loss == ANY_LOSS || head != HEAD_LINEAR;
}

/* The wanted loss, or else the one that the outputs can take. */
static int nearest_loss(int loss, const Problem *problem)
{
    if (loss_fits(loss, problem))
        return loss;
    return problem->shape.head == HEAD_LINEAR ? LOSS_SQUARED : LOSS_ENTROPY;
}

static void spell(Method *method, const char *name, const Setting *settings, const double *values)
{
    Bytes text = {0};
    settings_spell(settings, values, &text);
    snprintf(method->spelled, sizeof method->spelled, "%s%s", name, text.data);
    bytes_free(&text);
    method->text = method->spelled;
}

void method_settle(Method *method, const char *const *names, const Problem *problem)
{
    const char *text = method->text ? method->text : "auto";
    method->name = settings_name(text, names, "algorithm");
    method->automatic = strcmp(names[method->name], "auto") == 0;
    method->textbook = strcmp(names[method->name], "textbook") == 0;
    method->shape = method->textbook ? problem->shape : training_shape(&problem->shape);

    int loss = method->automatic ? ANY_LOSS : method->textbook ? LOSS_SQUARED : LOSS_ENTROPY;
    const Setting settings[SETTING_LIMIT] = {
        {"start", -1 - (method->automatic ? STARTS_MIXED : STARTS_RANDOM), .words = start_words},
        {"loss", -1 - nearest_loss(loss, problem), .words = loss_words}};
    double values[SETTING_LIMIT];
    settings_parse(text, settings, values);
    method->starts = (Starts)(-1 - (int)values[START]);
    loss = -1 - (int)values[LOSS];

    if (!loss_fits(loss, problem))
        fail("-a %s: this loss is not for %s outputs%s", text, head_names[problem->shape.head],
             problem->shape.head == HEAD_SIGMOID ? " with targets other than 0 and 1" : "");
    /* The trainer for noisy rows can align units of any kind. */
    bool aligns = problem->noisy && problem->patterns.input == INPUT_ROWS;
    if (!aligns && !staircase_fits(&method->shape, &problem->patterns)) {
        if (method->starts == STARTS_STAIRCASE)
            fail("-a %s: a staircase needs sigmoid hidden units, and inputs that are not one-hot",
                 text);
        method->starts = STARTS_RANDOM;
    }
    method->any_loss = loss == ANY_LOSS;
    method->loss = (Loss)(method->any_loss ? nearest_loss(LOSS_MARGIN, problem) : loss);
    spell(method, names[method->name], settings, values);
}

Pass method_pass(const Method *method, double tolerance, int nets)
{
    Pass pass = pass_new(&method->shape, nets);
    double within = CLAMP(tolerance, 1e-6, 0.5);
    pass.loss = method->loss;
    pass.tolerance = (float)(0.999 * tolerance);
    /* Whole bits of the odds, so that no libm can change the result. */
    pass.margin = 1.8F + 0.7F * (float)ilogb((1 - within) / within);
    return pass;
}
