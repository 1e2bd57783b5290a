/* Any bytes as a checkpoint of the 1-norm. One that opens must train on, and be written again. */
#include "harness/harness.h"

#include "backprop/trainer.h"
#include "ga/trainer.h"
#include "problems/cnt.c" /* NOLINT(bugprone-suspicious-include): problems are not in the library */
#include "run/checkpoint.h"

#include <stdio.h>
#include <string.h>

/* The options of the seeds in tests/checkpoints, each after a text that tells it from the rest. */
static const char *const jobs[][2] = {
    {"-N 4", "-N4 -M1 -O1 -e0 -p4 -i2 -x8 -y4"},
    {"-N 2", "-N2 -M2 -O1 -e0 -p4 -i2 -b0 -y4"},
    {"sgd", "-N3 -M2 -O1 -e0 -a sgd -z1"},
    {"-N 14", "-N14 -M1 -O1 -e0"},
    {"", "-N3 -M3 -O1 -r3"},
};
enum { GENETIC_JOBS = 2, PAUSE_AFTER = 50 };

static int asked;

static bool wants_pause(Watch *watch)
{
    (void)watch;
    return ++asked > PAUSE_AFTER;
}

static void prepare(Job *job, const char *text)
{
    static char line[64], *words[32];
    int kind = 0, count = 0;
    while (!strstr(text, jobs[kind][0]))
        kind++;
    snprintf(line, sizeof line, "fuzz %s", jobs[kind][1]);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    words[count] = NULL;
    job_declare(job, kind < GENETIC_JOBS ? genetic_trainer() : backprop_trainer(), team_solo());
    job->checkpoint_path = "checkpoint";
    command_parse(&job->command, count, words);
    job_define(job, NULL);
    job_settle(job);
}

static void resume(const Job *job, SavedRun *saved)
{
    const Trainer *trainer = job->trainer;
    Net start = {job->problem.shape, (float *)saved->start.data}, best = net_new(&start.shape);
    Task task = job->task;
    task.start = saved->start.size > 0 ? &start : NULL;
    Archive state = archive_reader(&saved->state, "state");
    void *run = trainer->open(trainer, &task, team_solo(), saved->state.size > 0 ? &state : NULL);
    Watch watch = {.step_limit = 30, .wants_pause = wants_pause};
    asked = 0;
    trainer->train(run, &watch);
    trainer->best(run, &best);
    bytes_resize(&saved->state, 0);
    trainer->save(run, &saved->state);
    trainer->close(run);
    net_free(&best);
}

/* Take over a checkpoint's text, and return what it would be replaced by. */
static Bytes go_on_from(const Job *job, Bytes text, bool trains)
{
    Checkpoint *checkpoint = checkpoint_open(job, text);
    JobResults results = job_results_new(job);
    checkpoint_load(checkpoint, &results);
    for (int run = 0; trains && run < job->runs; run++)
        if (results.runs[run].saved)
            resume(job, results.runs[run].saved);
    text = checkpoint_text(checkpoint, &results);
    job_results_free(&results);
    checkpoint_free(checkpoint);
    return text;
}

void fuzz_one(Bytes input)
{
    fuzz_sign(&input);
    Job job;
    prepare(&job, input.data ? input.data : "");
    Bytes text = go_on_from(&job, input, true);
    fuzz_forbid_refusal();
    text = go_on_from(&job, text, false);
    bytes_free(&text);
    job_free(&job);
}
