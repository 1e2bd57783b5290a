/*
 * Time training on dense random rows: ours on each vector path, and FANN's. Prints lines of "who
 * rate", in millions of weights times patterns a second of CPU time.
 */
#include "peak.h"
#include "peer.h"

#include "backprop/trainer.h"
#include "base/fail.h"
#include "base/memory.h"
#include "base/rng.h"

static Problem problem = {.name = "random"};
static double least_seconds = 0.05;

static const Option options[] = {
    {'N', "INPUTS", "", .integer = &problem.shape.inputs, .low = 1, .high = 1e4},
    {'M', "HIDDEN", "", .integer = &problem.shape.hidden, .low = 1, .high = 1e4},
    {'O', "OUTPUTS", "", .integer = &problem.shape.outputs, .low = 1, .high = 1e4},
    {'P', "PATTERNS", "", .integer = &problem.patterns.count, .low = 1, .high = 1e6},
    {'t', "SECONDS", "the least time of one measurement", .real = &least_seconds, .high = 100},
};

/* Train a fresh network for some epochs, and return the seconds that they took. */
typedef double Timed(bool online, int epochs);

static bool never(Watch *watch)
{
    (void)watch;
    return false;
}

static double time_ours(bool online, int epochs)
{
    char *words[] = {"kernel", "-a", online ? "sgd" : "rprop", "-z", online ? "1" : "0", NULL};
    Trainer *trainer = backprop_trainer();
    Command command = {0};
    trainer->declare(trainer, &command);
    command_parse(&command, LENGTH(words) - 1, words);
    Task task = {.problem = &problem, .seed = 1};
    trainer->settle(trainer, &task);
    void *run = trainer->open(trainer, &task, team_solo(), NULL);
    double start = cpu_seconds();
    Progress progress = trainer->train(run, &(Watch){.step_limit = epochs, .wants_pause = never});
    double seconds = cpu_seconds() - start;
    if (progress.steps != epochs)
        fail("the trainer stopped early");
    trainer->close(run);
    return seconds;
}

/* FANN at its cheapest: plain descent, the plain error, and its piecewise linear sigmoid. */
static double time_fann(bool online, int epochs)
{
    Peer peer = peer_open(&problem, CODING_PLAIN);
    fann_set_training_algorithm(peer.net, online ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_BATCH);
    fann_set_train_error_function(peer.net, FANN_ERRORFUNC_LINEAR);
    fann_set_activation_function_hidden(peer.net, FANN_SIGMOID_STEPWISE);
    fann_set_activation_function_output(peer.net, FANN_SIGMOID_STEPWISE);
    fann_set_learning_rate(peer.net, 0.01F);
    double start = cpu_seconds();
    for (int epoch = 0; epoch < epochs; epoch++)
        fann_train_epoch(peer.net, peer.data);
    double seconds = cpu_seconds() - start;
    peer_close(&peer);
    return seconds;
}

static void measure(const char *who, Timed *timed, bool online)
{
    int epochs = 1;
    double seconds;
    while ((seconds = timed(online, epochs)) < least_seconds)
        epochs *= seconds < least_seconds / 8 ? 8 : 2;
    double work = (double)epochs * problem.patterns.count * shape_weights(&problem.shape);
    printf("%s%s %.1f\n", who, online ? "-online" : "", work / seconds / 1e6);
}

/* The peak, as the rate of a batch pass that did its multiply-adds and nothing else. */
static void measure_peak(void)
{
    const Shape *shape = &problem.shape;
    double start = cpu_seconds();
    double count = (*SIMD_CHOOSE(peak))(1 << 22);
    double rate = count / (cpu_seconds() - start);
    /* Each weight is used forward and gets a gradient; errors also go back through one layer. */
    double each = 2 + (double)shape->hidden * shape->outputs / shape_weights(shape);
    printf("multiply-adds %.1f\npeak %.1f\n", rate / 1e6, rate / each / 1e6);
}

static float *random_values(Rng *rng, int width, bool binary)
{
    size_t count = (size_t)problem.patterns.count * (size_t)width;
    float *values = NEW(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = binary ? (float)rng_below(rng, 2) : rng_signed(rng);
    return values;
}

int main(int argc, char **argv)
{
    Command command = {.summary = "Time training epochs beside FANN."};
    COMMAND_ADD(&command, options);
    if (!command_parse(&command, argc, argv))
        return 0;
    Rng rng = rng_seeded(1);
    problem.patterns.input = INPUT_ROWS;
    problem.patterns.rows = random_values(&rng, problem.shape.inputs, false);
    problem.patterns.target = TARGET_VALUES;
    problem.patterns.values = random_values(&rng, problem.shape.outputs, true);

    measure_peak();
    measure("brood", time_ours, false);
    measure("fann", time_fann, false);
    measure("brood", time_ours, true);
    measure("fann", time_fann, true);
    for (int path = CPU_GENERIC; path < CPU_AVX512; path++)
        if (cpu_supports((CpuPath)path)) {
            cpu_path_set((CpuPath)path);
            measure(cpu_path_names[path], time_ours, false);
        }
    return 0;
}
