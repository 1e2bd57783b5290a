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
    {"cnt combined", "-N4 -M1 -O1 -e0 -p4 -i2 -x8 -y4"},
    {"cnt genetic", "-N2 -M2 -O1 -e0 -p4 -i2 -b0 -y4"},
    {"cnt sgd", "-N3 -M2 -O1 -e0 -a sgd -z1"},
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
    job->trainer = kind < GENETIC_JOBS ? genetic_trainer() : backprop_trainer();
    problem_declare(&job->command);
    job_declare(job);
    command_parse(&job->command, count, words);
    problem_define(&job->problem, &job->command, team_solo());
    job_settle(job);
    bytes_free(&job->trainer->description); /* the trainer outlives what a refusal frees */
}

static void resume(const Job *job, Account *account)
{
    const Trainer *trainer = job->trainer;
    Archive saved = archive_reader(&account->state, "state");
    void *run = trainer->open(trainer, &job->task, team_solo(), &saved);
    Net best = net_new(&job->problem.shape);
    asked = 0;
    trainer->train(run, &(Watch){.step_limit = 30, .wants_pause = wants_pause});
    trainer->best(run, &best);
    bytes_resize(&account->state, 0);
    trainer->save(run, &account->state);
    trainer->close(run);
    net_free(&best);
}

static JobResults read_job_results(const Job *job, const Fingerprint *fingerprint, Bytes *text)
{
    JobResults job_results = job_results_new(job);
    Archive archive = archive_reader(text, "checkpoint");
    checkpoint_archive(&archive, fingerprint, &job_results);
    bytes_free(text);
    return job_results;
}

void fuzz_one(Bytes input)
{
    fuzz_sign(&input);
    Job job = {0};
    prepare(&job, input.data ? input.data : "");
    Fingerprint fingerprint = fingerprint_of(&job);
    JobResults job_results = read_job_results(&job, &fingerprint, &input);
    for (int run = 0; run < job.runs; run++)
        if (job_results.accounts[run].state.size > 0)
            resume(&job, &job_results.accounts[run]);
    fuzz_forbid_refusal();
    Bytes text = {0};
    Archive archive = archive_writer(&text);
    checkpoint_archive(&archive, &fingerprint, &job_results);
    JobResults again = read_job_results(&job, &fingerprint, &text);
    job_results_free(&again);
    job_results_free(&job_results);
    bytes_free(&fingerprint.options);
    job_free(&job);
}
