/* Either trainer can be paused or left at any moment, and no pause changes its course. */
#include "backprop/init.h"
#include "backprop/trainer.h"
#include "backprop/validation.h"
#include "base/memory.h"
#include "ga/trainer.h"
#include "net/answer.h"
#include "tests/check.h"

#include <string.h>

/* Not linear, and not a number for some networks. */
static double fit_of_a_wave(const Net *net)
{
    double misses = 0;
    for (int i = -4; i <= 4; i++) {
        float output;
        net_answer(net, &(float){(float)i}, &output);
        misses += fabs(output - (i * i % 3 ? 0.8 : 0.3));
    }
    return net->weights[1] < -1 ? NAN : -misses;
}

static int32_t scrambled(int32_t k)
{
    return (int32_t)((uint32_t)(k * k) * 0x9e3779b1U >> 31) & (k % 7 == 0);
}

typedef struct {
    Watch watch;
    int asked, period, leaves, next_leave;
    uint64_t trace;
} Interrupter;

static bool wants_pause(Watch *watch)
{
    Interrupter *self = (Interrupter *)watch;
    bool pauses = self->period > 0 && ++self->asked % self->period == 0;
    /* Ever more rarely, so that even a long generation ends. */
    watch->leaving = pauses && self->asked >= self->next_leave;
    if (watch->leaving)
        self->next_leave = self->asked + ++self->leaves;
    return pauses;
}

