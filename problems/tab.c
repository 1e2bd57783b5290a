/* The user's own table: classes, or numeric targets. */
#include "backprop/configuration.h"
#include "base/fail.h"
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
    [REPLICANT] = {.activation = HIDDEN_COSINE, .head = HEAD_ATTRACTOR},
};

static TableOptions options;
static const char *test_path;
static int hidden, network = SIGMOID;
static bool exact;
static Dataset train, test;

void problem_declare(Command *command)
{
    const Option rows[] = {
        {'T', "FILE", "rows to test on", .input = &test_path},
        {'E', NULL, "fit exactly, as a truth table needs: hold no row back", .flag = &exact},
        {'M', "m", "hidden units (default: by the size of the table)", .integer = &hidden, .low = 1,
         .high = NET_UNIT_LIMIT},
        {'K', "KIND", "sigmoid, relu or replicant (default: sigmoid)", .integer = &network,
         .choices = network_names},
    };
    command->summary = "Train a network on a table, for classification or regression.";
    command->synopsis = "FILE";
    command->least_operands = command->most_operands = 1;
    labelled_declare(command, &options);
    COMMAND_ADD(command, rows);
}

/* A saved network brings the defaults. */
static void follow_start(const Problem *problem, const Command *command)
{
    const Shape *start = &problem->start->shape;
    options.regression |= !problem->start_encoding->classifies;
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
    if (train.values)
        shape.head = HEAD_LINEAR;
    if (problem->start && problem->start->shape.head == shape.head)
        shape.dimensions = problem->start->shape.dimensions;
    else if (shape.head == HEAD_ATTRACTOR)
        shape.dimensions = usual_dimensions(shape.outputs);
    return shape;
}

/* The encoding learns from the training rows alone, and the held-back rows follow those. */
static void encode(Problem *problem, const LabelledTable *labelled, const Holdout *holdout)
{
    const int32_t *held_rows = holdout->order + holdout->training;
    problem->encoding = problem->start_encoding;
    if (problem->encoding)
        train = encoding_apply(problem->encoding, labelled, holdout->order, holdout->training);
    else
        problem->encoding =
            encoding_fit(labelled, holdout->order, holdout->training, VIEW_INPUTS, &train);
    Dataset held = encoding_apply(problem->encoding, labelled, held_rows, holdout->held);
    dataset_append(&train, &held);
    dataset_free(&held);
    if (holdout->tested > 0)
        test =
            encoding_apply(problem->encoding, labelled, held_rows + holdout->held, holdout->tested);
}

void problem_define(Problem *problem, const Command *command, Team *team)
{
    if (test_path && problem->test_share > 0)
        fail("-f and -T both choose the test rows: give one of them");
    if (problem->start)
        follow_start(problem, command);
    LabelledTable labelled =
        problem->start
            ? encoding_load_table(problem->start_encoding, command->operands[0], options, team)
            : labelled_load(command->operands[0], &options, team);
    Holdout holdout = holdout_choose(&labelled, problem->test_share, !exact);
    if (problem->test_share > 0 && holdout.tested == 0)
        fail("-f %g: the table has too few rows or groups to spare some for a test",
             problem->test_share);
    encode(problem, &labelled, &holdout);
    if (test_path)
        test = stream_load_test(problem->encoding, test_path, team);
    options.regression = train.values != NULL;
    problem->name = "tab";
    problem->shape = choose_shape(problem);
    problem->patterns = dataset_patterns(&train);
    problem->test = dataset_patterns(&test);
    problem->noisy = !exact || options.regression;
    problem->lenient = true;
    problem->held_back = holdout.held;
    bytes_append(&problem->comments, labelled.comments.data, labelled.comments.size);
    if (holdout.held > 0)
        note(&problem->comments,
             "held back: %d rows, to tell when to stop; -E fits all rows exactly", holdout.held);
    free(holdout.order);
    labelled_free(&labelled);
}
