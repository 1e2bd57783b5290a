/* Backpropagation as the run sees it: its options, its name and its calls. */
#include "backprop/trainer.h"

#include "backprop/descent.h"
#include "backprop/noisy_run.h"
#include "backprop/workset.h"
#include "base/memory.h"

typedef struct {
    Trainer trainer;
    Choices choices;
    Method method;
    NoisyPlan noisy;
} Backprop;

static const char *const method_names[] = {"sgd", "rprop", "adam", "auto", NULL};

static void declare(Trainer *trainer, Command *command)
{
    Choices *choices = &((Backprop *)trainer)->choices;
    const Option rows[] = {
        {'a', "RULE", "sgd, rprop, adam or auto (default: auto)", .integer = &choices->method,
         .choices = method_names},
        {'z', "PATTERNS", "patterns an update; 0 for all (default: 0, or 32 on a table)",
         .integer = &choices->batch, .low = 0, .high = 1 << 30},
        {'n', "RATE", "learning rate (default: by the rule)", .real = &choices->rate, .low = 0,
         .high = 1000},
        {'m', "MOMENTUM", "momentum of sgd and adam (default: 0.9, or 0.96 for auto)",
         .real = &choices->momentum, .low = 0, .high = 0.999},
    };
    COMMAND_ADD(command, rows);
}

static void describe(Bytes *text, const Choices *choices, const Problem *problem)
{
    int sample = descent_sample_size(choices, problem);
    bytes_puts(text, "backpropagation by ");
    if (choices_take_turns(choices, problem))
        bytes_puts(text, "L-BFGS and adam in turn from varied starts");
    else
        bytes_puts(text, method_names[MIN(choices->method, RULE_ADAM)]);
    if (sample > 0)
        bytes_printf(text, ", on a sample of %d patterns that sweeps restock", sample);
    else if (choices->batch == 1)
        bytes_puts(text, ", online");
    else if (choices->batch > 0)
        bytes_printf(text, ", in batches of %d", choices->batch);
    else
        bytes_puts(text, ", on the whole set");
    if (recipe_for(choices, problem, NOISY_WAYS - 1).way.lbfgs && problem->held_back > 0)
        bytes_puts(text, " with three amounts of input noise, and by L-BFGS");
    if (problem->held_back > 0)
        bytes_printf(text, ", keeping the best on %d rows held back", problem->held_back);
}

/* L-BFGS gains in most steps or not at all; adam on the whole set has long swings. */
static int usual_patience(const Choices *choices, const Problem *problem)
{
    if (choices->batch > 0 || problem->held_back > 0)
        return 50;
    return recipe_for(choices, problem, 0).way.lbfgs ? 20 : 1000;
}

static void settle(Trainer *trainer, Task *task)
{
    Choices *choices = &((Backprop *)trainer)->choices;
    const Problem *problem = task->problem;
    if (problem_is_noisy(problem)) {
        Backprop *backprop = (Backprop *)trainer;
        trainer->algorithm = backprop->method.text = method_names[choices->method];
        method_settle(&backprop->method, method_names, problem);
        backprop->noisy = (NoisyPlan){.method = &backprop->method,
                                      .rule = (Rule)MIN(choices->method, RULE_ADAM),
                                      .batch = &choices->batch,
                                      .rate = &choices->rate,
                                      .momentum = &choices->momentum};
        noisy_settle(&backprop->noisy, trainer, task);
        return;
    }
    choices_settle(choices, problem);
    if (task->patience < 0)
        task->patience = choices->method == METHOD_AUTO ? usual_patience(choices, problem) : 0;
    trainer->algorithm = method_names[choices->method];
    trainer->most_ranks = 1;
    trainer->bytes = descent_bytes(choices, problem);
    describe(&trainer->description, choices, problem);
}

static void *open_run(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved)
{
    if (problem_is_noisy(task->problem))
        return noisy_open(&((const Backprop *)trainer)->noisy, task, ranks, saved);
    return descent_open(&((const Backprop *)trainer)->choices, task, saved);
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
                                       .close = descent_close},
                           .choices = {METHOD_AUTO, -1, -1, -1}};
    return &backprop->trainer;
}
