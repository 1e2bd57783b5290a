/* Backpropagation as the run sees it: its options, its name and its calls. */
#include "backprop/trainer.h"

#include "backprop/descent.h"
#include "backprop/escape.h"
#include "backprop/init.h"
#include "backprop/noisy_run.h"
#include "base/memory.h"

typedef struct {
    Trainer trainer;
    Choices choices;
    NoisyPlan noisy;
} Backprop;

/* The rules first, in the order of Rule. */
static const char *const names[] = {"sgd", "rprop", "adam", "auto", "textbook", NULL};

static void declare(Trainer *trainer, Command *command)
{
    Choices *choices = &((Backprop *)trainer)->choices;
    const Option rows[] = {
        {'a', "NAME", "auto, textbook, sgd, rprop or adam, with :start= and :loss= (default: auto)",
         .text = &choices->method.text},
        {'z', "PATTERNS", "patterns an update; 0 for all (default: 0, or 32 on a table)",
         .integer = &choices->batch, .low = 0, .high = 1 << 30},
        {'n', "RATE", "learning rate (default: by the algorithm)", .real = &choices->rate, .low = 0,
         .high = 1000},
        {'m', "MOMENTUM", "momentum of sgd, textbook and adam (default: 0.9; auto has its own)",
         .real = &choices->momentum, .low = 0, .high = 0.999},
    };
    COMMAND_ADD(command, rows);
}

static void describe(Bytes *text, const Choices *choices)
{
    bytes_printf(text, "backpropagation by %s", names[choices->rule]);
    if (choices->method.textbook)
        bytes_puts(text, " on plain logistic units");
    if (choices->varies)
        bytes_puts(text, " and L-BFGS, with restarts, on a sample where the patterns are many");
    else if (choices->batch == 1)
        bytes_puts(text, ", online");
    else if (choices->batch > 0)
        bytes_printf(text, ", in batches of %d", choices->batch);
    else
        bytes_puts(text, ", on the whole set");
}

/* Steps that drive sigmoid units to an exact fit would throw other networks about. */
static double usual_rate(const Choices *choices, const Shape *shape)
{
    bool gentle = shape->activation != HIDDEN_SIGMOID || shape->head == HEAD_LINEAR;
    bool online = choices->batch == 1;
    if (choices->rule == RULE_RPROP)
        return 0.03;
    if (choices->rule == RULE_ADAM)
        return gentle ? (online ? 0.001 : 0.01) : choices->varies ? 0.3 : 0.05;
    if (gentle)
        return online ? 0.003 : 0.05;
    if (choices->method.loss == LOSS_SQUARED)
        return online ? 0.25 : 1;
    return online ? 0.03 : 0.5;
}

static void settle_exact(Choices *choices, Task *task)
{
    const Problem *problem = task->problem;
    Method *method = &choices->method;
    bool dense = staircase_fits(&method->shape, &problem->patterns);
    choices->batch = MAX(choices->batch, 0);
    choices->varies = method->automatic && choices->batch == 0;
    if (method->any_loss && method->loss == LOSS_MARGIN && !(dense && choices->varies))
        method->loss = LOSS_ENTROPY;
    choices->escapes = choices->varies && escape_fits(method, &problem->patterns);
    if (choices->rate < 0)
        choices->rate =
            choices->escapes ? escape_rate(&method->shape) : usual_rate(choices, &problem->shape);
    if (choices->momentum < 0)
        choices->momentum = choices->escapes ? ESCAPE_MOMENTUM : choices->varies ? 0.96 : 0.9;
    /* L-BFGS gains in most steps or not at all; plain adam on the whole set has long swings. */
    if (task->patience < 0)
        task->patience = !method->automatic ? 0 : !choices->varies ? 50 : dense ? 20 : 1000;
}

static void settle(Trainer *trainer, Task *task)
{
    Backprop *backprop = (Backprop *)trainer;
    Choices *choices = &backprop->choices;
    Method *method = &choices->method;
    method_settle(method, names, task->problem);
    choices->rule = method->automatic  ? RULE_ADAM
                    : method->textbook ? RULE_SGD
                                       : (Rule)method->name;
    trainer->algorithm = names[method->name];
    if (problem_is_noisy(task->problem)) {
        backprop->noisy = (NoisyPlan){.method = method,
                                      .rule = choices->rule,
                                      .batch = &choices->batch,
                                      .rate = &choices->rate,
                                      .momentum = &choices->momentum};
        noisy_settle(&backprop->noisy, trainer, task);
        return;
    }
    settle_exact(choices, task);
    trainer->most_ranks = 1;
    trainer->bytes = descent_bytes(choices, task->problem);
    describe(&trainer->description, choices);
}

static void *open_run(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved)
{
    const Backprop *backprop = (const Backprop *)trainer;
    return problem_is_noisy(task->problem) ? noisy_open(&backprop->noisy, task, ranks, saved)
                                           : descent_open(&backprop->choices, task, ranks, saved);
}

Trainer *backprop_trainer(void)
{
    Backprop *backprop = NEW(Backprop, 1);
    *backprop = (Backprop){.trainer = {.declare = declare,
                                       .settle = settle,
                                       .open = open_run,
                                       .train = descent_train,
                                       .save = descent_save,
                                       .best = descent_best,
                                       .origin = descent_origin,
                                       .close = descent_close},
                           .choices = {.batch = -1, .rate = -1, .momentum = -1}};
    return &backprop->trainer;
}
