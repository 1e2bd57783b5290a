/* The user's own table: classes, or quantities. */
#include "base/memory.h"
#include "base/note.h"
#include "encode/holdout.h"
#include "encode/stream.h"
#include "run/problem.h"
#include "run/rows.h"

typedef enum { SIGMOID, RELU, REPLICANT } Network;

static const char *const network_names[] = {"sigmoid", "relu", "replicant", NULL};
static const Shape networks[] = {
    [SIGMOID] = {.activation = HIDDEN_SIGMOID, .head = HEAD_SIGMOID},
    [RELU] = {.activation = HIDDEN_RELU, .head = HEAD_SOFTMAX},
    [REPLICANT] = {.activation = HIDDEN_COSINE, .head = HEAD_ATTRACTOR, .dimensions = 2},
};

static TableOptions options;
static const char *test_path;
static int hidden, network = SIGMOID;
static Dataset train, test;

void problem_declare(Command *command)
{
    const Option rows[] = {
        {'T', "FILE", "rows to test on", .input = &test_path},
        {'R', NULL, "the target is a quantity (default: if it holds fractions)",
         .flag = &options.quantity},
        {'M', "m", "hidden units (default: by the size of the table)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
        {'K', "KIND", "sigmoid, relu or replicant (default: sigmoid)", .integer = &network,
         .choices = network_names},
    };
    command->summary = "Learn the classes or quantities of a table.";
    command->synopsis = "FILE";
    command->least_operands = command->most_operands = 1;
    labelled_declare(command, &options);
    COMMAND_ADD(command, rows);
}

/* A saved network brings the defaults. */
static void follow_start(const Problem *problem, const Command *command)
{
    const Shape *start = &problem->start->shape;
    options.quantity |= !problem->start_encoding->classifies;
    if (!command_gave(command, 'M'))
        hidden = start->hidden;
    for (int k = 0; k < LENGTH(networks) && !command_gave(command, 'K'); k++)
        if (networks[k].activation == start->activation)
            network = k;
}

static Shape choose_shape(const Problem *problem)
{
    if (hidden == 0)
        hidden = MAX(CLAMP(train.inputs + train.outputs, 16, 64), MIN(train.outputs, 128));
    Shape shape = networks[network];
    shape.inputs = train.inputs;
    shape.hidden = hidden;
    shape.outputs = train.outputs;
    if (problem->start && problem->start->shape.head == shape.head)
        shape.dimensions = problem->start->shape.dimensions;
    if (train.values) {
        shape.head = HEAD_LINEAR;
        shape.dimensions = 0;
    }
    return shape;
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    if (problem->start)
        follow_start(problem, command);
    LabelledTable labelled = labelled_load(command->operands[0], &options, team);
    Holdout holdout = holdout_choose(&labelled);
    problem->name = "tab";
    problem->encoding =
        problem->start ? problem->start_encoding
                       : encoding_learn(&labelled, holdout.order, labelled.rows - holdout.count);
    train = encoding_apply(problem->encoding, &labelled, holdout.order, labelled.rows);
    options.quantity = train.values != NULL;
    problem->shape = choose_shape(problem);
    problem->patterns = dataset_patterns(&train);
    problem->noisy = !holdout.complete;
    problem->lenient = true;
    problem->held_back = holdout.count;
    bytes_append(&problem->comments, labelled.comments.data, labelled.comments.size);
    if (holdout.count > 0)
        note(&problem->comments, "held back: %d rows, to tell when to stop", holdout.count);
    free(holdout.order);
    labelled_free(&labelled);
    if (test_path) {
        test = stream_load_test(problem->encoding, test_path, team);
        problem->test = dataset_patterns(&test);
    }
}
