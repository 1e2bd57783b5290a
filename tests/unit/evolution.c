/* The genetic operators, and that no pause changes the course of either trainer. */
#include "backprop/trainer.h"
#include "base/memory.h"
#include "ga/breed.h"
#include "ga/trainer.h"
#include "tests/check.h"

#include <string.h>

static const Shape small = {3, 4, 2, HIDDEN_CENTRED, HEAD_SIGMOID, 0};

/* Every weight of individual i is 2^i, and the first is the fittest. */
static Population marked_population(int size)
{
    Population population = population_new(size, shape_weights(&small));
    for (int i = 0; i < size; i++) {
        population.tallies[i].loss = i;
        for (ptrdiff_t w = 0; w < population.weights; w++)
            population_genes(&population, i)[w * LANES] = ldexpf(1, i);
    }
    return population;
}

static void check_children(int size)
{
    Population parents = marked_population(size), children = marked_population(LANES);
    Rng rng = rng_seeded(1);
    int mixed = 0, ranks = 0;
    breed(&parents, &small, &(Settings){.crossover = 1}, &rng, children.genes);
    for (int child = 0; child < LANES; child++) {
        float w[4 * 4 + 2 * 5];
        population_get(&children, child, w);
        for (int j = 0; j < 4; j++) {
            for (int i = 1; i < 4; i++)
                CHECK(w[4 * j + i] == w[4 * j]);
            CHECK(w[16 + 1 + j] == w[4 * j] && w[21 + 1 + j] == w[4 * j]);
            mixed += w[4 * j] != w[0];
            ranks += ilogbf(w[4 * j]);
        }
    }
    CHECK(mixed > LANES / 2);
    CHECK(ranks < 4 * LANES * size / 4); /* by chance, the mean rank would be size / 2 */
    population_free(&parents);
    population_free(&children);
}

static void children_take_whole_units_from_fit_parents(void)
{
    check_children(LANES);
    check_children(3 * LANES + 5);
}

static void only_fitter_children_survive(void)
{
    Population parents = marked_population(LANES),
               children = population_new(LANES, parents.weights);
    for (int i = 0; i < LANES; i++)
        children.tallies[i].loss = i == 9 ? NAN : 4.5;
    supplant(&parents, &children, 0);
    for (int i = 0; i < LANES; i++) {
        bool kept = i <= 4 || i == 9;
        CHECK(parents.tallies[i].loss == (kept ? i : 4.5));
        CHECK(population_genes(&parents, i)[7 * LANES] == (kept ? ldexpf(1, i) : 0));
    }
    population_free(&parents);
    population_free(&children);
}

static int32_t scrambled(int32_t k)
{
    return (int32_t)((uint32_t)(k * k) * 0x9e3779b1U >> 31) & (k % 7 == 0);
}

typedef struct {
    Watch watch;
    int asked, period;
    uint64_t trace;
} Interrupter;

static bool wants_pause(Watch *watch)
{
    Interrupter *self = (Interrupter *)watch;
    watch->leaving = self->asked % 3 == 0;
    return self->period > 0 && ++self->asked % self->period == 0;
}

static void hash_row(Watch *watch, const TraceRow *row)
{
    double values[] = {(double)row->step, (double)row->presentations, row->error, row->wrong};
    ((Interrupter *)watch)->trace =
        hash_bytes(((Interrupter *)watch)->trace, values, sizeof values);
}

/* A digest of a run that is saved and opened again at each pause. */
static uint64_t run_digest(Trainer *trainer, const Task *task, int steps, int period, int *pauses)
{
    Interrupter self = {{steps, .wants_pause = wants_pause, .trace = hash_row}, .period = period};
    Net net = net_new(&task->problem->shape);
    void *run = trainer->open(trainer, task, team_solo(), NULL);
    Progress progress;
    while (progress = trainer->train(run, &self.watch), !watch_is_over(&self.watch, &progress)) {
        Bytes text = {0};
        trainer->best(run, &net);
        trainer->save(run, &text);
        trainer->close(run);
        Archive saved = archive_reader(&text, "state");
        run = trainer->open(trainer, task, team_solo(), &saved);
        bytes_free(&text);
        ++*pauses;
    }
    trainer->best(run, &net);
    trainer->close(run);
    uint64_t digest = hash_bytes(self.trace + (uint64_t)progress.presentations, net.weights,
                                 (size_t)shape_weights(&net.shape) * sizeof(float));
    net_free(&net);
    return digest;
}

static void check_pauses(Trainer *trainer, const char *options, int held_back, int steps)
{
    Problem problem = {.shape = {.inputs = 11, .hidden = 3, .outputs = 1},
                       .patterns = {2048, INPUT_BITS, .code = scrambled},
                       .noisy = held_back > 0,
                       .held_back = held_back};
    Task task = {&problem, .seed = 5, .tolerance = 0.4, .patience = 3};
    Command command = {0};
    char *words = text_copy(options), *argv[8] = {"test"};
    int argc = 1, pauses = 0;
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    trainer->declare(trainer, &command);
    command_parse(&command, argc, argv);
    trainer->settle(trainer, &task);
    uint64_t unbroken = run_digest(trainer, &task, steps, 0, &pauses);
    CHECK(run_digest(trainer, &task, steps, 2, &pauses) == unbroken);
    CHECK(run_digest(trainer, &task, steps, 7, &pauses) == unbroken);
    CHECK(pauses >= 4);
    free(words);
    trainer_free(trainer);
}

static void pauses_do_not_change_evolution(void)
{
    check_pauses(genetic_trainer(), "-b0 -p50 -i3 -y4", 0, 90);
    check_pauses(genetic_trainer(), "-b9 -i3 -y2", 0, 15);
    check_pauses(genetic_trainer(), "-b9 -i2 -y3", 300, 30);
}

static void pauses_do_not_change_backpropagation(void)
{
    check_pauses(backprop_trainer(), "-aauto", 0, 600);
    check_pauses(backprop_trainer(), "-aauto", 300, 90);
    check_pauses(backprop_trainer(), "-arprop", 0, 40);
    check_pauses(backprop_trainer(), "-asgd -z1", 0, 25);
    check_pauses(backprop_trainer(), "-aadam -z50", 0, 25);
}

int main(void)
{
    RUN(children_take_whole_units_from_fit_parents);
    RUN(only_fitter_children_survive);
    RUN(pauses_do_not_change_evolution);
    RUN(pauses_do_not_change_backpropagation);
    return 0;
}