static void hash_row(Watch *watch, const TraceRow *row)
{
    double values[] = {(double)row->step, (double)row->presentations, row->error,
                       row->wrong,        (double)row->evaluations,   row->fitness};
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

static const Problem exact = {.shape = {.inputs = 11, .hidden = 3, .outputs = 1},
                              .patterns = {2048, INPUT_BITS, .code = scrambled}};
static const Problem noisy = {.shape = {.inputs = 11, .hidden = 3, .outputs = 1},
                              .patterns = {2048, INPUT_BITS, .code = scrambled},
                              .noisy = true,
                              .held_back = 300};
/* Its watch is asked within each update and each validation. */
static const Problem wide = {.shape = {.inputs = 9, .hidden = 1200, .outputs = 1},
                             .patterns = {512, INPUT_BITS, .code = scrambled},
                             .noisy = true,
                             .held_back = 200};
static const Problem wave = {.shape = {.inputs = 1, .hidden = 3, .outputs = 1},
                             .fitness = fit_of_a_wave};

static Trainer *settled(Trainer *trainer, const char *options, Task *task)
{
    Command command = {0};
    char *words = text_copy(options), *argv[8] = {"test"};
    int argc = 1;
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    trainer->declare(trainer, &command);
    command_parse(&command, argc, argv);
    trainer->settle(trainer, task);
    free(words);
    return trainer;
}

static void check_pauses(Trainer *trainer, const char *options, const Problem *problem, int steps)
{
    Task task = {problem, .seed = 5, .tolerance = 0.4, .patience = 3};
    int pauses = 0;
    settled(trainer, options, &task);
    uint64_t unbroken = run_digest(trainer, &task, steps, 0, &pauses);
    CHECK(run_digest(trainer, &task, steps, 2, &pauses) == unbroken);
    CHECK(run_digest(trainer, &task, steps, 7, &pauses) == unbroken);
    CHECK(pauses >= 4);
    trainer_free(trainer);
}

static void pauses_do_not_change_evolution(void)
{
    check_pauses(genetic_trainer(), "-b0 -p50 -i3 -y4", &exact, 90);
    check_pauses(genetic_trainer(), "-b0 -i1 -aauto:start=random", &exact, 90);
    check_pauses(genetic_trainer(), "-b9 -i3 -y2", &exact, 15);
    check_pauses(genetic_trainer(), "-b9 -i2 -y3", &noisy, 30);
    check_pauses(genetic_trainer(), "-b2 -i1 -p2", &wide, 3);
    check_pauses(genetic_trainer(), "-atextbook -b2 -p20", &exact, 12);
    check_pauses(genetic_trainer(), "-i2 -y5", &wave, 60);
    check_pauses(genetic_trainer(), "-atextbook -p20", &wave, 30);
}

static void pauses_do_not_change_backpropagation(void)
{
    check_pauses(backprop_trainer(), "-aauto", &exact, 600);
    check_pauses(backprop_trainer(), "-aauto", &noisy, 90);
    check_pauses(backprop_trainer(), "-arprop", &exact, 40);
    check_pauses(backprop_trainer(), "-asgd -z1", &exact, 25);
    check_pauses(backprop_trainer(), "-aadam -z50", &exact, 25);
    check_pauses(backprop_trainer(), "-aauto", &wide, 4);
    check_pauses(backprop_trainer(), "-arprop", &wide, 6);
    check_pauses(backprop_trainer(), "-asgd -z1", &wide, 6);
}

static void a_saved_network_waits_for_its_validation(void)
{
    Net start = net_new(&wide.shape), best = net_new(&wide.shape);
    Rng rng = rng_seeded(1);
    init_scattered(&wide.shape, &wide.patterns, &rng, start.weights, 1);
    Task task = {&wide, &start, .tolerance = 0.4};
    Trainer *trainer = settled(backprop_trainer(), "-aauto", &task);
    Interrupter at_once = {{0, .wants_pause = wants_pause}, .period = 1};
    void *run = trainer->open(trainer, &task, team_solo(), NULL);
    CHECK(trainer->train(run, &at_once.watch).presentations == 0);
    trainer->best(run, &best);
    for (int i = 0; i < shape_weights(&wide.shape); i++)
        CHECK(best.weights[i] == start.weights[i]);
    at_once.period = 0;
    CHECK(trainer->train(run, &at_once.watch).presentations == wide.held_back);
    trainer->close(run);
    trainer_free(trainer);
    net_free(&start);
    net_free(&best);
}

/* Patterns are fetched as they are needed, so their count is a clock that noise cannot move. */
static int fetched, most_fetched;

static int32_t counted(int32_t k)
{
    most_fetched = MAX(most_fetched, fetched + 1);
    fetched++;
    return k >> 14 & 1;
}

static bool only_looks(Watch *watch)
{
    (void)watch;
    fetched = 0;
    return false;
}

static void check_asking(Trainer *trainer, const char *options, int hidden, int rows, int most)
{
    Problem problem = {.shape = {.inputs = 20, .hidden = hidden, .outputs = 1},
                       .patterns = {2 * rows, INPUT_BITS, .code = counted},
                       .noisy = true,
                       .held_back = rows};
    Task task = {&problem, .patience = -1};
    settled(trainer, options, &task);
    void *run = trainer->open(trainer, &task, team_solo(), NULL);
    fetched = most_fetched = 0;
    CHECK(trainer->train(run, &(Watch){1, .wants_pause = only_looks}).presentations > rows);
    CHECK(most_fetched > 0 && most_fetched <= most);
    trainer->close(run);
    trainer_free(trainer);
}

static void the_watch_is_asked_within_an_update_and_a_validation(void)
{
    check_asking(backprop_trainer(), "-arprop", 2, 1 << 19, 1 << 16);
    check_asking(genetic_trainer(), "-b2 -i1 -p2", 2, 1 << 19, 1 << 16);
}

/* This network always says 0, which is wrong for the second half of the rows held back. */
static void a_hasty_sweep_takes_a_fair_part_of_the_rows_held_back(void)
{
    Problem problem = {.shape = {.inputs = 1 << 16, .hidden = 8, .outputs = 1},
                       .patterns = {1 << 16, INPUT_ONE_HOT, .code = counted},
                       .noisy = true,
                       .held_back = 1 << 15};
    Task task = {&problem, .tolerance = 0.4};
    Validator validator = validator_new(&task, &problem.shape, 0, &(Pause){0});
    Champion champion = champion_new(&problem.shape);
    validator.candidate.net.weights[shape_second_layer(&problem.shape)] = -20;
    fetched = 0;
    validator_challenge(&validator, &champion);
    CHECK(fetched < problem.held_back / 4);
    CHECK_NEAR(champion.merit.error, 0.5, 0.03);
    validator_free(&validator);
    net_free(&champion.net);
}

int main(void)
{
    RUN(pauses_do_not_change_evolution);
    RUN(pauses_do_not_change_backpropagation);
    RUN(a_saved_network_waits_for_its_validation);
    RUN(the_watch_is_asked_within_an_update_and_a_validation);
    RUN(a_hasty_sweep_takes_a_fair_part_of_the_rows_held_back);
    return 0;
}
