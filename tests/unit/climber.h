/*
 * A stand-in for an algorithm: one network that keeps each random step that lowers its error. It
 * never claims a solution, and its state can be padded to any size.
 */
#ifndef BROOD_CLIMBER_H
#define BROOD_CLIMBER_H

#include "base/memory.h"
#include "base/rng.h"
#include "net/apply.h"
#include "run/trainer.h"

typedef struct {
    const Task *task;
    Net net;
    double error;
    int64_t steps;
} Climb;

static size_t climber_padding; /* words */
static int climber_fresh_starts;

static void climber_declare(Trainer *trainer, Command *command)
{
    (void)trainer, (void)command;
}

static void climber_settle(Trainer *trainer, Task *task)
{
    task->patience = 0;
    trainer->algorithm = "climber";
    trainer->most_ranks = 1;
}

static void climb_archive(Archive *archive, Climb *climb)
{
    uint32_t *padding = NEW(uint32_t, climber_padding);
    archive_tag(archive, "climb");
    archive_large(archive, &climb->steps, 0, INT64_MAX);
    archive_double(archive, &climb->error);
    archive_words(archive, climb->net.weights, (size_t)shape_weights(&climb->net.shape));
    archive_words(archive, padding, climber_padding);
    free(padding);
}

static void *climber_open(const Trainer *trainer, const Task *task, Team *ranks, Archive *saved)
{
    (void)trainer, (void)ranks;
    Climb *climb = NEW(Climb, 1);
    *climb = (Climb){.task = task, .net = net_new(&task->problem->shape), .error = 1e9};
    if (saved)
        climb_archive(saved, climb);
    climber_fresh_starts += !saved;
    return climb;
}

static void climb_step(Climb *climb)
{
    Rng rng = rng_branch(rng_seeded(climb->task->seed), (uint64_t)climb->steps++);
    Net trial = net_copy(&climb->net);
    for (int i = 0; i < shape_weights(&trial.shape); i++)
        trial.weights[i] += rng_normal(&rng);
    double error = net_score(&trial, &climb->task->problem->patterns, 0).error;
    if (error < climb->error)
        COPY(climb->net.weights, trial.weights, shape_weights(&trial.shape));
    climb->error = MIN(error, climb->error);
    net_free(&trial);
}

static Progress climber_train(void *run, Watch *watch)
{
    Climb *climb = run;
    while (climb->steps < watch->step_limit) {
        climb_step(climb);
        if (watch->trace)
            watch->trace(watch, &(TraceRow){.step = climb->steps, .error = climb->error});
        if (watch->wants_pause(watch))
            break;
    }
    return (Progress){.steps = climb->steps};
}

static void climber_save(void *run, Bytes *text)
{
    Archive archive = archive_writer(text);
    climb_archive(&archive, run);
}

static void climber_best(void *run, Net *net)
{
    COPY(net->weights, ((Climb *)run)->net.weights, shape_weights(&net->shape));
}

static void climber_close(void *run)
{
    net_free(&((Climb *)run)->net);
    free(run);
}

static inline Trainer climber(void)
{
    return (Trainer){.declare = climber_declare,
                     .settle = climber_settle,
                     .open = climber_open,
                     .train = climber_train,
                     .save = climber_save,
                     .best = climber_best,
                     .close = climber_close};
}

#endif
